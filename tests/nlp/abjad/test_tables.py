import math
from fractions import Fraction

import msgspec
import pytest

from nlp.abjad import sexagesimal
from nlp.abjad.letters import write
from nlp.abjad.table_result import notation, opening_section, table_result
from nlp.abjad.tables import MOST_CELLS, decode_table
from nlp.messages import InputError
from nlp.results import Result, Series
from nlp.tables import as_table

SINES = ["ا ب ن", "ب ه لح", "ج ح كه", "د يا ز", "ه نج مو"]


def places(value, count=2):
    return [write(place) for place in sexagesimal.places_of(Fraction(value), count)]


def tabulated(function, arguments):
    return [[write(argument), " ".join(places(function(argument)))] for argument in arguments]


def sine(degrees):
    return 60 * math.sin(math.radians(degrees))


def flagged(columns):
    return [entry for column in columns for entry in column.entries if entry.is_flagged]


def test_the_wrong_sine_is_flagged_and_its_dots_are_proposed_but_not_applied():
    (entry,) = flagged(decode_table([[text] for text in SINES]))
    assert (entry.row, notation(entry)) == (5, "5;53,46")
    assert (entry.proposal.written.value, entry.proposal.proposed.value, entry.proposal.notation) == (53, 13, "5;13,46")


@pytest.mark.parametrize("layout", ["auto", "joined"])
def test_it_is_found_too_with_a_column_for_each_place(layout):
    (entry,) = flagged(decode_table([text.split() for text in SINES], layout=layout))
    assert (entry.row, entry.proposal.proposed.value) == (5, 13)


@pytest.mark.parametrize(
    "function",
    [
        sine,
        lambda x: 12 * math.tan(math.radians(x * 0.99)),
        lambda x: abs(x - 40) / 3,
        lambda x: (300 + 13.176 * x) % 360,
    ],
)
def test_a_right_table_raises_no_flag(function):
    assert flagged(decode_table(tabulated(function, range(1, 91)))) == []


def test_an_error_that_no_dot_explains_gets_the_expected_value_only():
    rows = tabulated(sine, range(1, 31))
    rows[14][1] = rows[14][1].replace("لا", "ما")
    (entry,) = flagged(decode_table(rows))
    assert (entry.row, entry.proposal) == (15, None)
    assert entry.expected == pytest.approx(sine(15), abs=2 / 3600)


@pytest.mark.parametrize("headings", [[], [["العدد", "أجزاء", "دقائق", "ثواني"]]])
def test_columns_of_places_are_joined_and_the_argument_is_not(headings):
    rows = [[write(degrees), *places(sine(degrees))] for degrees in range(1, 61)]
    columns = decode_table(headings + rows)
    assert [(column.first, column.last) for column in columns] == [(1, 1), (2, 4)]
    assert notation(columns[1].entries[29]) == "30;0,0"


def test_cells_without_a_value_are_flagged_and_left_out_of_the_differences():
    (column,) = decode_table([["الجيب"], ["ا"], ["ب"], ["جپ"], ["د"], ["", "blank"], ["و"]])
    assert column.heading == "الجيب"
    assert [entry.value for entry in column.entries] == [1, 2, None, 4, None, 6]
    assert [entry.difference for entry in column.entries] == [None, 1, None, None, None, None]
    assert [entry.row for entry in flagged([column])] == [4]


@pytest.mark.parametrize("rows", [[], [["name", "year"], ["x", "12"]], [["ا"]] * (MOST_CELLS + 1)])
def test_a_table_without_numerals_or_past_the_limit_is_refused(rows):
    with pytest.raises(InputError):
        decode_table(rows)


def test_the_result_has_charts_and_can_be_stored():
    result = table_result(decode_table([[text] for text in SINES]))
    shapes = [shape for section in result.sections for shape in section.shapes]
    assert str(shapes[0].sentence) == "5 entries were decoded, and one is flagged."
    assert sum(isinstance(shape, Series) for shape in shapes) == 2
    assert all(as_table(shape).rows for shape in shapes)
    assert len(msgspec.json.decode(msgspec.json.encode(result), type=Result).sections) == 2


def test_empty_rows_between_the_entries_change_only_their_row_numbers():
    spaced = [row for entry in SINES for row in ([entry], [""])]
    (column,) = decode_table(spaced)
    assert [(entry.row, entry.proposal.proposed.value) for entry in column.entries if entry.is_flagged] == [(9, 13)]


def test_rows_are_named_by_their_argument():
    rows = [["القوس", "الجيب"], *([write(10 + arc), text] for arc, text in enumerate(SINES))]
    overview, sines = table_result(decode_table(rows)).sections
    _verdict, to_check, whole = overview.shapes
    assert (to_check.columns[0].label, to_check.rows[0][0]) == ("القوس", "14")
    assert whole.rows[4] == ["14", "5;53,46*"]
    assert (sines.shapes[0].x, sines.shapes[0].x_label) == ([10, 11, 12, 13, 14], "القوس")


def test_a_miscopied_argument_is_shown_as_written_and_has_charts_of_its_own():
    rows = tabulated(sine, range(1, 31))
    rows[12][0] = "نج"
    result = table_result(decode_table(rows))
    assert result.sections[0].shapes[1].rows[0][0] == "53*"
    assert (len(result.sections), opening_section(result)) == (3, 1)
    assert result.sections[2].shapes[0].x[12] == 13


def test_without_an_argument_rows_keep_their_numbers():
    whole = table_result(decode_table([[text, text] for text in SINES])).sections[0].shapes[-1]
    assert whole.rows[0] == [1, "1;2,50", "1;2,50"]
