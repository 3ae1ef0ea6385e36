import numpy as np
import pytest

from nlp import methods
from nlp.authorship.distances import contributions, distances, z_scores
from nlp.authorship.frequencies import Counts, commonest, frequency_table, spellings
from nlp.text import tokenise
from nlp.works import Work

DELTA = methods.get("delta")


def test_the_table_has_the_commonest_words_shares():
    texts = [tokenise("في في من إلى"), tokenise("في من من في في عن")]
    counts = [Counts.of(tokens.keys) for tokens in texts]
    vocabulary = commonest(counts, 3)
    assert spellings(vocabulary, texts) == ["في", "من", "إلى"]
    assert frequency_table(counts, vocabulary) == pytest.approx(np.array([[1 / 2, 1 / 4, 1 / 4], [1 / 2, 1 / 3, 0]]))


def test_a_word_that_does_not_vary_scores_nothing():
    table = np.array([[1.0, 5.0], [3.0, 5.0]])
    assert z_scores(table, table) == pytest.approx(np.array([[-(0.5**0.5), 0], [0.5**0.5, 0]]))


@pytest.mark.parametrize(("measure", "expected"), [("burrows", 2), ("eder", 5), ("cosine", 1 + 5**-0.5)])
def test_a_distance_is_the_sum_of_its_words_parts(measure, expected):
    one, other = np.array([1.0, 0.0]), np.array([-1.0, 2.0])
    assert distances(one[None], other[None], measure)[0, 0] == pytest.approx(expected)
    assert contributions(one, other, measure).sum() == pytest.approx(expected)


@pytest.mark.parametrize("measure", ["cosine", "burrows", "eder"])
def test_delta_ranks_the_author_first_without_a_verdict_and_tests_itself(book, known, measure):
    answer, test = DELTA.run({"questioned": [book(1, 9)], "known": known}, {"measure": measure}).sections
    verdict, ranking, words = answer.shapes
    assert (verdict.answer, ranking.entries[0].id, ranking.entries[0].probability) == (None, "B", None)
    assert len(words.rows) == 20
    assert test.shapes[1].values == [[2, 0, 0], [0, 2, 0], [0, 0, 2]]


def test_delta_leaves_out_another_copy_of_the_text(text, known):
    result = DELTA.run({"questioned": [Work.from_text(text(1, 0), "copy")], "known": known}, explain=False)
    verdict, ranking = result.sections[0].shapes
    assert ranking.entries[0].detail == "book 1.1"
    assert "book 1.0" in str(verdict.notes[-1])
