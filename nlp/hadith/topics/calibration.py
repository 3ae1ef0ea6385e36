"""From a model's scores to probabilities, by beta calibration (Kull, Silva Filho and Flach 2017).

Each topic has its own probability of fitting, so those of one report need not add up to one. A report that
is told in many versions is filed under more topics, so their number is a further term.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from nlp.hadith.matrices import with_values
from nlp.hadith.topics.lessons import softmax
from nlp.hadith.words import Floats

UNCALIBRATED = np.array([1.0, 1.0, 0.0, 0.0])
_RANKS = 5
_COPY, _MOST_VERSIONS = 0.999, 10
_PULL = 2.0
"""Towards UNCALIBRATED, so that a few lucky reports cannot make a model sure of itself."""


def pool(scores: Floats, parallels: sparse.csr_array) -> tuple[Floats, Floats]:
    """Each report's scores averaged with its parallels', and how many those are. A mere copy is no other version."""
    others = with_values(parallels, parallels.data * (parallels.data < _COPY))
    return (scores + others @ scores) / (1 + others.sum(1))[:, None], np.diff(others.indptr).astype(np.float32)


def _terms(scores: Floats, versions: Floats) -> NDArray[np.float64]:
    rough = softmax(scores).astype(np.float64) * (1 - 2e-4) + 1e-9
    told = np.broadcast_to(np.log1p(np.minimum(versions, _MOST_VERSIONS))[:, None], rough.shape)
    return np.stack((np.log(rough), -np.log1p(-rough), told, np.ones_like(rough)), 2)


def probabilities(scores: Floats, versions: Floats, coefficients: NDArray[np.float64]) -> NDArray[np.float64]:
    return (1 + np.tanh(_terms(scores, versions) @ coefficients / 2)) / 2


def calibrate(scores: Floats, versions: Floats, fitting: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The coefficients, from the scores of held-out reports. They keep the order of a report's topics."""
    from scipy import optimize, special

    best = np.arange(len(scores))[:, None], np.argsort(-scores, axis=1)[:, :_RANKS]
    terms = _terms(scores, versions)[best].reshape(-1, len(UNCALIBRATED))
    # As Platt does: having been right n times out of n is not certainty.
    doubt = 1 / (len(scores) + 2)
    right = np.where(fitting[best].ravel(), 1 - doubt, doubt / _RANKS)

    def loss(coefficients: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds, away = terms @ coefficients, coefficients - UNCALIBRATED
        value = (np.logaddexp(0, odds) - right * odds).sum() + _PULL * away @ away / 2
        return value, (special.expit(odds) - right) @ terms + _PULL * away

    bounds = [(0.05, None), (0.05, None), (0, None), (None, None)]
    return optimize.minimize(loss, UNCALIBRATED, jac=True, bounds=bounds).x
