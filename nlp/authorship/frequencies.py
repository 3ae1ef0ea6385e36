"""The table of the commonest features' frequencies, on which Delta and its kin work."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nlp.text import Tokens

Keys = NDArray[np.uint64]


@dataclass(frozen=True)
class Counts:
    """One text's distinct features in ascending order, and how often each occurs."""

    keys: Keys
    counts: NDArray[np.intp]

    @classmethod
    def of(cls, keys: Keys) -> "Counts":
        return cls(*np.unique(keys, return_counts=True))

    def frequencies(self, vocabulary: Keys) -> NDArray[np.float64]:
        """Each vocabulary entry's share of this text."""
        if not len(self.keys):
            return np.zeros(len(vocabulary))
        at = np.searchsorted(self.keys, vocabulary).clip(max=len(self.keys) - 1)
        return np.where(self.keys[at] == vocabulary, self.counts[at], 0) / self.counts.sum()


def commonest(texts: Sequence[Counts], count: int) -> Keys:
    """The features with the highest mean share, commonest first. Shares keep one long book from choosing them."""
    # What a text holds once hardly ever ranks, and such features are most of the list to be sorted.
    repeated = [text.counts > (text.counts.sum() > 10 * count) for text in texts]
    keys, at = np.unique(np.concatenate([t.keys[r] for t, r in zip(texts, repeated, strict=True)]), return_inverse=True)
    shares = np.concatenate([t.counts[r] / t.counts.sum() for t, r in zip(texts, repeated, strict=True)])
    return keys[np.argsort(-np.bincount(at, shares), kind="stable")[:count]]


def frequency_table(texts: Sequence[Counts], vocabulary: Keys) -> NDArray[np.float64]:
    return np.array([text.frequencies(vocabulary) for text in texts])


def spellings(vocabulary: Keys, texts: Sequence[Tokens]) -> list[str]:
    """Each word as the first of the texts that holds it spells it."""
    found: dict[int, str] = {}
    for tokens in texts:
        missing = [key for key in vocabulary.tolist() if key not in found]
        places = np.flatnonzero(np.isin(tokens.keys, np.array(missing, np.uint64)))
        keys, firsts = np.unique(tokens.keys[places], return_index=True)
        found |= {
            key: tokens.spelling(place) for key, place in zip(keys.tolist(), places[firsts].tolist(), strict=True)
        }
        if len(found) == len(vocabulary):
            break
    return [found[key] for key in vocabulary.tolist()]
