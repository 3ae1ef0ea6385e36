"""Where the isnad ends and the matn begins.

Small two-way LSTMs and a linear model of word windows read a report's opening, and give every word its probability
of being the matn's first.
They are trained in torch (see `training`) and run here in NumPy.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, reduce

import numpy as np

from nlp.hadith.isnad.encoding import Openings, encode
from nlp.hadith.storage import Arrays, Format, built_in_path
from nlp.hadith.words import Floats, Indices, Words, batches, keys_of, ranges
from nlp.messages import _
from nlp.specs import Progress
from nlp.text.fingerprints import fingerprints

FORMAT = Format("isnad", 1, _("isnad model"))

# Chosen on a sixth of the training reports, held out, so that the confidence is as often right as it says.
_NETWORKS_WEIGHT, _LINEAR_WEIGHT = 0.55, 0.4

_PLAINLY = 0.8

SPOKEN_SCALE = 0.3

OPENING_MARKS = '"«“([{﴿'
_REMARKS = np.concatenate(
    [
        fingerprints(keys_of(phrase), 3)
        for phrase in ("قال أبو عيسى", "قال أبو داود", "هذا حديث حسن", "هذا حديث غريب", "هذا حديث صحيح", "وفي الباب عن")
    ]
)


@dataclass(frozen=True)
class Split:
    matn_start: int
    """In code points of the text as given: 0 where there is no chain, the text's length where there is no matn."""
    confidence: float
    """The probability that the matn starts at exactly this word."""


class Splitter:
    def __init__(self, data: bytes) -> None:
        arrays, self._about = FORMAT.unpack(data)
        self._vocabulary = arrays.pop("vocabulary")
        self._weights: Arrays = {name: array.astype(np.float32) for name, array in arrays.items()}

    def split(self, texts: Sequence[str], progress: Progress = lambda stage, done: None) -> list[Split]:
        found = []
        for batch, done in batches(texts):
            progress(_("Finding where each matn starts"), done)
            words = Words.of(batch)
            lengths, confidences = self.chain_lengths(words)
            starts = np.append(words.tokens.starts, 0)[words.firsts[:-1] + lengths] - words.offsets
            for text, length, count, start, confidence in zip(
                batch, lengths, words.counts, starts.tolist(), confidences.tolist(), strict=True
            ):
                at = 0 if not length else len(text) if length == count else len(text[:start].rstrip(OPENING_MARKS))
                found.append(Split(at, confidence))
        return found

    def chain_lengths(self, words: Words) -> tuple[Indices, Floats]:
        """For each text, how many of its words are isnad, and the probability of that."""
        lengths = np.zeros(len(words), np.intp)
        confidences = np.full(len(words), self._about["unlinked_confidence"], np.float32)
        openings = encode(words, self._vocabulary)
        if len(openings.texts):
            scores = reduce(np.add, (self._weights["phrases"][phrases] for phrases in openings.phrases()))
            # The networks take most of the time, and are not asked about what is plainly a matn.
            doubtful = np.exp(openings.log_probabilities(scores)[openings.starts]) < _PLAINLY
            if doubtful.any():
                steps = doubtful[openings.owners]
                networks = self._networks(openings.where(doubtful))
                scores[steps] = _NETWORKS_WEIGHT * networks + _LINEAR_WEIGHT * scores[steps]
            scores -= 50 * openings.inside_name
            chances = np.exp(openings.log_probabilities(scores))
            # Of two likely places, the one with likely neighbours is the safer: if wrong, it is wrong by little.
            spaced = np.arange(len(chances)) + 2 * openings.owners
            near = np.convolve(np.bincount(spaced, chances), np.ones(5))[spaced + 2]
            best = np.lexsort((-(chances + 2 * near) * ~openings.inside_name, openings.owners))[openings.starts]
            lengths[openings.texts] = best - openings.starts
            confidences[openings.texts] = chances[best]
        return lengths, confidences

    def _networks(self, openings: Openings) -> Floats:
        """For each step, the networks' mean score for the matn starting there."""
        order = np.argsort(-openings.lengths, kind="stable")
        lengths = openings.lengths[order]
        starts = openings.starts[order]
        running = [np.count_nonzero(lengths > step) for step in range(lengths[0])]
        forward = [starts[:count] + step for step, count in enumerate(running)]
        backward = [(starts + lengths - 1)[:count] - step for step, count in enumerate(running)]
        total = np.zeros(len(openings.features), np.float32)
        for member in range(self._about["networks"]):
            own = {name.partition(".")[2]: w for name, w in self._weights.items() if name.startswith(f"{member}.")}
            inputs = reduce(np.add, (own["embeddings.weight"][column] for column in openings.features.T))
            states = np.hstack([_lstm(inputs, forward, own, "ahead"), _lstm(inputs, backward, own, "back")])
            hidden = np.maximum(states @ own["hidden.weight"].T + own["hidden.bias"], 0)
            total += hidden @ own["score.weight"][0]
            spoken = (SPOKEN_SCALE * (states @ own["spoken.weight"][0])).astype(np.float64)
            before = np.cumsum(spoken) - spoken
            total += before - before[openings.starts][openings.owners]
        return total / self._about["networks"]


