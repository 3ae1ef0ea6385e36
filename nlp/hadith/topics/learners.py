"""The ensemble's learners, in NumPy because scikit-learn's take one label a report and no shares of several."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from nlp.hadith.storage import Arrays
from nlp.hadith.topics.lessons import softmax
from nlp.hadith.words import Floats

Tick = Callable[[float], None]


def logistic(
    table: sparse.csr_array, targets: Floats, weights: Floats, rng: np.random.Generator, tick: Tick
) -> tuple[Floats, Floats]:
    """Multinomial regression by stochastic gradient descent. Stopping after a few passes is its regularisation."""
    reports, topics = targets.shape
    # Gradients are summed, so a batch with many reports of one topic would overshoot.
    size = max(min(reports // 32, int(50 / targets.mean(0).max()) // 2, 512), 1)
    batches = []
    for rows in np.array_split(rng.permutation(reports), reports // size):
        part = table[rows]
        used = np.zeros(table.shape[1], bool)
        used[part.indices] = True
        columns = np.flatnonzero(used)
        narrow = (np.cumsum(used, dtype=np.int32) - 1)[part.indices]
        batches.append((rows, columns, sparse.csr_array((part.data, narrow, part.indptr), (len(rows), len(columns)))))
    slopes = np.zeros((table.shape[1], topics), np.float32)
    intercepts = np.log(targets.mean(0) + 1e-6)
    order = np.concatenate([rng.permutation(len(batches)) for _epoch in range(5)])
    for step, batch in enumerate(order):
        tick(step / len(order))
        rows, columns, part = batches[batch]
        own = slopes[columns]
        errors = (softmax(part @ own + intercepts) - targets[rows]) * weights[rows, None]
        errors *= 0.8 * (1 - step / len(order))
        own -= part.T @ errors
        slopes[columns] = own
        intercepts -= 0.3 * errors.mean(0)
    return slopes, intercepts


def ridge(table: sparse.csr_array, targets: Floats, weights: Floats, tick: Tick) -> tuple[Floats, Floats]:
    """Least squares with a penalty, by conjugate gradients on the dual problem."""
    turned, penalties = table.T.tocsr(), 3 / weights[:, None]
    means = (targets * weights[:, None]).mean(0)
    residuals = targets - means
    duals, directions, sizes = np.zeros_like(residuals), residuals.copy(), (residuals**2).sum(0)
    for step in range(10):
        tick(step / 10)
        moved = table @ (turned @ directions) + penalties * directions
        lengths = sizes / ((directions * moved).sum(0) + 1e-20)
        duals += lengths * directions
        residuals -= lengths * moved
        sizes, before = (residuals**2).sum(0), sizes
        directions = residuals + sizes / (before + 1e-20) * directions
    return turned @ duals, means


def network(inputs: Floats, targets: Floats, weights: Floats, rng: np.random.Generator, tick: Tick) -> Arrays:
    """One hidden layer with dropout, trained by AdamW."""
    (reports, width), hidden, size = inputs.shape, 384, 256
    layers = {
        "in": rng.standard_normal((width, hidden), np.float32) / (3 * width) ** 0.5,
        "in_bias": np.zeros(hidden, np.float32),
        "out": np.zeros((hidden, targets.shape[1]), np.float32),
        "out_bias": np.log(targets.mean(0) + 1e-6),
    }
    means, squares = ({name: np.zeros_like(layer) for name, layer in layers.items()} for _moment in range(2))
    parts = max(reports // size, min(reports, 4))
    batches = [rows for _epoch in range(12) for rows in np.array_split(rng.permutation(reports), parts)]

    def dropout(shape: tuple[int, ...], share: float) -> Floats:
        return (rng.integers(256, size=shape, dtype=np.uint8) >= 256 * share) * np.float32(1 / (1 - share))

    for step, rows in enumerate(batches, 1):
        tick(step / len(batches))
        seen = inputs[rows] * dropout((len(rows), width), 0.1)
        states = seen @ layers["in"] + layers["in_bias"]
        gates = dropout(states.shape, 0.3) * (states > 0)
        states *= gates
        errors = (softmax(states @ layers["out"] + layers["out_bias"]) - targets[rows]) * weights[rows, None]
        back = errors @ layers["out"].T * gates
        gradients = {"in": seen.T @ back, "in_bias": back.sum(0), "out": states.T @ errors, "out_bias": errors.sum(0)}
        rate = 4e-3 * (1 - (step - 1) / len(batches))
        for name, gradient in gradients.items():
            means[name] += 0.1 * (gradient - means[name])
            squares[name] += 0.001 * (gradient**2 - squares[name])
            move = means[name] / (np.sqrt(squares[name]) + 1e-6) * ((1 - 0.999**step) ** 0.5 / (1 - 0.9**step))
            layers[name] -= rate * (move + 0.1 * layers[name])
    return layers


def run_network(inputs: Floats, layers: Arrays) -> Floats:
    return np.maximum(inputs @ layers["in"] + layers["in_bias"], 0) @ layers["out"] + layers["out_bias"]
