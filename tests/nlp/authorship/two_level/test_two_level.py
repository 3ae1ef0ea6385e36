import random

import msgspec
import numpy as np
import pytest
from scipy.sparse import csr_array

from nlp import methods
from nlp.authorship.two_level.features import measure
from nlp.authorship.two_level.model import Vocabulary, folds
from nlp.messages import InputError
from nlp.morphology.tagger import tag
from nlp.results import Result, Series
from nlp.text import tokenise
from nlp.works import Work

QUICK = {"passage_words": 100, "trees": 10}
TEXT = 'قال زيد - رحمه الله - لعمرو: "هل رأيت أرسطو"؟ وقد كتب ثلاثة كتب، ولم يكتب أكثر منها.'


def work(hand, number, author=True):
    words = ["".join(random.Random(f"{hand}{n}").choices("بتجحدرزسشصطعقكلمن", k=3 + n % 5)) for n in range(80)]
    words[:20] = ["ال" + word for word in words[:20]]
    text = " ".join(random.Random(f"{hand}-{number}").choices(words, k=800))
    return Work.from_text(text, f"{hand}{number}", hand if author else None)


KNOWN = [work(hand, number) for hand in "abc" for number in range(2)]


def run(questioned, known=KNOWN, **parameters):
    result = methods.get("two-level").run({"questioned": questioned, "known": known}, QUICK | parameters)
    return msgspec.json.decode(msgspec.json.encode(result), type=Result).sections


def features(text, punctuation, firsts=(0,)):
    tokens = tokenise(text)
    names, values = measure(tokens, tag(tokens), np.array(firsts), punctuation)
    return {str(name): column.tolist() for name, column in zip(names, values.T, strict=True)}


@pytest.mark.parametrize("ensemble", ["adaboost", "bagging"])
def test_the_right_author_comes_first_without_a_verdict_or_probabilities(ensemble):
    own, test, profiles = run([work("b", 9, False)], ensemble=ensemble)
    verdict, ranking, chart = own.shapes
    assert ranking.entries[0].id == "b"
    assert sum(entry.score for entry in ranking.entries) == pytest.approx(1)
    assert (verdict.answer, verdict.probability, ranking.entries[0].probability) == (None, None, None)
    assert [line.label for line in chart.lines][:2] == ["b9", "b"]
    assert test.shapes[1].values == [[2, 0, 0], [0, 2, 0], [0, 0, 2]]
    assert [shape.title for shape in profiles.shapes if isinstance(shape, Series)] == ["a", "b", "c"]


def test_a_run_repeats_from_its_seed():
    assert run([work("a", 9, False)]) == run([work("a", 9, False)])


def test_a_text_is_not_recognised_by_its_own_edition():
    copy = Work.from_text(KNOWN[0].tokens.text, "copy")
    assert {entry.id for entry in run([copy], [KNOWN[0], *KNOWN[2:]])[0].shapes[1].entries} == {"b", "c"}
    verdict, ranking = run([copy], [KNOWN[0], KNOWN[2]])[0].shapes
    assert "cannot be judged" in str(verdict.sentence)
    assert [entry.score for entry in ranking.entries] == [0, 0]


def test_texts_that_are_all_quran_or_all_alike_are_refused():
    verse = "لا تأخذه سنة ولا نوم له ما في السماوات وما في الأرض " * 50
    with pytest.raises(InputError, match="too few words"):
        run([Work.from_text(verse, "text")], [Work.from_text(verse, name, name) for name in "ab"])
    with pytest.raises(InputError, match="only repeats"):
        run([work("a", 9, False)], [Work.from_text(f"{word} " * 500, word, word) for word in ("زيد", "زيد ")])


def test_an_author_with_too_little_to_learn_from_is_named():
    with pytest.raises(InputError, match="and a has 1,600"):
        run([work("a", 9, False)], passage_words=450)


def test_training_passages_are_scored_without_their_own_work():
    terms = csr_array(np.array([[1.0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 1]]))
    authors = np.array([0, 0, 0, 1, 1])
    cosines, nearest = Vocabulary(terms, authors).out_of_fold(folds(authors, np.array([0, 0, 1, 2, 2])))
    assert cosines[range(5), authors] == pytest.approx([0, 0, 0, 1, 1])
    assert nearest[range(5), authors] == pytest.approx([0, 0, 0, 0.5, 0.5])


def test_the_features_are_counted_as_the_paper_defines_them():
    found = {name: value for name, [value] in features(TEXT, True).items()}
    assert len(found) == 31
    assert found["Words under four letters"] == pytest.approx(7 / 16)
    assert found["Number words"] == found["Non-Arabic words"] == pytest.approx(1 / 16)
    assert found["Sentences under four words"] == found["Negative sentences"] == 0.25
    assert found["Emphatic sentences"] == found["Comparative sentences"] == 0.25
    assert [value for name, value in found.items() if name.startswith("Passages with")] == [1, 1, 1]


def test_by_default_the_editors_punctuation_changes_nothing():
    assert features(TEXT, False) == features(TEXT.translate(str.maketrans('-:"؟،.', "      ")), False)


def test_each_passage_is_measured_by_itself():
    assert features("كل كل زيد زيد عمرو بكر", False, (0, 2))["Words of quantity"] == [1, 0]
