"""The quick answer to "which words are Qur'an?", for methods that must keep quotations out of a text's style."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from nlp.reuse.quran.index import Hashes, load, word_hashes
from nlp.text import Tokens

SIZE = 4
_SIEVE_BITS = 21


def quoted(tokens: Tokens) -> NDArray[np.bool_]:
    """Which words lie in a word-for-word quotation of four words or more.

    Phrases that ordinary prose shares with the Qur'an, such as the profession of faith, count only where they
    continue wording that it does not share.
    """
    sieve, known, telling = _tables()
    words = word_hashes(tokens)
    hits = np.flatnonzero(sieve.take(_slots(words)))
    phrases = phrase_hashes(words, hits, SIZE)
    found = is_among(phrases, known)
    hits, phrases = hits[found], phrases[found]
    runs = np.cumsum(np.diff(hits, prepend=-2) > 1)
    hits = hits[np.bincount(runs, is_among(phrases, telling))[runs] > 0]
    inside = np.zeros(len(tokens), bool)
    inside[hits[:, None] + np.arange(SIZE)] = True
    return inside


def phrase_hashes(words: Hashes, firsts: NDArray[np.intp], size: int) -> NDArray[np.uint64]:
    hashes = np.zeros(len(firsts), np.uint64)
    for offset in range(size):
        hashes = (hashes + words[firsts + offset]) * np.uint64(0xBF58476D1CE4E5B9)
    return hashes


def is_among(values: NDArray[np.uint64], ascending: NDArray[np.uint64]) -> NDArray[np.bool_]:
    return ascending.take(np.searchsorted(ascending, values), mode="clip") == values


def _slots(words: Hashes) -> Hashes:
    """A cheap, short hash of every phrase, which spares nineteen in twenty the look-up."""
    count = max(len(words) - SIZE + 1, 0)
    slots = words[:count].copy()
    for offset in range(1, SIZE):
        slots *= np.uint32(0x85EBCA6B)
        slots += words[offset : offset + count]
    slots >>= np.uint32(32 - _SIEVE_BITS)
    return slots


@cache
def _tables() -> tuple[NDArray[np.bool_], NDArray[np.uint64], NDArray[np.uint64]]:
    index = load()
    slots = _slots(index.words)
    sieve = np.zeros(1 << _SIEVE_BITS, bool)
    sieve[slots] = True
    phrases = phrase_hashes(index.words, np.arange(len(slots)), SIZE)
    return sieve, np.sort(phrases), np.sort(phrases[index.telling[: len(slots)]])
