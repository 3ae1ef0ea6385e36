"""Exact conversions both ways, for what a person types. Nothing here needs the tagger."""

import re
import unicodedata
from dataclasses import dataclass, field
from fractions import Fraction

from nlp.abjad import cues, sexagesimal
from nlp.abjad.chronograms import Sum, TaMarbuta, add_up
from nlp.abjad.decoding import words_of
from nlp.abjad.equations import Equation, find_equations
from nlp.abjad.letters import LARGEST, OVERLINE, VALUES, ZERO_SIGNS, Order, fused_places, plain, read, write
from nlp.abjad.number_words import OTHERS, VOCABULARY
from nlp.abjad.quantities import Numeral, Quantity
from nlp.abjad.runs import LONGEST_RUN, possible_place, quantities
from nlp.abjad.tagger.features import Form, form_of, numeral_part
from nlp.abjad.words import Words
from nlp.messages import InputError, _

LONGEST_INPUT = 1000
MOST_DECIMALS = 4
"""Sexagesimal places to which a decimal fraction is rounded."""

_PLACE = re.compile(rf"[Tt0٠۰](?![\w.])|[^\s,;:.،؛()\[\]|/–—{OVERLINE}-](?:(?![Tt]\b)[^\s,;:.،؛()\[\]|/–—-])*")
_DECIMAL = re.compile(r"(\d{1,3}(?:,\d{3})+|\d+)(?:[.٫](\d{1,12}))?")


@dataclass(frozen=True)
class Written:
    """A number in letters."""

    letters: str
    notation: str
    """The places that the letters stand for, such as `23;35`."""
    is_exact: bool = True


@dataclass(frozen=True)
class Calculation:
    """Every reading of what was typed. Those that do not apply are empty."""

    written: Written | None = None
    quantities: list[Quantity] = field(default_factory=list)
    chronogram: Sum | None = None
    equations: list[Equation] = field(default_factory=list)


def calculate(text: str, order: Order = "eastern", ta_marbuta: TaMarbuta = 5) -> Calculation:
    """A number is written in letters. Letters are read as an equation, or else as numerals and as a chronogram."""
    text = _checked(text)
    if not any(character.isalpha() for character in text):
        return Calculation(to_letters(text, order) if text else None)
    if equations := read_equations(text, order):
        return Calculation(equations=equations)
    words = words_of(text)
    if any(words.normal(index) in ("يعدل", "تعدل") for index in range(len(words))):
        raise InputError(
            _(
                "This equation could not be read. Give both sides in one unknown, "
                "as in: مال وعشرة أجذار يعدل تسعة وثلاثين"
            )
        )
    return Calculation(quantities=read_quantities(text, order), chronogram=add_up(text, order, ta_marbuta))


def calculate_both(text: str, ta_marbuta: TaMarbuta = 5) -> list[tuple[Order | None, Calculation]]:
    """In each order that can read it; once, under None, if the two agree."""
    found: list[tuple[Order | None, Calculation]] = []
    errors = []
    for order in VALUES:
        try:
            found.append((order, calculate(text, order, ta_marbuta)))
        except InputError as error:
            errors.append(error)
    if not found:
        raise errors[0]
    said = [
        (c.written, [(q.notation, q.remarks()) for q in c.quantities], c.chronogram, c.equations) for _o, c in found
    ]
    return [(None, found[0][1])] if not errors and said[0] == said[1] else found


def readings(text: str, suggested: str = "") -> list[Written]:
    """For a person to choose from: one quantity as written, and then with other dots in one place.

    In the order of letters that gives the `suggested` value; if neither does, in both.
    """
    found = [read_quantities(text, order) for order in VALUES] if len(text) <= LONGEST_INPUT else []
    whole = [each[0] for each in found if len(each) == 1]
    whole = [quantity for quantity in whole if quantity.notation == suggested][:1] or whole
    choices: dict[str, Written] = {}
    for quantity in [*whole, *(changed for each in whole for _old, _new, changed in each.redotted())]:
        if not quantity.is_doubtful:
            letters = " ".join(numeral.reading.letters for numeral in quantity.numerals)
            choices.setdefault(quantity.notation, Written(letters, quantity.notation))
    return list(choices.values())


def with_next_word(text: str, value: str, following: str) -> Written | None:
    """The run `text`, whose value is `value`, with the first of the `following` words as one more place."""
    if len(text) > LONGEST_INPUT:
        return None
    words, index = words_of(text + following), len(words_of(text))
    longer = words.text[: words.end(index)]
    for order in VALUES:
        run, whole = read_run(text, order), read_run(longer, order)
        if run and whole and run.notation == value and possible_place(words, index, {}, order):
            return Written(longer, whole.notation)
    return None