def _lstm(inputs: Floats, steps: list[Indices], weights: Arrays, name: str) -> Floats:
    """As `torch.nn.LSTM`. Each entry of `steps` names the inputs of the texts that are still running, longest first."""
    recurrent = weights[f"{name}.weight_hh_l0"]
    size = recurrent.shape[1]
    # The gates are input, forget, cell and output. With sigmoid(x) = (1 + tanh(x / 2)) / 2, one tanh does for all.
    halve = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), size)
    matrix = np.vstack((weights[f"{name}.weight_ih_l0"].T, recurrent.T)) * halve
    bias = (weights[f"{name}.bias_ih_l0"] + weights[f"{name}.bias_hh_l0"]) * halve
    states = np.empty((len(inputs), size), np.float32)
    state = cell = np.zeros((len(steps[0]), size), np.float32)
    for step in steps:
        gates = np.hstack((inputs[step], state[: len(step)])) @ matrix
        gates += bias
        np.tanh(gates, out=gates)
        gates *= halve
        gates += 1 - halve
        enter, keep, new, show = gates.reshape(len(step), 4, size).swapaxes(0, 1)
        cell = keep * cell[: len(step)] + enter * new
        states[step] = state = show * np.tanh(cell)
    return states


@cache
def built_in() -> Splitter:
    return Splitter(built_in_path("isnad").read_bytes())


def split(texts: Sequence[str], progress: Progress = lambda stage, done: None) -> list[Split]:
    """Split each report with the built-in model."""
    return built_in().split(texts, progress)


def matn_batches(texts: Sequence[str], matn_starts: Sequence[int] | None = None) -> Iterator[tuple[Words, float]]:
    """The words that topics and parallels are judged by, with the share of the texts that came before them.

    They hold no chain and no closing remark by the compiler. Without `matn_starts`, the built-in model finds them.
    """
    if matn_starts is not None and len(matn_starts) != len(texts):
        raise ValueError("There must be one matn start for each text.")
    first = 0
    for batch, done in batches(texts):
        yield _matn_words(batch, None if matn_starts is None else matn_starts[first : first + len(batch)]), done
        first += len(batch)


def _matn_words(texts: Sequence[str], matn_starts: Sequence[int] | None) -> Words:
    words = Words.of(texts)
    if matn_starts is None:
        firsts = words.firsts[:-1] + built_in().chain_lengths(words)[0]
    else:
        firsts = np.searchsorted(words.tokens.ends, words.offsets + np.asarray(matn_starts, np.intp), "right")
        firsts = firsts.clip(words.firsts[:-1], words.firsts[1:])
    lasts = words.firsts[1:].copy()
    remarks = np.flatnonzero(np.isin(fingerprints(words.tokens.keys, 3), _REMARKS))
    owners = words.owners[remarks]
    closing = (remarks > firsts[owners]) & (remarks + 3 <= lasts[owners])
    np.minimum.at(lasts, owners[closing], remarks[closing])
    keep = np.zeros(len(words.tokens), bool)
    keep[ranges(firsts, lasts - firsts)] = True
    return words.where(keep)
