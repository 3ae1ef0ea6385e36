"""Matches the notes at the foot of a printed page with their call marks in its text."""

import re

from nlp.formats.builder import Builder
from nlp.formats.characters import western_digits

NOTE_START = re.compile(r"\s*[(\[«]? ?[\^¬]?(\d{1,4})(?!\d)")
_CALL = re.compile(r" ?[(\[«] ?[\^¬]?(\d{1,4}) ?[)\]»]")


class Footnotes:
    """A number in brackets is a call mark only if the page has a note with that number."""

    def __init__(self, builder: Builder, lines: list[str]) -> None:
        self._builder = builder
        self._notes: dict[int, list[str]] = {}
        number = 0
        for line in lines:
            # A note's own lines may begin with a number too, so a bare number counts only if it comes next.
            if start := NOTE_START.match(line):
                found = int(western_digits(start[1]))
                if not number or found == number + 1 or (found > number and _CALL.match(line.lstrip())):
                    number = found
            self._notes.setdefault(number, []).append(line)
        self._numbers = set(self._notes) - {0}

    def add(self, text: str) -> None:
        """Add the page's text, putting each note in the place of its call mark."""
        position = 0
        for call in _CALL.finditer(text) if self._numbers else ():
            number = int(western_digits(call[1]))
            self._builder.add(text[position : call.start()])
            position = call.start()
            # At the head of a paragraph it numbers the paragraph.
            if number in self._numbers and not self._builder.at_paragraph_start:
                self._builder.set_aside("footnote", " ".join(self._notes.pop(number, [call[0]])))
                position = call.end()
                if call[0].startswith(" ") and text[position : position + 1] not in (".", "،", "؛", ":", "؟"):
                    self._builder.add(" ")
        self._builder.add(text[position:])

    def finish(self) -> None:
        """Notes that nothing called, or that run on from the page before, stand at the page's end."""
        for lines in self._notes.values():
            self._builder.set_aside("footnote", " ".join(lines))
        self._notes, self._numbers = {}, set()
