import subprocess
import sys

import pytest

from nlp.formats import limits, read
from tests.nlp.formats.files import asides, headings, ole, pages, read_text, refusal, zipped


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1256"])
@pytest.mark.parametrize("text", ["باب العلم", "قَالَ الشَّيْخُ:  «اكتبْ»\n\nفكتبتُ 12 ورقة\n"])
def test_text_is_kept_as_spelled_in_each_encoding(text, encoding):
    assert read(text.replace("\n", "\r\n").encode(encoding), "book.pdf").text == text


def test_persian_letters_and_presentation_forms_are_not_folded():
    assert read_text("الکریم ﻻ ﷺ").text == "الکریم ﻻ ﷺ"


def test_only_line_feeds_end_lines_and_nothing_unstorable_stays():
    assert read_text("أول\rثان\u2028ثالث\fرا\0ب\ufeffع").text == "أول\nثان\nثالث\nرابع"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (b"Only English.", "no Arabic"),
        ("Die Größe der Bäume ändert sich.".encode("cp1252"), "no Arabic"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "picture"),
        (b"\xff\xd8\xff\xe0\xc7\xe1\xda\xe1\xe3", "picture"),
        (bytes(range(256)) * 4, "binary"),
        (b"\0\1\0\0Standard Jet DB\0", ".bok"),
        (b"Rar!\x1a\7\0", "RAR"),
        (b"{\\rtf1\\ansi \\'c7\\'e1}", "RTF"),
        (zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}), "spreadsheet"),
        (ole({"Workbook": b""}), "spreadsheet"),
        (zipped({"mimetype": "application/vnd.oasis.opendocument.text"}), ".docx"),
        (zipped({"word/document.xml": "x" * 99})[:60], "damaged"),
        (ole({"EncryptedPackage": b""}), "password"),
        ("<?xml version='1.0'?><book>كتاب</book>", "not TEI"),
        ("قال الشيخ في الكتاب الكبير".encode() + b"\xff", "garbled"),
        ("قال الشيخ في الكتاب الكبير وفيه فصول كثيرة".encode("iso-8859-6"), "garbled"),
        ("هذه رسالة جليلة في معرفة القبلة"[::-1], "backwards"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isascii() else "",
)
def test_each_refusal_names_its_cause(data, cause):
    assert cause in refusal(data)


def test_too_many_words_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_WORDS", 10)
    assert read_text("كلمة " * 10).text
    assert "more than 10 words" in refusal("كلمة " * 11)


def test_plain_text_needs_none_of_the_large_libraries():
    script = "import sys, nlp.formats as f; f.read('باب العلم'.encode(), ''); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"lxml", "pdfminer", "olefile", "numpy"} & set(loaded)


def test_shamelas_plain_text_gives_pages_and_notes():
    document = read_text("قال الشيخ (1) في\n__________\n(1) هو فلان\n(2/5)\nكتابه (1) كذا.\nالجزء: 2 ¦ الصفحة: 6\n")
    assert pages(document) == [("2", "5", "قال الشيخ في"), ("2", "6", "كتابه (1) كذا.")]
    assert asides(document, "footnote") == ["(1) هو فلان"]


MARKDOWN = """######OpenITI#
#META# 010.AuthorNAME\t:: أبو حامد (المتوفى: 505هـ)
#META# 020.BookTITLE\t:: المنقذ
#META# 040.EdEDITOR\t:: NODATA
#META# 043.EdPUBLISHER\t:: دار الكتب
#META# 045.EdYEAR\t:: 1409
#META#Header#End#
# PageV00P000
### |EDITOR|
# مقدمة المحقق PageV01P030
### | باب
~~العلم
# قال ms01 الشيخ @QB@ اقرأ @QE@ في
# PageV01P031
~~كتابه @P02 الكبير PageV01P032
### || فصل
### $ ترجمة
 # صدر%~%عجز Pag eV02P001 بقية
"""


def test_markdown_tags_become_structure():
    document = read_text(MARKDOWN)
    assert document.text == "باب العلم\nقال الشيخ اقرأ في كتابه الكبير\nفصل\nترجمة\nصدر عجز بقية"
    assert headings(document) == [(1, "باب العلم"), (2, "فصل")]
    assert asides(document, "editorial") == ["مقدمة المحقق"]


def test_a_markdown_page_mark_ends_its_page():
    assert pages(read_text(MARKDOWN)) == [
        ("1", "31", "باب العلم\nقال الشيخ اقرأ في"),
        ("1", "32", "كتابه الكبير"),
        ("2", "1", "فصل\nترجمة\nصدر عجز"),
        ("", "", "بقية"),
    ]


def test_metadata_comes_from_the_header_and_the_name():
    metadata = read_text(MARKDOWN, "data/0505Ghazali.Munqidh.JK1-ara1").metadata
    assert (metadata.title, metadata.author, metadata.edition) == ("المنقذ", "أبو حامد", "دار الكتب، 1409")
    assert (metadata.author_key, metadata.died) == ("0505Ghazali", 505)


def test_markdown_without_a_header_is_recognised():
    document = read_text("# PageBegV01P007 أول\n~~الكلام YD505 @QUR@02 وآخره FolioBegV01P008B تم")
    assert pages(document) == [("1", "7", "أول الكلام وآخره"), ("1", "8b", "تم")]


def test_a_paragraph_with_a_headings_tag_is_only_text():
    document = read_text("### | باب\n### | " + "كلمة " * 200)
    assert (headings(document), len(document.text.split())) == ([(1, "باب")], 201)
