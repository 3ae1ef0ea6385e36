"""From signals to probabilities, through small networks fitted on authors and books that the weights never saw."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nlp.authorship.atlas import files
from nlp.authorship.atlas.weights import Vectors

PATH = files.DATA / "calibration.safetensors"
DOUBT = 0.01
"""No finding is surer than 1 - DOUBT: the ascriptions on which it was fitted are not."""

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Network:
    low: Vectors
    high: Vectors
    """The signals' range in fitting. Beyond it nothing is known, so a longer text, say, earns no more trust."""
    mean: Vectors
    spread: Vectors
    direct: Vectors
    inner: Vectors
    inner_bias: Vectors
    outer: Vectors
    bias: Vectors

    def __call__(self, signals: Vectors) -> Floats:
        inputs = (signals.clip(self.low, self.high) - self.mean) / self.spread
        hidden = np.tanh(inputs @ self.inner + self.inner_bias)
        return (inputs @ self.direct + hidden @ self.outer + self.bias).astype(np.float64)


@dataclass(frozen=True)
class Calibration:
    attribution: Network
    """The logarithm of how much likelier the text is from this author than from someone else."""
    wording: Network
    """The log-odds of the share that the candidates' own wording gets, beside style, in choosing between them."""
    verification: Network
    """The log-odds that the author wrote the text and not someone else of his time."""
    kindred: Network
    """The same against someone who writes this very kind of book, which is the harder test."""
    digest: str = ""

    def save(self, path: Path) -> None:
        networks = {field.name: getattr(self, field.name) for field in fields(self)[:-1]}
        arrays = {f"{name}.{part}": array for name, held in networks.items() for part, array in vars(held).items()}
        files.write(path, "calibration", arrays)


@cache
def built_in() -> Calibration:
    contents = files.read(PATH, "calibration")
    attribution, wording, verification, kindred = (
        Network(*(contents.arrays[f"{network.name}.{part.name}"] for part in fields(Network)))
        for network in fields(Calibration)[:-1]
    )
    return Calibration(attribution, wording, verification, kindred, contents.digest)


def shares(logarithms: Floats) -> Floats:
    powers = np.exp(logarithms - logarithms.max())
    return powers / powers.sum()


def posterior(evidence: Floats, absent: float) -> Floats:
    """Each candidate's probability. What is left over is that of "none of these", which was `absent` beforehand."""
    prior = np.append(np.full(len(evidence), (1 - absent) / len(evidence)), absent)
    return ((1 - DOUBT) * shares(np.append(evidence, 0) + np.log(prior)) + DOUBT * prior)[:-1]


def probability(log_odds: Floats) -> Floats:
    return (1 / (1 + np.exp(-log_odds))).clip(DOUBT, 1 - DOUBT)


def percent(chance: float) -> int:
    """Never rounded to a certainty."""
    return min(max(round(100 * chance), 1), 99)
