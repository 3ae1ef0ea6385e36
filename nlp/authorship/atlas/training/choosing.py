"""Which features to keep and how much each weighs.

A feature's weight is not fitted by itself, which a few hundred authors could not support. It is a function of a
few traits, such as how common the feature is and how steady it is within an author, and that function is fitted.
"""

from dataclasses import dataclass

import msgspec
import numpy as np
from numpy.typing import NDArray

from nlp.authorship.atlas.features import KINDS, PHRASES, Vocabulary, feature_keys, slots
from nlp.authorship.atlas.training.corpus import Corpus
from nlp.authorship.atlas.weights import (
    LENGTHS,
    TOP_CODE,
    Vectors,
    Weights,
    known_levels,
    questioned_levels,
)
from nlp.authorship.frequencies import Keys
from nlp.authorship.overlap import Indices
from nlp.text import Tokens

CONSIDERED = (6500, 11_000, 5500, 2200, 2000, 1800, 3300)
"""How many of the most widespread features of each kind."""
KEPT = 22_000
TRAITS = 6 + len(KINDS)
_TYPICAL_WORDS = 15
"""In thousands: rates are scaled to counts in a typical work."""


@dataclass(frozen=True)
class Pool:
    """The features considered, with their rates in the works from which they were chosen."""

    vocabulary: Vocabulary
    kinds: NDArray[np.uint8]
    rates: Vectors
    traits: Vectors


def pool(corpus: Corpus, works: Indices) -> Pool:
    chosen = _widespread(corpus, works)
    keys, kinds = np.concatenate(chosen), np.repeat(np.arange(len(KINDS), dtype=np.uint8), [len(k) for k in chosen])
    # Of two features that want one slot, the one higher in its kind's list stays.
    order = np.argsort(np.concatenate([np.linspace(0, 1, len(part)) for part in chosen]), kind="stable")
    free = np.sort(order[np.unique(slots(keys[order]), return_index=True)[1]])
    vocabulary = Vocabulary(keys[free])
    rates = np.array([vocabulary.rates(corpus.texts[work]) for work in works])
    return Pool(vocabulary, kinds[free], rates, _traits(rates, corpus.owners[works], kinds[free]))


def _widespread(corpus: Corpus, works: Indices) -> list[Keys]:
    """For each kind, the features that most authors use and use more than once."""
    votes: list[list[Keys]] = [[] for _kind in KINDS]
    for author in np.unique(corpus.owners[works]):
        keys = np.hstack([feature_keys(corpus.texts[work]) for work in works[corpus.owners[works] == author]])
        for kind, row in enumerate(keys):
            distinct, counts = np.unique(row, return_counts=True)
            votes[kind] += [distinct, distinct[counts > 1], distinct[counts > 3]]
    tallies = (np.unique(np.concatenate(cast), return_counts=True) for cast in votes)
    return [keys[np.argsort(-n, kind="stable")[:most]] for (keys, n), most in zip(tallies, CONSIDERED, strict=True)]


def _traits(rates: Vectors, owners: Indices, kinds: NDArray[np.uint8]) -> Vectors:
    """Shifted and scaled to lie near 0 with a spread near 1, which the optimiser needs."""
    roots = np.sqrt(rates * _TYPICAL_WORDS)
    _authors, firsts, sizes = np.unique(owners, return_index=True, return_counts=True)
    sums = np.add.reduceat(roots, firsts)
    within = ((roots**2).sum(axis=0) - (sums**2 / sizes[:, None]).sum(axis=0)) / (len(roots) - len(sizes))
    level, spread, used = np.log(roots.mean(axis=0)), np.log(roots.var(axis=0) + 1e-3), np.log((roots > 0).mean(axis=0))
    traits = (
        level / 1.5 + 0.5,
        3 * (level - used) - 1.5,
        spread + 0.5,
        5 * (spread - np.log(within.clip(min=0) + 1e-3)),
        5 * (used - np.log((sums > 0).mean(axis=0))) + 3.6,
        np.log(roots.max(axis=0)) - 1.5,
    )
    return np.column_stack([*traits, np.eye(len(KINDS))[kinds]]).astype(np.float32)


def weigh(corpus: Corpus, works: Indices, considered: Pool, rule: Vectors) -> Weights:
    """`rule` maps traits to the logarithms of a feature's known scale, knee and questioned scale."""
    scales, knees, emphasis = np.exp(considered.traits @ rule).T
    levels = known_levels(considered.rates, knees)
    importance = levels.std(axis=0) * scales * questioned_levels(considered.rates).std(axis=0) * emphasis
    kept = np.sort(np.argsort(-importance)[: min(KEPT, len(importance) // 2 * 2)])
    vocabulary, knees, levels = Vocabulary(considered.vocabulary.keys[kept]), knees[kept], levels[:, kept]
    texts = [corpus.texts[work] for work in works]
    usual = np.array([_usual_levels(texts, length, vocabulary, knees) for length in LENGTHS], np.float32)
    steps = levels.max(axis=0) / TOP_CODE
    # Rounding to steps is not even-handed when most works have the same few counts.
    usual[:, 0] += (np.rint(levels / steps) * steps - levels).mean(axis=0)
    return Weights(
        keys=vocabulary.keys,
        kinds=considered.kinds[kept],
        knees=knees,
        steps=steps,
        known_scales=scales[kept] / np.sqrt((levels.var(axis=0) * scales[kept] ** 2).sum()),
        questioned_scales=emphasis[kept],
        usual_rates=considered.rates.mean(axis=0)[kept],
        usual_known=usual[:, 0],
        usual_questioned=usual[:, 1],
        spellings=msgspec.json.encode(_spellings(texts, vocabulary, considered.kinds[kept])),
    )


def _usual_levels(texts: list[Tokens], length: int, vocabulary: Vocabulary, knees: Vectors) -> Vectors:
    """The features' mean known and questioned levels in passages of this length."""
    size = len(vocabulary) + 1
    known, questioned, total = np.zeros(size - 1), np.zeros(size - 1), 0
    for tokens in texts:
        count = max(len(tokens) // length, 1)
        words = min(length, len(tokens))
        numbers = vocabulary.numbers(tokens)[:, : count * words]
        cells = (numbers + (np.arange(count * words, dtype=np.int32) // words * size))[numbers < size - 1]
        cells, counts = np.unique(cells, return_counts=True)
        features, rates = cells % size, (counts * 1000 / words).astype(np.float32)
        known += np.bincount(features, known_levels(rates, knees[features]), size - 1)
        questioned += np.bincount(features, questioned_levels(rates), size - 1)
        total += count
    return np.array([known / total, questioned / total], np.float32)


def _spellings(texts: list[Tokens], vocabulary: Vocabulary, kinds: NDArray[np.uint8]) -> list[str]:
    """Later books first: their editions are likelier to write the hamza."""
    labels, missing = [""] * len(vocabulary), np.append(kinds < PHRASES, False)
    for tokens in reversed(texts):
        numbers = vocabulary.numbers(tokens)[:PHRASES, :-PHRASES]
        for kind, place in zip(*np.nonzero(missing[numbers]), strict=True):
            if missing[number := numbers[kind, place]]:
                labels[number], missing[number] = tokens.spelling(int(place), int(kind) + 1), False
        if not missing.any():
            break
    return labels
