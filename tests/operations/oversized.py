"""Inputs that are small to describe and large to read. test_limits.py makes and reads them in a confined process."""

import struct
import zlib
from functools import partial

from nlp import formats, sheets
from nlp.abjad import calculator, tables
from nlp.authorship.atlas import store
from nlp.folders import read_file
from nlp.formats import limits
from nlp.hadith.corpus import read_corpus
from nlp.hadith.diff import diff
from nlp.messages import InputError
from nlp.text import tokenise
from tests.nlp.formats.files import Pdf, docx, epub, page_xml, zipped
from tests.nlp.samples import ods, ods_row, xls, xlsx

MANY = 30_000
LINE = "قَالَ الشَّيْخُ الإِمَامُ رَحِمَهُ اللَّهُ تَعَالَى فِي كِتَابِهِ الكَبِيرِ الجَامِعِ "


def words_in_long_book(form):
    page = LINE * 25
    data = {
        "vowelled": lambda: f"{page}\n".encode() * 20_000,
        "mARkdown": lambda: b"######OpenITI#\n" + f"# {page}PageV01P001\n".encode() * 20_000,
        "docx": lambda: docx(f"<w:p><w:r><w:t>{page}</w:t></w:r></w:p>" * 20_000),
    }[form]()
    return len(tokenise(formats.read(data, "").text))


def text_on_disk(path):
    return read_file(path).text


def atlas_on_disk(path):
    return store.load(path).digest


def read(content):
    return formats.read(content.encode() if isinstance(content, str) else content, "")


def sheet(data):
    return sheets.read_sheet(data, "file")


def unpack(data):
    for source in formats.unpack(data, "file"):
        if source.problem:
            raise InputError(source.problem)


def claiming(size, members):
    """A ZIP whose list gives each member this size. The cap must hold before anything is unpacked."""
    data = bytearray(zipped(dict.fromkeys(members, "نص")))
    at = 0
    while (at := data.find(b"PK\1\2", at + 1)) > 0:
        struct.pack_into("<I", data, at + 24, size)
    return bytes(data)


def tei(body, header=""):
    return f"<TEI>{header}<text><body><p>قال</p>{body}</body></text></TEI>"


def html(body):
    return f"<html><body><p>قال</p>{body}"


def pdf(content=""):
    file = Pdf()
    return file.page(file.draw("قال في", 700), content(file) if callable(content) else content).bytes()


def inflating_pdf():
    packed = zlib.compress(b" " * (limits.MAX_PDF_STREAM_BYTES + 1), 1)
    stream = b"<</Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream\nendobj\n" % (len(packed), packed)
    # The page's content is the last object, so only the place of the table of objects moves.
    head, _, tail = pdf().partition(b"6 0 obj\n")
    body = head + b"6 0 obj\n" + stream
    return body + tail[tail.index(b"xref") : tail.index(b"startxref")] + b"startxref\n%d\n%%%%EOF" % len(body)


def nested(tag, depth, content):
    return f"<{tag}>" * depth + content + f"</{tag.split()[0]}>" * depth


_ENTITIES = "".join(f"<!ENTITY e{level + 1} '{f'&e{level};' * 10}'>" for level in range(12))

