"""Fits the networks that turn signals into probabilities."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import torch
from scipy.optimize import brentq

from nlp.authorship.atlas import wording
from nlp.authorship.atlas.calibration import Calibration, Network, shares
from nlp.authorship.atlas.comparison import COMPANY
from nlp.authorship.atlas.training.trials import Trial
from nlp.authorship.atlas.weights import Vectors
from nlp.authorship.overlap import Indices

HIDDEN = 12
MEMBERS = 4
"""Each network is the mean of this many, fitted from different starts."""
STEPS = 600
BATCH = 512
DECAY = 1e-3
CONTEMPORARIES = 8
KINDRED = 3
ABSENT = 0.2
"""The share of mock runs without the true author. The evidence that is fitted does not depend on it."""

Loss = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]
"""From a batch's outputs and its trials' numbers."""


def fit_calibration(across_books: Sequence[Trial], projects: Sequence[Trial]) -> Calibration:
    torch.manual_seed(0)
    attribution = _sharpened(_attribution(across_books), across_books)
    return Calibration(
        attribution,
        _wording(projects, attribution),
        _verification(across_books, _contemporaries),
        _verification(across_books, _kindred),
    )


def _padded(rows: Sequence[np.ndarray], fill: float = 0) -> torch.Tensor:
    tensors = [torch.tensor(row, dtype=torch.float32) for row in rows]
    return torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=fill)


def _attribution(trials: Sequence[Trial]) -> Network:
    """Each step draws new candidates: any number, often of the true author's time, and sometimes without him."""
    years = _padded([trial.years_apart for trial in trials], torch.inf)
    truths, absent = torch.tensor([trial.truth for trial in trials]), ABSENT
    most = min(len(trial.signals) for trial in trials) - 1

    def loss(evidence: torch.Tensor, batch: torch.Tensor) -> torch.Tensor:
        truth = truths[batch, None]
        size = (2 * (most / 2) ** torch.rand(len(batch), 1).sqrt()).round()
        missing = torch.rand(len(batch), 1) < absent
        keys = years[batch] + torch.rand(evidence.shape) * torch.where(torch.rand(len(batch), 1) < 0.25, 100, 1e6)
        chosen = keys.scatter(1, truth, torch.where(missing, torch.inf, -1)).argsort(1).argsort(1) < size
        logits = torch.where(chosen, evidence + torch.log((1 - absent) / absent / size), -torch.inf)
        logits = torch.cat([logits, torch.zeros(len(batch), 1)], 1)
        return torch.nn.functional.cross_entropy(logits, torch.where(missing, evidence.shape[1], truth)[:, 0])

    return _fit([trial.signals for trial in trials], loss)


def _sharpened(network: Network, trials: Sequence[Trial]) -> Network:
    """Scaled so that the first candidate is right as often as his probability says.

    The few books that are nothing like their author weigh heavily in the loss, and leave the network too timid.
    """
    evidence = [network(trial.signals) for trial in trials]
    right = np.mean([row.argmax() == trial.truth for row, trial in zip(evidence, trials, strict=True)])
    scale = np.float32(brentq(lambda by: np.mean([shares(by * row).max() for row in evidence]) - right, 0.5, 2))
    # The candidates together keep their weight against "none of these".
    shift = np.float32(np.median([np.logaddexp.reduce(row) - np.logaddexp.reduce(scale * row) for row in evidence]))
    return replace(
        network, direct=scale * network.direct, outer=scale * network.outer, bias=scale * network.bias + shift
    )


def _contemporaries(trial: Trial) -> Vectors:
    """Anyone may be the other author, but those nearest in time weigh most."""
    weights = np.ones(len(trial.signals), np.float32)
    weights[_without(np.argsort(trial.years_apart, kind="stable"), trial.truth)[:CONTEMPORARIES]] = 16
    return weights


def _kindred(trial: Trial) -> Vectors:
    """The others keep a little weight, or to write another kind of book would come to speak for an author."""
    weights = np.ones(len(trial.signals), np.float32)
    weights[_without(np.argsort(-trial.signals[:, COMPANY]), trial.truth)[:KINDRED]] = len(weights)
    return weights


def _without(order: Indices, truth: int) -> Indices:
    return order[order != truth]


def _verification(trials: Sequence[Trial], rivals: Callable[[Trial], Vectors]) -> Network:
    """The true author weighs as much as all his rivals together."""
    others = _padded([rivals(trial) for trial in trials])
    same = torch.zeros(others.shape).scatter(1, torch.tensor([[trial.truth] for trial in trials]), 1)
    others *= 1 - same
    weights = same + others / others.sum(1, keepdim=True)

    def loss(log_odds: torch.Tensor, batch: torch.Tensor) -> torch.Tensor:
        losses = torch.nn.functional.binary_cross_entropy_with_logits(log_odds, same[batch], reduction="none")
        return (losses * weights[batch]).sum(1).mean()

    return _fit([trial.signals for trial in trials], loss)


def _wording(trials: Sequence[Trial], attribution: Network) -> Network:
    rows = [wording.signals(*trial.wording, trial.signals) for trial in trials if trial.wording]
    answers = _padded([trial.wording[0] for trial in trials if trial.wording])
    by_style = _padded([attribution(trial.signals) for trial in trials])
    missing = _padded([np.zeros(len(trial.signals)) for trial in trials], -torch.inf)
    truths = torch.tensor([trial.truth for trial in trials])

    def loss(log_odds: torch.Tensor, batch: torch.Tensor) -> torch.Tensor:
        blended = torch.lerp(by_style[batch], wording.SHARPNESS * answers[batch], log_odds.sigmoid())
        return torch.nn.functional.cross_entropy(blended + missing[batch], truths[batch])

    return _fit(rows, loss)


def _fit(rows: Sequence[Vectors], loss: Loss) -> Network:
    every = np.concatenate(rows)
    # The signal that decides is high in few rows, so the range is cut at the far ends only.
    low, high = np.quantile(every, [0.0002, 0.9998], axis=0).astype(np.float32)
    mean, spread = every.mean(axis=0), every.std(axis=0) + np.float32(1e-6)
    inputs = _padded([(row.clip(low, high) - mean) / spread for row in rows])
    members = [_descend(inputs, loss) for _member in range(MEMBERS)]
    direct, inner, inner_bias, outer, bias = zip(*members, strict=True)
    return Network(
        low,
        high,
        mean,
        spread,
        np.mean(direct, axis=0),
        np.hstack(inner),
        np.hstack(inner_bias),
        np.hstack(outer) / MEMBERS,
        np.mean(bias, axis=0),
    )


def _descend(inputs: torch.Tensor, loss: Loss) -> list[Vectors]:
    count = inputs.shape[-1]
    parts = [torch.zeros(count), 0.2 * torch.randn(count, HIDDEN), torch.zeros(HIDDEN), 0.2 * torch.randn(HIDDEN)]
    parts.append(torch.zeros(1))
    direct, inner, inner_bias, outer, bias = (part.requires_grad_() for part in parts)
    optimiser = torch.optim.Adam(parts, lr=0.03)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.02, STEPS)
    for _step in range(STEPS):
        batch = torch.randint(len(inputs), (BATCH,))
        rows = inputs[batch]
        outputs = rows @ direct + torch.tanh(rows @ inner + inner_bias) @ outer + bias
        optimiser.zero_grad()
        (loss(outputs, batch) + DECAY * (inner.square().sum() + outer.square().sum())).backward()
        optimiser.step()
        schedule.step()
    return [part.detach().numpy() for part in parts]
