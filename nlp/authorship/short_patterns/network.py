"""The paper's network: convolutions over frozen word vectors, global max-pooling, and one hidden layer.

Two facts make it cheap, and neither changes its output or its gradient. The vectors are frozen and words repeat, so
each distinct word is multiplied by the filters once and a convolution is a sum of table look-ups. After max-pooling
only one window for each filter has a gradient, so the backward pass reads that window alone.
"""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

WIDTHS = (3, 6, 12)
DROPOUT = 0.5
# On a CPU the table and the sums should stay in the cache. A GPU wants few, large calls.
_FILTERS_AT_ONCE = {"cpu": 64}
_CHUNKS_AT_ONCE = {"cpu": 50}


@dataclass(frozen=True)
class Batch:
    vectors: Tensor
    """Of the distinct words."""
    chunks: Tensor
    """A row for each chunk, of rows in `vectors`."""

    @classmethod
    def of(cls, vectors: Tensor, chunks: Tensor) -> "Batch":
        distinct, renumbered = torch.unique(chunks, return_inverse=True)
        return cls(vectors[distinct], renumbered.int())


def strongest(batch: Batch, kernel: Tensor) -> tuple[Tensor, Tensor]:
    """For each chunk and filter, the highest response and where its window starts.

    The axes of `kernel` are the place in the window, the filter and the vector's dimension.
    """
    width, filters, dimensions = kernel.shape
    places = torch.arange(width, dtype=torch.int32, device=kernel.device)
    windows = batch.chunks.unfold(1, width, 1) * width + places
    responses, starts = [], []
    for some in kernel.split(_FILTERS_AT_ONCE.get(kernel.device.type, filters), dim=1):
        table = (batch.vectors @ some.reshape(-1, dimensions).T).view(-1, some.shape[1])
        pooled = [_pool(table, part) for part in windows.split(_CHUNKS_AT_ONCE.get(kernel.device.type, len(windows)))]
        responses.append(torch.cat([response for response, _start in pooled]))
        starts.append(torch.cat([start for _response, start in pooled]))
    return torch.cat(responses, 1), torch.cat(starts, 1)


def _pool(table: Tensor, windows: Tensor) -> tuple[Tensor, Tensor]:
    chunks, length, width = windows.shape
    sums = functional.embedding_bag(windows.reshape(-1, width), table, mode="sum")
    # As a channels-last image, because that pooling is vectorised and `Tensor.max` with indices is not.
    image = sums.view(chunks, 1, length, -1).permute(0, 3, 1, 2)
    response, start = functional.max_pool2d(image, (1, length), return_indices=True)
    return response.flatten(1), start.flatten(1)


class _PooledConvolution(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, kernel: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        responses, starts = strongest(batch, kernel)
        context.batch, context.width = batch, len(kernel)
        context.save_for_backward(starts)
        context.mark_non_differentiable(starts)
        return responses, starts

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        (starts,), batch, width = context.saved_tensors, context.batch, context.width
        words = torch.cat([batch.chunks.gather(1, starts + place).T for place in range(width)])
        weights = gradients[0].T.repeat(width, 1)
        summed = functional.embedding_bag(words, batch.vectors, mode="sum", per_sample_weights=weights)
        return summed.view(width, starts.shape[1], -1), None


class Network(nn.Module):
    def __init__(self, dimensions: int, filters: int, hidden: int, chance: torch.Generator) -> None:
        """All randomness comes from `chance`, a CPU generator, so a seed means the same on every device."""
        super().__init__()
        self.chance = chance
        features = filters * len(WIDTHS)
        self.kernels = nn.ParameterList(self._glorot(width, filters, dimensions) for width in WIDTHS)
        self.kernel_bias = nn.Parameter(torch.zeros(features))
        self.hidden, self.hidden_bias = self._glorot(hidden, features), nn.Parameter(torch.zeros(hidden))
        self.output, self.output_bias = self._glorot(2, hidden), nn.Parameter(torch.zeros(2))

    def _glorot(self, *shape: int) -> nn.Parameter:
        """Keras's default, which the paper used."""
        bound = (6 / (sum(shape[-2:]) * (shape[0] if len(shape) == 3 else 1))) ** 0.5
        return nn.Parameter(torch.empty(shape).uniform_(-bound, bound, generator=self.chance))

    def pool(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """As `strongest`, with the filters of all widths side by side."""
        responses, starts = zip(*(_PooledConvolution.apply(kernel, batch) for kernel in self.kernels), strict=True)
        return torch.cat(responses, 1), torch.cat(starts, 1)

    def decide(self, responses: Tensor) -> Tensor:
        """The logits of the known side and of the alternative."""
        hidden = functional.linear((responses + self.kernel_bias).relu(), self.hidden, self.hidden_bias).relu()
        if self.training:
            kept = torch.rand(hidden.shape, generator=self.chance) >= DROPOUT
            hidden = hidden * kept.to(hidden.device) / (1 - DROPOUT)
        return functional.linear(hidden, self.output, self.output_bias)

    def forward(self, batch: Batch) -> Tensor:
        return self.decide(self.pool(batch)[0])