PAST_A_CAP = {
    "words": (lambda: read("ب،" * (limits.MAX_WORDS + 1)), "10,000,000 words"),
    "words in ligatures": (lambda: read("ﷺ " * (limits.MAX_WORDS // 4 + 1)), "10,000,000 words"),
    "characters": (lambda: read(b"a" * (limits.MAX_CHARACTERS + 1)), "150,000,000 characters"),
    "one member": (lambda: read(claiming(600_000_000, ["word/document.xml"])), "500 MB"),
    "all members": (lambda: unpack(claiming(400_000_000, "abcdefghijk")), "4,000 MB"),
    "members": (lambda: unpack(zipped(dict.fromkeys(map(str, range(20_001)), ""))), "20,000 files"),
    "endless list of members": (lambda: unpack(b"PK\3\4" + b"PK\1\2".ljust(46, b"\0") * 10**6), "20,000 files"),
    "ZIPs in ZIPs": (lambda: unpack(zipped({"a": zipped({"b": zipped({"c": zipped({"d": "نص"})})})})), "too many"),
    "XML depth": (lambda: read(tei(nested("hi", 300, "ب"))), "nest too deeply"),
    "endless XML depth": (lambda: read(tei("<hi>" * 10**6)), "nest too deeply"),
    "HTML depth": (lambda: read(html("<div>" * 10**6)), "nest too deeply"),
    "tags": (lambda: read(b"<TEI>" + b"<b/>" * limits.MAX_XML_TAGS), "20,000,000 tags"),
    "attributes": (lambda: read(html(f"<p {' '.join(f'a{n}=1' for n in range(300_000))}>")), "10,000 attributes"),
    "entities": (lambda: read(f"<!DOCTYPE TEI [<!ENTITY e0 'x'>{_ENTITIES}]>" + tei("<pb n='&e12;'/>")), "XML"),
    "PDF stream": (lambda: read(inflating_pdf()), "too crowded"),
    "PDF glyphs": (lambda: read(pdf(lambda file: file.draw("ب" * 200_001, 400))), "too crowded"),
    "bytes of a sheet": (lambda: sheet(bytes(sheets.MAX_BYTES + 1)), "200 MB"),
    "rows": (lambda: sheet(b"a,b\n" * (sheets.MAX_ROWS + 1)), "200,000 rows"),
    "a row after a long gap": (lambda: sheet(b"a,b\n1,2\n" + b"\n" * 300_000 + b"3,4\n"), "200,000 rows"),
    "columns": (lambda: sheet(b"a," * 501), "500 columns"),
    "an endless row": (lambda: sheet(b"a,b\n1,2\n" + b"," * 30_000_000), "500 columns"),
    "cell": (lambda: sheet(b"a,b\n1," + b"x" * 1_000_001), "row 2: a cell has more than 1,000,000"),
    "XLSX, far corner": (lambda: sheet(xlsx({(0, 0): 1, (1_048_575, 16_383): 1})), "too large"),
    "XLSX, only a far cell": (lambda: sheet(xlsx({(1_048_575, 16_383): 1})), "too large"),
    "XLSX, gigabytes of gaps": (lambda: sheet(xlsx({(0, 0): 1, (1_048_575, 90): 1})), "too large"),
    "ODS, repeated cells": (lambda: sheet(ods(ods_row("x", 10**6, 16_000))), "too large"),
    "corpus": (lambda: read_corpus(claiming(450_000_000, ["Muslim/Chapter1.csv"])), "far larger"),
    "Abjad table": (lambda: tables.decode_table([["كج"]] * 50_001), "50,000 cells"),
    "calculator": (lambda: calculator.calculate("9" * 1001), "1,000 characters"),
    "numeral": (lambda: calculator.calculate("9" * 1000), "999,999"),
}


def past_a_cap(case):
    PAST_A_CAP[case][0]()
    return "It was read."


def _notes_calling_notes():
    notes = (f"<w:footnote w:id='{n}'><w:footnoteReference w:id='{n + 1}'/></w:footnote>" for n in range(2000))
    return docx("<w:p><w:r><w:t>ب</w:t><w:footnoteReference w:id='0'/></w:r></w:p>", footnotes="".join(notes))


def _roots(text):
    return calculator.read_equations(text)[0].formula.roots


_BOLD = "<b>ب</b>" * MANY
_ALTO_PAGE = "<Page><TextBlock><TextLine><String CONTENT='ب'/></TextLine></TextBlock></Page>"

AWKWARD = {
    "an endless word before a Latin letter": lambda: read("بَ" * 500_000 + "a قال"),
    "nested raised text": lambda: read(html(nested("sup", 2000, _BOLD))),
    "nested page numbers": lambda: read(html(nested("span class='pagenum'", 2000, _BOLD))),
    "nested notes": lambda: read(html("<div class='PageText'>ب" + nested("div class='hamesh'", 2000, _BOLD))),
    "pages without labels": lambda: read(html("<div id='book-container'>ب</div>" * MANY)),
    "many calls to one note": lambda: read(
        html("<sup><a href='#n'>1</a></sup>" * 9000 + "<p id='n'>" + "<b> </b>" * MANY)
    ),
    "a nested TEI header": lambda: read(
        tei("", nested("teiHeader", 1, nested("sourceDesc", 100, nested("editor", 100, "<persName/>" * MANY))))
    ),
    "an endless volume name": lambda: read(tei(f"<div type='volume' n='{'1' * 10**6}'>{'<pb/>ب' * 9000}</div>")),
    "Word notes that call notes": lambda: read(_notes_calling_notes()),
    "many ALTO tags and pages": lambda: read(f"<alto><Tags>{'<T/>' * MANY}</Tags>{_ALTO_PAGE * 5000}</alto>"),
    "an endless PAGE label": lambda: read(page_xml(*"ب" * 9000).replace("id='main'", f"type='{'x' * 10**6}'")),
    "many chapters": lambda: read(epub({f"{n}.xhtml": "<p>ب</p>" for n in range(2000)})),
    "heaped vowel marks in a PDF": lambda: read(pdf(lambda file: file.draw("ق" + "\u064e" * 50_000, 400))),
    "blank rows to a sheet's end": lambda: sheet(b"a,b\n1,2\n" + b",\n" * 300_000),
    "blank cells to an ODS's end": lambda: sheet(ods(ods_row("x") + ods_row("", 1_048_575, 16_384))),
    "an XLS that claims a huge size": lambda: sheet(xls({(0, 0): 1}, declared=(2**31, 65_535))),
    "huge coefficients": partial(
        _roots, "كعب كعب كعب كعب و999999999989 مال كعب يعدل 999999999961 شيء و" + "نصف سبع تسع " * 12 + "درهم"
    ),
    "two reports of alternating words": lambda: diff("قال زيد " * 999, "قال عمرو " * 999),
}


def awkward(case):
    return bool(AWKWARD[case]())
