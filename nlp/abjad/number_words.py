"""The vocabulary of numbers and of algebra, in normal forms."""

from dataclasses import dataclass
from typing import Literal

from nlp.abjad.cues import forms

Kind = Literal["number", "fraction", "power", "coin", "part", "unknown", "less", "equals", "and", "of", "whole"]


@dataclass(frozen=True)
class Sense:
    kind: Kind
    value: int = 0
    """A number's value, a fraction's denominator, a power's exponent, or which coin."""
    count: int = 1
    """2 for a dual, and 0 for a plural, which needs a number before it."""


def _senses(kind: Kind, value: int, singular: str, dual: str = "", plural: str = "") -> dict[str, Sense]:
    return {
        word: Sense(kind, value, count)
        for words, count in ((singular, 1), (dual, 2), (plural, 0))
        for word in forms(words)
    }


_STEMS = {3: "ثلاث ثلث", 4: "أربع", 5: "خمس", 6: "ست", 7: "سبع", 8: "ثمان ثماني ثمن", 9: "تسع"}
_FRACTIONS = {2: "نصف", 3: "ثلث", 4: "ربع", 5: "خمس", 6: "سدس", 7: "سبع", 8: "ثمن", 9: "تسع", 10: "عشر"}
_FRACTION_PLURALS = "أنصاف أثلاث أرباع أخماس أسداس أسباع أثمان أتساع أعشار"


def _with(stems: str, endings: str) -> str:
    return " ".join(stem + ending.strip("-") for stem in stems.split() for ending in endings.split())


NUMBERS = (
    _senses("number", 1, "واحد واحدا واحدة أحد أحدا إحدى")
    | _senses("number", 2, "اثنان اثنين اثنا اثني اثنتان اثنتين اثنتا اثنتي")
    | _senses("number", 10, "عشرة عشر عشرا")
    | _senses("number", 20, "عشرون عشرين")
    | _senses("number", 100, "مائة مئة")
    | _senses("number", 200, _with("مائت مئت", "ان ين ا ي"))
    | _senses("number", 1000, "ألف ألفا", "ألفان ألفين ألفي", "آلاف ألوف")
)
for _digit, _stems in _STEMS.items():
    NUMBERS |= _senses("number", _digit, _with(_stems, "- ة ا"))
    NUMBERS |= _senses("number", 10 * _digit, _with(_stems, "ون ين"))
    NUMBERS |= _senses("number", 100 * _digit, _with(_stems, "مائة مئة"))
NUMBERS |= _senses("number", 8, "ثمنية")
for _word in forms("ثمن ثمنا ثمنة"):
    del NUMBERS[_word]

FRACTIONS: dict[str, Sense] = {}
"""Several are spelled as numbers are, such as خمس, and only their neighbours tell which is meant."""
for (_denominator, _stem), _plural in zip(_FRACTIONS.items(), _FRACTION_PLURALS.split(), strict=True):
    _own = _with(_stem, "- ا ه ها")
    FRACTIONS |= _senses("fraction", _denominator, _own, _with(_stem, "ان ين ي اه يه"), _with(_plural, "- ه ها"))

OTHERS = (
    _senses("power", 1, "شيء شئ شيئا شيأ شيءا", "شيئان شيئين شيآن شيئي شيءان شيءين", "أشياء أشيا")
    | _senses("power", 1, "جذر جذرا جذره جذرها", "جذران جذرين جذري جذراه جذريه", "أجذار أجذاره أجذارها جذور جذوره")
    | _senses("power", 2, "مال مالا", "مالان مالين مالي", "أموال")
    | _senses("power", 3, "كعب كعبا مكعب مكعبا", "كعبان كعبين كعبي مكعبان مكعبين", "كعاب كعوب أكعب أكعاب مكعبات")
    | _senses("coin", 0, "", "", "آحاد عدد عددا أعداد")
    | _senses("coin", 1, "درهم درهما", "درهمان درهمين", "دراهم")
    | _senses("coin", 2, "دينار دينارا", "ديناران دينارين", "دنانير")
    | _senses("part", 0, "جزء جزءا جزأ جزئا", "جزءان جزءين جزآن جزأين جزئين جزئان", "أجزاء")
    | _senses("unknown", 0, "نصيب نصيبا نصيبان نصيبين نصيبي أنصباء وصية وصيتان وصيتين وصايا سهم سهما سهمان سهمين أسهم")
    | _senses("unknown", 0, "عبد عبدا عبدين بقية تركة قيمة مثل مثلا مثلي أمثال أمثاله ضعف ضعفي أضعاف")
    | _senses("less", 0, "إلا غير سوى")
    | _senses("equals", 0, "يعدل تعدل يعدلان تعدلان يعدلون يعادل تعادل يعادلان عدل عادل يساوي تساوي يساويان")
    | _senses("equals", 0, _with("معادل مساوي", "- ا ة ان ين") + " مساو")
    | _senses("and", 0, "و")
    | _senses("of", 0, "من")
    | _senses("whole", 0, "كامل كاملا كاملة تام تاما تامة")
)
"""`unknown` holds the quantities that an equation in one unknown cannot express, such as an heir's share."""

VOCABULARY = FRACTIONS.keys() | NUMBERS.keys() | OTHERS.keys()


def cardinal(words: list[str], at: int) -> tuple[int, int] | None:
    """The whole number that the words spell from `at`, and where it ends. The conjunction is a word of its own."""
    small, end = _below_thousand(words, at)
    thousand = NUMBERS.get(words[end]) if end < len(words) else None
    if not thousand or thousand.value != 1000 or not (small or thousand.count):
        return (small, end) if small else None
    total, end = 1000 * (small or thousand.count), end + 1
    rest, rest_end = _below_thousand(words, end + 1) if words[end : end + 1] == ["و"] else (0, end)
    return (total + rest, rest_end) if rest else (total, end)


def _below_thousand(words: list[str], at: int) -> tuple[int, int]:
    """Hundreds, units and tens, each at most once: in that order, or the hundreds last, as dates have them."""

    def value(index: int) -> int:
        return NUMBERS[words[index]].value if index < len(words) and words[index] in NUMBERS else 0

    total, end, taken = 0, at, ""
    while True:
        here = end + 1 if taken else end
        if taken and words[end:here] != ["و"]:
            break
        number, width = value(here), 1
        if 0 < number < 10 and value(here + 1) == 10:
            number, width = number + 10, 2
        elif 2 < number < 10 and value(here + 1) == 100:
            number, width = number * 100, 2
        rank = "h" if number >= 100 else "u" if number < 10 else "t" if number >= 20 else "ut"
        if not 0 < number < 1000 or set(rank) & set(taken) or (rank == "u" and "t" in taken):
            break
        total, end, taken = total + number, here + width, taken + rank
    return total, end
