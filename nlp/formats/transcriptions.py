"""PAGE XML and ALTO, a page at a time or as eScriptorium and Transkribus export a whole document."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from urllib.parse import unquote

from nlp.formats.archives import Archive
from nlp.formats.builder import Builder
from nlp.formats.characters import ARABIC_LETTER
from nlp.formats.document import AsideKind, Document
from nlp.formats.markup import Element, outermost, parse_xml, tag_of, words_of
from nlp.messages import InputError, _

# The names of PAGE itself, of Transkribus, of eScriptorium and of SegmOnto.
_ASIDES: tuple[tuple[re.Pattern[str], AsideKind], ...] = (
    (re.compile("(?:foot|end).?note|apparatus"), "footnote"),
    (
        re.compile("header|footer|running|catch|numbering|page.?num|foliation|quire|signature|topm|bottomm"),
        "running-head",
    ),
    (re.compile("margin|comment|gloss|interlinear|stamp|seal|artefact"), "marginal"),
    (re.compile("titlepage|toc-entry"), "front-matter"),
)
_NUMBERING = re.compile("numbering|page.?num|foliation")
_LONGEST_LABEL = 200
_HEADING = re.compile("heading|title|rubric")
_NUMBER = re.compile(r"\W*(\d{1,5} ?[abrvوظأب]?)\W*")


@dataclass
class _Region:
    label: str
    lines: list[tuple[str, str]]
    """Each line's own label and its text."""


def read(data: bytes) -> Document:
    return _document([data], Builder())


def read_export(archive: Archive, folder: str, paths: list[str]) -> Document:
    builder = Builder()
    for name in ("METS.xml", "mets.xml"):
        if (path := posixpath.join(folder, name)) in archive:
            paths = _in_listed_order(paths, parse_xml(archive.read_part(path)))
    if (path := posixpath.join(folder, "metadata.xml")) in archive:
        record = parse_xml(archive.read_part(path))
        builder.metadata.title = words_of(record.find("{*}title"))
        builder.metadata.author = words_of(record.find("{*}author"))
    return _document(map(archive.read_part, paths), builder)


def _in_listed_order(paths: list[str], mets: Element) -> list[str]:
    """The order in which the scholar left the pages, if the export records it for them all."""
    names = {
        file.get("ID"): posixpath.basename(unquote(place.get("{http://www.w3.org/1999/xlink}href", "")))
        for file in mets.iter("{*}file")
        for place in file
    }
    pointers = mets.iter("{*}fptr", "{*}area")
    ranks = {names.get(pointer.get("FILEID")): rank for rank, pointer in enumerate(pointers)}
    if all(posixpath.basename(path) in ranks for path in paths):
        return sorted(paths, key=lambda path: ranks[posixpath.basename(path)])
    return paths


def _document(files: Iterable[bytes], builder: Builder) -> Document:
    pages: list[tuple[str, list[_Region]]] = []
    is_alto = False
    for root in map(parse_xml, files):
        is_alto = tag_of(root).lower() == "alto"
        labels = {tag.get("ID"): tag.get("LABEL", "")[:_LONGEST_LABEL] for tag in root.iterfind("{*}Tags/*")}
        for page in outermost(root.iter("{*}Page")):
            regions = list(_alto_regions(page, labels) if is_alto else _page_regions(page))
            pages.append((page.get("PRINTED_IMG_NR") or _written_number(regions), regions))
    by_position = len(pages) > 1 and not any(number for number, _regions in pages)
    for position, (number, regions) in enumerate(pages, 1):
        builder.start_page(str(position) if by_position else number)
        _add_page(regions, builder)
    document = builder.document("alto" if is_alto else "page")
    if not document.text and not document.asides:
        raise InputError(
            _("This export has the layout of the pages and no transcription. Transcribe them, and export again.")
        )
    return document


def _written_number(regions: list[_Region]) -> str:
    lines = (text for region in regions for label, text in region.lines if _NUMBERING.search(region.label + label))
    return next((found[1] for found in map(_NUMBER.fullmatch, lines) if found), "")


