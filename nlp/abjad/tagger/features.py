"""What the network is told of each word: the word, its letters, its form as a numeral, and the signs around it."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from nlp.abjad import cues
from nlp.abjad.letters import (
    LARGEST_IN_PROSE,
    LONGEST,
    VALUES,
    ZERO,
    Order,
    dot_alternatives,
    fused_places,
    plain,
    read,
    without_hamza,
)
from nlp.abjad.number_words import FRACTIONS, NUMBERS, OTHERS
from nlp.text import Tokens

WINDOW = 24
"""The network always reads this many words. An empty word stands for what lies beyond the text."""


class Tag(IntEnum):
    OTHER = 0
    NUMERAL = 1
    ROOT = 2
    SQUARE = 3
    CUBE = 4
    EQUALS = 5
    OPERATION = 6


UNSURE = -1
"""In training, a word whose tag is not known."""


class Form(IntEnum):
    """How a word would read as a numeral."""

    NONE = 0
    LETTER = 1
    HIGH_LETTER = 2
    ZERO = 3
    BELOW_60 = 4
    BELOW_100 = 5
    BELOW_400 = 6
    LARGE = 7
    THOUSANDS = 8
    MISDOTTED = 9
    FUSED = 10


_FOLD = str.maketrans("أإآؤئة", "اااويه")
_ALPHABET = {letter: index for index, letter in enumerate([*VALUES["eastern"], *"أإآؤئءة"], 1)}
_ROLES = [
    {word for word, (rank, _name) in cues.UNITS.items() if rank == 0},
    cues.UNITS.keys(),
    cues.FIGURES,
    cues.SIGNS.keys(),
    cues.COORDINATES,
    cues.NUMBERED,
    cues.SERIES,
    cues.COUNTED,
    NUMBERS.keys(),
    FRACTIONS.keys(),
    *(
        {word for word, sense in OTHERS.items() if (sense.kind, sense.value) == wanted}
        for wanted in (("power", 1), ("power", 2), ("power", 3), ("equals", 0), ("less", 0), ("coin", 1))
    ),
]
_ROLE = {word: index for index, words in reversed(list(enumerate(_ROLES, 1))) for word in words}

_MARKUP = re.compile(r"@[A-Z]+@|\(¬?\d{1,3}\)|[~#]")
_SIGNS = re.compile(
    r"(\()|(\))|([\[{«<〈“])|([\]}»>〉”])|(:)|([-–—_/])|(\.\.\.|…|[%*])|([.؟?!٭∴¶])|([،,؛;])"
    r"|((?<!\w)[0٠۰Tt](?!\w))|(\d+)|(\n)|([A-Za-z]+)|([^\s])"
)
_SIZES = [len(Form), 2, len(_ROLES) + 1, 12, 9, *[len(_ALPHABET) + 1] * 4, *[_SIGNS.groups + 1] * 4, 2, 4]
_OFFSETS = np.array([0, *accumulate(_SIZES)])
FIXED_FEATURES = int(_OFFSETS[-1])
"""Rows of the embedding table before the words' own. The next two are for an unknown word and for no word."""


def folded(letters: str) -> str:
    """The normal form of plain letters."""
    return letters.translate(_FOLD)


def numeral_part(letters: str) -> str:
    """Waw is 6, so it can begin no longer numeral: there it is the conjunction."""
    return letters[1:] if len(letters) > 1 and letters[0] == "و" else letters


@lru_cache(maxsize=1 << 16)
def form_of(letters: str, order: Order = "eastern") -> Form:
    body = numeral_part(letters)
    if body == ZERO:
        return Form.ZERO
    if len(body) > LONGEST or (body != without_hamza(body) and body != "أ") or folded(letters) in cues.UNITS:
        return Form.NONE
    reading = read(body, order, LARGEST_IN_PROSE)
    if reading.value is None:
        return Form.NONE
    if len(body) == 1:
        return Form.LETTER if reading.value < 60 else Form.HIGH_LETTER
    if reading.regular:
        if reading.value > 1999 or body[0] == "ا":
            return Form.THOUSANDS
        return Form(Form.BELOW_60 + sum(reading.value > limit for limit in (59, 99, 399)))
    if dot_alternatives(body, order, 361):
        return Form.MISDOTTED
    return Form.FUSED if fused_places(body, order) else Form.NONE


