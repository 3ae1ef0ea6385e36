"""Tagged sentences from templates: equations in the paper's manner, astronomy, lists and geometry."""

import random
import re
from collections.abc import Callable, Collection, Sequence

from nlp.abjad.letters import write
from nlp.abjad.tagger.features import WINDOW, Form, Passage, Tag, form_of
from nlp.abjad.training.templates import TEMPLATES

_CODES = {"": Tag.OTHER, "N": Tag.NUMERAL, "R": Tag.ROOT, "S": Tag.SQUARE, "C": Tag.CUBE, "E": Tag.EQUALS}
_CODES["P"] = Tag.OPERATION
_WORD = re.compile(r"([\u0621-\u064a]+)(?:=([A-Z]))?")
_SLOT = re.compile(r"\{(\w+)\}")
_CHOICE = re.compile(r"<([^<>]*)>")
_UNITS = [
    "<درجة|درجة|جزءا|جزءا|درجات|أجزاء|يوما|ساعة|زمانا>",
    "<دقيقة|دقيقة|دقائق>",
    "<ثانية|ثانية|ثوان|ثواني>",
    "<ثالثة|ثوالث>",
    "<رابعة|روابع>",
    "<خامسة|خوامس>",
    "<سادسة|سوادس>",
]
_SIGNS = "<الحمل|الثور|الجوزاء|السرطان|الأسد|السنبلة|الميزان|العقرب|القوس|الجدي|الدلو|الحوت>"
_PLANETS = "<الشمس|القمر|زحل|المشتري|المريخ|الزهرة|عطارد|الرأس|الذنب|الأوج|الطالع>"
_COUNTED = "<يوما|يوما|سنة|شهرا|مرة|ساعة|ميلا|فرسخا|ذراعا|كوكبا|درجة|جزءا|دقيقة|إصبعا|قسما|بابا>"
_TERMS = [
    "{k} <أشياء|شيئا|أجذار|أجذاره|جذرا|جذور>=R",
    "{k} <أموال|مالا>=S",
    "{k} <كعاب|كعبا|أكعب|كعوب>=C",
    "{k} <درهما|دراهم|من العدد|أحدا|دينارا>",
    "<مال|مالان|مالين|مالا|نصف مال|ربع مال|مال=S مال|{k} أموال=S مال>=S",
    "<شيء|شيئان|شيئين|جذر|جذران|شئ|نصف شيء|ثلثا جذر>=R",
    "<كعب|كعبان|مكعب|مال=S كعب|كعب=C كعب>=C",
]
_SLIPS = [("ز", "ر"), ("ز", "ر"), ("ي", "ب"), ("ي", "ت"), ("ن", "ف"), ("ف", "غ")]
_POINTS = "ااببججددههززححططككللممنن" + "سسعفصقرشتثوي"


def parse(marked: str) -> Passage:
    """A word's tag follows it as `=N`."""
    pieces = _WORD.split(marked)
    return Passage(pieces[1::3], pieces[::3], [_CODES[code or ""] for code in pieces[2::3]])


