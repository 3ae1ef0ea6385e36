"""What every trainer is given, and what it gives back.

A trainer's module has `fit(lessons, settings, seed, progress)`, which returns arrays, and `Scorer(arrays, topics)`.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from nlp.hadith.matrices import count
from nlp.hadith.parallels import Bags
from nlp.hadith.words import Floats, Indices, Keys, Words


@dataclass(frozen=True, eq=False)
class Lessons:
    """Matns with their topics."""

    words: Words
    labels: Indices
    topics: int
    parallels: sparse.csr_array
    """The scores of the pairs that are versions of one report."""

    def where(self, keep: NDArray[np.bool_]) -> "Lessons":
        return Lessons(self.words.of_texts(keep), self.labels[keep], self.topics, self.parallels[keep][:, keep])

    @cached_property
    def bags(self) -> Bags:
        return Bags.of(self.words)

    @cached_property
    def own(self) -> sparse.csr_array:
        """One in the column of each report's topic."""
        return count(np.arange(len(self.labels)), self.labels, (len(self.labels), self.topics))

    @cached_property
    def fitting(self) -> sparse.csr_array:
        """Above zero for each topic under which a report, or a parallel of it, stands."""
        return self.own + self.parallels @ self.own


class Scorer(Protocol):
    def scores(self, words: Words) -> Floats:
        """For each matn and topic, the logarithm of a rough probability, up to a constant for the matn."""

    def word_scores(self, words: Words) -> Floats:
        """For texts of one word each, how strongly the word speaks for each topic; zero or less if it does not."""

    def knows(self, stems: Keys) -> NDArray[np.bool_]:
        """For each stem, whether the model learnt anything of it from its table."""


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(1, keepdims=True))
    return powers / powers.sum(1, keepdims=True)
