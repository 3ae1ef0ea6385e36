import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp import methods
from nlp.messages import InputError
from nlp.results import Matrix, Spans, Table
from nlp.reuse.alignment import merged
from nlp.reuse.shared import search
from nlp.works import Work

VERSE = "لا تأخذه سنة ولا نوم له ما في السماوات وما في الأرض من ذا الذي يشفع عنده إلا بإذنه"


def prose(seed, count):
    rng = random.Random(seed)
    return ["".join(rng.choices("بتجحدرزسشصطعقكلمن", k=5)) for _ in range(count)]


def works(*texts):
    return [Work.from_text(" ".join(words), f"text {number}") for number, words in enumerate(texts)]


def compare(*texts):
    return methods.get("shared-passages").run({"texts": works(*texts)}).sections[0].shapes


def wordings(shapes):
    return next((s.rows for s in shapes if isinstance(s, Table) and "side by side" in str(s.title)), [])


def marked(place):
    return [place.label[start:end] for start, end in place.marks]


def test_a_passage_is_found_whole_across_an_omission_an_insertion_and_a_variant():
    passage = prose(1, 40)
    copy = [*passage[:10], *passage[12:20], "زيادة", *passage[20:30], "بديل", *passage[31:]]
    one, other = prose(2, 50) + passage + prose(3, 50), prose(4, 7) + copy
    [[_, ours, theirs, _, words, kind]] = wordings(compare(one, other))
    assert " ".join(one)[ours.start : ours.end] == ours.label == " ".join(passage)
    assert " ".join(other)[theirs.start : theirs.end] == " ".join(copy)
    assert marked(ours) == [" ".join(passage[10:12]), passage[30]]
    assert marked(theirs) == ["زيادة", "بديل"]
    assert (words, str(kind)) == (40, "Shared passage")


def test_formulae_are_not_a_shared_passage():
    formula = ["بسم الله الرحمن الرحيم الحمد لله رب العالمين وصلى الله على سيدنا محمد وعلى آله وصحبه أجمعين أما بعد"]
    [verdict] = compare(formula + prose(1, 50), formula + prose(2, 50))
    assert str(verdict.sentence).startswith("No shared passage")


def test_a_shared_verse_is_noted_as_quran_and_not_counted():
    shapes = compare([*prose(1, 50), VERSE], [VERSE, *prose(2, 50)])
    assert str(shapes[0].sentence).startswith("No shared passage")
    assert [str(row[-1]) for row in wordings(shapes)] == ["Qur'an quotation"]


def test_two_editions_are_one_passage_even_when_searched_in_parts(monkeypatch):
    monkeypatch.setattr(search, "_SEEDS_AT_ONCE", 500)
    shapes = compare(prose(1, 5000), prose(1, 5000))
    assert "one passage: 100% of the first text and 100% of the second" in str(shapes[0].sentence)
    assert len(wordings(shapes)[0][1].label.split()) == 81


def test_the_matrix_gives_each_text_its_own_share_and_the_map_suggests_nothing():
    shapes = compare(prose(1, 100), prose(1, 50), prose(2, 100))
    assert next(s for s in shapes if isinstance(s, Matrix)).values == [[None, 50, 0], [100, None, 0], [0, 0, None]]
    spans = next(s for s in shapes if isinstance(s, Spans))
    assert not spans.suggest
    assert [track.work for track in spans.tracks] == ["text 0", "text 1"]


def test_a_passage_does_not_run_from_one_text_into_the_next():
    whole = prose(1, 60)
    assert [row[4] for row in wordings(compare(whole[:30], whole[30:], whole))] == [30, 30]


def test_sources_are_not_compared_among_themselves():
    mine, *others = works(prose(1, 30), prose(1, 20) + prose(2, 90), prose(2, 90))
    shapes = methods.get("sources").run({"texts": [mine], "others": others}).sections[0].shapes
    assert [(row[0], row[3], row[4]) for row in wordings(shapes)] == [("text 0", "text 1", 20)]


@pytest.mark.parametrize("words", [["زيد"], prose(1, 5) * 20_000])
def test_a_single_word_and_an_endless_refrain_give_a_small_result(words):
    assert len(compare(words, words)) == 1


def test_too_many_copies_are_refused(monkeypatch):
    monkeypatch.setattr(search, "MOST_SEEDS", 100)
    with pytest.raises(InputError, match="fewer texts"):
        compare(prose(1, 200), prose(1, 200))


@settings(derandomize=True, max_examples=100)
@given(st.lists(st.tuples(st.integers(0, 50), st.integers(1, 10))))
def test_merged_ranges_hold_each_word_once(spans):
    firsts, lengths = np.array(spans, np.intp).reshape(-1, 2).T
    words = [word for first, last in zip(*merged(firsts, firsts + lengths), strict=True) for word in range(first, last)]
    assert words == sorted({word for first, length in spans for word in range(first, first + length)})
