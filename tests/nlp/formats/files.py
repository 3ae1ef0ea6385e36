"""Small files of each format, made from nothing."""

import io
import re
import struct
import zipfile

import pytest
from msgspec.structs import astuple

from nlp.formats import read
from nlp.messages import InputError


def read_text(content, name="file"):
    return read(content.encode(), name)


def refusal(data):
    with pytest.raises(InputError) as raised:
        read(data.encode() if isinstance(data, str) else data, "file")
    return str(raised.value)


def assert_sound(document):
    text = document.text
    labels = [label for page in document.pages for label in (page.number, page.volume)]
    about = [value for value in astuple(document.metadata) if isinstance(value, str)]
    for stored in (text, *labels, *about, *(aside.text for aside in document.asides)):
        assert not re.search("[\0\r\x02\u2028\ud800-\udfff]", stored)
    starts = [page.start for page in document.pages]
    assert starts == sorted(set(starts))
    assert all(0 <= start < len(text) for start in starts)
    assert all(0 <= heading.start < heading.end <= len(text) for heading in document.headings)
    places = [aside.at for aside in document.asides]
    assert places == sorted(places)
    assert all(0 <= place <= len(text) for place in places)


def pages(document):
    ends = [page.start for page in document.pages[1:]] + [len(document.text)]
    return [
        (page.volume, page.number, document.text[page.start : end].strip())
        for page, end in zip(document.pages, ends, strict=True)
    ]


def headings(document):
    return [(heading.level, document.text[heading.start : heading.end]) for heading in document.headings]


def asides(document, kind):
    return [aside.text for aside in document.asides if aside.kind == kind]


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def page_xml(*lines, regions=""):
    body = "".join(f"<TextLine><TextEquiv><Unicode>{line}</Unicode></TextEquiv></TextLine>" for line in lines)
    return f"<PcGts xmlns='urn:page'><Page><TextRegion id='main'>{body}</TextRegion>{regions}</Page></PcGts>"


def docx(body, **parts):
    def part(tag, content):
        namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
        return f"<w:{tag} xmlns:w='{namespace}'>{content}</w:{tag}>"

    members = {f"word/{name}.xml": part(name, content) for name, content in parts.items()}
    return zipped({"word/document.xml": part("document", f"<w:body>{body}</w:body>"), **members})


def epub(chapters, extra=None, guide=""):
    items = "".join(f"<item id='{name}' href='{name}' media-type='application/xhtml+xml'/>" for name in chapters)
    spine = "".join(f"<itemref idref='{name}'/>" for name in chapters)
    package = (
        "<package><metadata><title>العنوان</title><creator>المؤلف</creator></metadata>"
        f"<manifest>{items}</manifest><spine>{spine}</spine><guide>{guide}</guide></package>"
    )
    return zipped(
        {
            "META-INF/container.xml": "<container><rootfile full-path='book/package.opf'/></container>",
            "book/package.opf": package,
            **{
                f"book/{name}": f"<html><head><title/></head><body>{body}</body></html>"
                for name, body in chapters.items()
            },
            **(extra or {}),
        }
    )


