"""A chronogram's sum, letter by letter, and the year that it gives."""

import unicodedata
from dataclasses import dataclass
from datetime import date
from typing import Literal

from nlp.abjad.letters import VALUES, Order, plain
from nlp.messages import Message, _

TaMarbuta = Literal[5, 400]

RULES = _(
    "Letters count as written. Shadda and vowel marks are ignored; أ, إ and آ are 1; ى is 10; ؤ and ئ count as their "
    "seats; a free hamza is 0; ة is 5 or 400; and the Persian پ, چ, ژ and گ count as ب, ج, ز and ك."
)
LAST_YEAR = 1600

_SEATS = str.maketrans("أإآؤئپچژگۀ", "اااويبجزكه")
_EPOCH = 1_948_440
"""The Julian day of 1 Muharram 1 AH, in the civil reckoning."""
_GREGORIAN_REFORM = 2_299_161
_FIRST_ORDINAL = 1_721_425


@dataclass(frozen=True)
class Term:
    """One word of a chronogram."""

    word: str
    letters: tuple[tuple[str, int | None], ...]
    """Each letter with its value; None for one that has none."""

    @property
    def total(self) -> int | None:
        values = [value for _letter, value in self.letters if value is not None]
        return sum(values) if len(values) == len(self.letters) else None


@dataclass(frozen=True)
class Sum:
    terms: tuple[Term, ...]
    ta_marbuta: TaMarbuta

    @property
    def total(self) -> int | None:
        """None if a letter has no value."""
        totals = [term.total for term in self.terms if term.total is not None]
        return sum(totals) if totals and len(totals) == len(self.terms) else None

    @property
    def valueless(self) -> str:
        return "".join({letter: 0 for term in self.terms for letter, value in term.letters if value is None})

    @property
    def other_total(self) -> int | None:
        """With ة counted the other way; None if there is no ة."""
        count = sum(letter == "ة" for term in self.terms for letter, _value in term.letters)
        total = self.total
        return None if total is None or not count else total + count * (395 if self.ta_marbuta == 5 else -395)

    @property
    def years_ce(self) -> str:
        return years_ce(self.total or 0)

    @property
    def working(self) -> str:
        """Such as `92 + 1041`."""
        return " + ".join("?" if term.total is None else str(term.total) for term in self.terms)

    def remarks(self) -> list[Message]:
        if self.valueless:
            return [_("%(letters)s has no value as a numeral.", letters=" ".join(self.valueless))]
        found = []
        if self.years_ce:
            found.append(_("%(year)s AH is %(years)s CE.", year=str(self.total), years=self.years_ce))
        if self.other_total is not None:
            found.append(
                _(
                    "ة is counted as %(value)s; as %(other)s it would give %(total)s.",
                    value=self.ta_marbuta,
                    other=405 - self.ta_marbuta,
                    total=str(self.other_total),
                )
            )
        return found


def add_up(phrase: str, order: Order = "eastern", ta_marbuta: TaMarbuta = 5) -> Sum:
    """Under RULES. Punctuation is passed over; a digit or a letter of another script has no value."""
    values = VALUES[order] | {"ء": 0, "ة": ta_marbuta}
    terms = []
    for word in unicodedata.normalize("NFKC", phrase).split():
        letters = [letter for letter in plain(word) if letter.isalnum()]
        if letters:
            terms.append(Term("".join(letters), tuple((c, values.get(c.translate(_SEATS))) for c in letters)))
    return Sum(tuple(terms), ta_marbuta)


def years_ce(year: int) -> str:
    """The years in which a year AH began and ended, by the tabular calendar: Julian to 1582, then Gregorian."""
    if not 1 <= year <= LAST_YEAR:
        return ""
    first, last = _year_of(_new_year(year)), _year_of(_new_year(year + 1) - 1)
    return str(first) if first == last else f"{first}–{last}"


def _new_year(year: int) -> int:
    return _EPOCH + 354 * (year - 1) + (3 + 11 * year) // 30


def _year_of(julian_day: int) -> int:
    if julian_day >= _GREGORIAN_REFORM:
        return date.fromordinal(julian_day - _FIRST_ORDINAL).year
    return 4 * julian_day // 1461 - 4712
