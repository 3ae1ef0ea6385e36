"""Training of the isnad networks.

People checked the corpus's boundary in al-Bukhari only. In the other books a program placed it, often a word or two
astray. A network first reads them all, with a flag on the unchecked ones, and then learns from al-Bukhari alone.
"""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import optimize, sparse
from torch import nn

from nlp.hadith.isnad import encoding
from nlp.hadith.isnad.cues import LINKS
from nlp.hadith.isnad.split import FORMAT, SPOKEN_SCALE
from nlp.hadith.labelled import Labelled
from nlp.hadith.storage import Arrays
from nlp.hadith.words import Indices, Keys, Words
from nlp.messages import _
from nlp.specs import Progress
from nlp.text import tokenise
from nlp.text.alphabet import without_marks

_WIDTH, _STATE, _BATCH = 48, 56, 48
_SHORT_FORMS = {"حدثنا": ["ثنا", "ثنا", "نا"], "أخبرنا": ["أنا", "أنبأ", "أبنا"], "حدثني": ["ثني"]}


@dataclass(frozen=True)
class Example:
    isnad: str
    matn: str
    checked: bool


class _Network(nn.Module):
    def __init__(self, rows: int) -> None:
        super().__init__()
        self.embeddings = nn.Embedding(rows, _WIDTH)
        nn.init.normal_(self.embeddings.weight, std=0.1)
        self.ahead, self.back = (nn.LSTM(_WIDTH, _STATE, batch_first=True) for _direction in range(2))
        self.hidden = nn.Linear(2 * _STATE, _STATE)
        self.score = nn.Linear(_STATE, 1, bias=False)
        self.spoken = nn.Linear(2 * _STATE, 1, bias=False)
        nn.init.zeros_(self.spoken.weight)
        self.unchecked = nn.Parameter(torch.zeros(_WIDTH + _STATE))
        self.drop = nn.Dropout(0.4)

    def forward(self, features: torch.Tensor, lengths: torch.Tensor, unchecked: torch.Tensor) -> torch.Tensor:
        flag = unchecked[:, None, None] * self.unchecked
        inputs = self.drop(self.embeddings(features).sum(2)) + flag[..., :_WIDTH]
        # Turning each text round within its own length keeps the padding last, and is faster than packing.
        turned = lengths[:, None] - 1 - torch.arange(features.shape[1])
        rows, columns = torch.arange(len(lengths))[:, None], turned.clamp(min=0)
        states = torch.cat((self.ahead(inputs)[0], self.back(inputs[rows, columns])[0][rows, columns]), 2)
        states = self.drop(states)
        # A place is scored for itself, and for how much like a chain each word before it is.
        spoken = self.spoken(SPOKEN_SCALE * states)[..., 0]
        scores: torch.Tensor = self.score((self.hidden(states) + flag[..., _WIDTH:]).relu())[..., 0]
        scores = scores + spoken.cumsum(1) - spoken
        return scores.masked_fill(turned < 0, -1e9)


def examples_from(reports: Sequence[Labelled]) -> list[Example]:
    return [
        Example(one.report.text[:start], one.report.text[start : start + 1200], one.split_checked)
        for one in reports
        if (start := one.report.matn_start)
    ]


def _varied(example: Example, others: Sequence[Example], rng: random.Random) -> Example:
    """The report as another copyist, or another sheet, might have it."""
    isnad, matn, draw = example.isnad, example.matn, rng.random()
    if draw < 0.07 and example.checked:
        isnad = ""
    elif 0.07 <= draw < 0.08:
        matn = ""
    elif 0.08 <= draw < 0.12:
        isnad = " ".join(rng.choice(others).isnad.split()[: rng.randint(6, 16)]) + " ح و" + isnad
    elif 0.12 <= draw < 0.16 and (links := [link.start() for link in re.finditer("عَنْ ", isnad)]):
        # Anthologies name the Companion only.
        isnad = isnad[links[-1] :]
    if rng.random() < 0.15:
        isnad = re.sub("|".join(_SHORT_FORMS), lambda word: rng.choice(_SHORT_FORMS[word[0]]), without_marks(isnad))
        matn = without_marks(matn)
    return Example(isnad, matn, example.checked)


def _encoded(examples: Sequence[Example], vocabulary: Keys) -> tuple[encoding.Openings, Indices]:
    words = Words.of([f"{example.isnad} {example.matn}" for example in examples])
    starts = words.offsets + np.array([len(example.isnad) for example in examples])
    return encoding.encode(words, vocabulary), np.searchsorted(words.tokens.starts, starts) - words.firsts[:-1]


