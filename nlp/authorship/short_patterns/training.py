"""Training one network and applying it, on whichever device there is."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from nlp.authorship.overlap import Indices
from nlp.authorship.short_patterns.material import Material
from nlp.authorship.short_patterns.network import Batch, Network
from nlp.authorship.short_patterns.presets import PRESETS
from nlp.authorship.short_patterns.sampling import Sample

BATCH = 50
MOST_EPOCHS = 30
"""The paper's ten epochs over three copies."""
LEARNED = 0.96
"""Training stops at this accuracy on its own chunks. Validation chunks play no part, so their accuracy is honest."""
_READ_AT_ONCE = 2048

T = TypeVar("T")


class Learner:
    def __init__(self, material: Material, device: torch.device, tick: Callable[[], None]) -> None:
        """`tick` is called between steps, and may raise to stop the work."""
        self.preset = PRESETS[material.about.settings["preset"]]
        self.vectors = torch.tensor(material.vectors, dtype=torch.float32, device=device)
        self.chunks = torch.tensor(material.chunks, device=device)
        self.device, self.tick = device, tick
        self.at_once = _READ_AT_ONCE

    def start(self, seed: int) -> tuple[Network, torch.optim.Optimizer]:
        chance = torch.Generator().manual_seed(seed)
        network = Network(self.vectors.shape[1], self.preset.filters, self.preset.hidden, chance).to(self.device)
        return network, torch.optim.Adam(network.parameters(), self.preset.rate, fused=True)

    def train(self, sample: Sample, seed: int) -> Network:
        network, optimiser = self.start(seed)
        chance = np.random.default_rng(seed)
        for _epoch in range(MOST_EPOCHS):
            order = chance.permutation(len(sample.training))
            batches = np.array_split(order, -(-len(order) // BATCH))
            if sum(self.step(network, optimiser, sample, rows) for rows in batches) >= LEARNED * len(order):
                break
        return network.eval()

    def step(self, network: Network, optimiser: torch.optim.Optimizer, sample: Sample, rows: Indices) -> Tensor:
        """Learn from these rows of the sample. Gives the weight of those that were tagged rightly."""

        def learn() -> Tensor:
            optimiser.zero_grad()
            right = torch.zeros((), device=self.device)
            for some in self._parts(rows):
                labels = torch.tensor(sample.labels[some], device=self.device)
                weights = torch.tensor(sample.weights[some], device=self.device)
                logits = network(self._batch(sample.training[some]))
                (functional.cross_entropy(logits, labels, reduction="none") @ weights / len(rows)).backward()
                right += weights @ (logits.argmax(1) == labels).float()
            return right

        right = self._within_memory(learn)
        optimiser.step()
        return right

    def read(self, network: Network, chunks: Indices) -> tuple[Tensor, Tensor]:
        """`Network.pool` of the chunks, on the CPU."""

        @torch.no_grad()
        def pool() -> tuple[Tensor, Tensor]:
            pooled = ([each.cpu() for each in network.pool(self._batch(some))] for some in self._parts(chunks))
            responses, starts = zip(*pooled, strict=True)
            return torch.cat(responses), torch.cat(starts)

        return self._within_memory(pool)

    def _parts(self, rows: Indices) -> list[Indices]:
        return np.array_split(rows, -(-len(rows) // self.at_once))

    def _batch(self, chunks: Indices) -> Batch:
        self.tick()
        return Batch.of(self.vectors, self.chunks[torch.tensor(chunks, device=self.device)])

    def _within_memory(self, work: Callable[[], T]) -> T:
        """Out of memory, take fewer chunks at once. Their gradients add up, so a step still learns from as many."""
        while True:
            try:
                return work()
            except RuntimeError as error:
                # MPS raises a plain RuntimeError.
                if not isinstance(error, torch.OutOfMemoryError) and "out of memory" not in str(error):
                    raise
                if self.at_once == 1:
                    raise MemoryError from error
            self.at_once //= 2
