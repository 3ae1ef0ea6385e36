"""The default topic model. It adds up three opinions, which err in different places:

- two linear models of the matn's letter groups, stems and pairs of stems, one stressing those that mark a topic;
- a small network on the mean of the lexicon's vectors, which knows words that the table lacks;
- the votes of the training reports that share rare wording or, in a model that must be small, stems.

Compilers file one report under different topics, so each report also teaches the topics of its parallels, and a report
with many parallels counts for less.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from nlp.hadith import lexicon
from nlp.hadith.matrices import at_least, from_arrays, to_arrays, unit_rows, with_values
from nlp.hadith.parallels import Bags
from nlp.hadith.storage import Arrays
from nlp.hadith.topics import features, learners
from nlp.hadith.topics.lessons import Lessons
from nlp.hadith.words import Floats, Keys, Words
from nlp.messages import _
from nlp.specs import Progress

# Chosen on a fifth of the six books' training reports, held out.
_LOGISTIC, _RIDGE, _NETWORK, _VOTES, _PRIOR = 0.25, 4.5, 0.25, 0.3, -0.15
_LEAST_SIMILAR, _SIMILAR_POWER, _LEAST_ECHO, _ECHO_POWER, _VOTE_FLOOR = 0.15, 3, 0.07, 2.5, 0.002
_RARE = 120

_MOST_FEATURES, _BLOCK = 90_000, 1000
_LAYERS = ("in", "in_bias", "out", "out_bias")


def fit(lessons: Lessons, settings: Mapping[str, Any], seed: int, progress: Progress) -> Arrays:
    def stage(first: float, last: float) -> learners.Tick:
        return lambda done: progress(_("Learning the topics"), first + (last - first) * done)

    rng = np.random.default_rng(seed)
    targets = np.minimum(lessons.fitting.toarray(), 1)
    targets /= targets.sum(1, keepdims=True)
    fitting = (0.7 * (targets > 0) + 0.3 * lessons.own.toarray()).astype(np.float32)
    weights = (1 + lessons.parallels.sum(1)) ** -0.5
    weights /= weights.mean()

    vocabulary, table = features.learn(lessons.words, min(_MOST_FEATURES, settings["weights"] // 16))
    slopes, intercepts = learners.logistic(table, targets, weights, rng, stage(0.1, 0.4))
    stress = _stress(table, targets * weights[:, None])
    stressed = with_values(table, table.data * stress[table.indices])
    stressed.data *= np.repeat(_rescaling(table, stress), np.diff(stressed.indptr))
    other_slopes, other_intercepts = learners.ridge(stressed, fitting, weights, stage(0.4, 0.8))
    both = np.stack((_LOGISTIC * slopes, _RIDGE * stress[:, None] * other_slopes), 1)
    intercepts = _LOGISTIC * intercepts + _RIDGE * other_intercepts + _PRIOR * np.log(targets.mean(0) + 1e-4)

    meanings = _meanings(lessons.words)
    centre = meanings.mean(0)
    layers = learners.network(meanings - centre, targets, weights, rng, stage(0.8, 1))
    layers["in_bias"] -= centre @ layers["in"]

    return {
        **vocabulary,
        **_pruned(both, table, settings["weights"]),
        "stress": stress.astype(np.float16),
        **_voters(table, lessons.bags, settings["weights"]),
        "intercepts": intercepts.astype(np.float32),
        **{name: layer.astype(np.float16) for name, layer in layers.items()},
        **to_arrays("votes", sparse.csr_array(targets * weights[:, None]), np.float16),
    }


def _meanings(words: Words) -> Floats:
    """The direction of each matn's weighted word vectors, with about unit variance in each dimension."""
    known, counts = lexicon.built_in(), words.form_counts
    emphasis = np.maximum(known.rarity(words.form_stems) - 1.5, 0)
    weighted = with_values(counts, (1 + np.log(counts.data)) * emphasis[counts.indices])
    sums = weighted @ known.directions(words.form_stems)
    return sums * (sums.shape[1] ** 0.5 / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-6))


def _stress(table: sparse.csr_array, targets: Floats) -> Floats:
    """Grows with how far the topics of a feature's reports diverge from those of all reports."""
    usual = (targets.sum(0) + 1e-3) / targets.sum()
    shares = with_values(table, table.data > 0).T @ targets + 3 * usual
    shares /= shares.sum(1, keepdims=True)
    return ((shares * np.log(shares / usual)).sum(1).clip(0) + 0.05) ** 0.3


