"""The Qur'an as one row of word hashes, with what is known of each place in it."""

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
    words: Hashes
    telling: NDArray[np.bool_]
    """Whether the four words from here on are, in classical books, a quotation and no turn of ordinary prose."""


@cache
def load() -> Index:
    return Index(**load_file(PATH))


@cache
def model() -> dict[str, str]:
    """The index's entry in `Result.models`."""
    return {"quran": hashlib.sha256(PATH.read_bytes()).hexdigest()}


def word_hashes(tokens: Tokens) -> Hashes:
    return ((tokens.keys * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32)).astype(np.uint32)
