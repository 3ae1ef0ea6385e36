"""Puts a document together from the pieces that a reader finds, and keeps their offsets right."""

import re

from msgspec.structs import replace

from nlp.formats import limits
from nlp.formats.characters import clean, one_line, western_digits
from nlp.formats.document import Aside, AsideKind, Document, Heading, Metadata, Page

# Anything longer is a paragraph with a heading's tag, and would swamp a table of contents.
_LONGEST_HEADING = 500
_LONGEST_PAGE_LABEL = 100
_SPACES = re.compile("  +")
_LINE_BREAKS = re.compile("\n[ \n]+")


def _tidy(text: str) -> str:
    if text.isprintable() and "  " not in text:
        return text
    text = _SPACES.sub(" ", clean(text).replace("\t", " ").replace("\xa0", " "))
    return _LINE_BREAKS.sub("\n", text).replace(" \n", "\n")


def _page_label(label: str) -> str:
    return western_digits(one_line(label[:_LONGEST_PAGE_LABEL]))


class Builder:
    """Pieces join with no space of their own, so markup inside a word leaves it whole.

    White space between words shrinks to one space or one line feed, and is written only when the next word comes.
    """

    def __init__(self) -> None:
        self.metadata = Metadata()
        self._parts: list[str] = []
        self._length = 0
        self._gap = ""
        self._inside_word = False
        self._pages: list[Page] = []
        self._headings: list[Heading] = []
        self._asides: list[Aside] = []
        self._next_page: Page | None = None
        self._asides_of_next_page = 0
        self._heading_level = 0
        self._heading_start: int | None = None
        self._open_asides: list[tuple[AsideKind, list[str]]] = []

    def add(self, text: str) -> None:
        """Append to the text, or to the open aside. A line feed ends a paragraph."""
        if self._open_asides:
            self._open_asides[-1][1].append(text)
            return
        if text in ("", " ", "\n"):
            self._widen_gap(text)
            return
        text = _tidy(text)
        words = text.strip(" \n")
        self._widen_gap(text[:1])
        if not words:
            return
        gap = self._gap if self._length and not self._inside_word else ""
        start = self._length + len(gap)
        if self._next_page:
            self._begin_page(self._next_page, start)
        if self._heading_level and self._heading_start is None:
            self._heading_start = start
        self._parts += gap, words
        self._length, self._gap, self._inside_word = start + len(words), "", False
        self._widen_gap(text[-1])

    def add_flowing(self, text: str) -> None:
        """Append text in which a line end is only a space, as in XML and HTML."""
        self.add(text.replace("\n", " ").replace("\r", " "))

    def end_paragraph(self) -> None:
        if self._open_asides:
            self.add("\n")
        else:
            self._gap, self._inside_word = "\n", False

    def run_on(self) -> None:
        """Part two pages' words. The paragraph goes on unless a sentence or a heading has ended."""
        after_heading = self._headings and self._headings[-1].end == self._length
        self.add("\n" if after_heading or (self._parts and self._parts[-1][-1] in ".؟!") else " ")

    def continue_word(self) -> None:
        """The next piece belongs to the last word, whatever white space lies between them."""
        self._inside_word = self._inside_word or not self._open_asides

    @property
    def at_paragraph_start(self) -> bool:
        return self._gap == "\n" or not self._length

    @property
    def at_page_start(self) -> bool:
        return self._next_page is not None

    def start_page(self, number: str, volume: str = "") -> None:
        """A page begins with the next word. One that holds none of the author's words is not listed."""
        self._next_page = Page(0, _page_label(number), _page_label(volume))
        self._asides_of_next_page = len(self._asides)

    def end_page(self, number: str, volume: str = "") -> None:
        """Name the page that ends here. What follows lies on a page whose number is not yet known."""
        number, volume = _page_label(number), _page_label(volume)
        if not self._next_page and self._length:
            start = self._pages.pop().start if self._pages else 0
            if not self._pages or (self._pages[-1].number, self._pages[-1].volume) != (number, volume):
                self._pages.append(Page(start, number, volume))
        self.start_page("")

    def open_heading(self, level: int = 1) -> None:
        if not self._open_asides:
            self.close_heading()
            self._heading_level = level

    def close_heading(self) -> None:
        if self._open_asides:
            return
        if self._heading_start is not None and self._length - self._heading_start <= _LONGEST_HEADING:
            self._headings.append(Heading(self._heading_start, self._length, self._heading_level))
            self._check_landmarks()
        self._heading_level, self._heading_start = 0, None

    def open_aside(self, kind: AsideKind) -> None:
        self._open_asides.append((kind, []))

    def close_aside(self) -> None:
        kind, parts = self._open_asides.pop()
        self.set_aside(kind, "".join(parts))

    def set_aside(self, kind: AsideKind, text: str) -> None:
        if text := _tidy(text).strip():
            self._asides.append(Aside(self._length, kind, text))
            self._check_landmarks()

    def document(self, format: str) -> Document:
        while self._open_asides:
            self.close_aside()
        self.close_heading()
        pages = self._pages if any(page.number or page.volume for page in self._pages) else []
        return Document("".join(self._parts), format, pages, self._headings, self._asides, self.metadata)

    def _check_landmarks(self) -> None:
        limits.check_landmarks(len(self._pages) + len(self._headings) + len(self._asides))

    def _widen_gap(self, character: str) -> None:
        if character == "\n" or (character == " " and not self._gap):
            self._gap = character

    def _begin_page(self, page: Page, start: int) -> None:
        self._pages.append(replace(page, start=start))
        self._check_landmarks()
        self._next_page = None
        # A running head comes before its page's first word, and must not fall on the page before.
        first = self._asides_of_next_page
        self._asides[first:] = [replace(aside, at=start) for aside in self._asides[first:]]
