"""Fits the networks that turn signals into probabilities."""

from collections.abc import Callable, Sequence

import numpy as np
import torch

from nlp.authorship.atlas import wording
from nlp.authorship.atlas.calibration import Calibration, Network
from nlp.authorship.atlas.specs import ABSENT
from nlp.authorship.atlas.training.trials import Trial
from nlp.authorship.atlas.weights import Vectors

HIDDEN = 12
STEPS = 900
BATCH = 768
DECAY = 1.5e-3
CONTEMPORARIES = 8

Loss = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]
"""From a batch's outputs and its trials' numbers."""


def fit_calibration(across_books: Sequence[Trial], projects: Sequence[Trial]) -> Calibration:
    torch.manual_seed(0)
    attribution = _attribution(across_books)
    return Calibration(attribution, _wording(projects, attribution), _verification(across_books))


def _padded(rows: Sequence[np.ndarray], fill: float = 0) -> torch.Tensor:
    tensors = [torch.tensor(row, dtype=torch.float32) for row in rows]
    return torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=fill)


def _attribution(trials: Sequence[Trial]) -> Network:
    """Each step draws new candidates: any number, often of the true author's time, and sometimes without him."""
    years = _padded([trial.years_apart for trial in trials], torch.inf)
    truths, absent = torch.tensor([trial.truth for trial in trials]), float(ABSENT.default)
    most = min(len(trial.signals) for trial in trials) - 1

    def loss(evidence: torch.Tensor, batch: torch.Tensor) -> torch.Tensor:
        truth = truths[batch, None]
        size = (2 * (most / 2) ** torch.rand(len(batch), 1).sqrt()).round()
        missing = torch.rand(len(batch), 1) < absent
        keys = years[batch] + torch.rand(evidence.shape) * torch.where(torch.rand(len(batch), 1) < 0.5, 100, 1e6)
        chosen = keys.scatter(1, truth, torch.where(missing, torch.inf, -1)).argsort(1).argsort(1) < size
        logits = torch.where(chosen, evidence + torch.log((1 - absent) / absent / size), -torch.inf)
        logits = torch.cat([logits, torch.zeros(len(batch), 1)], 1)
        return torch.nn.functional.cross_entropy(logits, torch.where(missing, evidence.shape[1], truth)[:, 0])

    return _fit([trial.signals for trial in trials], loss)


def _verification(trials: Sequence[Trial]) -> Network:
    """The true author weighs as much as all the others, among whom his contemporaries weigh most."""
    years = _padded([trial.years_apart for trial in trials], torch.inf)
    same = torch.zeros(years.shape).scatter(1, torch.tensor([[trial.truth] for trial in trials]), 1)
    near = (years - same).argsort(dim=1, stable=True).argsort(1) <= CONTEMPORARIES
    others = (1 - same) * years.isfinite() * (1 + 15 * near)
    weights = same + others / others.sum(1, keepdim=True)

    def loss(log_odds: torch.Tensor, batch: torch.Tensor) -> torch.Tensor:
        losses = torch.nn.functional.binary_cross_entropy_with_logits(log_odds, same[batch], reduction="none")
        return (losses * weights[batch]).sum(1).mean()

    return _fit([trial.signals for trial in trials], loss)


def _wording(trials: Sequence[Trial], attribution: Network) -> Network:
    evidence = [attribution(trial.signals).astype(np.float32) for trial in trials]
    rows = [wording.signals(*t.wording, e, t.signals) for t, e in zip(trials, evidence, strict=True) if t.wording]
    start, truths = _padded(evidence, -torch.inf), torch.tensor([trial.truth for trial in trials])
    return _fit(rows, lambda added, batch: torch.nn.functional.cross_entropy(start[batch] + added, truths[batch]))


def _fit(rows: Sequence[Vectors], loss: Loss) -> Network:
    every = np.concatenate(rows)
    # The signal that decides is high in few rows, so the range is cut at the far ends only.
    low, high = np.quantile(every, [0.0002, 0.9998], axis=0).astype(np.float32)
    mean, spread = every.mean(axis=0), every.std(axis=0) + np.float32(1e-6)
    inputs = _padded([(row.clip(low, high) - mean) / spread for row in rows])
    count = every.shape[1]
    parts = [torch.zeros(count), 0.2 * torch.randn(count, HIDDEN), torch.zeros(HIDDEN), 0.2 * torch.randn(HIDDEN)]
    direct, inner, inner_bias, outer, bias = parts = [part.requires_grad_() for part in (*parts, torch.zeros(1))]
    optimiser = torch.optim.Adam(parts, lr=0.03)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.02, STEPS)
    for _step in range(STEPS):
        batch = torch.randint(len(rows), (BATCH,))
        outputs = inputs[batch] @ direct + torch.tanh(inputs[batch] @ inner + inner_bias) @ outer + bias
        optimiser.zero_grad()
        (loss(outputs, batch) + DECAY * (inner.square().sum() + outer.square().sum())).backward()
        optimiser.step()
        schedule.step()
    return Network(low, high, mean, spread, *(part.detach().numpy() for part in parts))
