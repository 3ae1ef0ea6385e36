"""Authors' names in Arabic script, in any common transliteration, or as OpenITI's keys."""

import re
import unicodedata

from nlp.text import normalise

_KEY = re.compile(r"(\d{4})?(?:[A-Z][a-z]*)+")
_ARABIC_LETTER = re.compile("[\u0621-\u064a]")
# The Deutsche Morgenländische Gesellschaft's single letters, as English digraphs.
_DIGRAPHS = str.maketrans(
    {"ǧ": "j", "ḫ": "kh", "š": "sh", "ġ": "gh", "ṯ": "th", "ḏ": "dh", "ŧ": "", "e": "i", "o": "u"}
)
_LATIN_FILLERS = frozenset(["", "a", "al", "il", "l", "b", "ibn", "bin", "abu", "abi", "din", "imam", "shaikh", "d"])
_ARABIC_FILLERS = frozenset(["بن", "ابن", "ابو", "ابي", "دين", "امام", "شيخ", "ت", "ه"])


def is_arabic(name: str) -> bool:
    return bool(_ARABIC_LETTER.search(name))


def spaced(name: str) -> str:
    """`0845TaqiDinCali` as `Taqi Din ʿali`, since OpenITI writes ayn as c. Any other name stays as it is."""
    if not _KEY.fullmatch(name):
        return name
    words = " ".join(re.findall("[A-Z][a-z]*", name))
    return re.sub("C(?!h)(.?)", lambda match: "ʿ" + match[1].upper(), re.sub("c(?!h)", "ʿ", words))


def name_parts(name: str) -> frozenset[str]:
    """The words that tell one name from another, spelled so that the usual variants meet."""
    arabic = {word.removeprefix("ال") for word in normalise(name).split()} - _ARABIC_FILLERS
    folded = unicodedata.normalize("NFC", spaced(name)).lower().translate(_DIGRAPHS)
    letters = re.sub(r"[\u0300-\u036fʿʾ'`‘’]", "", unicodedata.normalize("NFD", folded))
    latin = {_plain(word) for word in re.findall("[a-z]+", letters)} - _LATIN_FILLERS
    return frozenset(arabic | latin)


def _plain(word: str) -> str:
    word = word.replace("dj", "j").replace("q", "k").replace("y", "i")
    return re.sub("ah$", "a", re.sub(r"(.)\1+", r"\1", word))
