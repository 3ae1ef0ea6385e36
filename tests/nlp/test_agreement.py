import random

import pytest
from sklearn.metrics import cohen_kappa_score

from nlp.agreement import agreement
from nlp.text import tokenise


def measure(first, second):
    marked = (
        [(4 * word, 4 * word + 3, label) for word, label in enumerate(labels) if label] for labels in (first, second)
    )
    return agreement(tokenise("زيد " * len(first)), *marked)


def test_kappa_is_scikit_learns():
    chance = random.Random(0)
    first = chance.choices(range(4), k=200)
    second = [label if chance.random() < 0.7 else chance.randrange(4) for label in first]
    assert measure(first, second).kappa == pytest.approx(cohen_kappa_score(first, second))


def test_alpha_is_that_of_the_coincidence_matrix():
    # 14 noughts and 6 ones, with 4 units in dispute: 1 - (20 - 1) * 4 / (14 * 6).
    assert measure([0, 1, 0, 0, 0, 0, 0, 0, 1, 0], [1, 1, 1, 0, 0, 1, 0, 0, 0, 0]).alpha == pytest.approx(2 / 21)


def test_span_f1_needs_the_same_range_and_label():
    found = agreement(
        tokenise("قال أبو زيد نعم"), [(4, 11, "person"), (0, 3, "verb")], [(8, 11, "person"), (0, 3, "verb")]
    )
    assert found.span_f1 == 0.5


def test_two_empty_sheets_are_no_agreement():
    found = measure([0, 0], [0, 0])
    assert (found.kappa, found.alpha, found.span_f1) == (None, None, None)
