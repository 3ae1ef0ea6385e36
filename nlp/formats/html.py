"""HTML: any page, Word's "Save as web page", the chapters of an EPUB, and Shamela's exports."""

import re
from collections.abc import Container
from itertools import islice

from lxml import etree

from nlp.formats import shamela
from nlp.formats.builder import Builder
from nlp.formats.document import AsideKind, Document
from nlp.formats.footnotes import Footnotes
from nlp.formats.html_notes import is_call, is_note, linked_notes, names_of
from nlp.formats.markup import Element, Leave, mark_in, nothing, outermost, parse_html, walk, words_of

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = {
    *_HEADINGS,
    *("address", "article", "aside", "blockquote", "body", "br", "caption", "center", "dd", "details", "div", "dl"),
    *("dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main", "nav"),
    *("ol", "p", "pre", "section", "summary", "table", "tr", "ul"),
}
_UNSEEN = {"title", "script", "style", "template", "noscript", "svg", "select", "button", "iframe", "rp", "xml"}
_ASIDE_TAGS: dict[str, AsideKind] = {
    "nav": "front-matter",
    "aside": "marginal",
    "del": "deleted",
    "s": "deleted",
    "strike": "deleted",
    "rt": "editorial",
}
_ASIDE_NAMES: dict[str, AsideKind] = {
    **dict.fromkeys(("toc", "doc-toc", "titlepage", "copyright-page", "cover", "landmarks"), "front-matter"),
    **dict.fromkeys(("navigation", "navbar", "breadcrumb", "sidebar", "ws-noexport", "noprint"), "front-matter"),
    **dict.fromkeys(("pagehead", "running-head", "msoheader", "msofooter", "banner", "contentinfo"), "running-head"),
    **dict.fromkeys(("mw-editsection", "msocomtxt", "msocomanchor"), "editorial"),
}
_HIDDEN = re.compile(r"display ?: ?none", re.IGNORECASE)
_PAGE_LABEL = re.compile(shamela.PAGE_LABEL)
_VOLUME = re.compile(r"(?:جـ|الجزء:?) ?(\d+|ال\w+|مقدمة)\s*$")


def _named(name: str) -> str:
    return f".//*[contains(concat(' ', @class, ' '), ' {name} ')]"


def read(data: bytes) -> Document:
    root, builder = parse_html(data), Builder()
    builder.metadata.title = words_of(root.find(".//title"))
    builder.metadata.author = next(
        (" ".join(name.split()) for name in root.xpath("//meta[@name='DC.creator' or @name='dc.creator']/@content")), ""
    )
    Pages(builder, {"": root}).add(root)
    return builder.document("html")


def plain_text(element: Element, but: Container[Element] = ()) -> str:
    """All the words in an element, a line to a paragraph."""
    parts: list[str] = []

    def enter(inner: Element) -> Leave:
        gap = "\n" if inner.tag in _BLOCKS else " " if inner.tag in ("td", "th") else ""
        parts.append(gap)
        return None if inner.tag in _UNSEEN or inner in but else lambda: parts.append(gap)

    walk(element, enter, lambda text: parts.append(text.replace("\n", " ")))
    return "".join(parts)


