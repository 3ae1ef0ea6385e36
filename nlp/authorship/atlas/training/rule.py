"""Fits the rule that weighs features, by gradient descent on the attribution of unseen authors' unseen books."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array, vstack

from nlp.authorship.atlas.space import RIDGE
from nlp.authorship.atlas.training.choosing import TRAITS, Pool
from nlp.authorship.atlas.training.corpus import ROTATIONS, Corpus, rotations
from nlp.authorship.atlas.weights import Vectors, questioned_levels
from nlp.authorship.overlap import Indices

PASSAGES = ((2000, 0.0), (2000, 1.0), (500, 0.3), (500, 0.5), (500, 0.7))
"""Their words, and where in the book they lie."""
ROUNDS = 12


@dataclass(frozen=True)
class Fold:
    traits: torch.Tensor
    rates: torch.Tensor
    """Of the reference works and then the held-out works."""
    reference_owners: Indices
    owners: Indices
    passages: csr_array

    @classmethod
    def of(cls, corpus: Corpus, reference: Indices, held: Indices, pool: Pool) -> "Fold":
        rates = np.vstack([pool.rates, *(pool.vocabulary.rates(corpus.texts[work]) for work in held)])
        passages = vstack(
            [
                csr_array(questioned_levels(np.array([pool.vocabulary.rates(corpus.passage(w, *cut)) for w in held])))
                for cut in PASSAGES
            ]
        )
        owners = corpus.owners
        return cls(torch.tensor(pool.traits), torch.tensor(rates), owners[reference], owners[held], passages)


class _SparseProduct(torch.autograd.Function):
    """SciPy multiplies these matrices several times as fast as torch does."""

    @staticmethod
    def forward(context: Any, sparse: csr_array, dense: torch.Tensor) -> torch.Tensor:
        context.sparse = sparse
        return torch.from_numpy(sparse @ dense.contiguous().numpy())

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[None, torch.Tensor]:
        return None, torch.from_numpy(context.sparse.T @ gradient.contiguous().numpy())


def _membership(owners: Indices) -> torch.Tensor:
    return torch.tensor(owners[:, None] == np.unique(owners), dtype=torch.float32)


def _loss(fold: Fold, rule: torch.Tensor, sharpness: torch.Tensor) -> torch.Tensor:
    """The same reckoning as `space`, in a form that has gradients."""
    scales, knees, emphasis = (fold.traits @ rule).exp().T
    size, held = len(fold.reference_owners), len(fold.owners)
    levels = torch.log1p(fold.rates * knees.reciprocal())
    vectors = (levels - levels[:size].mean(dim=0)) * scales
    products = vectors @ vectors.T
    products = products / products.diagonal().mean()
    members = _membership(fold.reference_owners)
    within = torch.eye(size) - members @ (members / members.sum(dim=0)).T
    covariance = within @ products[:size, :size] @ within + RIDGE * torch.eye(size)
    shares = torch.cat([-within @ torch.linalg.solve(covariance, within @ products[:size, size:]), torch.eye(held)])
    discounted = products[size:] @ shares
    likeness = _SparseProduct.apply(fold.passages, vectors.T @ shares * emphasis[:, None]).view(-1, held, held)
    likeness = likeness - likeness.mean(dim=1, keepdim=True)
    loss = torch.zeros(())
    for questioned in rotations(fold.owners):
        known = _membership(fold.owners)
        known[questioned] = 0
        scores = likeness[:, questioned] @ known / (known * (discounted @ known)).sum(dim=0).sqrt()
        scores = (scores - scores.mean(dim=2, keepdim=True)) / scores.std(dim=2, keepdim=True)
        loss = loss - (scores * sharpness).log_softmax(dim=2).diagonal(dim1=1, dim2=2).mean() / ROTATIONS
    return loss


def fit_rule(folds: list[Fold]) -> Vectors:
    torch.set_flush_denormal(True)
    # The start has each knee near the feature's usual rate, and rarer features weighing more.
    start = torch.zeros(TRAITS, 3)
    start[0], start[6:, 1] = torch.tensor([-0.2, 0.8, -0.9]), -2.0
    rule, sharpness = start.requires_grad_(), torch.tensor(1.2, requires_grad=True)
    optimiser = torch.optim.Adam([rule, sharpness], lr=0.08, betas=(0.8, 0.95))
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.1, ROUNDS)
    for _round in range(ROUNDS):
        for fold in folds:
            optimiser.zero_grad()
            _loss(fold, rule, sharpness).backward()
            optimiser.step()
        schedule.step()
    return rule.detach().numpy()
