"""Word's .docx (ECMA-376), read as it would stand with all tracked changes accepted."""

import re
from collections.abc import Iterator

from lxml import etree

from nlp.formats import word
from nlp.formats.archives import DAMAGED, Archive
from nlp.formats.builder import Builder
from nlp.formats.document import AsideKind, Document
from nlp.formats.markup import Element, parse_xml, tag_of, words_of
from nlp.messages import InputError, _

_CHARACTERS = {"tab": " ", "ptab": " ", "sym": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_CHARACTERS |= dict.fromkeys(("footnoteRef", "endnoteRef"), word.NOTE)
_NOTES: dict[str, AsideKind] = {"footnote": "footnote", "endnote": "footnote", "comment": "editorial"}
# A Fallback repeats its Choice for older programs.
_WITHOUT_TEXT = {"pPr", "rPr", "sectPr", "instrText", "delInstrText", "Fallback", "sdtPr", "tblPr", "tcPr", "rt"}
_HEADER_PART = re.compile(r"word/(?:header|footer)\d*\.xml")


def read(archive: Archive) -> Document:
    main = next((path for path in archive.paths if re.fullmatch(r"word/document\d*\.xml", path)), "")
    root = parse_xml(archive.read_part("word/document.xml" if "word/document.xml" in archive else main))
    if (body := root.find("{*}body")) is None:
        raise InputError(DAMAGED)
    if body.find(".//{*}altChunk") is not None:
        raise InputError(_("This Word file has other files embedded in it as its text. Open it in Word and save it."))
    builder = Builder()
    reader = _Reader(archive, root.tag.removesuffix("document"))
    # The file's "author" is whoever typed it, so only the title is taken.
    builder.metadata.title = words_of(next(_elements(archive, "docProps/core.xml", "title"), None))
    heads = [
        reader.plain_text(parse_xml(archive.read_part(path))) for path in filter(_HEADER_PART.fullmatch, archive.paths)
    ]
    for head in dict.fromkeys(heads):
        builder.set_aside("running-head", head)
    reader.add(body, builder)
    document = builder.document("docx")
    if not document.text and any(path.startswith("word/media/") for path in archive.paths):
        raise InputError(_("This Word file holds only pictures. Read them with an OCR tool, and upload its text."))
    return document


def _elements(archive: Archive, path: str, tag: str) -> Iterator[Element]:
    return parse_xml(archive.read_part(path)).iter(f"{{*}}{tag}") if path in archive else iter(())


class _Reader:
    def __init__(self, archive: Archive, namespace: str) -> None:
        self._w = namespace
        self._styles = {
            style.get(f"{namespace}styleId"): style for style in _elements(archive, "word/styles.xml", "style")
        }
        self._notes = {
            (f"{part}Reference", note.get(f"{namespace}id")): note
            for part in _NOTES
            for note in _elements(archive, f"word/{part}s.xml", part)
        }
        self._levels: dict[str, int] = {}
        self._pieces: list[str] = []
        self._asides: list[tuple[AsideKind, str]] = []

    def add(self, container: Element, builder: Builder) -> None:
        for element in container:
            tag = tag_of(element)
            if tag == "p":
                self._gather(element)
                # A paragraph whose end was deleted runs on into the next.
                if element.find(f"{self._w}pPr/{self._w}rPr/{self._w}del") is None or element.getnext() is None:
                    self._flush(builder, self._level(element.find(f"{self._w}pPr")))
            elif tag not in _WITHOUT_TEXT:
                self.add(element, builder)
        self._flush(builder, 0)

    def plain_text(self, element: Element) -> str:
        return "".join(self._plain_pieces(element))

    def _flush(self, builder: Builder, level: int) -> None:
        if self._pieces:
            word.add_paragraph(builder, "".join(self._pieces), level, iter(self._asides))
            self._pieces, self._asides = [], []

    def _plain_pieces(self, parent: Element, follow_calls: bool = True) -> Iterator[str]:
        """Word has no notes to notes, so the calls in a note that was called from here are not followed."""
        events = etree.iterwalk(parent, events=("start", "end"))
        for event, element in events:
            tag = tag_of(element)
            if element is parent:
                continue
            if event == "end":
                yield "\n" if tag == "p" else ""
            elif tag in ("t", "delText"):
                yield element.text or ""
            elif tag in _WITHOUT_TEXT:
                events.skip_subtree()
            elif (
                follow_calls
                and tag.endswith("Reference")
                and (note := self._notes.pop((tag, element.get(f"{self._w}id")), None)) is not None
            ):
                yield f" [{''.join(self._plain_pieces(note, follow_calls=False)).strip()}] "
            else:
                yield _CHARACTERS.get(tag, "")

    def _gather(self, parent: Element) -> None:
        for element in parent:
            tag = tag_of(element)
            if tag == "t":
                self._pieces.append(element.text or "")
            elif tag in _WITHOUT_TEXT:
                continue
            elif kind := self._aside_kind(element, tag):
                self._set_aside(kind, self.plain_text(element))
            elif tag.removesuffix("Reference") in _NOTES:
                note = self._notes.pop((tag, element.get(f"{self._w}id")), None)
                self._set_aside(_NOTES[tag.removesuffix("Reference")], "" if note is None else self.plain_text(note))
                if element.get(f"{self._w}customMarkFollows") in ("1", "true", "on"):
                    return
            elif tag in _CHARACTERS:
                self._pieces.append(_CHARACTERS[tag].replace(word.NOTE, ""))
            else:
                self._gather(element)

    def _set_aside(self, kind: AsideKind, text: str) -> None:
        self._pieces.append(word.NOTE if kind == "footnote" else word.OTHER_ASIDE)
        self._asides.append((kind, text))

    def _aside_kind(self, element: Element, tag: str) -> AsideKind | None:
        if tag in ("del", "moveFrom"):
            return "deleted"
        if tag == "txbxContent":
            return "marginal"
        if tag == "r" and len(element) > 1 and tag_of(element[0]) == "rPr":
            for setting in element[0].iterchildren(f"{self._w}vanish", f"{self._w}strike", f"{self._w}dstrike"):
                if setting.get(f"{self._w}val") not in ("0", "false", "off"):
                    return "editorial" if tag_of(setting) == "vanish" else "deleted"
        return None

    def _value(self, parent: Element | None, tag: str) -> str:
        element = None if parent is None else parent.find(self._w + tag)
        return "" if element is None else str(element.get(f"{self._w}val", ""))

    def _level(self, properties: Element | None) -> int:
        if re.fullmatch("[0-9]", outline := self._value(properties, "outlineLvl")):
            return (int(outline) + 1) % 10
        name = self._value(properties, "pStyle")
        if name not in self._levels:
            self._levels[name] = self._style_level(name)
        return self._levels[name]

    def _style_level(self, name: str) -> int:
        """Styles have English names in the file, whatever language Word shows them in."""
        for _generation in range(10):
            style = self._styles.get(name)
            english = (self._value(style, "name") or name).lower()
            if found := re.fullmatch(r"heading ?([1-9])|title", english):
                return int(found[1] or 1)
            if re.fullmatch(r"toc ?(?:[1-9]|heading)", english):
                return word.CONTENTS
            if style is None:
                break
            if re.fullmatch("[0-9]", outline := self._value(style.find(f"{self._w}pPr"), "outlineLvl")):
                return (int(outline) + 1) % 10
            name = self._value(style, "basedOn")
        return 0
