"""What the isnad network sees of a report: its opening words, and the marks between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nlp.hadith.isnad.cues import HANGING, LINKS, SWITCH
from nlp.hadith.words import Indices, Keys, Words, keys_of, look_up, ranges
from nlp.text.fingerprints import fingerprints
from nlp.text.tokens import mix

LONGEST_CHAIN = 400
"""In words."""
_FIRST_LINK_WITHIN = 12
_LONGEST_GAP = 28

_LINK_KEYS = keys_of(" ".join([*LINKS, SWITCH]))
_HANGING_KEYS = keys_of(" ".join(HANGING))

_BINDS_NEXT, _BINDS_LAST = (
    keys_of("بن ابن بنت عبد عبيد أبو أبا رضي صلى رسول"),
    keys_of("بن بنت رضي عنه عنها عنهما عنهم"),
)

PHRASES = 1 << 17
_WINDOWS = [
    (first, size) for size, firsts in ((1, range(-6, 7)), (2, range(-4, 4)), (3, range(-3, 2))) for first in firsts
]

_AFFIXES = 512
_MARK_KINDS = ("،,؛;", ".؟?!", ':"«»“”{}﴿﴾', "-–—ـ()[]")
_MARK_BITS = np.zeros(0x10000, np.uint8)
for _bit, _marks in enumerate(_MARK_KINDS):
    _MARK_BITS[[ord(mark) for mark in _marks]] = 1 << _bit
_VOWELS = np.zeros(0x10000, np.uint8)
_VOWELS[0x064B:0x0651] = np.arange(1, 7)

# One table of embeddings holds, in this order: two special rows, marks, last vowels, beginnings, endings and words.
UNKNOWN, END, NO_MARK = 0, 1, 2
NO_VOWEL = NO_MARK + (1 << len(_MARK_KINDS))
_BEGINNING = NO_VOWEL + 7
_ENDING = _BEGINNING + _AFFIXES
FIRST_WORD = _ENDING + _AFFIXES
WORD, MARK, VOWEL = 0, 1, 2
"""Columns of `Openings.features`."""


@dataclass(frozen=True)
class Openings:
    texts: Indices
    """The texts that may begin with a chain."""
    lengths: Indices
    """How many steps each has: its opening words, and END where they reach the end of the text."""
    features: NDArray[np.intp]
    """For each step of each text in turn, five rows of the embeddings."""
    inside_name: NDArray[np.bool_]
    """The steps at which a boundary would cut a name or a blessing in two."""

    @cached_property
    def starts(self) -> Indices:
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def owners(self) -> Indices:
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    def where(self, keep: NDArray[np.bool_]) -> "Openings":
        steps = keep[self.owners]
        return Openings(self.texts[keep], self.lengths[keep], self.features[steps], self.inside_name[steps])

    def phrases(self) -> Iterator[Indices]:
        """For the linear model: window by window, a hash for each step of the words around it."""
        margin = 8
        places = np.arange(len(self.owners)) + margin * (self.owners + 1)
        padded = np.full(len(places) + margin * (len(self.lengths) + 1), NO_MARK, np.uint64)
        padded[places] = self.features[:, WORD]
        runs = {size: fingerprints(padded, size) >> np.uint64(40) for size in (1, 2, 3)}
        for number, (first, size) in enumerate(_WINDOWS):
            yield (runs[size][places + first].astype(np.intp) + 4999 * number) % PHRASES
        yield np.minimum(np.arange(len(places)) - self.starts[self.owners], 60)

    def log_probabilities(self, scores: NDArray[np.floating]) -> NDArray[np.floating]:
        shifted = scores - np.maximum.reduceat(scores, self.starts)[self.owners]
        return shifted - np.log(np.add.reduceat(np.exp(shifted), self.starts))[self.owners]


def encode(words: Words, vocabulary: Keys) -> Openings:
    reach = _reach(words)
    texts = np.flatnonzero(reach)
    counts = np.minimum(reach, words.counts)[texts]
    lengths = counts + (counts == words.counts[texts])
    chosen = ranges(words.firsts[texts], counts)
    tokens = words.tokens
    known = look_up(vocabulary, tokens.keys[chosen])
    letters = np.frombuffer(b" " + tokens.letters + b"  ", np.uint8).astype(np.uint64)

    def affix(first: Indices, size: int) -> Indices:
        packed = sum(letters[first + offset] << np.uint64(8 * offset) for offset in range(size))
        return (mix(np.asarray(packed)) % np.uint64(_AFFIXES)).astype(np.intp)

    codes = np.frombuffer(tokens.text.encode("utf-32-le", "surrogatepass"), np.uint32)
    starts, ends = tokens.starts[chosen], tokens.ends[chosen]
    gaps = np.where(words.positions[chosen] > 0, starts - tokens.ends[chosen - 1], 0).clip(0)
    marks = np.zeros(len(chosen), np.uint8)
    between = codes[ranges(starts - gaps, gaps)]
    np.bitwise_or.at(marks, np.repeat(np.arange(len(chosen)), gaps), _MARK_BITS.take(between, mode="clip"))
    # Shadda may be typed after the vowel.
    last = codes[ends - 1 - (codes[ends - 1] == 0x0651)]

    features = np.tile([END, NO_MARK, NO_VOWEL, END, END], (lengths.sum(), 1))
    steps = ranges(np.cumsum(lengths) - lengths, counts)
    features[steps] = np.column_stack(
        (
            np.where(known < 0, UNKNOWN, FIRST_WORD + known),
            NO_MARK + marks,
            NO_VOWEL + _VOWELS.take(last, mode="clip"),
            _BEGINNING + affix(tokens.bounds[chosen] + 1, 2),
            _ENDING + affix(tokens.bounds[chosen + 1] - 2, 2),
        )
    )
    inside_name = np.zeros(len(features), bool)
    bound = np.isin(tokens.keys[chosen - 1], _BINDS_NEXT) | np.isin(tokens.keys[chosen], _BINDS_LAST)
    inside_name[steps] = bound & (words.positions[chosen] > 0)
    return Openings(texts, lengths, features, inside_name)


def _reach(words: Words) -> Indices:
    """How many words of each text a chain could fill: none unless a link comes early, else as long as links recur."""
    keys = words.tokens.keys
    links = np.flatnonzero(np.isin(keys, _LINK_KEYS) | ((words.positions == 0) & np.isin(keys, _HANGING_KEYS)))
    owners, positions = words.owners[links], words.positions[links]
    first = np.diff(owners, prepend=-1) != 0
    broken = np.where(first, positions >= _FIRST_LINK_WITHIN, np.diff(positions, prepend=0) > _LONGEST_GAP)
    stop = np.full(len(words), LONGEST_CHAIN)
    np.minimum.at(stop, owners[broken], positions[broken])
    inside = positions < stop[owners]
    reach = np.zeros(len(words), np.intp)
    np.maximum.at(reach, owners[inside], positions[inside] + _LONGEST_GAP)
    return reach