def _epoch(examples: Sequence[Example], vocabulary: Keys, rng: np.random.Generator) -> list[tuple[torch.Tensor, ...]]:
    openings, answers = _encoded(examples, vocabulary)
    features, lengths, answers = openings.features, openings.lengths, answers[openings.texts]
    unchecked = np.array([not example.checked for example in examples], np.float32)[openings.texts]
    style = np.repeat(rng.random(len(lengths)), lengths)
    features[style < 0.5, encoding.MARK] = encoding.NO_MARK
    features[(style < 0.4) | (style > 0.85), encoding.VOWEL] = encoding.NO_VOWEL
    features[rng.random(len(features)) < 0.05, encoding.WORD] = encoding.UNKNOWN
    usable = np.flatnonzero(answers < lengths)
    by_length = usable[np.argsort(lengths[usable] + 8 * rng.random(len(usable)))]
    found = []
    for batch in np.array_split(by_length, max(len(by_length) // _BATCH, 1)):
        steps = features.take(openings.starts[batch, None] + np.arange(lengths[batch].max()), axis=0, mode="clip")
        found.append(tuple(map(torch.from_numpy, (steps, lengths[batch], unchecked[batch], answers[batch]))))
    return [found[index] for index in rng.permutation(len(found))]


def _train_network(
    epochs: Sequence[Sequence[Example]], vocabulary: Keys, seed: int, progress: Progress
) -> dict[str, NDArray[np.float16]]:
    torch.manual_seed(seed)
    rng, choices = np.random.default_rng(seed), random.Random(seed)
    network = _Network(encoding.FIRST_WORD + len(vocabulary))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.2, fused=True)
    for epoch, examples in enumerate(epochs):
        progress(_("Training the isnad model"), epoch / len(epochs))
        steps = _epoch([_varied(example, examples, choices) for example in examples], vocabulary, rng)
        for step, (*inputs, answers) in enumerate(steps):
            optimiser.param_groups[0]["lr"] = 8e-3 * (1 - (epoch + step / len(steps)) / len(epochs))
            optimiser.zero_grad()
            nn.functional.cross_entropy(network(*inputs), answers).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
    return {name: weight.half().numpy() for name, weight in network.state_dict().items()}


def _train_linear(examples: Sequence[Example], vocabulary: Keys, seed: int) -> NDArray[np.float16]:
    choices = random.Random(seed)
    openings, answers = _encoded([_varied(example, examples, choices) for example in [*examples] * 2], vocabulary)
    right = (openings.starts + np.minimum(answers[openings.texts], openings.lengths - 1)).tolist()
    phrases = np.column_stack(list(openings.phrases()))
    rows = np.arange(0, phrases.size + 1, phrases.shape[1])
    table = sparse.csr_array((np.ones(phrases.size), phrases.ravel(), rows), (len(phrases), encoding.PHRASES))

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logs = openings.log_probabilities(table @ weights)
        errors = np.exp(logs)
        errors[right] -= 1
        return 3 * weights @ weights - logs[right].sum(), table.T @ errors + 6 * weights

    fitted = optimize.minimize(loss, np.zeros(encoding.PHRASES), jac=True, method="L-BFGS-B", options={"maxiter": 50})
    return fitted.x.astype(np.float16)


def _unlinked_confidence(examples: Sequence[Example], vocabulary: Keys) -> float:
    """Of texts with no early link, the share that have no chain, where matns and whole reports are equally common."""
    missed, matns = (
        len(examples) - len(_encoded(texts, vocabulary)[0].texts)
        for texts in (examples, [Example("", example.matn, True) for example in examples])
    )
    return (matns + 1) / (matns + missed + 2)


def train(
    examples: Sequence[Example],
    *,
    networks: int = 3,
    epochs: int = 6,
    seed: int = 0,
    progress: Progress = lambda stage, done: None,
) -> bytes:
    """A model for `Splitter`."""
    openings = Words.of([f"{example.isnad} {example.matn[:100]}" for example in examples])
    keys, counts = np.unique(openings.tokens.keys, return_counts=True)
    vocabulary = np.union1d(keys[counts >= 12], tokenise(" ".join(LINKS)).keys)
    checked = [example for example in examples if example.checked]
    arrays: Arrays = {"vocabulary": vocabulary, "phrases": _train_linear(checked, vocabulary, seed)}
    for member in range(networks):
        weights = _train_network([examples, *[checked] * epochs], vocabulary, seed + member, progress)
        arrays |= {f"{member}.{name}": weight for name, weight in weights.items()}
    return FORMAT.pack(arrays, {"networks": networks, "unlinked_confidence": _unlinked_confidence(checked, vocabulary)})
