"""The Qur'an as rows of word hashes, with what classical books tell of each place in it."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from nlp.text import Tokens

PATH = Path(__file__).parents[2] / "data" / "quran" / "index.safetensors"

Hashes = NDArray[np.uint32]


@dataclass(frozen=True, eq=False)
class Index:
    """The first two rows count every word. The others count a vocative ya with the word after it (see `Reading`)."""

    words: Hashes
    telling: NDArray[np.bool_]
    """Whether the four words from here on are, in classical books, a quotation and no turn of ordinary prose."""
    skeletons: Hashes
    stems: NDArray[np.uint16]
    bits: NDArray[np.uint8]
    """How rare the word is in classical books."""
    cited: NDArray[np.uint16]
    loose: NDArray[np.uint16]
    """How often classical books have the three words from here on in a plain quotation, and how often elsewhere."""
    verse_firsts: NDArray[np.int32]
    """The first word of each verse, and last the number of words."""
    sura_firsts: NDArray[np.int32]
    """The first verse of each sura."""
    weights: NDArray[np.float64]
    """Of the logistic model over `matching.evidence`."""

    def verse(self, word: int) -> tuple[int, int]:
        """The numbers of the sura and verse that hold a word."""
        verse = int(np.searchsorted(self.verse_firsts, word, "right")) - 1
        sura = int(np.searchsorted(self.sura_firsts, verse, "right"))
        return sura, verse - int(self.sura_firsts[sura - 1]) + 1


@cache
def load() -> Index:
    return Index(**load_file(PATH))


def model() -> dict[str, str]:
    """The index's entry in `Result.models`."""
    return {"quran": hashlib.sha256(PATH.read_bytes()).hexdigest()}


def word_hashes(tokens: Tokens) -> Hashes:
    return ((tokens.keys * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32)).astype(np.uint32)
