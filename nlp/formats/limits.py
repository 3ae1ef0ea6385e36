"""What one upload may hold. Each limit lies well above real use: a book of five million words passes them all."""

from nlp.messages import InputError, _

MAX_WORDS = 10_000_000
MAX_CHARACTERS = 150_000_000
MAX_LANDMARKS = 2_000_000
"""Pages, headings and asides together."""
MAX_FILE_BYTES = 500_000_000
"""One document, or all the parts of it that are unpacked."""
MAX_UNPACKED_BYTES = 4_000_000_000
MAX_MEMBERS = 20_000
MAX_ARCHIVE_DEPTH = 3
MAX_XML_DEPTH = 256
MAX_XML_TAGS = 20_000_000
MAX_HTML_ATTRIBUTES = 10_000
MAX_PDF_STREAM_BYTES = 100_000_000
MAX_PDF_PAGES = 25_000
MAX_PDF_MARKS_A_PAGE = 200_000
"""Letters and drawings."""

_COUNTED_AT_ONCE = 1_000_000
_WORD_SIGNS = "".join(map(chr, range(0xFDF0, 0xFDFE)))


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            _(
                "This document is larger than %(limit)s MB when unpacked. Divide it into volumes.",
                limit=MAX_FILE_BYTES // 1_000_000,
            )
        )


def check_tags(count: int) -> None:
    if count > MAX_XML_TAGS:
        raise InputError(_("This file has more than %(limit)s tags. Divide it into volumes.", limit=MAX_XML_TAGS))


def check_characters(count: int) -> None:
    if count > MAX_CHARACTERS:
        raise InputError(
            _("This text has more than %(limit)s characters. Divide it into volumes.", limit=MAX_CHARACTERS)
        )


def check_landmarks(count: int) -> None:
    if count > MAX_LANDMARKS:
        raise InputError(
            _(
                "This text has more than %(limit)s pages, headings and notes. Divide it into volumes.",
                limit=MAX_LANDMARKS,
            )
        )


def check_words(text: str) -> None:
    check_characters(len(text))
    # A word and its separator take two characters, and a ligature of whole words adds four words at most.
    if (len(text) + 1) // 2 + 4 * sum(map(text.count, _WORD_SIGNS)) <= MAX_WORDS:
        return
    from nlp.text import tokenise

    words = 0
    for start in range(0, len(text), _COUNTED_AT_ONCE):
        # A word that straddles two stretches is found in both.
        seam = text[max(0, start - 20) : start], text[start : start + 20]
        words += len(tokenise(text[start : start + _COUNTED_AT_ONCE])) + len(tokenise("".join(seam)))
        words -= sum(len(tokenise(side)) for side in seam)
        if words > MAX_WORDS:
            raise InputError(_("This text has more than %(limit)s words. Divide it into volumes.", limit=MAX_WORDS))