def _rescaling(table: sparse.csr_array, stress: Floats) -> Floats:
    """What brings each row, once stressed, back to the length of the others."""
    return 1.4 / np.sqrt(table.power(2) @ stress**2 + 1e-9)


def _voters(table: sparse.csr_array, bags: Bags, most: int) -> Arrays:
    """For each rare feature, the reports that have it; or, where those would be too many, each report's stems."""
    rare = unit_rows(with_values(table, table.data * (np.bincount(table.indices) < _RARE)[table.indices]))
    if rare.nnz <= most:
        return to_arrays("echoes", with_values(rare, np.ceil(254 * rare.data)).T.tocsr(), np.uint8)
    voters = with_values(bags.weights, np.rint(255 * bags.weights.data))
    return {"voters.stems": bags.stems, **to_arrays("voters", voters, np.uint8)}


def _pruned(slopes: Floats, table: sparse.csr_array, most: int) -> Arrays:
    """The weights that move scores most, a byte each. Adding one number to all of a feature's changes nothing."""
    slopes = (slopes - np.median(slopes, axis=2, keepdims=True)).reshape(len(slopes), 2 * slopes.shape[2])
    if slopes.size > most:
        reach = np.bincount(table.indices, table.data**2, table.shape[1]).astype(np.float32) ** 0.25
        effects = np.abs(slopes) * reach[:, None]
        slopes[effects < np.partition(effects, -most, axis=None)[-most]] = 0
    # Square roots spend the byte's steps on the many small weights.
    roots = np.sign(slopes) * np.sqrt(np.abs(slopes))
    step = np.abs(roots).max(initial=1e-6) / 127
    return {
        "step": np.array([step], np.float32),
        **to_arrays("slopes", sparse.csr_array(np.rint(roots / step)), np.int8),
    }


class Scorer:
    def __init__(self, arrays: Arrays, topics: int) -> None:
        self._arrays = arrays
        roots = from_arrays("slopes", arrays, 2 * topics)
        if roots.shape[0] > 3 * _MOST_FEATURES:
            raise ValueError("More features than any model has.")
        roots.data *= np.abs(roots.data) * arrays["step"] ** 2
        self._slopes = roots.toarray()
        self._layers = {name: arrays[name].astype(np.float32) for name in _LAYERS}
        self._stress = arrays["stress"].astype(np.float32)
        self._votes = from_arrays("votes", arrays, topics)
        self._voters: Bags | sparse.csr_array
        if (stems := arrays.get("voters.stems")) is not None:
            self._voters = Bags(stems, unit_rows(from_arrays("voters", arrays, len(stems))))
        else:
            self._voters = from_arrays("echoes", arrays, self._votes.shape[0]) / 254

    def scores(self, words: Words) -> Floats:
        table = features.weigh(words, self._arrays)
        votes = np.vstack([(block @ self._votes).toarray() for block in self._say(words, table)])
        return (
            self._linear(table)
            + self._arrays["intercepts"]
            + _NETWORK * learners.run_network(_meanings(words), self._layers)
            + _VOTES * np.log(votes + _VOTE_FLOOR)
        )

    def _linear(self, table: sparse.csr_array) -> Floats:
        plain, stressed = np.hsplit(table @ self._slopes, 2)
        return plain + stressed * _rescaling(table, self._stress)[:, None]

    def _say(self, words: Words, table: sparse.csr_array) -> Iterator[sparse.csr_array]:
        """For block after block of matns, how much say each training report has."""
        if isinstance(self._voters, Bags):
            for block in self._voters.similarities(Bags.of(words), _LEAST_SIMILAR):
                yield with_values(block, block.data**_SIMILAR_POWER)
        else:
            rare = unit_rows(with_values(table, table.data * (np.diff(self._voters.indptr) > 0)[table.indices]))
            for first in range(0, len(words), _BLOCK):
                block = at_least(rare[first : first + _BLOCK] @ self._voters, _LEAST_ECHO)
                yield with_values(block, block.data**_ECHO_POWER)

    def knows(self, stems: Keys) -> NDArray[np.bool_]:
        return features.has_stems(self._arrays, stems)

    def word_scores(self, words: Words) -> Floats:
        return self._linear(features.weigh(words, self._arrays))
