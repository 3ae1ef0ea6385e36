import pytest

from nlp.abjad.chronogram_search import find_chronograms
from nlp.abjad.chronograms import add_up, years_ce
from nlp.abjad.decoding import words_of


def found(text):
    return [(text[c.start : c.end], c.sum.total) for c in find_chronograms(words_of(text))]


@pytest.mark.parametrize(
    ("phrase", "total"), [("اللّه", 66), ("مُحَمَّد", 92), ("مصطفى", 229), ("سآء معشر", 671), ("مؤئل", 86), ("پدر", 206)]
)
def test_letters_count_as_written(phrase, total):
    assert add_up(phrase).total == total


def test_ta_marbuta_is_counted_both_ways():
    added = add_up("عمدة", ta_marbuta=400)
    assert (added.total, added.other_total) == (514, 119)


def test_a_foreign_letter_leaves_no_sum():
    added = add_up("محمد x")
    assert (added.total, added.valueless, added.working) == (None, "x", "92 + ?")


@pytest.mark.parametrize(
    ("year", "years"), [(1, "622–623"), (505, "1111–1112"), (1105, "1693–1694"), (1429, "2008"), (5000, "")]
)
def test_years_ce(year, years):
    assert years_ce(year) == years


def test_the_phrase_runs_from_the_cue_to_the_end_of_the_verse():
    assert found("لما بدا بين الرياض بناؤه ... أرخته بيت السرور بدا لنا\nوله أيضا") == [("بيت السرور بدا لنا", 997)]


def test_a_stated_year_settles_the_extent_and_the_ta_marbuta():
    year = add_up("نال رحمة الكريم", ta_marbuta=400).total
    (chronogram,) = find_chronograms(words_of(f"وتوفي سنة {year} وجاء تاريخ وفاته نال رحمة الكريم ودفن بداره"))
    assert (chronogram.sum.total, chronogram.sum.ta_marbuta, chronogram.stated) == (year, 400, year)
    assert chronogram.confidence > 0.8


def test_a_year_in_words_confirms_a_chronogram_in_prose():
    text = "وكانت وفاته سنة تسعين وثمانمائة وتاريخ ذلك بحساب الجمل فيض ثم دفن بداره"
    assert found(text) == [("فيض", 890)]


@pytest.mark.parametrize(
    "text",
    ["ذكره الخطيب في تاريخه وقال كان ثقة مات سنة 997", "قامت تودعني والليل معتكر ... أرخت على وجهها سترا من الشعر"],
)
def test_a_history_book_and_a_veil_are_no_cues(text):
    assert found(text) == []
