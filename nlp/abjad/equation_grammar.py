"""One side of an equation, from words to terms.

A side is terms joined by و or إلا. A term is an amount, a noun, or an amount and its noun. An amount is a whole number,
a chain of fractions (ثلاثة أرباع, نصف سدس) or so many parts of so many. Conjunctions arrive as words of their own.
"""

from dataclasses import dataclass, field, replace
from fractions import Fraction

from nlp.abjad.number_words import FRACTIONS, NUMBERS, OTHERS, Kind, Sense, cardinal
from nlp.abjad.polynomials import HIGHEST_POWER, Term


@dataclass(frozen=True)
class _Term:
    amount: Fraction
    power: int | None
    """None without a noun."""
    end: int
    is_fraction: bool = False
    noun: str = ""
    sign: int = 1


@dataclass
class Side:
    terms: list[Term]
    end: int
    coins: set[int] = field(default_factory=set)
    ends_bare: bool = False
    """Whether its last amount has no noun, so that an unknown word after it may be that noun."""
    is_ambiguous: bool = False
    """Whether إلا may govern fewer terms, or more, than it was given."""
    is_parted: bool = False
    """Whether words such as مائة وعشرة أشياء were read as two terms, 100 + 10x, and not as 110x."""


class Grammar:
    """`words` are normal forms; a number in digits or letters comes as ASCII digits."""

    def __init__(self, words: list[str], marbuta: set[int], full_spelling: bool) -> None:
        self.words, self.marbuta, self.full_spelling = words, marbuta, full_spelling
        self.parted: set[int] = set()

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def sense(self, at: int, *kinds: Kind) -> Sense | None:
        sense = OTHERS.get(self.word(at))
        return sense if sense and sense.kind in kinds else None

    def side(self, at: int) -> Side | None:
        """As many terms as can be read from `at`."""
        first = self._term(at, None)
        if not first:
            return None
        terms, ambiguous = [first], False
        while self.sense(terms[-1].end, "and", "less"):
            at, previous = terms[-1].end + 1, terms[-1]
            excepts = bool(self.sense(at - 1, "less"))
            if not excepts and self.sense(at, "less"):
                at, excepts = at + 1, True
            term = self._term(at, previous)
            if not term:
                break
            sign = -1 if excepts else previous.sign
            if not excepts and sign < 0 and term.power is not None and term.power != (previous.power or 0):
                # What is excepted stands in the accusative, so a nominative resumes the sum.
                is_nominative = term.noun in ("مال", "شيء", "شي", "جذر", "كعب") and term.amount == 1
                is_nominative |= any(word.endswith(("ان", "ون")) for word in self.words[at : term.end])
                sign, ambiguous = 1 if is_nominative else -1, not term.is_fraction or previous.power is not None
            terms.append(replace(term, sign=sign))
        senses = [self.sense(index, "coin") for index in range(first.end - 1, terms[-1].end)]
        coins = {sense.value for sense in senses if sense and sense.value}
        bare = terms[-1].power is None
        return Side(self._gathered(terms), terms[-1].end, coins, bare, ambiguous, bool(self.parted))

    def _gathered(self, terms: list[_Term]) -> list[Term]:
        """A fraction with no noun takes a neighbour's, and the parts of a mixed number are added up."""
        powers: list[int] = []
        for index, term in enumerate(terms):
            power = term.power
            if power is None:
                named = next((t for t in terms[index + 1 :] if t.power is not None or not t.is_fraction), None)
                shares = named and named.is_fraction and named.sign == term.sign
                if term.is_fraction and powers and (terms[index - 1].sign == term.sign or not shares):
                    power = powers[-1]
                elif named and shares and (term.is_fraction or named.noun in _ACCUSATIVES):
                    power = named.power
            powers.append(power or 0)
        gathered: list[Term] = []
        for term, power in zip(terms, powers, strict=True):
            amount = term.sign * term.amount
            if gathered and gathered[-1][1] == power and (gathered[-1][0] > 0) == (amount > 0):
                amount += gathered.pop()[0]
            gathered.append((amount, power))
        return gathered

    def _term(self, at: int, previous: _Term | None) -> _Term | None:
        amount, end, is_fraction = self._amount(at, previous) or (None, at, False)
        if is_fraction and self.word(end) == "من" and self.sense(end + 1, "power", "coin"):
            end += 1
        noun = self.sense(end, "power", "coin")
        if not noun:
            if amount is None:
                return None
            if self.word(end) == "من" and self.word(end + 1) in ("عدد", "احاد", "دراهم"):
                return _Term(amount, 0, end + 2, is_fraction)
            return _Term(amount, None, end, is_fraction)
        if amount is None and not noun.count:
            return None
        word, power, count, end = self.word(end), noun.value * (noun.kind == "power"), noun.count or 1, end + 1
        if power == 1 and word.startswith(("جذر", "اجذار", "جذور")) and self._is_radicand(end):
            return None
        while power and (further := self.sense(end, "power")):
            # مالا مال is a dual in construct, and جذر المال is just the root.
            count = 2 if word in ("مالا", "كعبا") and amount is None else count
            power, end = power + further.value * (power > 1), end + 1
        while self.sense(end, "whole") or self._repeats(end, count):
            end += 1
        if not power and self.words[end : end + 2] == ["من", "عدد"]:
            end += 2
        if power > HIGHEST_POWER:
            return None
        return _Term((Fraction(1) if amount is None else amount) * count, power, end, is_fraction, word)

    def _repeats(self, at: int, count: int) -> bool:
        """Whether the word only repeats its noun's number, as in مال واحد."""
        return self.word(at) in (("واحد", "واحدا") if count == 1 else ("اثنان", "اثنين"))

    def _is_radicand(self, at: int) -> bool:
        word = self.word(at)
        return word.isdigit() or word in FRACTIONS or (word in NUMBERS and NUMBERS[word].value > 2)

    def _whole(self, at: int) -> tuple[int, int] | None:
        return (int(self.word(at)), at + 1) if self.word(at).isdigit() else cardinal(self.words, at)

    def _amount(self, at: int, previous: _Term | None) -> tuple[Fraction, int, bool] | None:
        """Its value, its end, and whether it is a fraction."""
        whole = None if self._is_fraction(at, previous) else self._whole(at)
        if whole:
            # In ثلاثة وثلثين and in عشرون وخمس شيء the last word is a fraction, and begins the next term.
            for cut in range(at + 2, whole[1]):
                if self.word(cut - 1) == "و" and self._is_fraction(cut, _Term(Fraction(1), None, cut - 1)):
                    whole = cardinal(self.words[: cut - 1], at) or whole
                    break
            # A plural is counted by three to ten, so مائة وثلاثة أرباع is 100 and 3/4.
            counted = FRACTIONS.get(self.word(whole[1])) or self.sense(whole[1], "part", "power")
            if (
                counted
                and not counted.count
                and whole[1] - at > 2
                and self.word(whole[1] - 2) == "و"
                and 2 < whole[0] % 100 <= 10
            ):
                if counted.kind == "power":
                    self.parted.add(whole[1])
                whole = cardinal(self.words[: whole[1] - 2], at) or whole
        count, end = whole or (1, at)
        part = self.sense(end, "part")
        if part and self.word(end + 1) == "من" and (whole or part.count) and (of := self._whole(end + 2)) and of[0]:
            value, end = Fraction(count * (part.count or 1), of[0]), of[1] + bool(self.sense(of[1], "part"))
            return self._chain(value, end + (self.word(end) == "من" and self.word(end + 1) in FRACTIONS))
        fraction = FRACTIONS.get(self.word(end)) if end not in self.marbuta else None
        if fraction and (whole or fraction.count):
            return self._chain(Fraction(count), end)
        return (Fraction(count), end, False) if whole else None

    def _chain(self, value: Fraction, at: int) -> tuple[Fraction, int, bool]:
        """Fractions in construct multiply."""
        while at not in self.marbuta and (fraction := FRACTIONS.get(self.word(at))):
            governs = self.word(at + 1) in FRACTIONS or self.sense(at + 1, "power", "coin", "unknown")
            # ثلثا is two thirds before a noun, and otherwise the accusative of one third.
            is_dual = fraction.count == 2 or (
                self.word(at).endswith("ا") and fraction.count and governs and not self.word(at).endswith("ها")
            )
            value, at = value * Fraction(2 if is_dual else 1, fraction.value), at + 1
        if self.word(at) in ("واحد", "مايه", "الف"):
            value, at = value * NUMBERS[self.word(at)].value, at + 1
        return value, at, True

    def _is_fraction(self, at: int, previous: _Term | None) -> bool:
        """Whether a word such as خمس or ثلثين, which may be either, is a fraction here."""
        word, following = self.word(at), self.word(at + 1)
        if word not in FRACTIONS or at in self.marbuta:
            return False
        if word not in NUMBERS:
            return True
        noun = self.sense(at + 1, "power", "coin", "part") or FRACTIONS.get(following)
        if word.endswith("ين"):
            if word != "ثلثين" or noun or following == "الفا":
                return False
            return self.full_spelling or bool(previous and (previous.power is not None or previous.is_fraction))
        if following in ("عشره", "مايه", "ميه", "الاف"):
            return word == "ثلث" and self.full_spelling
        if noun:
            return noun.count > 0
        if following == "و" and NUMBERS.get(self.word(at + 2), Sense("number")).value >= 20:
            return word.startswith("ثلث") and self.full_spelling
        return previous is not None or word.startswith("ثلث") or self.word(at + 2) in FRACTIONS


_ACCUSATIVES = ("شييا", "جذرا", "مالا", "كعبا")
