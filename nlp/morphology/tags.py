"""What is told of each word."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

CATEGORIES = {
    "part": ("noun", "adjective", "verb", "other"),
    "tense": ("", "past", "present", "imperative"),
    "person": ("", "1", "2", "3"),
    "number": ("", "singular", "dual", "plural"),
    "conjunction": ("", "yes"),
    "preposition": ("", "yes"),
    "pronoun": ("", "1", "2", "3"),
}
"""`person` is a verb's. `conjunction` and `preposition` are attached in front. `pronoun` is the person of a personal
pronoun, whether it is the word itself or attached behind it."""

Labels = dict[str, str]
"""One word's values; a category that is absent has its first value."""


def encode(labels: Labels) -> list[int]:
    return [values.index(labels.get(name, values[0])) for name, values in CATEGORIES.items()]


@dataclass(frozen=True, eq=False)
class Tags:
    codes: NDArray[np.uint8]
    """A row for each word, and for each of CATEGORIES the position of its value."""
    lemmas: NDArray[np.uint64]
    """The same number for words with the same lemma."""

    def are(self, category: str, *values: str) -> NDArray[np.bool_]:
        wanted = np.array([value in values for value in CATEGORIES[category]])
        return wanted[self.codes[:, list(CATEGORIES).index(category)]]

    def labels(self, word: int) -> Labels:
        named = zip(CATEGORIES.items(), self.codes[word].tolist(), strict=True)
        return {name: values[code] for (name, values), code in named if values[code]}
