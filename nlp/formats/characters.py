"""From bytes to characters that can be stored and shown."""

import re

from charset_normalizer import from_bytes

from nlp.messages import InputError, _

ARABIC_LETTERS = "\u0621-\u063f\u0641-\u064a\u0671-\u06d3\ufb50-\ufd3d\ufd50-\ufdfb\ufe80-\ufefc"
ARABIC_LETTER = re.compile(f"[{ARABIC_LETTERS}]")
GARBLED = _(
    "The letters of this file are garbled: it is damaged, or was saved in an encoding other than UTF-8, "
    "UTF-16 or Windows-1256. Save it again from the original, as UTF-8."
)

_LINE_ENDS = "\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_UNWANTED = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_NOT_CONTROLS = bytes([9, 10, *range(32, 127), *range(128, 256)])
_WESTERN_DIGITS = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹", "0123456789" * 2)


def decode(data: bytes) -> str:
    """The characters of a text file, already cleaned."""
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1256"], threshold=1).best()
    if match is None:
        raise InputError(GARBLED)
    text = str(match)
    # These searches take a fifth of the time of the pattern, and most files have nothing to clean.
    if data.translate(None, _NOT_CONTROLS) or any(character in text for character in "\x85\u2028\u2029\ufeff"):
        return clean(text)
    return text


def clean(text: str) -> str:
    """Make every line end a line feed, and drop control characters, byte-order marks and lone surrogates."""
    return _UNWANTED.sub(lambda found: "\n" if found[0] in _LINE_ENDS else "", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def western_digits(text: str) -> str:
    return text.translate(_WESTERN_DIGITS)
