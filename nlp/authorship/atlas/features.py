"""The habits that are counted: words, short phrases, word patterns, and words beside their neighbours' affixes."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from nlp.authorship.frequencies import Keys
from nlp.authorship.overlap import Indices
from nlp.text import Tokens
from nlp.text.tokens import mix

KINDS = ("word", "pair", "triple", "gapped pair", "pattern", "word and next prefix", "suffix and next word")
PHRASES = 3
"""The first kinds are runs of one, two and three words, and so can be shown to a reader."""
LONGEST_PIECE = 16_000
"""A longer text is counted in pieces, since the weights were fitted on texts of up to this many words."""

_STEP = np.uint64(0x9E3779B97F4A7C15)
_SALTS = mix(np.arange(1, len(KINDS) + 1, dtype=np.uint64))[:, None]
_SLOT_BITS = 20
# Letters are in Safe Buckwalter. Those that form affixes and patterns stay; the others are taken for the root.
_PATTERN = bytes(code if code in b" AwymtnlhC" else ord("X") for code in range(256))
_ALIF, _LAM = b"Al"


def _numbered(letters: bytes) -> NDArray[np.uint8]:
    table = np.zeros(256, np.uint8)
    table[list(letters)] = np.arange(1, len(letters) + 1)
    return table


_FIRST, _LAST, _BEFORE_LAST = _numbered(b"wfblAytmnk"), _numbered(b"hAynmtk"), _numbered(b"hAywnt")


def feature_keys(tokens: Tokens) -> Keys:
    """A row for each kind and a column for each word: the feature of that kind that begins at that word."""
    letters = np.frombuffer(tokens.letters + b"  ", np.uint8)
    firsts, lasts = tokens.bounds[:-1], tokens.bounds[1:] - 2
    one, two, three = letters[firsts], letters[firsts + 1], letters[firsts + 2]
    opening, ending = _FIRST.take(one), _LAST.take(letters[lasts])
    prefix = (
        opening
        + 16 * ((one == _ALIF) & (two == _LAM))
        + 32 * ((two == _ALIF) & (three == _LAM))
        + 64 * ((one == _LAM) & (two == _LAM))
    )
    suffix = 16 * ending + (ending > 0) * _BEFORE_LAST.take(letters[lasts - 1])
    pattern = np.frombuffer(bytearray(tokens.letters.translate(_PATTERN)), np.uint8)
    pattern[firsts[opening > 0]] = one[opening > 0]

    padded = np.concatenate([mix(tokens.keys), np.zeros(2, np.uint64)])
    word, second, third = padded[:-2], padded[1:-1], padded[2:]
    keys = np.empty((len(KINDS), len(tokens)), np.uint64)
    leading = word * _STEP
    keys[0] = word
    keys[1] = leading + second
    keys[2] = keys[1] * _STEP + third
    keys[3] = leading + third
    keys[4] = mix(Tokens("", pattern.tobytes(), tokens.starts, tokens.ends).keys)
    keys[5] = leading + np.append(prefix, 0)[1:].astype(np.uint64) * _STEP
    keys[6] = suffix.astype(np.uint64) * _STEP + second
    keys += _SALTS
    return keys


def slots(keys: Keys) -> Indices:
    return (keys >> np.uint64(64 - _SLOT_BITS)).view(np.intp)


def pieces(tokens: Tokens, longest: int = LONGEST_PIECE) -> list[Tokens]:
    """The text in as few equal parts as keep to the length."""
    count = -(-len(tokens) // longest)
    if count <= 1:
        return [tokens]
    edges = np.linspace(0, len(tokens), count + 1).astype(int).tolist()
    return [tokens.slice(first, last) for first, last in pairwise(edges)]


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """No two of its keys share a slot, so a look-up is one step."""

    keys: Keys

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def _table(self) -> tuple[NDArray[np.uint16], Keys]:
        numbers = np.full(1 << _SLOT_BITS, len(self), np.uint16)
        numbers[slots(self.keys)] = np.arange(len(self))
        return numbers, np.append(self.keys, np.uint64(0))

    def numbers(self, tokens: Tokens) -> NDArray[np.uint16]:
        """As `feature_keys`, with each feature's place in the vocabulary, or its length for a feature outside it."""
        table, held = self._table
        keys = feature_keys(tokens)
        numbers = table.take(slots(keys))
        return np.where(held.take(numbers) == keys, numbers, np.uint16(len(self)))

    def rates(self, tokens: Tokens) -> NDArray[np.float32]:
        """Each feature's occurrences in 1,000 words."""
        counts = np.bincount(self.numbers(tokens).ravel(), minlength=len(self) + 1)[:-1]
        return counts.astype(np.float32) * np.float32(1000 / max(len(tokens), 1))
