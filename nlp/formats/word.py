"""What Word's two formats share: paragraphs in which one character stands for each thing set aside."""

import re
from collections.abc import Iterator

from nlp.formats.builder import Builder
from nlp.formats.document import AsideKind

NOTE = "\x02"
"""Word's own character for a note's call mark."""
OTHER_ASIDE = "\x05"
CONTENTS = -1
"""The level of a paragraph in a generated table of contents. Body text has level 0, and a heading its own."""

# Arabic editions put brackets round a call mark, and they are part of it.
_PLACES = re.compile(rf" ?[(\[] ?{NOTE} ?[)\]](?=[.،؛:؟])|[(\[] ?{NOTE} ?[)\]]|[{NOTE}{OTHER_ASIDE}]")
_OWN_MARK = re.compile(rf"[(\[]? ?{NOTE} ?[)\]]?|^ *\( ?\)")


def add_paragraph(builder: Builder, text: str, level: int, asides: Iterator[tuple[AsideKind, str]]) -> None:
    if level == CONTENTS:
        builder.open_aside("front-matter")
    elif level:
        builder.open_heading(level)
    first, *rest = _PLACES.split(text)
    builder.add(first)
    for piece in rest:
        kind, words = next(asides)
        builder.set_aside(kind, _OWN_MARK.sub("", words))
        builder.add(piece)
    if level == CONTENTS:
        builder.close_aside()
    builder.close_heading()
    builder.end_paragraph()
