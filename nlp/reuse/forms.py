"""Looser forms of words, under which copyists' and editors' variants count as one word."""

import numpy as np
from numpy.typing import NDArray

from nlp.text import Tokens
from nlp.text.alphabet import SPACE


def stems(tokens: Tokens) -> Tokens:
    """Without a free-standing hamza and a leading waw or fa, which a quotation often gains or loses."""
    letters = np.frombuffer(b" " + tokens.letters.translate(None, b"C"), np.uint8)
    # Twice, since the word itself may begin with one of the two letters.
    for _ in range(2):
        leading = (letters[:-1] == SPACE) & ((letters[1:] == ord("w")) | (letters[1:] == ord("f")))
        letters = letters[np.concatenate(([True], ~leading))]
    return _respelt(tokens, letters[1:])


def skeletons(stemmed: Tokens) -> Tokens:
    """Stems without long vowels and doubled letters, and with an open ta closed.

    The Uthmani and the modern spelling of a word differ in little else.
    """
    letters = np.frombuffer(stemmed.letters.replace(b"t ", b"h ").translate(None, b"Awy"), np.uint8)
    keep = letters == SPACE
    keep[:1] = True
    keep[1:] |= letters[1:] != letters[:-1]
    return _respelt(stemmed, letters[keep])


def _respelt(tokens: Tokens, letters: NDArray[np.uint8]) -> Tokens:
    return Tokens(tokens.text, letters.tobytes(), tokens.starts, tokens.ends)


def opening(tokens: Tokens, first: int, last: int, most: int) -> str:
    """A passage's words as written, cut short after `most`."""
    words = tokens.spelling(first, min(last - first, most))
    return words if last - first <= most else f"{words} …"
