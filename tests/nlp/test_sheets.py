import csv
import datetime
import io

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp import sheets
from nlp.messages import InputError
from nlp.sheets import find_layout, read_sheet

ROWS = [
    ["id", "text"],
    ["7", "إنما الأعمال بالنيات, وإنما لكل امرئ ما نوى"],
    ["07", 'قال "الدين النصيحة"; قلنا لمن'],
    ["8-9", "من حسن إسلام المرء\nتركه ما لا يعنيه"],
]
NAMES = {"id": ["id", "رقم"], "text": ["text", "نص الحديث"]}


def as_csv(rows, separator=","):
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1256"])
def test_any_usual_separator_and_encoding_gives_the_same_cells(separator, encoding):
    assert read_sheet(as_csv(ROWS, separator).encode(encoding), "a.csv") == ROWS


def test_excels_separator_line_is_no_row():
    assert read_sheet(("sep=;\r\n" + as_csv(ROWS, ";")).encode(), "a.csv") == ROWS


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(*[st.text('ab7 ,;"\nقل', max_size=8).map("x".__add__)] * 2), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
)
def test_what_a_csv_writer_writes_comes_back(cells, separator):
    rows = [["id", "text"], *map(list, cells)]
    assert read_sheet(as_csv(rows, separator).encode(), "a.csv") == rows


def test_a_workbooks_cells_are_text_and_keep_their_row_numbers():
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        book.add_worksheet("empty")
        sheet = book.add_worksheet()
        sheet.write_column(2, 0, [7, "07", "8-9", "١٠أ", 2.5])
        sheet.write_datetime(7, 0, datetime.date(2020, 1, 2), book.add_format({"num_format": "yyyy-mm-dd"}))
    cells = [row[0] for row in read_sheet(data.getvalue(), "a.xlsx")]
    assert cells == ["", "", "7", "07", "8-9", "١٠أ", "2.5", "2020-01-02"]


def test_pasted_sentences_are_one_column_whatever_their_punctuation():
    lines = ['"الدين النصيحة" قلنا لمن يا رسول الله, قال لله', "إنما الأعمال بالنيات وإنما لكل امرئ ما نوى, فمن كانت"]
    assert read_sheet("\n".join(lines).encode(), "") == [[line] for line in lines]


def test_the_header_is_found_below_a_title_in_either_language():
    rows = read_sheet("My reports, 2020\n\nNote;الرَّقْم; TEXT \nx;7;قال\n;;\ny;8;قالت\n".encode(), "a.csv")
    layout = find_layout(rows, NAMES)
    assert (layout.header, layout.columns) == (2, {"id": 1, "text": 2})
    assert layout.body(rows) == [(4, ["x", "7", "قال"]), (6, ["y", "8", "قالت"])]


def test_a_sheet_without_a_header_keeps_its_first_row():
    layout = find_layout(ROWS[1:], NAMES)
    assert layout.header is None
    assert layout.body(ROWS[1:])[0] == (1, ROWS[1])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"PK\x03\x04 broken", "not a spreadsheet"),
        (bytes(range(256)) * 3, "not a table"),
        (b'id,text\n1,a\n2,"b\n3,c\n', "row 3"),
    ],
)
def test_an_unreadable_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_sheet(data, "a.csv")


def test_a_sheet_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(sheets, "MAX_ROWS", 3)
    with pytest.raises(InputError, match="too large"):
        read_sheet(as_csv(ROWS).encode(), "a.csv")


def test_a_sheet_of_notes_before_the_arabic_one_is_passed_over():
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        book.add_worksheet().write_row(0, 0, ["Collected in 2020"])
        book.add_worksheet().write_row(1, 2, [7, "قال"])
    assert read_sheet(data.getvalue(), "a.xlsx") == [[""] * 4, ["", "", "7", "قال"]]


def test_blank_columns_past_the_limit_do_not_count():
    rows = read_sheet(as_csv([row + [""] * 1000 for row in ROWS]).encode(), "a.csv")
    assert [row[:2] for row in rows] == ROWS
