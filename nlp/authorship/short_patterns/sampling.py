"""Which chunks a round learns from and which test it. The split comes first, so nothing stands on both sides of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nlp.authorship.overlap import Indices
from nlp.authorship.short_patterns.material import Text

VALIDATION = 0.25
MOST_VALIDATION = 600
"""Chunks from a side. More would cost time and hardly sharpen the accuracy."""


@dataclass(frozen=True)
class Sample:
    training: Indices
    labels: Indices
    """0 for the known side and 1 for the alternative."""
    weights: NDArray[np.float32]
    """They stand for the paper's copies: both sides weigh the same, and the mean is 1."""
    validation: tuple[Indices, Indices]


def _families(side: Sequence[Text]) -> list[Indices]:
    numbers = sorted({text.family for text in side if text.last > text.first})
    return [np.concatenate([text.chunks for text in side if text.family == number]) for number in numbers]


def splits_by_work(side: Sequence[Text]) -> bool:
    sizes = [len(chunks) for chunks in _families(side)]
    return len(sizes) >= 3 and max(sizes) <= (1 - VALIDATION) * sum(sizes)


def split(side: Sequence[Text], chance: np.random.Generator) -> tuple[Indices, Indices]:
    """Training and validation chunks. Whole works are held out where there are enough, or else a stretch of each."""
    everything = np.concatenate([text.chunks for text in side])
    held: list[Indices] = []
    if splits_by_work(side):
        families, wanted = _families(side), VALIDATION * len(everything)
        for number in chance.permutation(len(families)):
            if len(families[number]) < 2 * wanted:  # It brings the total nearer to what is wanted.
                held.append(families[number])
                wanted -= len(families[number])
    else:
        start = chance.uniform(0, 1 - VALIDATION)  # The same for all, so two editions give up the same stretch.
        for text in side:
            held.append(text.chunks[int(start * len(text.chunks)) :][: round(VALIDATION * len(text.chunks))])
    validation = np.concatenate(held)
    return np.setdiff1d(everything, validation), validation


def draw(sides: Sequence[Sequence[Text]], undersampling: float, chance: np.random.Generator) -> Sample:
    """The paper's balancing routine, on what the split leaves for training."""
    training, validation = zip(*(split(side, chance) for side in sides), strict=True)
    most = round(undersampling * min(map(len, training)))
    drawn = [chance.permutation(chunks)[:most] for chunks in training]
    sizes = np.array([len(chunks) for chunks in drawn])
    labels = np.repeat([0, 1], sizes)
    known, alternative = (np.sort(chance.permutation(chunks)[:MOST_VALIDATION]) for chunks in validation)
    weights = (sizes.mean() / sizes).astype(np.float32)[labels]
    return Sample(np.concatenate(drawn), labels, weights, (known, alternative))
