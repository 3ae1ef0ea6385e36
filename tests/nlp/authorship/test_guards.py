import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp.authorship.guards import guard
from nlp.authorship.overlap import PASSAGE, RUN, passages
from nlp.authorship.self_test import can_be_tested, self_test
from nlp.works import Work

THRONE_VERSE = "الله لا إله إلا هو الحي القيوم لا تأخذه سنة ولا نوم له ما في السماوات وما في الأرض"


def words(seed, count):
    letters = np.random.default_rng(seed).choice(list("بتثجحخدذرزسشصضطظعغ"), (count, 5))
    # Some have the article, or the text would not pass for Arabic.
    return ["ال" * (number % 4 == 0) + "".join(word) for number, word in enumerate(letters)]


def work(parts, title, author=None):
    return Work.from_text(" ".join(parts), title, author)


def test_the_quran_is_set_aside_on_both_sides():
    guarded = guard([work([*words(1, 300), THRONE_VERSE], "q")], [work([THRONE_VERSE, *words(2, 400)], "k", "A")])
    assert len(guarded.questioned[0].tokens) == 300
    assert len(guarded.known[0]) == 400
    assert "Qur'an" in str(guarded.questioned[0].notes[0])


def test_a_book_that_holds_the_text_is_left_out_for_that_text_only():
    book = words(1, 5000)
    known = [work(words(2, 900), "other", "A"), work(book, "book", "A")]
    chapter, stranger = guard([work(book[700:1200], "chapter"), work(words(3, 500), "stranger")], known).questioned
    assert (chapter.left_out, len(chapter.tokens)) == ({1}, 500)
    assert "book (A)" in str(chapter.notes[0])
    assert (stranger.left_out, stranger.notes) == (set(), [])


def test_an_extract_of_the_text_is_left_out():
    book = words(1, 5000)
    assert guard([work(book, "book")], [work(book[100:400], "extract", "A")]).questioned[0].left_out == {0}


def test_a_borrowed_passage_is_masked_and_a_shared_formula_is_not():
    source = words(1, 2000)
    text = [*words(2, 500), *source[100:160], *words(3, 500), *source[900:912]]
    checked = guard([work(text, "q")], [work(source, "source", "A")]).questioned[0]
    assert not checked.left_out
    assert checked.tokens.words() == text[:500] + text[560:]


def test_a_patchwork_of_known_works_is_judged_whole_without_them():
    sources = [words(seed, 1000) for seed in range(6)]
    known = [work(source, str(number), "A") for number, source in enumerate(sources)]
    checked = guard([work([word for source in sources[:5] for word in source[:50]], "q")], known).questioned[0]
    assert (len(checked.tokens), checked.left_out) == (250, {0, 1, 2, 3, 4})


def test_a_text_that_is_all_quran_has_too_little_of_its_own():
    assert guard([work([THRONE_VERSE] * 20, "q")], []).questioned[0].too_short


def test_editions_are_one_family_even_under_two_names():
    first = words(1, 1000)
    second = [word if number % 40 else "غلط" for number, word in enumerate(first)]
    guarded = guard([], [work(first, "one", "A"), work(words(2, 1000), "two", "A"), work(second, "three", "B")])
    assert guarded.families.tolist() == [0, 1, 0]
    assert "different authors" in str(guarded.notes[0])


def test_two_editions_do_not_make_an_author_testable():
    assert can_be_tested(["A", "A", "B", "B", "C"], np.array([0, 0, 2, 3, 4])) == [2, 3]


@settings(derandomize=True, deadline=None)
@given(st.sets(st.integers(0, 200 - RUN)))
def test_masked_passages_are_long_and_start_at_a_match(positions):
    masked = passages(np.array(sorted(positions), np.intp), 200)
    edges = np.flatnonzero(np.diff(np.r_[False, masked, False]))
    assert len(masked) == 200
    assert all(end - start >= PASSAGE and start in positions for start, end in edges.reshape(-1, 2))


def test_the_self_test_counts_who_is_taken_for_whom():
    test = self_test([("A", "A"), ("A", "C"), ("B", "B"), ("B", "B")])
    matrix = test.section.shapes[1]
    assert test.accuracy == 0.75
    assert "75%" in str(test.trust)
    assert (matrix.rows, matrix.columns, matrix.values) == (["A", "B"], ["A", "B", "C"], [[1, 0, 1], [0, 2, 0]])


def test_the_self_test_says_when_nothing_could_be_tested():
    assert self_test([]).accuracy is None