def _checked(text: str) -> str:
    if len(text) > LONGEST_INPUT:
        raise InputError(
            _("The calculator takes %(most)s characters at most. Upload a longer text.", most=LONGEST_INPUT)
        )
    return "".join(character for character in text if unicodedata.category(character) != "Cf").strip()


def to_letters(number: str, order: Order = "eastern") -> Written:
    """From a whole number, a decimal such as `23.5`, or a sexagesimal such as `23;35,20`."""
    number, is_exact = _checked(number), True
    if places := sexagesimal.parse(number):
        if max(places[1:], default=0) > 59:
            raise InputError(_("A sexagesimal place after the semicolon must lie between 0 and 59."))
    elif match := _DECIMAL.fullmatch(number):
        digits = match[2] or ""
        value = Fraction(int(match[1].replace(",", "") + digits), 10 ** len(digits))
        count = next((n for n in range(MOST_DECIMALS) if (value * 60**n).denominator == 1), MOST_DECIMALS)
        places = sexagesimal.places_of(value, count)
        is_exact = sexagesimal.value_of(places) == value
    else:
        raise InputError(_("Type a number such as 365, 23.5 or 23;35, or Arabic letters."))
    return Written(" ".join(write(place, order) for place in places), sexagesimal.notation(places), is_exact)


def read_run(text: str, order: Order = "eastern", signs: bool = False) -> Quantity | None:
    """Every word as a place of one number; None if there is no word. With `signs`, the first is a zodiac sign."""
    numerals: list[Numeral] = []
    for match in _PLACE.finditer(text):
        letters = plain(match[0])
        for place in (fused_places(letters, order) or [letters]) if letters else []:
            numerals.append(Numeral(*match.span(), read(place, order, LARGEST), rank=len(numerals)))
    if not numerals:
        return None
    sign = numerals[0].reading.value
    if signs and len(numerals) > 1 and sign is not None and sign < len(cues.SIGN_NAMES):
        within = tuple(Numeral(n.start, n.end, n.reading, rank=n.rank - 1) for n in numerals[1:])
        return Quantity(numerals[0].start, numerals[-1].end, within, order, sign)
    return Quantity(numerals[0].start, numerals[-1].end, tuple(numerals), order)


def read_quantities(text: str, order: Order = "eastern") -> list[Quantity]:
    """Typed numerals, with or without units and a zodiac sign. Empty for a phrase, which is no numeral."""
    words = words_of(_checked(text))
    normal = [words.normal(index) for index in range(len(words))]
    if not any(word in cues.UNITS or word in cues.SIGNS for word in normal):
        run = read_run(words.text, order)
        numerals = run.numerals if run else ()
        # Typed whole, محمد is a name and not مح مد set without a space.
        is_phrase = any(len(n.reading.letters) > 3 and not n.reading.regular for n in numerals)
        is_phrase |= len({n.start for n in numerals}) < len(numerals)
        return [run] if run and not is_phrase and len(numerals) <= LONGEST_RUN else []
    tagged = {}
    for index, word in enumerate(normal):
        if word in cues.UNITS or word in cues.SIGNS or word in ("من", "في", "برج"):
            continue
        if not form_of(words.letters(index), order):
            return []
        follows_unit = index and (normal[index - 1] in cues.UNITS or normal[index - 1] in cues.SIGNS)
        if word != "و" or words.normal(index + 1) in cues.UNITS or not (follows_unit or _is_joint(words, index)):
            tagged[index] = 1.0
    return quantities(words, tagged, order)


def _is_joint(words: Words, index: int) -> bool:
    """Whether a waw joins two places, as the one before the last place did."""
    return words.normal(index - 2) == "و" and words.normal(index - 1) != "و"


def read_equations(text: str, order: Order = "eastern") -> list[Equation]:
    """With coefficients in words, digits or letters."""
    words, numerals = words_of(_checked(text)), {}
    for index in range(len(words)):
        letters, following = words.letters(index), OTHERS.get(words.normal(index + 1))
        is_word = numeral_part(words.normal(index)) in VOCABULARY or letters in ZERO_SIGNS
        # Waw is 6 only before a plural, which cannot stand without a number.
        is_six = letters == "و" and following and following.kind in ("power", "coin") and not following.count
        is_six = is_six and not words.gap(index + 1).strip()
        is_word |= letters in ("لا", "ما") and words.normal(index + 1) in ("شيء", "شي", "مال")
        if is_six or (not is_word and Form.NONE < form_of(letters, order) <= Form.LARGE):
            numerals[index] = read(numeral_part(letters), order).value or 0
    return find_equations(words, numerals)
