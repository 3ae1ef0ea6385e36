"""What one upload may hold. Each limit lies well above real use: a book of five million words passes them all."""

from nlp.messages import InputError, _

MAX_WORDS = 10_000_000
MAX_FILE_BYTES = 500_000_000
"""One document, or all the parts of it that are unpacked."""
MAX_UNPACKED_BYTES = 4_000_000_000
MAX_MEMBERS = 20_000
MAX_ARCHIVE_DEPTH = 3
MAX_XML_DEPTH = 256
MAX_XML_TAGS = 20_000_000
MAX_PDF_PAGES = 25_000
MAX_PDF_MARKS_A_PAGE = 200_000
"""Letters and drawings."""


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            _(
                "This document is larger than %(limit)s MB when unpacked. Divide it into volumes.",
                limit=MAX_FILE_BYTES // 1_000_000,
            )
        )


def check_words(text: str) -> None:
    # A word and its space take two characters, so a shorter text need not be counted.
    if len(text) > 2 * MAX_WORDS and text.count(" ") + text.count("\n") > MAX_WORDS:
        raise InputError(_("This text has more than %(limit)s words. Divide it into volumes.", limit=MAX_WORDS))
