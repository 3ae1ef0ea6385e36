"""Reading modern notation back, so that an equation that a person has corrected can be typeset and solved."""

import re
import unicodedata
from fractions import Fraction

from nlp.abjad.polynomials import HIGHEST_POWER, Formula, Term

LONGEST = 200

_NUMBER = r"[0-9]{1,18}(?:/[1-9][0-9]{0,17}|\.[0-9]{1,9})?"
_TERM = re.compile(rf"(?:({_NUMBER})|\(({_NUMBER})\))?(?:\*?(x)(?:\^([0-9]{{1,2}}))?)?")
_RAISED = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹]+")


def parse(text: str) -> Formula | None:
    """From `x² + (8/3)x = 39` or `x^2 + 8/3*x = 39`; None for anything else."""
    if len(text) > LONGEST or text.count("=") != 1:
        return None
    text = _RAISED.sub(lambda power: "^" + unicodedata.normalize("NFKC", power[0]), text.replace("−", "-"))
    left, right = map(_side, text.split("="))
    return Formula(left, right) if left and right and "x" in text else None


def _side(text: str) -> tuple[Term, ...]:
    parts, terms = ["+", *re.split("([+-])", text)], []
    for sign, term in zip(parts[::2], parts[1::2], strict=True):
        # Only the space before x is dropped: `2 1/2` is not 21/2.
        match = _TERM.fullmatch(re.sub(r"\s+(?=[x*])", "", term.strip()))
        if not match or not match[0]:
            return ()
        size, power = Fraction(match[1] or match[2] or 1), int(match[4] or 1) if match[3] else 0
        if power > HIGHEST_POWER:
            return ()
        terms.append((-size if sign == "-" else size, power))
    return tuple(terms)
