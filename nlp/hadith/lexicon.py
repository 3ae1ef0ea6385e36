"""What is known of stems before any label: how rare each is, and a vector of the company it keeps.

Both come from classical prose with no topics attached, so a model that uses them learns its labels from its own table.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from nlp.hadith.storage import Format, built_in_path
from nlp.hadith.words import Keys, Words, look_up
from nlp.messages import _

FORMAT = Format("lexicon", 1, _("lexicon"))

COMMON = 2.7
"""Stems less rare than this, such as those of `قال رسول الله`, stand in most reports and say nothing."""

_PASSAGE = 50
"""Words: about a report's length."""
_VECTORS, _DIMENSIONS = 20_000, 128


@dataclass(frozen=True, eq=False)
class Lexicon:
    stems: Keys
    rarities: NDArray[np.float16]
    """Minus the logarithm of the share of passages that hold each stem."""
    vectors: NDArray[np.uint8]
    """Two dimensions in each byte."""

    def rarity(self, stems: Keys) -> NDArray[np.float32]:
        """A stem that is not listed counts as the rarest."""
        return np.append(self.rarities, self.rarities.max())[look_up(self.stems, stems)].astype(np.float32)

    def directions(self, stems: Keys) -> NDArray[np.float32]:
        """Vectors of length one, or of zeros for a stem that is not listed."""
        places = look_up(self.stems, stems)
        packed = self.vectors[places]
        vectors = np.hstack((packed >> 4, packed & 15)).astype(np.float32) - 7.5
        return vectors * ((places >= 0) / np.linalg.norm(vectors, axis=1))[:, None].astype(np.float32)


@cache
def built_in() -> Lexicon:
    return Lexicon(**FORMAT.unpack(built_in_path("lexicon").read_bytes())[0])


def train(texts: Iterable[str], seed: int = 0) -> bytes:
    """Skip-gram vectors (Mikolov et al. 2013), with a wide window so that they hold subject rather than grammar."""
    from gensim.models import Word2Vec

    stems = [Words.of([text]).stems for text in texts]
    names: dict[int, int] = {}
    sentences = [
        [names.setdefault(key, key) for key in own[first : first + 1000].tolist()]
        for own in stems
        for first in range(0, len(own), 1000)
    ]
    learned = Word2Vec(
        sentences, vector_size=_DIMENSIONS, window=10, sg=1, sample=5e-5, min_count=10, epochs=3, workers=1, seed=seed
    )
    return _pack(stems, np.array(learned.wv.index_to_key, np.uint64), learned.wv.vectors + learned.syn1neg)


def _pack(texts: list[Keys], stems: Keys, vectors: NDArray[np.float32]) -> bytes:
    passages = [np.unique(own[first : first + _PASSAGE]) for own in texts for first in range(0, len(own), _PASSAGE)]
    seen, counts = np.unique(np.concatenate(passages), return_counts=True)
    # The stems come commonest first.
    kept = np.argsort(stems[:_VECTORS])
    centred = vectors[kept] - vectors[kept].mean(0)
    # Sixteen steps over 2.7 deviations either way lose the least of a normal distribution.
    levels = np.rint(centred / centred.std(1, keepdims=True) * 3 + 7.5).clip(0, 15).astype(np.uint8)
    high, low = np.hsplit(levels, 2)
    return FORMAT.pack(
        {
            "stems": stems[kept],
            "rarities": np.log(len(passages) / counts[look_up(seen, stems[kept])]).astype(np.float16),
            "vectors": high << 4 | low,
        }
    )