def ole(streams):
    """A compound file of up to three streams. Each is padded past the size that would need the mini stream."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF

    def entry(name, kind, sibling, child, start, size):
        encoded = (name + "\0").encode("utf-16-le")
        return struct.pack("<64sHBBIII36xIQ", encoded, len(encoded), kind, 1, free, sibling, child, start, size)

    table, sectors, directory = [0xFFFFFFFD, end], b"", entry("Root Entry", 5, free, 1, end, 0)
    for index, (name, content) in enumerate(streams.items(), 1):
        directory += entry(name, 2, index + 1 if index < len(streams) else free, free, len(table), 4096)
        table += [*range(len(table) + 1, len(table) + 8), end]
        sectors += content.ljust(4096, b"\0")
    header = struct.pack(
        "<8s16x5H6x10I", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", 62, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, end, 0, end, 0, 0
    )
    fat = struct.pack(f"<{len(table)}I", *table)
    return header.ljust(512, b"\xff") + fat.ljust(512, b"\xff") + directory.ljust(512, b"\0") + sectors


def doc(body, note="", head="", deleted=(0, 0), heading_end=0, flags=0):
    """A Word 97 file with at most one footnote, one tracked deletion and one heading, its first paragraph."""
    text, start = body + note + head, 1024
    tables = {33: struct.pack("<BI2IHIH", 2, 16, 0, len(text), 0, start, 0)}
    if note:
        tables[2] = struct.pack("<2IH", body.index("\x02"), len(body), 1)
        tables[3] = struct.pack("<3I", 0, len(note), len(note))
    tables[1] = struct.pack("<5H", 0, 2, 0, 2, 1)
    tables[12], tables[13] = struct.pack("<3I", 0, 0, 6), struct.pack("<3I", 0, 0, 7)
    main, table = bytearray(4096), b""
    struct.pack_into("<2H6xH", main, 0, 0xA5EC, 0xC1, flags)
    struct.pack_into("<3I", main, 76, len(body), len(note), len(head))
    for index, content in tables.items():
        struct.pack_into("<2I", main, 154 + 8 * index, len(table), len(content))
        table += content
    main[start : start + 2 * len(text)] = text.encode("utf-16-le")
    for page, (first, last), properties in ((6, deleted, b"\3\0\x08\1"), (7, (0, heading_end), b"\0\1\1\0")):
        struct.pack_into("<2IB", main, 512 * page, start + 2 * first, start + 2 * last, 100)
        main[512 * page + 200 : 512 * page + 204] = properties
        main[512 * page + 511] = int(last > first)
    return ole({"0Table": table, "WordDocument": bytes(main)})


class Pdf:
    """Pages in one font whose glyphs are half an em wide, but for vowel marks, which have no width."""

    def __init__(self):
        self.glyphs, self.pages = [], []

    def draw(self, glyphs, y, size=12, right=500):
        """Draw glyphs, given from right to left, as PDF does: from left to right. None is a glyph with no text."""
        self.glyphs += [glyph for glyph in dict.fromkeys(glyphs) if glyph not in self.glyphs]
        codes = "".join(f"{self.glyphs.index(glyph) + 1:04x}" for glyph in reversed(glyphs))
        left = right - sum(map(self._width, glyphs)) * size / 1000
        return f"BT /F {size} Tf {left} {y} Td <{codes}> Tj ET\n"

    def page(self, *content):
        self.pages.append("".join(content))
        return self

    def _width(self, glyph):
        return 300 if glyph is None else 0 if "\u064b" <= glyph <= "\u0652" else 500

    def bytes(self, trailer=""):
        def stream(content):
            return f"<</Length {len(content)}>>\nstream\n{content}\nendstream"

        named = [(code, glyph) for code, glyph in enumerate(self.glyphs, 1) if glyph]
        table = "".join(f"<{code:04x}> <{glyph.encode('utf-16-be').hex()}>\n" for code, glyph in named)
        widths = " ".join(str(self._width(glyph)) for glyph in self.glyphs)
        kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(self.pages)))
        objects = [
            "<</Type/Catalog/Pages 2 0 R>>",
            f"<</Type/Pages/Kids[{kids}]/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>>>",
            "<</Type/Font/Subtype/Type0/Encoding/Identity-H/ToUnicode 4 0 R"
            f"/DescendantFonts[<</Subtype/CIDFontType2/BaseFont/F/W[1[{widths}]]>>]>>",
            stream(f"begincmap {len(named)} beginbfchar\n{table}endbfchar endcmap"),
        ]
        for content in self.pages:
            objects += [f"<</Type/Page/Parent 2 0 R/Contents {len(objects) + 2} 0 R>>", stream(content)]
        file, offsets = "%PDF-1.4\n", ""
        for number, content in enumerate(objects, 1):
            offsets += f"{len(file):010} 00000 n \n"
            file += f"{number} 0 obj\n{content}\nendobj\n"
        ending = f"trailer\n<</Root 1 0 R{trailer}>>\nstartxref\n{len(file)}\n%%EOF\n"
        return f"{file}xref\n1 {len(objects)}\n{offsets}{ending}".encode()