def _add_page(regions: list[_Region], builder: Builder) -> None:
    first = True
    for region in regions:
        if kind := _aside_kind(region.label):
            builder.set_aside(kind, " ".join(text for _label, text in region.lines))
            continue
        if not any(text for _label, text in region.lines):
            continue
        builder.add("" if first else "\n")
        first = False
        labelled = [(region.label + label, text) for label, text in region.lines]
        for is_heading, lines in groupby(labelled, lambda line: bool(_HEADING.search(line[0]))):
            if is_heading:
                builder.end_paragraph()
                builder.open_heading()
            for label, text in lines:
                _add_line(label, text, builder)
            if is_heading:
                builder.close_heading()
                builder.end_paragraph()
    builder.run_on()


def _add_line(label: str, text: str, builder: Builder) -> None:
    if kind := _aside_kind(label):
        builder.set_aside(kind, text)
    elif text.endswith(("¬", "\xad")):
        builder.add_flowing(text[:-1])
        builder.continue_word()
    else:
        builder.add_flowing(f"{text} ")


def _aside_kind(label: str) -> AsideKind | None:
    return next((kind for pattern, kind in _ASIDES if pattern.search(label)), None)


def _page_regions(page: Element) -> Iterator[_Region]:
    ranks = {name: rank for rank, name in enumerate(_reading_order(page.find("{*}ReadingOrder")))}

    def rank(region: Element) -> tuple[int, int]:
        listed = (ranks[outer.get("id")] for outer in (region, *region.iterancestors()) if outer.get("id") in ranks)
        return next(listed, len(ranks)), _custom_index(region) if region.getparent() is page else 0

    for region in sorted(page.iter("{*}TextRegion", "{*}TableCell"), key=rank):
        lines = [
            (_page_label(line), _page_text(line)) for line in sorted(region.findall("{*}TextLine"), key=_custom_index)
        ]
        # A region repeats the text of its lines and inner regions, so its own counts only where they have none.
        if not any(text for _label, text in lines) and region.find("{*}TextRegion") is None:
            lines = [("", line.strip()) for line in _page_text(region).split("\n")]
        yield _Region(_page_label(region), lines)


def _reading_order(group: Element | None) -> Iterator[str]:
    for member in sorted(() if group is None else group, key=lambda member: _integer(member.get("index"))):
        if name := member.get("regionRef"):
            yield name
        yield from _reading_order(member)


def _custom_index(element: Element) -> int:
    found = re.search(r"readingOrder ?\{ ?index: ?(\d+)", element.get("custom", ""))
    return _integer(found[1] if found else element.get("index"))


def _page_label(element: Element) -> str:
    found = re.search(r"structure ?\{[^{}]{0,200}?type: ?([^;}]+)", element.get("custom", ""))
    return str(found[1] if found else element.get("type", ""))[:_LONGEST_LABEL].lower()


def _page_text(element: Element) -> str:
    readings = sorted(element.findall("{*}TextEquiv"), key=lambda reading: _integer(reading.get("index")))
    text = (readings[0].findtext("{*}Unicode") or readings[0].findtext("{*}PlainText") or "") if readings else ""
    return text.strip() or " ".join(map(_page_text, element.findall("{*}Word"))).strip()


def _alto_regions(page: Element, labels: dict[str, str]) -> Iterator[_Region]:
    def label(element: Element) -> str:
        return " ".join(labels.get(name, "") for name in element.get("TAGREFS", "")[:_LONGEST_LABEL].split()).lower()

    for block in outermost(page.iter("{*}TextBlock")):
        margins = [tag_of(outer).lower() for outer in block.iterancestors() if tag_of(outer).endswith("Margin")]
        lines = [(label(line), _alto_text(line)) for line in block.iter("{*}TextLine")]
        yield _Region(" ".join([label(block), *margins]), lines)


def _alto_text(line: Element) -> str:
    strings = line.findall("{*}String")
    words = [string.get("CONTENT", "") for string in strings]
    # Some OCR programs list the words of an Arabic line from left to right.
    places = [
        _integer(string.get("HPOS")) for string, word in zip(strings, words, strict=True) if ARABIC_LETTER.search(word)
    ]
    if len(places) > 1 and all(left < right for left, right in pairwise(places)):
        words.reverse()
    return " ".join(words).strip() + ("" if line.find("{*}HYP") is None else "\xad")


def _integer(value: str | None) -> int:
    """An unnumbered element comes last."""
    found = re.match(r"\d{1,9}", value or "")
    return int(found[0]) if found else 10**9
