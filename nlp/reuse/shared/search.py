"""The search for shared passages. All texts stand in one row, and one sort brings their equal phrases together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nlp.authorship.overlap import Indices, ranges
from nlp.messages import InputError, _
from nlp.reuse.alignment import Matches, passages, runs
from nlp.reuse.forms import stems
from nlp.reuse.shared.formulae import formulaic
from nlp.specs import Progress
from nlp.text.fingerprints import covered, fingerprints
from nlp.works import Work

SEED = 4
GAP = 15
MOST_REPEATS = 8
"""A phrase that one text has more often than this is a formula of that text."""
MOST_SEEDS = 400_000_000
MOST_MATCHES = 10_000_000
_LONGEST_STOCK = 100
_SEEDS_AT_ONCE = 2_000_000
_MARGIN = 2 * GAP + 2
"""Blanks between two texts, so that no passage runs from one into the next."""


@dataclass(frozen=True, eq=False)
class Row:
    """The texts' words, end to end."""

    keys: NDArray[np.uint64]
    firsts: Indices
    """Where each text begins."""
    lengths: Indices

    def owners(self, places: Indices) -> Indices:
        return np.searchsorted(self.firsts, places, "right") - 1

    def spread(self, flags: Sequence[NDArray[np.bool_]]) -> NDArray[np.bool_]:
        """One row from a flag for each word of each text."""
        row = np.zeros(len(self.keys), bool)
        for first, own in zip(self.firsts.tolist(), flags, strict=True):
            row[first : first + len(own)] = own
        return row


def search(works: Sequence[Work], asking: int | None, shortest: int, progress: Progress) -> tuple[Row, Matches]:
    """The passages that a text shares with a later one; with `asking`, that the first so many share with the rest."""
    row, stock, phrases = _read(works, progress)
    progress(_("Sorting the phrases"), 0.3)
    places, ends = _repeated(phrases, len(row.keys).bit_length(), len(works))
    owners = row.owners(places)
    # Within one phrase the places ascend, so a place's partners are those from some text's first word on.
    limits = np.append(row.firsts, len(row.keys))[asking or owners + 1]
    lows = np.searchsorted((ends << 32) + places, (ends << 32) + limits)
    counts = np.where(owners < (asking or len(works)), ends - lows, 0)
    if counts.sum() > MOST_SEEDS:
        raise _too_much()

    order = np.flatnonzero(counts)
    order = order[np.argsort(places[order])]
    counted = np.concatenate(([0], np.cumsum(~stock)))
    found: list[Matches] = []
    done = 0
    for own in np.split(order, np.flatnonzero(np.diff(owners[order])) + 1):
        pieces = []
        for part in np.split(own, np.flatnonzero(np.diff(np.cumsum(counts[own]) // _SEEDS_AT_ONCE)) + 1):
            progress(_("Joining phrases into passages"), 0.4 + 0.4 * done / (len(order) + 1))
            done += len(part)
            here, there = np.repeat(places[part], counts[part]), places[ranges(lows[part], counts[part])]
            pieces.append(_extended(runs(here, there, SEED), row.keys))
            if sum(map(len, pieces)) > MOST_MATCHES:
                raise _too_much()
        joined = passages(Matches.joined(pieces), GAP, counted)
        found.append(joined.take(joined.agreeing >= shortest))
        if sum(map(len, found)) > MOST_MATCHES:
            raise _too_much()
    return row, Matches.joined(found)


def _too_much() -> InputError:
    return InputError(
        _("So many of these texts repeat each other that they cannot all be compared in one run. Choose fewer texts.")
    )


def _read(works: Sequence[Work], progress: Progress) -> tuple[Row, NDArray[np.bool_], NDArray[np.uint64]]:
    """The row, which of its words are stock, and the other phrases: each a hash with its place in the low bits."""
    lengths = []
    for number, work in enumerate(works):
        progress(_("Reading the texts"), 0.1 * number / len(works))
        lengths.append(len(work.tokens))
    bounds = np.cumsum([_MARGIN, *(length + _MARGIN for length in lengths)])
    # No two blanks are equal, and none is a word's key, whose lowest byte is a letter.
    row = Row(np.arange(1, bounds[-1] + 1, dtype=np.uint64) << np.uint64(8), bounds[:-1], np.array(lengths))
    bits = np.uint64(len(row.keys).bit_length())
    stock, phrases = [], []
    for number, (work, first) in enumerate(zip(works, row.firsts.tolist(), strict=True)):
        progress(_("Setting formulae aside"), 0.1 + 0.2 * number / len(works))
        keys = row.keys[first : first + len(work.tokens)] = stems(work.tokens).keys
        hashes = fingerprints(keys, SEED) >> bits
        packed = np.sort((hashes << bits) + np.arange(first, first + len(hashes), dtype=np.uint64))
        places = (packed - (packed >> bits << bits)).astype(np.intp) - first
        sizes = np.diff(_group_bounds(packed >> bits))
        habitual = np.zeros(len(hashes), bool)
        habitual[places] = np.repeat(sizes > MOST_REPEATS, sizes)
        pious = formulaic(keys)
        phrases.append(packed[~(habitual | pious[: len(hashes)] & pious[SEED - 1 :])[places]])
        stock.append(pious | covered(habitual, SEED, len(keys)))
    return row, row.spread(stock), np.concatenate(phrases)


def _group_bounds(ascending: NDArray[np.uint64]) -> Indices:
    return np.concatenate(([0], np.flatnonzero(ascending[1:] != ascending[:-1]) + 1, [len(ascending)]))


def _repeated(phrases: NDArray[np.uint64], bits: int, texts: int) -> tuple[Indices, Indices]:
    """The places of the phrases that occur more than once, phrase by phrase, and for each where its phrase ends."""
    phrases.sort()
    sizes = np.diff(_group_bounds(phrases >> np.uint64(bits)))
    # A phrase may stand once in every text, as in the witnesses to one work. Far past that it is common stock.
    wanted = (sizes > 1) & (sizes <= texts + 8 * MOST_REPEATS)
    places = (phrases[np.repeat(wanted, sizes)] & np.uint64((1 << bits) - 1)).astype(np.intp)
    return places, np.repeat(np.cumsum(sizes[wanted]), sizes[wanted])


def _extended(found: Matches, keys: NDArray[np.uint64]) -> Matches:
    """Let runs grow over the stock phrases beside them, which are no seeds."""
    grown = []
    for edge, step in ((found.first - 1, -1), (found.last, 1)):
        growth, growing = np.zeros(len(found), np.intp), np.arange(len(found))
        shift = found.other_first - found.first
        for _step in range(_LONGEST_STOCK):
            at = edge[growing] + step * growth[growing]
            growing = growing[keys[at] == keys[at + shift[growing]]]
            if not len(growing):
                break
            growth[growing] += 1
        grown.append(growth)
    back, on = grown
    return Matches(
        found.first - back, found.last + on, found.other_first - back, found.other_last + on, found.agreeing + back + on
    )
