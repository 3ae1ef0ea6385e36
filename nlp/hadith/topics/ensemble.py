"""The default topic model. It adds up three opinions, which err in different places:

- two linear models of the matn's letter groups, stems and pairs of stems, summed into one;
- a small network on the mean of the lexicon's vectors, which knows words that the table lacks;
- the votes of the most similar training reports.

Compilers file one report under different topics, so each report also teaches the topics of its parallels, and a report
with many parallels counts for less.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse

from nlp.hadith import lexicon
from nlp.hadith.matrices import from_arrays, to_arrays, unit_rows, with_values
from nlp.hadith.parallels import Bags
from nlp.hadith.storage import Arrays
from nlp.hadith.topics import features, learners
from nlp.hadith.topics.lessons import Lessons
from nlp.hadith.words import Floats, Words
from nlp.messages import _
from nlp.specs import Progress

# Chosen on a fifth of the six books' training reports, held out.
_LOGISTIC, _RIDGE, _NETWORK, _VOTES, _PRIOR = 0.25, 4.0, 0.25, 0.25, -0.1
_LEAST_SIMILAR, _VOTE_POWER, _VOTE_FLOOR = 0.15, 3, 0.002

_LAYERS = ("in", "in_bias", "out", "out_bias")


def fit(lessons: Lessons, settings: Mapping[str, Any], seed: int, progress: Progress) -> Arrays:
    def stage(first: float, last: float) -> learners.Tick:
        return lambda done: progress(_("Learning the topics"), first + (last - first) * done)

    rng = np.random.default_rng(seed)
    targets = np.minimum(lessons.fitting.toarray(), 1)
    targets /= targets.sum(1, keepdims=True)
    weights = (1 + lessons.parallels.sum(1)) ** -0.5
    weights /= weights.mean()

    vocabulary, table = features.learn(lessons.words)
    slopes, intercepts = learners.logistic(table, targets, weights, rng, stage(0.1, 0.4))
    other_slopes, other_intercepts = learners.ridge(table, targets, weights, stage(0.4, 0.8))
    slopes = _LOGISTIC * slopes + _RIDGE * other_slopes
    intercepts = _LOGISTIC * intercepts + _RIDGE * other_intercepts + _PRIOR * np.log(targets.mean(0) + 1e-4)

    meanings = _meanings(lessons.words)
    centre = meanings.mean(0)
    layers = learners.network(meanings - centre, targets, weights, rng, stage(0.8, 1))
    layers["in_bias"] -= centre @ layers["in"]

    return {
        **vocabulary,
        **_pruned(slopes, table, settings["weights"]),
        "intercepts": intercepts.astype(np.float32),
        **{name: layer.astype(np.float16) for name, layer in layers.items()},
        "voters.stems": lessons.bags.stems,
        **to_arrays("voters", with_values(lessons.bags.weights, np.rint(255 * lessons.bags.weights.data)), np.uint8),
        **to_arrays("votes", sparse.csr_array(targets * weights[:, None]), np.float16),
    }


def _meanings(words: Words) -> Floats:
    """The direction of each matn's weighted word vectors, with about unit variance in each dimension."""
    known, counts = lexicon.built_in(), words.form_counts
    emphasis = np.maximum(known.rarity(words.form_stems) - 1.5, 0)
    weighted = with_values(counts, (1 + np.log(counts.data)) * emphasis[counts.indices])
    sums = weighted @ known.directions(words.form_stems)
    return sums * (sums.shape[1] ** 0.5 / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-6))


def _pruned(slopes: Floats, table: sparse.csr_array, most: int) -> Arrays:
    """The weights that move scores most, a byte each. Adding one number to all of a feature's changes nothing."""
    slopes -= np.median(slopes, axis=1, keepdims=True)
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
        roots = from_arrays("slopes", arrays, topics)
        roots.data *= np.abs(roots.data) * arrays["step"] ** 2
        self._slopes = roots.toarray()
        self._layers = {name: arrays[name].astype(np.float32) for name in _LAYERS}
        stems = arrays["voters.stems"]
        self._voters = Bags(stems, unit_rows(from_arrays("voters", arrays, len(stems))))
        self._votes = from_arrays("votes", arrays, topics)

    def scores(self, words: Words) -> Floats:
        votes = [
            (with_values(block, block.data**_VOTE_POWER) @ self._votes).toarray()
            for block in self._voters.similarities(Bags.of(words), _LEAST_SIMILAR)
        ]
        return (
            self.word_scores(words)
            + self._arrays["intercepts"]
            + _NETWORK * learners.run_network(_meanings(words), self._layers)
            + _VOTES * np.log(np.vstack(votes) + _VOTE_FLOOR)
        )

    def word_scores(self, words: Words) -> Floats:
        return features.weigh(words, self._arrays) @ self._slopes
