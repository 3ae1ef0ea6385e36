from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp.abjad.calculator import readings
from nlp.abjad.notation import parse
from nlp.abjad.polynomials import HIGHEST_POWER, Formula

sizes = st.builds(Fraction, st.integers(1, 9999), st.integers(1, 60))
powers = st.integers(0, HIGHEST_POWER)
later = st.lists(st.tuples(sizes | sizes.map(lambda size: -size), powers), max_size=3)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(sizes, later, sizes, later)
def test_both_notations_are_read_back(first, left, second, right):
    formula = Formula(((first, 2), *left), ((second, 0), *right))
    assert parse(formula.display) == parse(str(formula)) == formula


@pytest.mark.parametrize("text", ["23;35", "3 = 3", "x = 1/0", "x^13 = 2", "2 1/2 x = 5", "x + = 1", "x = y", "x=1=1"])
def test_anything_else_is_no_equation(text):
    assert parse(text) is None


@pytest.mark.parametrize(
    ("text", "suggested", "expected"),
    [("كج له", "23;35", ["23;35", "28;35"]), ("صه", "", ["95", "65"]), ("قال الشيخ", "", [])],
)
def test_readings_begin_with_the_face_value(text, suggested, expected):
    assert [reading.notation for reading in readings(text, suggested)] == expected


def test_readings_keep_to_the_order_of_the_suggestion():
    assert readings("صه", "65")[0].notation == "65"
