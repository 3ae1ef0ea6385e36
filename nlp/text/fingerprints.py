"""Hashes of runs of words, by which two texts are found to share wording."""

import numpy as np
from numpy.typing import NDArray

from nlp.text.tokens import mix

_STEP = np.uint64(0x9E3779B97F4A7C15)


def fingerprints(keys: NDArray[np.uint64], size: int) -> NDArray[np.uint64]:
    """Entry i stands for the `size` words from word i on. The same words give the same number in every text."""
    count = max(len(keys) - size + 1, 0)
    mixed = mix(keys)
    hashes = mixed[:count].copy()
    for offset in range(1, size):
        hashes *= _STEP
        hashes += mixed[offset : offset + count]
    return hashes


def covered(matches: NDArray[np.bool_], size: int, words: int) -> NDArray[np.bool_]:
    """Which of a text's words lie inside a fingerprint that matched."""
    inside = np.zeros(words, bool)
    for offset in range(size):
        inside[offset : offset + len(matches)] |= matches
    return inside
