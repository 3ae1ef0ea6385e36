"""Which texts hold the same wording, found through one sorted index of fingerprints."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nlp.text import Tokens
from nlp.text.fingerprints import covered, fingerprints

RUN = 8
"""Words in a fingerprint."""
PASSAGE = 30
"""Shared wording shorter than this is a formula or a favourite phrase, which is style and must stay."""
SAME_TEXT = 0.3
"""Two texts are one work when they share this much of the shorter one's fingerprints."""
_GAP = 4
"""A variant reading of up to this many words does not end a shared passage."""
_NEIGHBOURS = 8
_TEXT_BITS = np.uint64((1 << 20) - 1)

Indices = NDArray[np.intp]


def ranges(firsts: Indices, lengths: Indices) -> Indices:
    """`arange(first, first + length)` for each pair, joined."""
    return np.repeat(firsts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())


def _prints(tokens: Tokens) -> NDArray[np.uint64]:
    return fingerprints(tokens.keys, RUN) & ~_TEXT_BITS


class Index:
    """Each entry is a fingerprint whose low bits hold its text's number, so that one plain sort orders both."""

    def __init__(self, texts: Sequence[Tokens]) -> None:
        parts = [_prints(tokens) | np.uint64(number) for number, tokens in enumerate(texts)]
        entries = np.concatenate([np.empty(0, np.uint64), *parts])
        entries.sort()
        distinct = np.ones(len(entries), bool)
        distinct[1:] = entries[1:] != entries[:-1]
        self._entries = entries[distinct]
        self.sizes = np.array([len(part) for part in parts], np.intp)

    def matches(self, tokens: Tokens) -> tuple[Indices, Indices]:
        """Pairs of a position in `tokens` and an indexed text that has the same RUN words, by position."""
        prints = _prints(tokens)
        if not len(self._entries):
            return np.empty(0, np.intp), np.empty(0, np.intp)
        order = np.argsort(prints)  # A search for ascending values stays in the processor's cache.
        firsts = np.empty(len(prints), np.intp)
        firsts[order] = np.searchsorted(self._entries, prints[order])
        found = np.flatnonzero(self._entries.take(firsts, mode="clip") & ~_TEXT_BITS == prints)
        lengths = np.searchsorted(self._entries, prints[found] | _TEXT_BITS, "right") - firsts[found]
        return np.repeat(found, lengths), (self._entries[ranges(firsts[found], lengths)] & _TEXT_BITS).astype(np.intp)

    def across(self, families: Indices) -> NDArray[np.uint64]:
        """The fingerprints that stand in more than one family, ascending."""
        at = np.flatnonzero(self._entries[1:] ^ self._entries[:-1] <= _TEXT_BITS)
        one, other = (families[self._entries[side] & _TEXT_BITS] for side in (at, at + 1))
        return np.unique(self._entries[at[one != other]] & ~_TEXT_BITS)

    def families(self) -> Indices:
        """For each text, the number of the first text that is the same work, directly or through a third."""
        count, entries = len(self.sizes), self._entries
        family = np.arange(count)
        at, pairs = np.flatnonzero(entries[1:] ^ entries[:-1] <= _TEXT_BITS), []
        for step in range(1, _NEIGHBOURS + 1):
            at = at[at + step < len(entries)]
            at = at[entries[at] ^ entries[at + step] <= _TEXT_BITS]
            pairs.append((entries[at] & _TEXT_BITS) * np.uint64(count) + (entries[at + step] & _TEXT_BITS))
        codes, shared = np.unique(np.concatenate(pairs).astype(np.intp), return_counts=True)
        ones, others = np.divmod(codes, max(count, 1))
        same = shared >= SAME_TEXT * np.minimum(self.sizes[ones], self.sizes[others])
        for one, other in zip(ones[same], others[same], strict=True):
            low, high = sorted((family[one], family[other]))
            family[family == high] = low
        return family


def positions_among(tokens: Tokens, prints: NDArray[np.uint64]) -> Indices:
    """Where the text has one of these ascending fingerprints."""
    own = _prints(tokens)
    return np.flatnonzero(prints.take(prints.searchsorted(own), mode="clip") == own if len(prints) else [])


def passages(positions: Indices, words: int) -> NDArray[np.bool_]:
    """Which words lie in a shared passage, given the ascending positions of the shared fingerprints."""
    matched = np.zeros(max(words - RUN + 1, 0), bool)
    if len(positions):
        breaks = np.flatnonzero(np.diff(positions) > RUN + _GAP)
        firsts, lasts = positions[np.r_[0, breaks + 1]], positions[np.r_[breaks, -1]]
        long = lasts + RUN - firsts >= PASSAGE
        matched[ranges(firsts[long], lasts[long] - firsts[long] + 1)] = True
    return covered(matched, RUN, words)
