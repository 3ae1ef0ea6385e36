"""Parsing and walking XML and HTML. No entity is expanded, and nothing is fetched."""

import re
from collections.abc import Callable, Iterable
from html.entities import html5
from itertools import islice
from typing import TypeAlias

from lxml import etree

from nlp.formats import limits
from nlp.formats.characters import decode, one_line
from nlp.messages import InputError, _

Element: TypeAlias = etree._Element
Leave = Callable[[], object] | None

_TOO_DEEP = _(
    "The tags of this file nest too deeply to be read. Save its text as plain text or Word (.docx), and upload that."
)
_DEEPER_THAN_ALLOWED = etree.XPath(f"boolean({'/*' * (limits.MAX_XML_DEPTH + 1)})")
_PARAGRAPH_END = re.compile(rb"</[pP] *>")
# libxml2 compares each attribute of an HTML tag with all before it.
_ENDLESS_TAG = re.compile(
    rb"""<[A-Za-z][^\s<>]*+(?:\s++(?:"[^"<]*+"|'[^'<]*+'|[^\s<>])++){%d}""" % (limits.MAX_HTML_ATTRIBUTES + 1)
)
_MOST_TAGS_IN_A_MARK = 30
_EMPTY_RAW_TEXT = re.compile(rb"<(?:title|script|style|textarea|iframe)\b[^<>]{0,500}/>")


def parse_xml(data: bytes) -> Element:
    limits.check_tags(data.count(b"<"))
    # huge_tree lifts only libxml2's bounds on depth and on one run of text. Ours replace them.
    parser = etree.XMLParser(
        resolve_entities=False,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise InputError(_TOO_DEEP) from error
        raise InputError(
            _(
                "The XML in this file is damaged or incomplete near line %(line)s (%(fault)s). "
                "Correct it, or export the file again.",
                line=error.lineno or 1,
                fault=one_line(error.msg.rpartition(", line ")[0] or error.msg)[:120],
            )
        ) from error
    if _DEEPER_THAN_ALLOWED(root):
        raise InputError(_TOO_DEEP)
    return root


def parse_html(data: bytes) -> Element:
    limits.check_tags(data.count(b"<"))
    # A browser ends the line at a stray </p>, and Shamela relies on that. libxml2 would glue the lines together.
    source = _PARAGRAPH_END.sub(b"</p><br>", _EMPTY_RAW_TEXT.sub(b"", decode(data).encode()))
    # libxml2 also drops what follows an end tag that comes too early.
    source = re.sub(rb"</(?:body|html|BODY|HTML)>", b"", source)
    if _ENDLESS_TAG.search(source):
        raise InputError(
            _(
                "A tag in this file is never closed, or has more than %(limit)s attributes. "
                "Correct it, or export the file again.",
                limit=limits.MAX_HTML_ATTRIBUTES,
            )
        )
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    root = etree.fromstring(source or b"<p>", parser)
    if any("depth" in entry.message for entry in parser.error_log):
        raise InputError(_TOO_DEEP)
    return etree.Element("html") if root is None else root


def tag_of(element: Element | None) -> str:
    """The element's name without its namespace."""
    return element.tag.rpartition("}")[2] if element is not None and isinstance(element.tag, str) else ""


def words_of(element: Element | None) -> str:
    return "" if element is None else one_line("".join(element.itertext()))


def mark_in(element: Element) -> str | None:
    """The words of what may be a call mark or a page number. None for a large element, which is not read through."""
    is_large = len(element) and next(islice(element.iter(), _MOST_TAGS_IN_A_MARK, None), None) is not None
    return None if is_large else words_of(element)


def outermost(elements: Iterable[Element]) -> list[Element]:
    """Those that lie in none of the others, so that no text is read twice. They must come in the file's order."""
    found: list[Element] = []
    for element in elements:
        if not found or found[-1] not in element.iterancestors():
            found.append(element)
    return found


def walk(root: Element, enter: Callable[[Element], Leave], add: Callable[[str], None]) -> None:
    """Give `add` the text in order. `enter` returns what to do at the element's end, or None to pass over it."""
    leaves: list[Leave] = []
    events = etree.iterwalk(root, events=("start", "end"))
    for event, element in events:
        if event == "end":
            if leave := leaves.pop():
                leave()
            if element.tail and leaves:
                add(element.tail)
        elif element.tag is etree.Entity:
            add(_character(element.name))
            leaves.append(None)
        else:
            leaves.append(enter(element))
            if leaves[-1] is None:
                events.skip_subtree()
            elif element.text:
                add(element.text)


def nothing() -> None:
    """What to do at the end of an element that only wraps text."""


def _character(entity: str) -> str:
    if f"{entity};" not in html5:
        raise InputError(
            _(
                "This XML uses its own entity, &%(name)s;, and entities are not expanded. "
                "Replace each with its text, and upload the file again.",
                name=entity[:40],
            )
        )
    return html5[f"{entity};"]
