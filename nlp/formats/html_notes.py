"""Finds the notes of HTML pages by their names, and by the links that call them."""

import posixpath
import re
from itertools import islice
from urllib.parse import unquote

from nlp.formats.characters import ARABIC_LETTER
from nlp.formats.markup import Element, mark_in, words_of

MARK = re.compile(r"[(\[{]? ?[\^¬]?(?:\d{1,4}|[*†‡]{1,3}) ?[)\]}]?")
_NOTE_NAME = re.compile(
    r"(?:doc-|mso|sd)?(?:foot|end|rear)-?notes?(?:[-_]?(?:text|hr|list|section|item|body|def|area))?[-_:]?\d*"
    r"|(?:ftn|edn|fn)[-_:]?\d+|hamesh|hawamish|references|reflist|libfootnote\w*"
)
_CALL_NAME = re.compile(r"(?:doc-)?noteref|(?:mso|sd)?(?:foot|end)note[-_]?(?:ref(?:erence)?|anc|link)|reference")
_NOTE_BLOCKS = ("p", "li", "div", "aside", "dd", "article", "section")
_OPENING_TAGS = 30
_ROUND_MARK = "()[]{} \t\n\xa0"


def names_of(element: Element) -> list[str]:
    """What the page calls the element: its classes, roles and id."""
    if not element.attrib:
        return []
    return " ".join([element.get(key, "") for key in ("class", "epub:type", "role", "id")]).lower().split()


def is_note(names: list[str]) -> bool:
    return any(map(_NOTE_NAME.fullmatch, names))


def is_call(element: Element, names: list[str]) -> bool:
    if element.tag not in ("a", "sup", "span"):
        return False
    if any(map(_CALL_NAME.fullmatch, names)):
        return (mark := mark_in(element)) is not None and len(mark) < 12
    # A bare raised number may be an exponent, so it needs brackets or a link.
    if element.tag == "sup" and MARK.fullmatch(raised := mark_in(element) or ""):
        return not raised.isdigit() or element.find(".//a") is not None
    return False


def linked_notes(pages: dict[str, Element]) -> dict[Element, Element]:
    """The note that each call mark links to. A note comes after its call, which tells the call from the link back."""
    waiting: dict[tuple[str, str], list[Element]] = {}
    notes: dict[Element, Element] = {}
    for path, page in pages.items():
        for element in page.iter():
            if not element.attrib:
                continue
            for key in (element.get("id"), element.get("name")):
                for call in waiting.pop((path, key), []):
                    if (note := _note_at(element, call)) is not None:
                        notes[call] = note
            file, _, fragment = element.get("href", "").partition("#")
            if fragment and _could_call(element):
                target = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(file))) if file else path
                waiting.setdefault((target, unquote(fragment)), []).append(element)
    return notes


def _could_call(link: Element) -> bool:
    if is_call(link, names_of(link)):
        return True
    if link.tag != "a" or not MARK.fullmatch(mark := mark_in(link) or ""):
        return False
    raised = link.getparent().tag == "sup" or link.find(".//sup") is not None
    before = link.getparent().text if link.getprevious() is None else link.getprevious().tail
    return raised or (not mark.isdigit() and bool(ARABIC_LETTER.search(before or "")))


def _note_at(target: Element, call: Element) -> Element | None:
    block = target if target.tag in _NOTE_BLOCKS else next(target.iterancestors(*_NOTE_BLOCKS), None)
    if block is None or block in call.iterancestors():
        return None
    if is_note(names_of(block)) or block.tag in ("li", "aside"):
        return block
    texts = (text[:100].strip(_ROUND_MARK) for text in islice(block.itertext(), _OPENING_TAGS))
    numbered = next(filter(None, texts), "").startswith(words_of(call).strip(_ROUND_MARK))
    return block if numbered and all(child.tag not in _NOTE_BLOCKS for child in islice(block, _OPENING_TAGS)) else None