@lru_cache(maxsize=4096)
def _gap(gap: str) -> tuple[int, int, int]:
    """The kinds of the first and last sign between two words, and whether a line ends there."""
    kinds = [match.lastindex or 0 for match in _SIGNS.finditer(_MARKUP.sub(" ", gap))] or [0]
    return kinds[0], kinds[-1], "\n" in gap


@lru_cache(maxsize=1 << 14)
def _joined(first: str, second: str) -> str:
    return folded(plain(first + second))


@dataclass
class Passage:
    """Words as written, with what stands before each and after the last."""

    words: list[str]
    gaps: list[str]
    tags: list[int] = field(default_factory=list)

    @classmethod
    def of(cls, tokens: Tokens, first: int, last: int) -> "Passage":
        """Either end may lie beyond the text."""
        low, high, text = max(first, 0), min(last, len(tokens)), tokens.text
        starts, ends = tokens.starts[low : high + 1].tolist(), tokens.ends[low:high].tolist()
        after = starts[1:] if high < len(tokens) else [*starts[1:], len(text)]
        between = zip([int(tokens.ends[low - 1]) if low else 0, *ends], [starts[0], *after], strict=True)
        gaps = [text[a:b] if b - a <= 24 else f"{text[a : a + 12]} {text[b - 12 : b]}" for a, b in between]
        words = [text[start:end] for start, end in zip(starts, ends, strict=False)]
        return cls(words, gaps).padded(low - first, last - high)

    def padded(self, before: int, after: int) -> "Passage":
        left, right = [""] * before, [""] * after
        tags = [*[0] * before, *self.tags, *[0] * after] if self.tags else []
        return Passage([*left, *self.words, *right], [*left, *self.gaps, *right], tags)

    def part(self, first: int, last: int) -> "Passage":
        return Passage(self.words[first:last], self.gaps[first : last + 1], self.tags[first:last])

    def __add__(self, other: "Passage") -> "Passage":
        gaps = [*self.gaps[:-1], self.gaps[-1] + other.gaps[0], *other.gaps[1:]]
        return Passage(self.words + other.words, gaps, self.tags + other.tags)


class Lexicon:
    """The words that the network knows, and how often ordinary prose has the short ones."""

    def __init__(self, words: Sequence[str], per_million: dict[str, float]) -> None:
        self.words, self.per_million = list(words), per_million
        self._rows = {word: row for row, word in enumerate(self.words, 2)} | {"": 1}
        self._describe = lru_cache(maxsize=1 << 17)(self._description)

    def rate(self, letters: str) -> float:
        return self.per_million.get(letters, 0.0)

    def knows(self, letters: str) -> bool:
        return folded(letters) in self._rows

    def _description(self, word: str, order: Order) -> tuple[int, ...]:
        letters = plain(word)
        normal, body = folded(letters), numeral_part(letters)
        form = form_of(letters, order) if letters else Form.NONE
        role = _ROLE.get(normal) or _ROLE.get(numeral_part(normal), 0)
        commonness = min(int(math.log(1 + 4 * self.rate(letters), 2.5)), 11)
        ends = [_ALPHABET.get(letter, 0) for letter in (body[:1], body[1:2], body[-2:-1], body[-1:])]
        return form, body != letters, role, commonness, min(len(body), 8), *ends, self._rows.get(normal, 0)

    def _completes(self, passage: Passage, at: int) -> bool:
        """Whether this word and the one before may be one word with a stray space, as الكو كب is."""
        if not 0 < at < len(passage.words) or passage.gaps[at] != " " or passage.words[at - 1] == "و":
            return False
        joined = _joined(passage.words[at - 1], passage.words[at])
        return len(joined) > 2 and (joined in self._rows or numeral_part(joined) in self._rows)

    def encode(self, passages: Sequence[Passage], order: Order = "eastern") -> NDArray[np.int32]:
        """For each word of each window, its rows in the embedding table. The first is its form, the last the word."""
        described = np.array([[self._describe(word, order) for word in p.words] for p in passages], np.int32)
        gaps = np.array([[_gap(gap) for gap in passage.gaps] for passage in passages], np.int32)
        broken = np.zeros((*described.shape[:2], 1), np.int32)
        for row, at in np.argwhere(described[..., 0] != Form.NONE).tolist():
            broken[row, at] = self._completes(passages[row], at) + 2 * self._completes(passages[row], at + 1)
        columns = (described[..., :-1], gaps[:, 1:, :2], gaps[:, :-1], broken, described[..., -1:])
        return np.concatenate(columns, axis=-1) + _OFFSETS.astype(np.int32)