class Pages:
    """Adds HTML pages to a document. It is given them all at first, since a note may lie in another than its call."""

    def __init__(self, builder: Builder, pages: dict[str, Element]) -> None:
        self._builder = builder
        self._notes = linked_notes(pages)
        self._placed: set[Element] = set()
        self._footnotes = Footnotes(builder, [])
        self._sheet: Element | None = None
        self._preformatted = 0

    def add(self, root: Element) -> None:
        if sheets := root.xpath(_named("PageText")):
            self._add_shamela_export(sheets)
        elif sheets := outermost(filter(_has_label, root.iterfind(".//div[@id='book-container']"))):
            for sheet in sheets:
                label = _PAGE_LABEL.search(words_of(next(sheet.itersiblings("div"))))
                self._builder.start_page(*((label[2], label[1] or "") if label else ("",)))
                self._add_sheet(sheet)
        elif sheets := outermost(root.xpath(_named("nass"))):
            for sheet in sheets:
                self._builder.start_page(sheet.get("data-page-num", ""))
                self._add_sheet(sheet)
                sheet.clear(keep_tail=True)
            self._builder.set_aside("front-matter", plain_text(root))
        elif len(main := root.xpath(".//*[@id='mw-content-text']") or root.xpath(".//main")) == 1:
            walk(main[0], self._enter, self._add_text)
            main[0].clear(keep_tail=True)
            self._builder.set_aside("front-matter", plain_text(root))
        else:
            walk(root, self._enter, self._add_text)

    def _add_shamela_export(self, sheets: list[Element]) -> None:
        known = set(sheets)
        for sheet in reversed(sheets):
            # An unclosed tag puts a page inside the one before.
            if any(outer in known for outer in sheet.iterancestors("div")):
                sheet.getparent().remove(sheet)
        numbers = [words_of(sheet.find(".//span[@class='PageNumber']")) for sheet in sheets]
        # The catalogue pages come first and have no number. In a book without numbers there is one, with no head.
        has_card = len(sheets) > 1 and sheets[0].find("div[@class='PageHead']") is None
        first = next((index for index, number in enumerate(numbers) if number), int(has_card))
        if first:
            shamela.read_card("\n".join(map(plain_text, sheets[:first])), self._builder)
        for sheet, label in zip(sheets[first:], numbers[first:], strict=True):
            number = re.search(r"\d+", label)
            volume = _VOLUME.search(words_of(sheet.find(".//span[@class='PartName']")))
            self._builder.start_page(number[0] if number else "", volume[1] if volume else "")
            self._add_sheet(sheet)

    def _add_sheet(self, sheet: Element) -> None:
        """One printed page, with numbered notes at its foot."""
        etree.strip_tags(sheet, "font", "sup")
        blocks = outermost(sheet.xpath(".//*[@class='footnote' or @class='hamesh']"))
        self._placed.update(blocks)
        self._footnotes = Footnotes(self._builder, "\n".join(map(plain_text, blocks)).split("\n"))
        self._sheet = sheet
        walk(sheet, self._enter, self._add_text)
        self._sheet = None
        self._footnotes.finish()
        self._builder.run_on()

    def _add_text(self, text: str) -> None:
        if self._sheet is not None:
            # Shamela marks its titles with a non-joiner, even inside a word.
            text = text.strip("\u200c")
        self._footnotes.add(text if self._preformatted else text.replace("\n", " "))

    def _enter(self, element: Element) -> Leave:
        builder, tag, names = self._builder, element.tag, names_of(element)
        if element is self._sheet:
            return nothing
        if tag == "br":
            builder.end_paragraph()
            return nothing
        if tag in _UNSEEN or element in self._placed or self._marks_page(element, names):
            return None
        if self._sheet is not None and ((tag == "hr" and element.get("width")) or "footnote-hr" in names):
            builder.add(" ")
            return None
        if element in self._notes or is_call(element, names):
            self._add_call(element)
            return None
        if kind := _aside_kind(element, names):
            builder.set_aside(kind, _head_words(element) if "pagehead" in names else plain_text(element, self._placed))
            builder.add(" " if tag in _BLOCKS else "")
            return None
        if tag in _HEADINGS:
            builder.end_paragraph()
            builder.open_heading(int(tag[1]))
            return self._leave_heading
        if self._sheet is not None and ("title" in names or element.get("data-type") == "title"):
            builder.add("\n" if builder.at_page_start else "")
            builder.open_heading()
            return builder.close_heading
        if tag in _BLOCKS:
            builder.end_paragraph()
            self._preformatted += tag == "pre"
            return self._leave_preformatted if tag == "pre" else builder.end_paragraph
        builder.add(" " if tag in ("td", "th", "img") else "")
        return nothing

    def _leave_heading(self) -> None:
        self._builder.close_heading()
        self._builder.end_paragraph()

    def _leave_preformatted(self) -> None:
        self._preformatted -= 1
        self._builder.end_paragraph()

    def _add_call(self, call: Element) -> None:
        note = next((self._notes[link] for link in call.iter() if link in self._notes), None)
        if note is None or note in self._placed:
            self._builder.set_aside("footnote", words_of(call))
        else:
            self._placed.add(note)
            self._builder.set_aside("footnote", plain_text(note))

    def _marks_page(self, element: Element, names: list[str]) -> bool:
        if not names:
            return False
        if "page-footer" in names and (label := _PAGE_LABEL.fullmatch(mark_in(element) or "")):
            self._builder.end_page(label[2], label[1] or "")
            return True
        if {"pagebreak", "doc-pagebreak", "pagenum"}.isdisjoint(names):
            return False
        if (words := mark_in(element)) is None or len(words) > 20:
            return False
        if number := element.get("data-page-number") or element.get("title") or element.get("aria-label") or words:
            digits = re.search(r"\d+\w?", number)
            self._builder.start_page(digits[0] if digits else number.strip("[]() "))
        self._builder.add(" " if element.tag in _BLOCKS else "")
        return True


def _has_label(sheet: Element) -> bool:
    """Shamela's EPUB names each page in a line below it."""
    return any(below.get("class") == "center" for below in islice(sheet.itersiblings("div"), 5))


def _head_words(head: Element) -> str:
    return " ".join(head.itertext())


def _aside_kind(element: Element, names: list[str]) -> AsideKind | None:
    if is_note(names):
        return "footnote"
    if element.tag in ("html", "body") and "epub:type" not in element.attrib:
        return None
    if kind := next((_ASIDE_NAMES[name] for name in names if name in _ASIDE_NAMES), _ASIDE_TAGS.get(element.tag)):
        return kind
    if element.tag == "div" and element.get("title") in ("header", "footer"):
        return "running-head"
    if element.tag in ("header", "footer") and element.getparent().tag != "blockquote":
        return "running-head" if next(element.iter(*_HEADINGS), None) is None else None
    if element.attrib and ("hidden" in element.attrib or _HIDDEN.search(element.get("style", ""))):
        return "editorial"
    return None
