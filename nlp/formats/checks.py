"""Refuses a document whose text is not readable Arabic."""

import re

from nlp.formats import limits
from nlp.formats.characters import ARABIC_LETTERS, GARBLED
from nlp.formats.document import Document
from nlp.messages import InputError, _

EMPTY = _("This file is empty. Check that the text was saved in it, and upload it again.")

# German or French in Windows-1252 decodes with a stray Arabic letter inside Latin words, which is no Arabic word.
_ARABIC_RUN = re.compile(f"[{ARABIC_LETTERS}][{ARABIC_LETTERS}\u0640\u064b-\u0652]*+")
_LATIN_LETTER = re.compile("[A-Za-z]")
_ACCENT_IN_WORD = re.compile("[àâçèéêëîï][\u0621-\u064a]")
_FINAL_ONLY = re.compile("[ة\ufe93\ufe94]")


def check(document: Document) -> None:
    text = document.text
    limits.check_words(text)
    if not _has_arabic(text):
        raise _no_arabic(document)
    middle = len(text) // 2
    sample = text[max(0, middle - 1000) : middle + 1000]
    if _is_misdecoded(sample):
        raise InputError(GARBLED)
    if _is_backwards(sample):
        raise InputError(
            _(
                "The words of this file are garbled: they are stored backwards, as happens when Arabic is copied "
                "out of a PDF. Upload the file that it was made from, or read the pages with an OCR tool."
            )
        )


def _has_arabic(text: str) -> bool:
    return any(
        not _LATIN_LETTER.match(text, run.end())
        and (len(run[0]) > 1 or not _LATIN_LETTER.match(text[run.start() - 1 : run.start()]))
        for run in _ARABIC_RUN.finditer(text)
    )


def _no_arabic(document: Document) -> InputError:
    if any(_has_arabic(aside.text) for aside in document.asides):
        return InputError(
            _(
                "The only Arabic in this file is in notes, headers, text boxes or an editor's matter, which are set "
                "aside. Upload a file with the author's text in its body."
            )
        )
    if not document.text.strip():
        return InputError(EMPTY)
    return InputError(
        _(
            "This file has no Arabic text. Upload the work in Arabic script. If it should be Arabic, its letters "
            "were lost in saving: save it again from the original, as UTF-8."
        )
    )


def _is_misdecoded(sample: str) -> bool:
    """Taken for Windows-1256, UTF-8 has ط or ظ in every other place, and other code pages have accents in words."""
    doubled = sample.count("ط") + sample.count("ظ") > len(sample) / 4 and "ط§" in sample
    return doubled or len(_ACCENT_IN_WORD.findall(sample)) > max(2, len(sample) / 50)


def _is_backwards(sample: str) -> bool:
    """Ta marbuta ends words, and never begins one."""
    padded = f" {sample} "
    places = [found.start() for found in _FINAL_ONLY.finditer(padded)]
    first = sum(padded[place - 1].isspace() and padded[place + 1].isalpha() for place in places)
    return first >= 3 and first > len(places) / 2
