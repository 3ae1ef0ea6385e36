"""Which stretches of a text agree with the Qur'an, and how likely each is to be a quotation."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from nlp.authorship.overlap import Indices, ranges
from nlp.reuse import forms
from nlp.reuse.alignment import Matches, passages, runs, totals
from nlp.reuse.quran.index import Hashes, Index, word_hashes
from nlp.reuse.quran.mask import is_among, phrase_hashes
from nlp.text import Tokens, tokenise

SEED = 3
GAP = 2
_SEEDS_AT_ONCE = 10_000
_BRACKETS = 2.5
"""Log odds for a pair of brackets or quotation marks. The model is fitted blind to them: they are its labels."""
_OPENS = re.compile(r"[{(\[«\"“\ufd3e\ufd3f][\s\u200e\u200f]*$")
_CLOSES = re.compile(r"[\s\d().]*?[})\]»\"”\ufd3e\ufd3f]")
_DIVINE_CUES = "تعالى وجل سبحانه ثناؤه ذكره اسمه قائل الكريم العزيز التنزيل وعلا"
_CITING_CUES = "قوله لقوله كقوله بقوله قرأ يقرأ تلا نزلت نزل أنزل الآية"
_CLOSING_CUES = "الآية الآيات أي يعني"


@dataclass(frozen=True, eq=False)
class Reading:
    """A text in the forms that are compared. A vocative ya joins the next word, as in Uthmani spelling."""

    tokens: Tokens
    origins: Indices
    """Word i begins with token `origins[i]`. The last entry is the number of tokens."""
    skeletons: Hashes
    stems: NDArray[np.uint16]
    slight: NDArray[np.bool_]
    """Whether the word is so short that others share its skeleton."""

    @classmethod
    def of(cls, tokens: Tokens) -> "Reading":
        vocative = np.isin(tokens.keys, tokenise("يا ويا فيا").keys)
        vocative[-1:] = False
        letters = np.delete(np.frombuffer(tokens.letters, np.uint8), tokens.bounds[1:][vocative] - 1)
        origins = np.flatnonzero(~np.roll(vocative, 1))
        stems = forms.stems(Tokens(tokens.text, letters.tobytes(), tokens.starts[origins], tokens.ends[~vocative]))
        skeletons = forms.skeletons(stems)
        return cls(
            tokens,
            np.append(origins, len(tokens)),
            word_hashes(skeletons),
            (word_hashes(stems) >> 16).astype(np.uint16),
            (np.diff(skeletons.bounds) <= 3) & (np.diff(stems.bounds) <= 5),
        )

    def slice(self, first: int, last: int) -> "Reading":
        rows = self.skeletons[first:last], self.stems[first:last], self.slight[first:last]
        return Reading(self.tokens, self.origins[first : last + 1], *rows)

    def marks(self, words: str) -> NDArray[np.bool_]:
        """Which words are among the given ones."""
        given = Reading.of(tokenise(words))
        return np.isin(self.stems, given.stems) & np.isin(self.skeletons, given.skeletons)


@dataclass(frozen=True)
class Quotation:
    first: int
    last: int
    """A range of the text's tokens."""
    confidence: float
    sources: list[tuple[int, int]]
    """The ranges of the index that fit it best."""
    varies: bool
    """Whether it adds, drops or changes a word."""


def candidates(text: Reading, index: Index) -> Matches:
    """The stretches that agree with the Qur'an, each with every place that fits it best."""
    phrases, asked = _phrases(index.skeletons), _phrases(text.skeletons)
    order = np.argsort(phrases)
    hits = np.flatnonzero(is_among(asked, phrases[order]))
    lows, highs = (np.searchsorted(phrases[order], asked[hits], side) for side in ("left", "right"))
    found = runs(np.repeat(hits, highs - lows), order[ranges(lows, highs - lows)], SEED)
    found = _trimmed(passages(_extended(found, text, index), GAP), text, index)
    found = found.take(found.agreeing >= SEED)
    best = np.zeros(len(text.stems), np.intp)
    np.maximum.at(best, found.first, found.agreeing)
    return found.take(found.agreeing == best[found.first])


