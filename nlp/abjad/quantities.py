"""A quantity: one numeral or a sexagesimal run, with its units and zodiac sign, and what to tell a reader of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from itertools import pairwise

from nlp.abjad import cues, sexagesimal
from nlp.abjad.letters import Order, Reading, dot_alternatives, read
from nlp.messages import Message, _

ALTERNATIVES_SHOWN = 4
UNSUPPORTED = 0.5
"""What is left of a numeral's probability if it may be a word. Every other numeral has more."""


@dataclass(frozen=True)
class Numeral:
    """One place, at its range of the text."""

    start: int
    end: int
    reading: Reading
    confidence: float = 1.0
    rank: int = 0
    """0 for whole units, 1 for minutes, and so on."""
    unit: Message | None = None

    @property
    def is_doubtful(self) -> bool:
        """Whether it cannot stand as written."""
        return not self.reading.regular or (self.rank > 0 and (self.reading.value or 0) > 59)


@dataclass(frozen=True)
class Quantity:
    start: int
    end: int
    numerals: tuple[Numeral, ...]
    order: Order = "eastern"
    sign: int | None = None
    """The zodiac sign within which it lies, from 0 for Aries."""
    is_item: bool = False
    """Whether it numbers a chapter, a proposition or an entry in a list."""
    next_word: Reading | None = None
    """The word after it, if that was not taken for a numeral but could be one more place."""

    @property
    def places(self) -> list[int | None]:
        """Face values from the whole units down. A rank that the text passes over is 0."""
        written = {numeral.rank: numeral.reading.value for numeral in self.numerals}
        return [written.get(rank, 0) for rank in range(max(written) + 1)]

    @property
    def value(self) -> Fraction | None:
        """At face value; None if a letter has no value."""
        known = [place for place in self.places if place is not None]
        return sexagesimal.value_of(known) if len(known) == len(self.places) else None

    @property
    def notation(self) -> str:
        """What can stand in place of the range. A lone numeral's unit lies outside the range, so it is not scaled."""
        shown = [self.numerals[0].reading.value] if len(self.numerals) == 1 else self.places
        return sexagesimal.notation(shown) + ("?" if self.is_doubtful and None not in shown else "")

    @property
    def decimal(self) -> str:
        value = self.value
        return "" if value is None or self.is_doubtful else sexagesimal.decimal(value, len(self.places) - 1)

    @property
    def longitude(self) -> str:
        """Counted from the start of Aries; empty without a sign."""
        whole, *parts = self.places
        return "" if self.sign is None or whole is None else sexagesimal.notation([30 * self.sign + whole, *parts])

    @property
    def is_doubtful(self) -> bool:
        return any(numeral.is_doubtful for numeral in self.numerals)

    @property
    def confidence(self) -> float:
        """The tagger's probability for the least sure place, halved if a place or the quantity's end is in doubt."""
        return min(numeral.confidence for numeral in self.numerals) / (2 if self.is_doubtful or self.next_word else 1)

    def alternatives(self, numeral: Numeral, widely: bool = False) -> tuple[Reading, ...]:
        """Readings with other dots that could stand in its place: of a like size, unless asked for `widely`."""
        below = 60 if numeral.rank else 2000 if widely else None if numeral.reading.regular else 361
        found = dot_alternatives(numeral.reading.letters, self.order, below)
        is_stranded = not found and not numeral.rank and not numeral.reading.regular
        return dot_alternatives(numeral.reading.letters, self.order) if is_stranded else found

    def redotted(self, widely: bool = False) -> "Iterator[tuple[Reading, Reading, Quantity]]":
        """One place as written, an alternative to it, and the quantity that this would give."""
        for at, numeral in enumerate(self.numerals):
            for other in self.alternatives(numeral, widely):
                numerals = (*self.numerals[:at], replace(numeral, reading=other), *self.numerals[at + 1 :])
                yield numeral.reading, other, replace(self, numerals=numerals)

    def remarks(self) -> list[Message]:
        found = []
        if all(numeral.confidence <= UNSUPPORTED for numeral in self.numerals):
            found.append(_("This may be a word and no number: no unit, cue or other numeral stands beside it."))
        if any(numeral.unit for numeral in self.numerals):
            found.append(_("%(amounts)s.", amounts=listed([_with_unit(numeral) for numeral in self.numerals])))
        if len(self.places) > 1 and self.decimal:
            found.append(_("In decimals: %(decimal)s.", decimal=self.decimal))
        if len(self.numerals) > 1 and self.sign is None and not any(numeral.unit for numeral in self.numerals):
            found.append(_("No unit is named, so the first place is taken for whole units."))
            if len(self.numerals) > 2 and all((a or 0) < (b or 0) for a, b in pairwise(self.places)):
                found.append(_("The places rise, so this may be a list of separate numbers."))
        if self.next_word:
            found.append(
                _(
                    "The next word, %(letters)s, may be one more place: %(value)s.",
                    letters=self.next_word.letters,
                    value=self.next_word.value or 0,
                )
            )
        if self.sign is not None:
            sign = cues.SIGN_NAMES[self.sign]
            found.append(
                _("In %(sign)s, so %(longitude)s from the start of Aries.", sign=sign, longitude=self.longitude)
            )
        for numeral in {(numeral.reading, numeral.rank > 0): numeral for numeral in self.numerals}.values():
            found += self.problems(numeral) + self.other_readings(numeral)
        return found

    def problems(self, numeral: Numeral) -> list[Message]:
        letters, value = numeral.reading.letters, numeral.reading.value
        if value is None:
            return [_("%(letters)s has no value as a numeral.", letters=" ".join(numeral.reading.valueless) or letters)]
        if not numeral.reading.regular:
            template = _(
                "%(letters)s is not in falling order; its letters add up to %(sum)s.", letters=letters, sum=value
            )
            return [template]
        if numeral.is_doubtful:
            return [_("%(letters)s is %(value)s, too large for a sexagesimal place.", letters=letters, value=value)]
        return []

    def other_readings(self, numeral: Numeral) -> list[Message]:
        letters, found = numeral.reading.letters, []
        others = [
            _("%(letters)s (%(value)s)", letters=other.letters, value=other.value or 0)
            for other in self.alternatives(numeral)[:ALTERNATIVES_SHOWN]
        ]
        if others and not self.is_item:
            found.append(
                _("With other dots, %(letters)s could be: %(others)s.", letters=letters, others=listed(others))
            )
        if letters == "ه" and len(self.numerals) > 1:
            found.append(_("Some editions print the zero sign as ه."))
        first, second = self.numerals[0].reading, self.numerals[1].reading if len(self.numerals) == 2 else None
        if second and numeral.rank and not numeral.unit and (first.value or 0) >= 100:
            joined = read(first.letters + second.letters, self.order)
            if joined.regular and joined.value:
                found.append(_("It may be the one numeral %(value)s, split in two.", value=joined.value))
        return found


def _with_unit(numeral: Numeral) -> Message:
    value = sexagesimal.notation([numeral.reading.value])
    return _("%(value)s %(unit)s", value=value, unit=numeral.unit) if numeral.unit else _("%(value)s", value=value)


def listed(items: list[Message]) -> Message:
    return reduce(lambda first, second: _("%(first)s, %(second)s", first=first, second=second), items)


def in_sequence(sentences: list[Message]) -> Message | str:
    """Sentences as one message, which can still be translated piece by piece."""
    if len(sentences) < 2:
        return sentences[0] if sentences else ""
    half = len(sentences) // 2
    return _("%(first)s %(second)s", first=in_sequence(sentences[:half]), second=in_sequence(sentences[half:]))