class Writer:
    """Fills templates. `<a|b>` is a choice, and `{name}` calls the method of that name."""

    def __init__(self, everyday: Collection[str], seed: int = 0, templates: Sequence[str] = TEMPLATES) -> None:
        self.everyday, self.random, self.templates = set(everyday), random.Random(seed), templates
        self._spaced_points = False

    def fill(self, template: str) -> str:
        chosen = _CHOICE.sub(lambda match: self.random.choice(match[1].split("|")), template)
        return _SLOT.sub(lambda match: self.fill(getattr(self, match[1])()), chosen)

    def sentence(self) -> Passage:
        self._spaced_points = self.chance(0.45)
        return parse(f" {self.fill(self.random.choice(self.templates))}{self.random.choice(['', '', '', '،', '.'])} ")

    def window(self, filler: Callable[[], Passage] | None = None) -> Passage:
        """A sentence among others, or among the filler's words, or alone."""
        passage, neighbour = self.sentence(), filler if filler and self.chance(0.6) else self.sentence
        if self.chance(0.8):
            passage = neighbour() + passage + neighbour()
        spare = WINDOW - len(passage.words)
        before = self.random.randint(min(spare, 0), max(spare, 0))
        return passage.padded(before, spare - before) if spare >= 0 else passage.part(-before, WINDOW - before)

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def letters(self, value: int) -> str:
        letters = write(value)
        return letters[:-1] + "ى" if letters[-1] == "ي" and self.chance(0.4) else letters

    def _value(self) -> int:
        return self.random.randint(1, self.random.choice([12, 30, 30, 59, 59, 59, 99, 180, 366, 366, 1500]))

    def k(self) -> str:
        """Any numeral, even one that spells an everyday word."""
        return (
            self.letters(self.random.choice([31, 35, 36, 41, 6, 11, 14]) if self.chance(0.12) else self._value()) + "=N"
        )

    def n(self) -> str:
        """A numeral that can be recognised with no unit beside it."""
        while (letters := self.letters(self._value())) in self.everyday:
            pass
        return letters + "=N"

    def round(self) -> str:
        """The numbers that astronomers use most."""
        return (
            self.letters(self.random.choice([12, 15, 24, 30, 60, 60, 90, 90, 120, 180, 270, 354, 360, 365, 366])) + "=N"
        )

    def place(self) -> str:
        if self.chance(0.04):
            return self.random.choice(["ة=N", "ة=N", "ه=N", "٠", "0"])
        letters = self.letters(
            self.random.choice([31, 35, 36, 41]) if self.chance(0.08) else self.random.randint(1, 59)
        )
        slipped = letters.replace(*self.random.choice(_SLIPS))
        return (slipped if self.chance(0.12) and form_of(slipped) else letters) + "=N"

    def run(self) -> str:
        first = self.random.choice([self.n, self.n, self.k, self.place, self.place, lambda: "ة=N"])()
        places = [first, *(self.place() for _ in range(self.random.choice([1, 1, 1, 1, 2, 2, 2, 3, 4, 5])))]
        if all(place[:-2] in self.everyday or "=" not in place for place in places):
            return self.run()
        if self.chance(0.03):
            return "- ".join(places) + "-"
        return f"({' '.join(places)})" if self.chance(0.08) else " ".join(places)

    def measured(self) -> str:
        first = self.random.choice([0, 0, 0, 1])
        units = _UNITS[first : first + self.random.choice([1, 1, 2, 2, 2, 3, 3, 4, 6])]
        joint, bare = self.random.choice([" و ", " و ", " و", " و", " "]), self.chance(0.15)
        head = f"{self.k()} {units[0]}" + (f" من {_SIGNS}" if not first and self.chance(0.15) else "")
        tail = [f"{self.letters(self.random.randint(1, 59))}=N{'' if bare else ' ' + unit}" for unit in units[1:]]
        return joint.join([head, *tail])

    def q(self) -> str:
        return self.random.choice([*[self.run] * 6, *[self.measured] * 3, self.n, self.n, self.round])()

    def coordinate(self) -> str:
        first, second = self.letters(self.random.randint(10, 130)), self.place()
        fused = first + second[:-2]
        if self.chance(0.15) and form_of(fused) == Form.FUSED:
            return fused + "=N"
        if self.chance(0.3) and form_of(first.replace("ز", "ر")):
            first = first.replace("ز", "ر")
        text = f"{first}=N {self.random.choice([second, second, second, second, second, 'T', ''])}".strip()
        return f"({text})" if self.chance(0.35) else text

    def year(self) -> str:
        value = self.random.randint(101, 999)
        return self.random.choice(["", "", "ا", "غ", "غ", "بغ"]) + self.letters(value) + "=N"

    def series(self) -> str:
        value, step, growth = self.random.randint(1, 9), self.random.randint(1, 7), self.random.choice([0, 0, 1, 2, 3])
        factor, values = self.random.choice([1, 1, 1, 2, 3]), list[str]()
        while value < 2000 and len(values) < self.random.choice([3, 4, 6, 9, 14]):
            values.append(self.letters(value) + "=N")
            value, step = value + step if factor == 1 else value * factor, step + growth
        joint = self.random.choice([" ", " ", " ", " ", " و ", " و", "، "])
        return joint.join(values[self.random.choice([0, 0, 1]) :][:: self.random.choice([1, 1, 1, -1])])

    def item(self) -> str:
        return self.random.choice([self.letters(self.random.randint(1, 50))] * 8 + ["أ", "ب", "و"]) + "=N"

    def ordinal(self) -> str:
        return self.letters(self.random.randint(1, 60)) + "=N"

    def book(self) -> str:
        return self.letters(self.random.choice([1, 1, 1, 2, 3, 4, 5, 6, 7, 10, 11])) + "=N"

    def _points(self, count: int) -> str:
        if count == 2 and not self._spaced_points and self.chance(0.35):
            return self.random.choice("ككللممننسع") + self.random.choice("ابجدهزحط")
        name = (" " if self._spaced_points else "").join(self.random.sample(_POINTS, count))
        return f"({name})" if self.chance(0.06) else name

    def p1(self) -> str:
        return self._points(1)

    def p2(self) -> str:
        return self._points(2)

    def p3(self) -> str:
        return self._points(3)

    def side(self) -> str:
        terms = self.random.sample(_TERMS, self.random.choice([1, 1, 2, 2, 3]))
        return "".join(f"{term} <و|و|و|إلا>=P " for term in terms[:-1]) + terms[-1]

    def equation(self) -> str:
        text = self.fill("{side} <يعدل|تعدل|يعدل|تعدل|يعادل|يعدلان>=E {side}")
        return text.replace(" و=P ", " و") if self.chance(0.4) else text

    def sign(self) -> str:
        return _SIGNS

    def planet(self) -> str:
        return _PLANETS

    def counted(self) -> str:
        return "{k} " + _COUNTED
