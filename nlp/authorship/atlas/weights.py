"""The fitted weights that turn a text's counts into a vector of its style."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from nlp.authorship.atlas import files
from nlp.authorship.atlas.features import LONGEST_PIECE, Vocabulary, pieces
from nlp.authorship.frequencies import Keys
from nlp.text import Tokens, normalise

PATH = files.DATA / "weights.safetensors"
LENGTHS = (150, 500, 1500, 4000, 12_000)
"""The lengths of text, in words, for which the features' usual levels are held."""
POWER = 0.4
TOP_CODE = 15

Vectors = NDArray[np.float32]
Codes = NDArray[np.uint8]


def known_levels(rates: Vectors, knees: Vectors) -> Vectors:
    """Grows with the rate up to the knee and then flattens: a habit counts, a book's pet subject not much more."""
    return np.log1p(rates / knees)


def questioned_levels(rates: Vectors) -> Vectors:
    return rates**POWER


def length_mix(words: Sequence[int] | NDArray[np.intp]) -> Vectors:
    """For each text, the shares of the rows for LENGTHS that give the usual levels at its length.

    A short text lacks most features by chance alone, and that must not pass for a likeness between short texts.
    """
    lengths = np.maximum(words, 1)
    roots = np.sqrt(lengths / np.ceil(lengths / LONGEST_PIECE))
    return np.stack([np.interp(roots, np.sqrt(LENGTHS), row) for row in np.eye(len(LENGTHS))], 1).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Weights:
    """Each array has an entry for each feature."""

    keys: Keys
    kinds: NDArray[np.uint8]
    knees: Vectors
    steps: Vectors
    """A known work is held as one code of four bits for each feature, in these steps of level."""
    known_scales: Vectors
    questioned_scales: Vectors
    usual_rates: Vectors
    usual_known: Vectors
    usual_questioned: Vectors
    """The mean levels, with a row for each of LENGTHS."""
    spellings: bytes = b"[]"
    digest: str = ""

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.keys)

    @cached_property
    def labels(self) -> list[str]:
        """The words of each feature that is a phrase; empty for the other kinds."""
        return msgspec.json.decode(self.spellings, type=list[str])

    def _rates(self, tokens: Tokens) -> Iterator[Vectors]:
        return map(self.vocabulary.rates, pieces(tokens))

    def codes(self, tokens: Tokens) -> Codes:
        """A known work as it is stored: two features to a byte."""
        levels = np.mean([known_levels(rates, self.knees) for rates in self._rates(tokens)], axis=0)
        codes = np.rint(levels / self.steps).clip(max=TOP_CODE).astype(np.uint8)
        low, high = np.split(codes, 2)
        return low | high << 4

    def questioned(self, tokens: Tokens) -> Vectors:
        levels = np.mean([questioned_levels(rates) for rates in self._rates(tokens)], axis=0)
        return (levels - length_mix([len(tokens)])[0] @ self.usual_questioned) * self.questioned_scales

    def distinct(self, features: NDArray[np.intp], count: int) -> list[int]:
        """The first of these phrases, less those that lie within an earlier one or hold it."""
        chosen: dict[int, str] = {}
        for feature in features.tolist():
            words = f" {normalise(self.labels[feature])} "
            if words.strip() and not any(words in other or other in words for other in chosen.values()):
                chosen[feature] = words
            if len(chosen) == count:
                break
        return list(chosen)

    def save(self, path: Path) -> None:
        files.write(
            path, "weights", {field.name: getattr(self, field.name) for field in fields(self)[:-2]}, self.spellings
        )


@cache
def built_in() -> Weights:
    contents = files.read(PATH, "weights")
    return Weights(**contents.arrays, spellings=contents.description, digest=contents.digest)


@dataclass(frozen=True, eq=False)
class Coded:
    """Known works, each standing for the vector `(code * step - usual level) * scale`."""

    weights: Weights
    codes: Codes
    words: NDArray[np.intp]

    _BLOCK = 64
    _BATCH = 256

    @classmethod
    def of(cls, weights: Weights, texts: Sequence[Tokens]) -> "Coded":
        codes = np.array([weights.codes(tokens) for tokens in texts], np.uint8).reshape(-1, len(weights.keys) // 2)
        return cls(weights, codes, np.array([len(tokens) for tokens in texts], np.intp))

    def __len__(self) -> int:
        return len(self.words)

    def take(self, works: NDArray[np.intp]) -> "Coded":
        return Coded(self.weights, self.codes[works], self.words[works])

    def _blocks(self) -> Iterator[tuple[slice, Vectors]]:
        """The codes as numbers, a few works at a time, so that they never leave the processor's cache."""
        half = self.codes.shape[1]
        buffer = np.empty((self._BLOCK, 2 * half), np.float32)
        for first in range(0, len(self), self._BLOCK):
            codes = self.codes[first : first + self._BLOCK]
            buffer[: len(codes), :half], buffer[: len(codes), half:] = codes & TOP_CODE, codes >> 4
            yield slice(first, first + len(codes)), buffer[: len(codes)]

    def levels(self) -> Vectors:
        return np.concatenate([self.codes & TOP_CODE, self.codes >> 4], axis=1) * self.weights.steps

    def rates(self) -> Vectors:
        """Each feature's occurrences in 1,000 words of these works, as nearly as the codes tell."""
        return np.average(np.expm1(self.levels()) * self.weights.knees, axis=0, weights=self.words.clip(min=1))

    def vectors(self) -> Vectors:
        return (self.levels() - length_mix(self.words) @ self.weights.usual_known) * self.weights.known_scales

    def products(self, vectors: Vectors) -> Vectors:
        """`vectors @ self.vectors().T`, without making the second."""
        scaled = vectors * self.weights.known_scales
        usual = scaled @ self.weights.usual_known.T @ length_mix(self.words).T
        scaled *= self.weights.steps
        products = np.empty((len(self), len(vectors)), np.float32)
        for works, codes in self._blocks():
            products[works] = codes @ scaled.T
        return products.T - usual

    def products_with(self, other: "Coded") -> Vectors:
        batches = np.array_split(np.arange(len(self)), -(-len(self) // self._BATCH))
        return np.concatenate([other.products(self.take(works).vectors()) for works in batches])

    def combined(self, shares: Vectors) -> Vectors:
        """`shares @ self.vectors()`, without making the second."""
        total = sum(shares[:, works] @ codes for works, codes in self._blocks()) * self.weights.steps
        return (total - shares @ length_mix(self.words) @ self.weights.usual_known) * self.weights.known_scales
