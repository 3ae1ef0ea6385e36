"""The phrases that a network's filters respond to most, and to which side each draws a chunk."""

import numpy as np
import torch
from msgspec import Struct
from torch import Tensor

from nlp.authorship.overlap import Indices
from nlp.authorship.short_patterns.material import Material
from nlp.authorship.short_patterns.network import WIDTHS, Network

KEPT = 40
"""Of one text in one round, for each side."""
_STRONGEST = 6
"""Filters of a chunk that get credit, for each side."""


class Phrase(Struct, array_like=True):
    chunk: int
    start: int
    width: int
    pull: float
    """Log-odds towards the alternative, summed over the phrase's occurrences. The place is that of one of them."""

    def key(self, material: Material) -> bytes:
        return material.chunks[self.chunk, self.start : self.start + self.width].tobytes()


def judge(network: Network, responses: Tensor) -> tuple[Tensor, Tensor]:
    """Each chunk's log-odds of the alternative, and what each filter's response above its usual one adds to them."""
    given = responses.to(network.output.device).clone().requires_grad_()
    odds = network.decide(given).diff(dim=1)[:, 0]
    (slopes,) = torch.autograd.grad(odds.sum(), given)
    return odds.detach().cpu(), slopes.cpu() * (responses - responses.median(dim=0).values).relu()


def strongest_phrases(material: Material, chunks: Indices, pulls: Tensor, starts: Tensor) -> list[Phrase]:
    filters = torch.cat([pulls.topk(_STRONGEST, largest=side).indices for side in (False, True)], 1)
    widths = np.repeat(WIDTHS, pulls.shape[1] // len(WIDTHS))[filters.numpy()]
    columns = (np.repeat(chunks, filters.shape[1]), starts.gather(1, filters), widths, pulls.gather(1, filters))
    ranked = merged(material, [Phrase(*row) for row in zip(*(each.ravel().tolist() for each in columns), strict=True)])
    return ranked if len(ranked) <= 2 * KEPT else ranked[:KEPT] + ranked[-KEPT:]


def merged(material: Material, phrases: list[Phrase]) -> list[Phrase]:
    """Each wording once, from the most like the known side to the most like the alternative."""
    found: dict[bytes, Phrase] = {}
    for phrase in phrases:
        found.setdefault(phrase.key(material), Phrase(phrase.chunk, phrase.start, phrase.width, 0)).pull += phrase.pull
    return sorted(found.values(), key=lambda phrase: phrase.pull)
