"""The BiLSTM-CRF of Hadj Mohammed and Bensaou (2022), with their seven tags.

We depart from it in four ways. A word is the sum of its own embedding and those of its letters, its form as a
numeral and the signs around it. There are two LSTM layers. Training takes words whose tag is unknown. And each word
gets its most probable tag, not that of the best path, because the probability is shown to the reader.
"""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor, nn
from torchcrf import CRF

from nlp.abjad.tagger.features import FIXED_FEATURES, UNSURE, Form, Tag

WIDTH = 48
_NEVER = -100.0
_WORD_DROPOUT = 0.15


class Network(nn.Module):
    def __init__(self, words: int, crf: bool = True) -> None:
        super().__init__()
        self.embedding = nn.EmbeddingBag(FIXED_FEATURES + 2 + words, WIDTH, mode="sum")
        nn.init.normal_(self.embedding.weight, std=0.15)
        self.dropout = nn.Dropout(0.1)
        self.lstm = nn.LSTM(WIDTH, WIDTH, num_layers=2, bidirectional=True, batch_first=True)
        self.scores = nn.Linear(2 * WIDTH, len(Tag))
        self.crf = CRF(len(Tag), batch_first=True) if crf else None

    def forward(self, features: Tensor) -> Tensor:
        if self.training:
            features = features.clone()
            words = features[..., -1]
            words[torch.rand(words.shape, device=words.device) < _WORD_DROPOUT] = FIXED_FEATURES
        vectors = self.embedding(features.flatten(0, 1)).unflatten(0, features.shape[:2])
        scores: Tensor = self.scores(self.lstm(self.dropout(vectors))[0])
        is_numeral = torch.arange(len(Tag), device=scores.device) == Tag.NUMERAL
        return scores.masked_fill((features[..., :1] == Form.NONE) & is_numeral, _NEVER)

    def loss(self, features: Tensor, tags: Tensor) -> Tensor:
        """Minus the log probability, a window, of all the paths that agree with the known tags."""
        scores = self(features)
        if self.crf is None:
            total = nn.functional.cross_entropy(scores.transpose(1, 2), tags, ignore_index=UNSURE, reduction="sum")
            return total / len(tags)
        path = tags.clamp(min=0)
        ruled_out = (tags != UNSURE).unsqueeze(-1) & ~nn.functional.one_hot(path, len(Tag)).bool()
        # One path's own score cancels between the two, which leaves the ratio of the partition functions.
        both = self._log_probability(torch.cat((scores, scores.masked_fill(ruled_out, _NEVER))), path.repeat(2, 1))
        free, bound = both.chunk(2)
        return (bound - free).mean()

    def _log_probability(self, scores: Tensor, path: Tensor) -> Tensor:
        assert self.crf is not None
        return self.crf(scores, path, torch.ones_like(path, dtype=torch.bool), reduction="none")

    def probabilities(self, features: Tensor) -> Tensor:
        """Of each tag at each word."""
        with torch.no_grad():
            scores = self(features)
        if self.crf is None:
            return scores.softmax(-1)
        # The gradient of a path's log probability is its own tags less every tag's probability.
        path = torch.zeros(scores.shape[:2], dtype=torch.long, device=scores.device)
        with torch.enable_grad():
            (gradient,) = torch.autograd.grad(self._log_probability(scores.requires_grad_(), path).sum(), scores)
        return (nn.functional.one_hot(path, len(Tag)) - gradient).clamp(0, 1)


def fit(
    network: Network,
    batches: Iterable[tuple[Tensor, Tensor]],
    steps: int,
    rate: float,
    report: Callable[[int, float], None] = lambda step, loss: None,
) -> None:
    """Train on `steps` batches of features and tags."""
    device = network.scores.weight.device
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.1)
    network.train()
    for step, (features, tags) in zip(range(steps), batches, strict=False):
        loss = network.loss(features.to(device), tags.to(device))
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step()
        schedule.step()
        report(step, loss.item())
    network.eval()
