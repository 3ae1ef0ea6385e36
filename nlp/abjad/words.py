"""A text's words by index, for the rules that look a few words to either side."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from nlp.abjad.letters import plain
from nlp.text import Tokens, tokenise
from nlp.text.alphabet import to_arabic

CUT = "\ufffc"
"""Stands for each character of a range that the user has excluded. Nothing is read across it."""


def keys_of(words: Iterable[str]) -> NDArray[np.uint64]:
    return tokenise(" ".join(words)).keys


def among(keys: NDArray[np.uint64], wanted: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """As `np.isin`, which would sort the whole text. A small table of remainders rules out most words first."""
    table = np.zeros(65521, bool)
    table[wanted % 65521] = True
    found = table[keys % 65521]
    found[found] = np.isin(keys[found], wanted)
    return found


class Words:
    """An index beyond either end gives an empty word."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens, self.text = tokens, tokens.text

    def __len__(self) -> int:
        return len(self.tokens)

    def start(self, index: int) -> int:
        return int(self.tokens.starts[max(index, 0)]) if index < len(self) else len(self.text)

    def end(self, index: int) -> int:
        return int(self.tokens.ends[min(index, len(self) - 1)]) if index >= 0 and len(self) else 0

    def letters(self, index: int) -> str:
        """As written, with hamza and ta marbuta."""
        return plain(self.text[self.start(index) : self.end(index)]) if 0 <= index < len(self) else ""

    def normal(self, index: int) -> str:
        bounds = self.tokens.bounds
        return to_arabic(self.tokens.letters[bounds[index] : bounds[index + 1] - 1]) if 0 <= index < len(self) else ""

    def gap(self, index: int) -> str:
        """What stands before the word; for the index after the last, what ends the text."""
        return self.text[self.end(index - 1) : self.start(index)]
