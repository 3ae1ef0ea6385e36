"""The Delta distances between rows of a frequency table.

Burrows (2002), Literary and Linguistic Computing 17; Eder's weighting as stylo has it (Eder, Rybicki and
Kestemont 2016, R Journal 8); Cosine Delta (Smith and Aldridge 2011, Journal of Quantitative Linguistics 18).
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def z_scores(table: Floats, reference: Floats) -> Floats:
    """A feature that does not vary in the reference says nothing, and scores zero."""
    spread = reference.std(axis=0, ddof=1)
    return np.divide(table - reference.mean(axis=0), spread, out=np.zeros_like(table), where=spread > 1e-12)


def distances(rows: Floats, others: Floats, measure: str) -> Floats:
    """Between z-scored rows whose features stand commonest first."""
    if measure == "cosine":
        return (1 - _unit(rows) @ _unit(others).T).clip(min=0)
    weights = _weights(rows.shape[1], measure)
    return np.array([np.abs(others - row) @ weights for row in rows])


def contributions(row: Floats, other: Floats, measure: str) -> Floats:
    """Each feature's part in one distance. They add up to it."""
    if measure == "cosine":
        return (_unit(row) - _unit(other)) ** 2 / 2
    return np.abs(row - other) * _weights(len(row), measure)


def _unit(rows: Floats) -> Floats:
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True).clip(min=1e-12)


def _weights(features: int, measure: str) -> Floats:
    if measure == "eder":
        return (features + 1 - np.arange(features)) / features
    return np.full(features, 1 / features)
