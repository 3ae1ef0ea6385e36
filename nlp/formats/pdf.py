"""PDF with a text layer."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from nlp.confined import Parser
from nlp.formats import limits, pdf_layout
from nlp.formats.builder import Builder
from nlp.formats.characters import ARABIC_LETTER
from nlp.formats.document import Document
from nlp.formats.footnotes import Footnotes
from nlp.formats.pdf_glyphs import TOO_HEAVY, UNKNOWN, Sheet, sheets
from nlp.formats.pdf_layout import PrintedPage
from nlp.formats.pdf_lines import RAISED, Line, lines_of
from nlp.messages import InputError, _

_PARSER = Parser(f"{__name__}:printed_pages", PrintedPage)
_SCAN = _(
    "This PDF is a scan: its pages are pictures, with no text behind them. Read it with an OCR tool such as "
    "eScriptorium or Transkribus, and upload the export."
)
_GARBLED = _(
    "The text in this PDF is garbled: its fonts do not say which letters they draw. Upload the file that the PDF "
    "was made from, or read its pages with an OCR tool and upload the result."
)
_BRACKETS = (("(", ")"), ("[", "]"), ("{", "}"), ("«", "»"))
_RAISED_NUMBER = re.compile(rf"[()\[\]]{RAISED}(\d+){RAISED}[()\[\]]|{RAISED}(\d+){RAISED}")
_MARKS = re.compile("[\u0640\u064b-\u065f\u0670]")
_WORD = re.compile("[\u0621-\u064a\u0671-\u06d3]+")
_COMMON = re.compile(
    "[وف]?(?:[بك]?[اٱ]ل..+|لل..+|ف[يىی]|من|عل[ىيی]|[اإ]ل[ىيی]|عن|[اأإ]نه?|ما|لا|لم|قال|بن|ثم|[اأ]و|هو|هذا|[كک]ان|به|له)"
)


def read(data: bytes) -> Document:
    pages = list(_PARSER.parts(data, TOO_HEAVY))
    _check_text_layer(pages)
    _turn_brackets([line for page in pages for line in page.lines + page.heads])
    pdf_layout.separate_heads(pages)
    pdf_layout.number_pages(pages)
    size = pdf_layout.body_size(pages)
    pdf_layout.separate_notes(pages, size)
    builder = Builder()
    for page in pages:
        _add_page(page, size, builder)
    return builder.document("pdf")


def printed_pages(data: bytes) -> Iterator[PrintedPage]:
    characters = 0
    for page in map(_printed_page, sheets(data)):
        characters += len(page.margin) + sum(len(line.text) for line in page.lines + page.heads)
        limits.check_characters(characters)
        yield page


def _printed_page(sheet: Sheet) -> PrintedPage:
    body, *turned = sorted(sheet.by_angle.values(), key=len, reverse=True) or [[]]
    margin = "\n".join(line.text for glyphs in turned for line in lines_of(glyphs))
    lines, heads = lines_of(body), lines_of(sheet.furniture)
    for line in lines + heads:
        line.text = _RAISED_NUMBER.sub(lambda number: f"({number[1] or number[2]})", line.text)
    # A scan often carries a library's stamp or address as real text.
    is_picture = sheet.picture_area > 0.4 * sheet.width * sheet.height and len(body) < 100
    return PrintedPage(sheet.label, sheet.width, sheet.height, lines, heads, sheet.rules, margin, is_picture)


def _check_text_layer(pages: list[PrintedPage]) -> None:
    text = " ".join(line.text for page in pages for line in page.lines)
    if not text or sum(page.is_picture for page in pages) > len(pages) / 2:
        raise InputError(_SCAN)
    # Fonts from before Unicode draw Arabic under the codes of accented Latin letters.
    accented = len(re.findall("[\x80-\xaa\xac-\xba\xbc-\u02ff]", text))
    if text.count(UNKNOWN) > len(text) / 100 or accented > len(text) / 4:
        raise InputError(_GARBLED)
    # In real Arabic a third or so of the words are particles or have the article.
    words = _WORD.findall(_MARKS.sub("", text[:1_000_000]))
    if len(words) >= 40 and sum(bool(_COMMON.fullmatch(word)) for word in words) < 0.08 * len(words):
        raise InputError(_GARBLED)


def _turn_brackets(lines: list[Line]) -> None:
    """Some programs name a bracket in Arabic text by its shape, which is the mirror image of its meaning."""
    arabic = [line for line in lines if ARABIC_LETTER.search(line.text)]
    for opening, closing in _BRACKETS:
        firsts = [(line.text.find(opening), line.text.find(closing)) for line in arabic]
        if sum(1 if start > end else -1 for start, end in firsts if min(start, end) >= 0) > 0:
            for line in arabic:
                line.text = line.text.translate({ord(opening): closing, ord(closing): opening})


def _add_page(page: PrintedPage, size: float, builder: Builder) -> None:
    builder.start_page(page.number)
    for head in page.heads:
        builder.set_aside("running-head", head.text)
    builder.set_aside("marginal", page.margin)
    if page.is_picture:
        builder.set_aside("editorial", str(_("Page %(number)s is a picture, and was not read.", number=page.number)))
    footnotes = Footnotes(builder, [line.text for line in page.notes])
    lines = page.lines
    if lines:
        leading = median([first.y - second.y for first, second in pairwise(lines) if first.y > second.y] or [0])
        for index, line in enumerate(lines):
            is_heading = line.size > 1.15 * size
            if is_heading and not (index and lines[index - 1].size == line.size):
                builder.end_paragraph()
                builder.open_heading(1 if line.size > 1.4 * size else 2)
            footnotes.add(line.text)
            following = lines[index + 1] if index + 1 < len(lines) else None
            if is_heading and not (following and following.size == line.size):
                builder.close_heading()
                builder.end_paragraph()
            builder.add(
                "\n" if _ends_paragraph(line, following, lines[max(0, index - 3) : index + 4], leading) else " "
            )
    footnotes.finish()


def _ends_paragraph(line: Line, following: Line | None, around: list[Line], leading: float) -> bool:
    """A paragraph's last line is short, or has a wider space under it."""
    left = min(other.left for other in around if other.right > line.left or other is line)
    return line.left - left > 4 * line.size or bool(following and line.y - following.y > 1.3 * leading)
