import pytest

from nlp.formats import read
from tests.nlp.formats.files import Pdf, asides, headings, pages, refusal


@pytest.mark.parametrize(
    ("glyphs", "text"),
    [
        (["ا", "ل", "ك", "لا", "م"], "الكلام"),
        (["\ufe8d", "\ufedf", "\ufedc", "\ufefc", "\ufee1"], "الكلام"),
        ("عَلَّمَ الوَلَدَ", "عَلَّمَ الوَلَدَ"),
        ("سنة 216 في sadnap owt ثم ٥٫٢١", "سنة 612 في two pandas ثم ١٢٫٥"),
        ("قال )الشيخ( كذا", "قال (الشيخ) كذا"),
        ("قال (الشيخ) كذا", "قال (الشيخ) كذا"),
    ],
)
def test_glyphs_come_out_in_reading_order(glyphs, text):
    pdf = Pdf()
    assert read(pdf.page(pdf.draw(glyphs, 400)).bytes(), "").text == text


def test_actual_text_stretching_strokes_and_clipped_lines():
    pdf = Pdf()
    pdf.page(
        pdf.draw("قا", 400),
        pdf.draw([None], 400, right=488),
        f"/Span <</ActualText <FEFF0644>>> BDC {pdf.draw('x', 400, right=484.4)} EMC ",
        f"q 0 300 600 200 re W n {pdf.draw('خفي', 290)} Q ",
        pdf.draw("نعم", 280),
    )
    assert read(pdf.bytes(), "").text.split() == ["قال", "نعم"]


def test_heads_numbers_and_notes_are_set_aside():
    pdf = Pdf()
    pdf.page(
        pdf.draw("كتاب العلم", 760),
        pdf.draw("باب", 700, 18),
        pdf.draw("قال الشيخ", 670),
        pdf.draw("1", 675, 7, right=446),
        pdf.draw(" في", 670, right=442.5),
        pdf.draw("1 هو فلان", 100, 9),
        pdf.draw("14", 40),
    )
    pdf.page(pdf.draw("كتاب العلم", 760), pdf.draw("كتابه الكبير", 700), pdf.draw("24", 40))
    document = read(pdf.bytes(), "")
    assert pages(document) == [("", "41", "باب\nقال الشيخ في"), ("", "42", "كتابه الكبير")]
    assert (headings(document), asides(document, "footnote")) == ([(1, "باب")], ["1 هو فلان"])
    assert asides(document, "running-head") == ["كتاب العلم", "41", "كتاب العلم", "42"]


@pytest.mark.parametrize("in_columns", [True, False])
def test_columns_are_read_down_and_verses_across(in_columns):
    pdf, words = Pdf(), ["أول", "ثان", "ثالث", "رابع", "خامس", "سادس"]
    places = [(index % 3, index // 3) if in_columns else divmod(index, 2) for index in range(6)]
    pdf.page(
        *(
            pdf.draw(word, 500 - 20 * row, right=500 - 300 * side)
            for word, (row, side) in zip(words, places, strict=True)
        )
    )
    assert read(pdf.bytes(), "").text.split() == words


@pytest.mark.parametrize("glyphs", [["ق", None, "ل", None], "ÇáÍãÏ ááå", "ضصث قفغ " * 25])
def test_garbled_text_is_refused(glyphs):
    pdf = Pdf()
    assert "garbled" in refusal(pdf.page(pdf.draw(glyphs, 400, 4)).bytes())


def test_scans_and_torn_or_locked_files_are_refused():
    pdf = Pdf()
    pdf.page("q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q ", pdf.draw("ختم المكتبة", 20))
    assert "scan" in refusal(pdf.bytes())
    assert "damaged" in refusal(pdf.bytes()[:200])
    lock = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'00' * 32}>/U<{'00' * 32}>>>"
    assert "password" in refusal(pdf.bytes(lock))


def test_a_numbered_list_in_small_type_is_not_notes():
    pdf = Pdf()
    pdf.page(pdf.draw("قال الشيخ في كتابه الكبير", 600)).page(pdf.draw("1 أول", 600, 9), pdf.draw("2 ثان", 580, 9))
    assert read(pdf.bytes(), "").text.split()[-4:] == ["1", "أول", "2", "ثان"]
