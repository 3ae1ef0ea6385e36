"""What al-Maktaba al-Shamila's exports have in common, and its plain text with a label under each page."""

import re

from nlp.formats import catalogue
from nlp.formats.builder import Builder
from nlp.formats.document import Document
from nlp.formats.footnotes import Footnotes

PAGE_LABEL = r"(?:الحديث ?: ?\d+ [¦-] )?(?:الجزء ?: ?([^¦\n]{1,20}?) [¦-] )?الصفحة ?: ?(\d+)"
_FOOT = re.compile(rf"\n *(?:\[?{PAGE_LABEL}\]?|\((\d{{1,3}}|المقدمة|مقدمة) ?/ ?(\d{{1,5}})\)) *(?=\n|$)")
_RULE = re.compile(r"\n *_{5,} *\n")
_CARD_END = re.compile(r"\[ترقيم الكتاب[^\]\n]{0,200}\]")


def read_card(text: str, builder: Builder) -> None:
    """Take the metadata from a catalogue page, and set the page aside."""
    card = catalogue.from_card(line.partition(":")[::2] for line in text.split("\n"))
    if card.author or card.title:
        builder.metadata = card
    builder.set_aside("front-matter", text)


def paginates(text: str) -> bool:
    return len(_FOOT.findall(text, 0, 10_000)) > 1


def read_text(document: Document) -> Document:
    builder, text = Builder(), document.text
    builder.metadata = document.metadata
    position = 0
    if text.lstrip().startswith("الكتاب") and (card := _CARD_END.search(text, 0, 2000)):
        position = card.end()
        read_card(text[:position], builder)
    for foot in _FOOT.finditer(text, position):
        builder.start_page(foot[2] or foot[4], foot[1] or foot[3] or "")
        _add_page(text[position : foot.start()], builder)
        position = foot.end()
    builder.start_page("")
    _add_page(text[position:], builder)
    return builder.document(document.format)


def _add_page(page: str, builder: Builder) -> None:
    body, *notes = _RULE.split(page)
    footnotes = Footnotes(builder, "\n".join(notes).split("\n"))
    footnotes.add(body.strip())
    footnotes.finish()
    builder.run_on()
