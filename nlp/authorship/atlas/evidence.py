"""The words and passages behind a likeness. A likeness is a sum over features, so each one's part is exact."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nlp.authorship.atlas.comparison import Group, Measurement
from nlp.authorship.atlas.features import PHRASES, pieces
from nlp.authorship.atlas.weights import Vectors, Weights
from nlp.messages import _
from nlp.results import AnyShape, Cell, Column, Label, Place, Table, Word
from nlp.works import Work

TELLING_WORDS = 20
TELLING_PASSAGES = 5
PASSAGE_WORDS = 50
_LONGEST_LABEL = 600


@dataclass(frozen=True)
class Side:
    """An author for whom, or against whom, the evidence speaks."""

    label: Label
    direction: Vectors
    rates: Vectors

    @classmethod
    def author(cls, label: Label, measured: Measurement, group: Group, author: int) -> "Side":
        shelf, shares = group.shelf, measured.standings[group].profiles.shares
        works = shelf.coded.take(np.flatnonzero((shelf.owners == author) & (shares > 0)))
        return cls(label, measured.direction(group, author), works.rates())

    @classmethod
    def anyone(cls, weights: Weights) -> "Side":
        return cls(_("Other authors"), np.zeros_like(weights.usual_rates), weights.usual_rates)


def evidence(work: Work, measured: Measurement, weights: Weights, favoured: Side, other: Side) -> list[AnyShape]:
    """What speaks for one side against the other."""
    tokens = measured.tokens
    numbers = np.hstack([weights.vocabulary.numbers(piece) for piece in pieces(tokens)])
    counts = np.bincount(numbers.ravel(), minlength=len(weights.keys) + 1)[:-1]
    pull = measured.vector * (favoured.direction - other.direction)
    rates = 1000 * counts / len(tokens)
    # Only what the text has, and has in common with the favoured side, can be looked up and read.
    telling = (weights.kinds < PHRASES) & (pull > 0) & (rates > other.rates) & (favoured.rates > other.rates)
    chosen = weights.distinct(np.flatnonzero(telling)[np.argsort(-pull[telling])], TELLING_WORDS)
    rows: list[list[Cell]] = []
    for feature in chosen:
        kind = int(weights.kinds[feature])
        word = Word(tokens.spelling(int(np.argmax(numbers[kind] == feature)), kind + 1))
        rows.append([word, *(float(side[feature]) for side in (rates, favoured.rates, other.rates))])
    words = Table(
        title=_("The words that weighed most"),
        caption=_(
            "Occurrences in 1,000 words; the authors' figures are approximate. "
            "The finding rests on thousands of small habits together, and on none of these alone."
        ),
        columns=[Column(_("Word")), Column(work.title), Column(favoured.label), Column(other.label)],
        rows=rows,
    )
    by_word = np.append(pull / counts.clip(min=1), 0).astype(np.float32)[numbers].sum(axis=0)
    passages = Table(
        title=_("The passages that speak most for %(author)s", author=favoured.label),
        caption=_("Read them: a passage that is only a quotation or a list of names is weak evidence."),
        columns=[Column(_("Passage"))],
        rows=[[_place(work, measured, first, last)] for first, last in _best_passages(by_word)],
    )
    return [words, passages]


def _best_passages(by_word: Vectors) -> Sequence[tuple[int, int]]:
    size = min(PASSAGE_WORDS, len(by_word))
    sums = np.convolve(by_word, np.ones(size), "valid")
    found: list[tuple[int, int]] = []
    while len(found) < TELLING_PASSAGES and sums.max() > 0:
        first = int(sums.argmax())
        found.append((first, first + size))
        sums[max(first - size + 1, 0) : first + size] = 0
    return found


def _place(work: Work, measured: Measurement, first: int, last: int) -> Place:
    start, end = measured.tokens.span(first, last)
    text = measured.tokens.text[start:end]
    return Place(work.id, start, end, " ".join(text[:_LONGEST_LABEL].split()) + "…" * (len(text) > _LONGEST_LABEL))
