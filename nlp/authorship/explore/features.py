"""What is counted: words, or runs of words or letters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nlp.authorship.frequencies import Counts, Keys, commonest
from nlp.messages import InputError, _
from nlp.results import Word
from nlp.text import Tokens
from nlp.text.alphabet import to_arabic
from nlp.text.fingerprints import fingerprints


@dataclass(frozen=True)
class Features:
    of_letters: bool
    size: int

    @classmethod
    def named(cls, name: str) -> "Features":
        """From a choice of the `features` setting, such as `words` or `letters-4`."""
        unit, _dash, size = name.partition("-")
        return cls(unit == "letters", int(size or 1))

    def keys(self, tokens: Tokens) -> Keys:
        if not self.of_letters:
            return tokens.keys if self.size == 1 else fingerprints(tokens.keys, self.size)
        count = max(len(tokens.letters) - self.size + 1, 0)
        windows: Keys = np.ndarray(count, "<u8", tokens.letters + bytes(8), strides=(1,))
        return windows & np.uint64((1 << 8 * self.size) - 1)

    def count(self, tokens: Tokens) -> Counts:
        return Counts.of(self.keys(tokens))

    def names(self, vocabulary: Keys, texts: Sequence[Tokens]) -> list[str]:
        """Words as the first text that holds them spells them; letters in their normal form, with `_` for a space."""
        if self.of_letters:
            return [to_arabic(key.to_bytes(self.size, "little")).replace(" ", "_") for key in vocabulary.tolist()]
        found: dict[int, str] = {}
        missing = np.sort(vocabulary)
        for tokens in texts:
            if not len(missing):
                break
            keys = self.keys(tokens)
            places = np.flatnonzero(missing.take(np.searchsorted(missing, keys), mode="clip") == keys)
            new, firsts = np.unique(keys[places], return_index=True)
            found |= {
                key: tokens.spelling(place, self.size)
                for key, place in zip(new.tolist(), places[firsts].tolist(), strict=True)
            }
            missing = np.setdiff1d(missing, new, assume_unique=True)
        return [found[key] for key in vocabulary.tolist()]

    def cell(self, name: str) -> Word | str:
        """Only whole words can be looked up."""
        return name if self.of_letters else Word(name)


def presence(texts: Sequence[Counts]) -> tuple[Keys, NDArray[np.intp]]:
    """Every feature, and how many of the texts hold it."""
    return np.unique(np.concatenate([text.keys for text in texts]), return_counts=True)


def choose(texts: Sequence[Counts], count: int, culling: int = 0) -> Keys:
    """The commonest of the features that at least `culling` per cent of the texts hold."""
    if culling:
        keys, holders = presence(texts)
        ranked = commonest(texts, len(keys))
        chosen = ranked[100 * holders[np.searchsorted(keys, ranked)] >= culling * len(texts)][:count]
    else:
        chosen = commonest(texts, count)
    if len(chosen) < 2:
        raise InputError(
            _("These texts have too little in common. Lower the culling, count single words, or use longer texts.")
        )
    return chosen