def _parts(text: Reading, index: Index) -> list[Reading]:
    """Some phrases stand in a hundred verses, so a text with many seeds is cut, between quotations where it can be."""
    hits = np.flatnonzero(is_among(_phrases(text.skeletons), np.sort(_phrases(index.skeletons))))
    cuts = [0]
    for number in range(_SEEDS_AT_ONCE, len(hits) - 1, _SEEDS_AT_ONCE):
        near = hits[number : number + _SEEDS_AT_ONCE // 2]
        widest = np.diff(near).argmax()
        cuts.append(int(near[widest] + near[widest + 1]) // 2)
    return [text.slice(first, last) for first, last in pairwise([*cuts, len(text.stems)])]


def _phrases(skeletons: Hashes) -> NDArray[np.uint64]:
    return phrase_hashes(skeletons, np.arange(len(skeletons) - SEED + 1), SEED)


def _extended(found: Matches, text: Reading, index: Index) -> Matches:
    """Add pairs of words, too short to be seeds, that agree just beyond one changed, added or dropped word."""
    parts = [found]
    for skip, other_skip in ((1, 1), (1, 0), (0, 1)):
        for here, there in (
            (found.last + skip, found.other_last + other_skip),
            (found.first - skip - 2, found.other_first - other_skip - 2),
        ):
            inside = (here >= 0) & (there >= 0) & (here + 2 <= len(text.stems)) & (there + 2 <= len(index.stems))
            here, there = here[inside], there[inside]
            agree = (text.stems[here] == index.stems[there]) & (text.stems[here + 1] == index.stems[there + 1])
            parts.append(runs(here[agree], there[agree], 2))
    return Matches.joined(parts)


def _trimmed(found: Matches, text: Reading, index: Index) -> Matches:
    """Drop an outer word that agrees in its skeleton by chance, as the author's `qala` does with a verse's `qul`."""
    doubtful = text.slight | text.marks(_DIVINE_CUES)
    head, tail = (
        doubtful[here] & (text.stems[here] != index.stems[there])
        for here, there in ((found.first, found.other_first), (found.last - 1, found.other_last - 1))
    )
    return Matches(
        found.first + head,
        found.last - tail,
        found.other_first + head,
        found.other_last - tail,
        found.agreeing - head - tail,
    )


def cued(found: Matches, text: Reading, cues: str = f"{_DIVINE_CUES} {_CITING_CUES}", reach: int = 2) -> Indices:
    """1 where one of the cues stands just before the stretch."""
    return (totals(text.marks(cues), (found.first - reach).clip(min=0), found.first) > 0).astype(np.intp)


def respelt(found: Matches, text: Reading, index: Index) -> Indices:
    """How many of each stretch's first and last three words are not spelt as in the index."""
    return np.sum(
        [text.stems[found.first + step] != index.stems[found.other_first + step] for step in range(SEED)]
        + [text.stems[found.last - 1 - step] != index.stems[found.other_last - 1 - step] for step in range(SEED)],
        axis=0,
    )


def evidence(found: Matches, text: Reading, index: Index) -> NDArray[np.float64]:
    """A row of measures for each stretch: its length, its rarity, how exact it is, and what surrounds it."""
    phrase_lasts = found.other_last - SEED + 1
    phrases = phrase_lasts - found.other_first
    odds = np.log((index.cited + 0.5) / (index.loose + 0.5))
    longest = np.maximum(found.last - found.first, found.other_last - found.other_first)
    return np.column_stack(
        [
            np.ones(len(found)),
            np.log(found.agreeing - 2),
            np.log(totals(index.bits, found.other_first, found.other_last) / 40),
            totals(odds, found.other_first, phrase_lasts) / phrases,
            np.log(totals(1 / (index.loose + 1.0), found.other_first, phrase_lasts)),
            respelt(found, text, index) / found.agreeing,
            1 - found.agreeing / longest,
            cued(found, text, _DIVINE_CUES, 1),
            cued(found, text, _CITING_CUES, 1),
            cued(found, text, reach=4),
            text.marks(_CLOSING_CUES).take(found.last, mode="clip"),
            np.isin(found.other_first, index.verse_firsts),
            np.isin(found.other_last, index.verse_firsts),
        ]
    )


def foremost(found: Matches, text: Reading, index: Index) -> list[list[int]]:
    """Of stretches that overlap, the longest. Each list holds the equally good sources of one stretch."""
    errors = respelt(found, text, index) + np.abs(found.other_last - found.other_first - found.agreeing)
    order = np.lexsort((found.other_first, found.last, found.first, errors, -found.agreeing))
    taken = bytearray(len(text.stems))
    groups: list[list[int]] = []
    kept = None
    for number, first, last, error in zip(
        *(c.tolist() for c in (order, found.first[order], found.last[order], errors[order])), strict=True
    ):
        if (first, last, error) == kept:
            groups[-1].append(number)
        # Two quotations in a row may both claim the word between them.
        elif taken.find(1, first + 1, last - 1) < 0 and last - first - taken[first] - taken[last - 1] >= SEED:
            taken[first:last] = b"\1" * (last - first)
            groups.append([number])
            kept = first, last, error
    return groups


def quotations(tokens: Tokens, index: Index, progress: Callable[[float], None] = lambda done: None) -> list[Quotation]:
    """Every stretch of three words or more that agrees with the Qur'an, however unlikely, in the text's order."""
    parts, found = _parts(Reading.of(tokens), index), []
    for number, part in enumerate(parts):
        progress(number / len(parts))
        found += _quotations(part, index)
    return found


def _quotations(text: Reading, index: Index) -> list[Quotation]:
    tokens, found = text.tokens, candidates(text, index)
    odds = evidence(found, text, index) @ index.weights
    chosen = []
    reached = 0
    for group in sorted(foremost(found, text, index), key=lambda group: found.first[group[0]]):
        best = group[0]
        first, last = max(int(text.origins[found.first[best]]), reached), int(text.origins[found.last[best]])
        start, end = tokens.span(first, last)
        enclosed = _OPENS.search(tokens.text, max(start - 4, 0), start) and _CLOSES.match(tokens.text, end, end + 10)
        longest = max(found.last[best] - found.first[best], found.other_last[best] - found.other_first[best])
        chosen.append(
            Quotation(
                first,
                last,
                float(1 / (1 + np.exp(-odds[group].max() - _BRACKETS * bool(enclosed)))),
                list(zip(found.other_first[group].tolist(), found.other_last[group].tolist(), strict=True)),
                bool(found.agreeing[best] < longest),
            )
        )
        reached = last
    return chosen
