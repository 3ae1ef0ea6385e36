"""One numeral: from letters to a number and back, and the readings that differ from it only by dots."""

import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product
from typing import Literal

from nlp.messages import InputError, _
from nlp.text.alphabet import without_marks

Order = Literal["eastern", "maghribi"]

LARGEST = 999_999
LARGEST_IN_PROSE = 9_999
"""Above this, letters before the sign for 1,000 are likelier a slip (قغب for قفب) than a multiplier."""
LONGEST = 7
ZERO = "ة"
ZERO_SIGNS = "ة0٠۰Tt"
OVERLINE = "\u0305"

_STEPS = [digit * 10**power for power in range(3) for digit in range(1, 10)] + [1000]
VALUES: dict[Order, dict[str, int]] = {
    "eastern": dict(zip("ابجدهوزحطيكلمنسعفصقرشتثخذضظغ", _STEPS, strict=True)),
    "maghribi": dict(zip("ابجدهوزحطيكلمنصعفضقرستثخذظغش", _STEPS, strict=True)),
}
_LETTERS = {order: {value: letter for letter, value in values.items()} for order, values in VALUES.items()}
_FORMS = str.maketrans("ىیےکڪھہەٱۃ", "يييككهههاة", OVERLINE)
_ALIFS = str.maketrans("أإآ", "ااا")

_SKELETONS = ("جحخ", "دذ", "رز", "سش", "صض", "طظ", "عغ")
# Ya and nun share a tooth with ba only where another letter follows. Fa and qaf are also miscopied for nun.
_INNER = {letter: group for group in (*_SKELETONS, "بتثني") for letter in group}
_INNER |= {"ف": "فقن", "ق": "قفن", "غ": "غعف", "ٮ": "بتثني", "ڡ": "فق", "ٯ": "فق", "ں": "ن"}
_FINAL = {letter: group for group in (*_SKELETONS, "بتث") for letter in group}
_FINAL |= {"ف": "فقن", "ق": "قفن", "ٮ": "بتث", "ڡ": "ف", "ٯ": "ق", "ں": "ن"}


@dataclass(frozen=True)
class Reading:
    letters: str
    value: int | None
    """The face value. None if a letter has no value."""
    regular: bool
    """Whether the letters run from largest to smallest, one to a rank."""
    valueless: str = ""


def plain(word: str) -> str:
    """The letters as written, without marks, in their Arabic forms. Hamza and ta marbuta are kept."""
    return without_marks(unicodedata.normalize("NFKC", word)).translate(_FORMS).replace(" ", "")


def without_hamza(letters: str) -> str:
    return letters.translate(_ALIFS)


def write(number: int, order: Order = "eastern") -> str:
    """The number in letters. Letters before the sign for 1,000 multiply it."""
    if not 0 <= number <= LARGEST:
        raise InputError(_("Only whole numbers from 0 to %(largest)s can be written in letters.", largest=LARGEST))
    letters = _LETTERS[order]
    thousands, rest = divmod(number, 1000)
    head = (write(thousands, order) if thousands > 1 else "") + (letters[1000] if thousands else "")
    ranks = (rest // 100 * 100, rest // 10 % 10 * 10, rest % 10)
    return head + "".join(letters[rank] for rank in ranks if rank) or ZERO


@cache
def regular_numerals(order: Order) -> dict[str, int]:
    """Every regular numeral from 1 to 1,999."""
    return {write(number, order): number for number in range(1, 2000)}


def read(word: str, order: Order = "eastern", largest: int = LARGEST) -> Reading:
    letters = plain(word)
    if len(letters) == 1 and letters in ZERO_SIGNS:
        return Reading(letters, 0, True)
    bare, values = without_hamza(letters), VALUES[order]
    valueless = "".join(dict.fromkeys(letter for letter in bare if letter not in values))
    if valueless or not bare:
        return Reading(letters, None, False, valueless)
    value = _regular_value(bare, order)
    if value is not None and value <= largest:
        return Reading(letters, value, True)
    return Reading(letters, sum(values[letter] for letter in bare), False)


def _regular_value(letters: str, order: Order) -> int | None:
    known = regular_numerals(order)
    if letters in known:
        return known[letters]
    # Al-Battani writes the thousand of a year as a leading alif.
    if letters[0] == "ا" and len(letters) > 2 and 100 < known.get(letters[1:], 0) < 1000:
        return 1000 + known[letters[1:]]
    times, _sign, rest = letters.partition(_LETTERS[order][1000])
    if _sign and times in known and (not rest or known.get(rest, 1000) < 1000):
        return 1000 * known[times] + known.get(rest, 0)
    return None


@lru_cache(maxsize=8192)
def dot_alternatives(letters: str, order: Order = "eastern", below: int | None = None) -> tuple[Reading, ...]:
    """The regular numerals that differ only by dots, fewest changes first.

    Without `below`, they are of a like size: under 60 for a sexagesimal place, under 400 for degrees or days.
    """
    known, letters = regular_numerals(order), without_hamza(letters)
    if not 0 < len(letters) <= 4:
        return ()
    if below is None:
        below = next(limit for limit in (60, 400, 2000) if known.get(letters, 1999) < limit)
    choices = [*(_INNER.get(letter, letter) for letter in letters[:-1]), _FINAL.get(letters[-1], letters[-1])]
    found = [other for other in map("".join, product(*choices)) if other != letters and known.get(other, below) < below]
    found.sort(key=lambda other: (sum(a != b for a, b in zip(letters, other, strict=True)), known[other]))
    return tuple(Reading(other, known[other], True) for other in found)


def fused_places(letters: str, order: Order = "eastern") -> list[str]:
    """The places of a run that was set without spaces, as سامه for سا مه; empty if it is no such run."""
    known = regular_numerals(order)
    if not 4 <= len(letters) <= LONGEST or letters in known:
        return []
    head = 2 + len(letters) % 2
    places = [letters[:head], *(letters[at : at + 2] for at in range(head, len(letters), 2))]
    fits = known.get(places[0], 361) <= 360 and all(known.get(place, 60) < 60 for place in places[1:])
    return places if fits else []
