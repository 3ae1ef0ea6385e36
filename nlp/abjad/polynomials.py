"""An equation in modern notation, and its positive roots."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from xml.etree.ElementTree import Element, SubElement, tostring

from nlp.messages import Message, _

HIGHEST_POWER = 12
_LARGEST_FACTORED = 10**15
"""sympy factors the coefficients in search of a short form, which for larger ones can take hours."""

Term = tuple[Fraction, int]
"""A coefficient and the power of the unknown."""
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Root:
    exact: str
    """Such as `3`, `8/3` or `-1 + √5`; empty where no short form is known."""
    value: float

    def __str__(self) -> str:
        if not self.exact:
            return f"x ≈ {self.value:.7g}"
        return f"x = {self.exact}" + (f" ≈ {self.value:.7g}" if "√" in self.exact or "^" in self.exact else "")


@dataclass(frozen=True)
class Formula:
    """Both sides, term by term as in the text."""

    left: tuple[Term, ...]
    right: tuple[Term, ...]

    def __str__(self) -> str:
        """For programs: `x^2 + 8/3*x = 39`."""
        return " = ".join(_side(side, typeset=False) for side in (self.left, self.right))

    @property
    def display(self) -> str:
        """For people: `x² + (8/3)x = 39`."""
        return " = ".join(_side(side, typeset=True) for side in (self.left, self.right))

    @property
    def mathml(self) -> str:
        """Built from the coefficients alone, so that it holds none of the user's text."""
        math = Element("math", xmlns="http://www.w3.org/1998/Math/MathML", dir="ltr")
        row = SubElement(math, "mrow")
        _mathml_side(row, self.left)
        SubElement(row, "mo").text = "="
        _mathml_side(row, self.right)
        return tostring(math, encoding="unicode")

    @cached_property
    def difference(self) -> dict[int, Fraction]:
        """The left side less the right, by power."""
        totals: dict[int, Fraction] = defaultdict(Fraction)
        for sign, side in ((1, self.left), (-1, self.right)):
            for coefficient, power in side:
                totals[power] += sign * coefficient
        return {power: total for power, total in totals.items() if total}

    @cached_property
    def roots(self) -> tuple[Root, ...]:
        """The positive ones, smallest first."""
        if len(self.difference) < 2:
            return ()
        # Importing sympy takes longer than reading a book that has no equations.
        import sympy

        terms = {(power,): sympy.Rational(value) for power, value in self.difference.items()}
        polynomial = sympy.Poly.from_dict(terms, sympy.Symbol("x"))
        height = polynomial.clear_denoms(convert=True)[1].primitive()[1].max_norm()
        if height > _LARGEST_FACTORED and polynomial.degree() > 1:
            # No root but 0 is smaller than about 1 / height, so each is found to nine digits.
            ranges = polynomial.sqf_part().intervals(inf=0, eps=sympy.Rational(1, 10**9 * height), fast=True, sqf=True)
            return tuple(Root("", float(high)) for _low, high in ranges if high > 0)
        found = dict.fromkeys(polynomial.real_roots())
        return tuple(
            Root("" if root.has(sympy.CRootOf) else _radicals(str(root)), float(root)) for root in found if root > 0
        )

    def solution(self) -> Message:
        if not self.difference:
            return _("The two sides are the same, so it holds for every x.")
        if not self.roots:
            return _("It has no positive root.")
        return _("Solution: %(roots)s.", roots="; ".join(map(str, self.roots)))


def _radicals(expression: str) -> str:
    head, *rest = expression.replace("**", "^").replace("*sqrt(", "sqrt(").split("sqrt(")
    return "√".join([head, *(part.replace(")", "", 1) for part in rest)]).replace("*", "·")


def _side(terms: tuple[Term, ...], typeset: bool) -> str:
    text = ""
    for coefficient, power in terms:
        size, minus = abs(coefficient), "−" if typeset else "-"
        raised = "" if power < 2 else str(power).translate(_RAISED) if typeset else f"^{power}"
        if not power:
            term = str(size)
        elif size == 1:
            term = f"x{raised}"
        elif typeset:
            term = f"{size}x{raised}" if size.denominator == 1 else f"({size})x{raised}"
        else:
            term = f"{size}*x{raised}"
        text += f" {minus if coefficient < 0 else '+'} {term}" if text else term
    return text


def _mathml_side(row: Element, terms: tuple[Term, ...]) -> None:
    for index, (coefficient, power) in enumerate(terms):
        size = abs(coefficient)
        if index:
            SubElement(row, "mo").text = "−" if coefficient < 0 else "+"
        if size.denominator > 1:
            fraction = SubElement(row, "mfrac")
            SubElement(fraction, "mn").text = str(size.numerator)
            SubElement(fraction, "mn").text = str(size.denominator)
        elif size != 1 or not power:
            SubElement(row, "mn").text = str(size)
        if power > 1:
            raised = SubElement(row, "msup")
            SubElement(raised, "mi").text = "x"
            SubElement(raised, "mn").text = str(power)
        elif power:
            SubElement(row, "mi").text = "x"
