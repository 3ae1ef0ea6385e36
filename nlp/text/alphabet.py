"""What each character counts as, derived from camel-tools' normalisers, which give no offsets themselves.

A word's normal form has no vowel marks, no tatweel and no hamza on a seat; alif maqsura is ya, ta marbuta is ha,
and Persian and presentation forms are their Arabic letters. These differences are the editor's, not the author's.
Normal forms are held in Safe Buckwalter, one ASCII byte a letter.
"""

import re
import unicodedata
from itertools import chain

import numpy as np
from camel_tools.utils.charmap import CharMapper
from camel_tools.utils.normalize import (
    normalize_alef_ar,
    normalize_alef_maksura_ar,
    normalize_teh_marbuta_ar,
    normalize_unicode,
)

IGNORED = 0
LIGATURE = 1
SPACE = ord(" ")

_ARABIC_BLOCKS = (
    range(0x0600, 0x0700),
    range(0x0750, 0x0780),
    range(0x08A0, 0x0900),
    range(0xFB50, 0xFE00),
    range(0xFE70, 0xFF00),
)
# Soft hyphen, joiners, direction marks and the byte-order mark are invisible, so they do not end a word.
_INVISIBLE = (
    "\u00ad\u034f\u061c\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
)
# Dropping the hamza, not the seat, makes a seat with a combining hamza equal to its composed form.
_SEATS = str.maketrans("ؤئ", "وي")

_clean = CharMapper.builtin_mapper("arclean")
_to_ascii = CharMapper.builtin_mapper("ar2safebw")


def _is_mark(character: str) -> bool:
    # "Lm" holds the tatweel and the small waw and ya of Qur'anic spelling.
    return unicodedata.category(character) in ("Mn", "Lm")


def _normal_form(character: str) -> str:
    """Letters, with spaces where a ligature holds several words; empty for a mark; a space for anything else."""
    parts = "".join(part for part in normalize_unicode(character) if not _is_mark(part))
    if not parts.strip():
        return ""
    if unicodedata.category(character) != "Lo" and character != "\ufdfd":
        return " "
    letters = normalize_teh_marbuta_ar(normalize_alef_maksura_ar(normalize_alef_ar(_clean(parts)))).translate(_SEATS)
    return re.sub("[^A-Za-z]+", " ", _to_ascii(letters)) or " "


_FORMS = {chr(code): _normal_form(chr(code)) for code in chain(*_ARABIC_BLOCKS)} | dict.fromkeys(_INVISIBLE, "")
# Ligatures of whole words, such as the blessing on the Prophet, stand apart even when typed without spaces.
LIGATURES = {
    character: f" {form} " if "\ufdf0" <= character <= "\ufdfd" and character != "\ufdf2" else form
    for character, form in _FORMS.items()
    if len(form) > 1
}

TABLE = np.full(0x10000, SPACE, np.uint8)
"""For each code point of the basic plane: its letter, SPACE, IGNORED or LIGATURE."""
for _character, _form in _FORMS.items():
    TABLE[ord(_character)] = LIGATURE if len(_form) > 1 else ord(_form) if _form else IGNORED

_TO_ARABIC = {ord(_to_ascii(letter)): letter for letter in "ءابتثجحخدذرزسشصضطظعغفقكلمنهوي"}
_WITHOUT_MARKS = dict.fromkeys(ord(character) for character, form in _FORMS.items() if not form)


def to_arabic(letters: bytes) -> str:
    return letters.decode("ascii").translate(_TO_ARABIC)


def without_marks(text: str) -> str:
    """The spelling as written, less vowel marks, tatweel and invisible characters."""
    return text.translate(_WITHOUT_MARKS)
