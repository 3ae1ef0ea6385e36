from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp.abjad import letters, sexagesimal
from nlp.abjad.calculator import calculate, read_quantities, read_run, to_letters
from nlp.messages import InputError

quick = settings(derandomize=True, max_examples=150, deadline=None)
ORDERS = st.sampled_from(["eastern", "maghribi"])


@pytest.mark.parametrize(
    ("word", "value"),
    [
        ("شسه", 365),
        ("ظعو", 976),
        ("ره", 205),
        ("قى", 110),
        ("اقصا", 1191),
        ("غثعح", 1578),
        ("بغ", 2000),
        ("ة", 0),
        ("کج", 23),
        ("یب", 12),
        ("هـ", 5),
        ("\ufb90\ufe9f", 23),
        ("كَجْ", 23),
        ("ك\u0305ج\u0305", 23),
        ("أ", 1),
    ],
)
def test_numerals_are_read_in_every_letter_form(word, value):
    reading = letters.read(word)
    assert (reading.value, reading.regular) == (value, True)


def test_the_orders_differ_in_six_letters():
    eastern, maghribi = letters.VALUES["eastern"], letters.VALUES["maghribi"]
    assert {letter for letter in eastern if eastern[letter] != maghribi[letter]} == set("سصضظغش")
    assert (letters.read("صه").value, letters.read("صه", "maghribi").value) == (95, 65)


@pytest.mark.parametrize("word", ["كپ", "كء", "كة", "كx", "ٮب"])
def test_a_letter_without_a_value_is_flagged_and_not_counted_as_zero(word):
    run = read_run(word)
    assert run.value is None
    assert run.notation == "?"
    assert "has no value" in str(run.remarks()[0])


def test_letters_out_of_order_keep_their_face_value_and_are_marked():
    run = read_run("لر")
    assert run.notation == "230?"
    assert [other.value for other in run.alternatives(run.numerals[0])] == [37]


def test_readings_that_differ_by_dots_are_offered_and_not_applied():
    assert {other.letters for other in letters.dot_alternatives("يج")} == {"نج", "يح", "نح"}
    run = read_run("كز فه")
    assert (run.places, run.decimal) == ([27, 85], "")
    assert [other.value for other in run.alternatives(run.numerals[1])] == [55]


@quick
@given(st.integers(0, letters.LARGEST), ORDERS)
def test_a_number_survives_being_written_in_letters(number, order):
    reading = letters.read(letters.write(number, order), order)
    assert (reading.value, reading.regular) == (number, True)


@quick
@given(st.integers(0, 2000), st.lists(st.integers(0, 59), min_size=1, max_size=6), ORDERS)
def test_a_sexagesimal_survives_being_written_in_letters(whole, parts, order):
    notation = sexagesimal.notation([whole, *parts])
    assert read_run(to_letters(notation, order).letters, order).notation == notation


def test_a_run_is_one_exact_quantity():
    (quantity,) = calculate("كج له").quantities
    assert (quantity.notation, quantity.value, quantity.decimal) == ("23;35", Fraction(283, 12), "≈ 23.5833")


@pytest.mark.parametrize(
    ("text", "notation"),
    [
        ("ة مب لح", "0;42,38"),
        ("(لبT )", "32;0"),
        ("مج ٠ يب", "43;0,12"),
        ("شسه يوما و يه دقيقة وكج ثانية", "365;15,23"),
        ("نط دقيقة و ح و يا و كز و لو", "0;59,8,11,27,36"),
        ("دقائق نط ح يز", "0;59,8,17"),
        ("ي ثوالث و و روابع", "0;0,0,10,6"),
        ("كج درجة و ل ثانية", "23;0,30"),
    ],
)
def test_typed_quantities(text, notation):
    assert [quantity.notation for quantity in read_quantities(text)] == [notation]


def test_places_set_without_a_space_are_parted_in_a_cell_but_not_in_a_typed_name():
    assert read_run("سامه").notation == "61;45"
    assert (calculate("محمد").quantities, calculate("محمد").chronogram.total) == ([], 92)


def test_zodiac_signs_are_resolved():
    assert read_quantities("كب يه من برج الجوزاء")[0].longitude == "82;15"
    assert read_run("ب كب يه", signs=True).longitude == "82;15"


def test_decimals_become_places_and_say_when_they_are_rounded():
    assert calculate("٢٣٫٥").written == to_letters("23;30")
    assert not to_letters("0.1234567").is_exact


@pytest.mark.parametrize("text", ["23;60", "-4", "1000000", "1;2;3", "ب" * 1001, "مال يعدل جذر خمسة"])
def test_the_calculator_refuses_what_it_cannot_convert(text):
    with pytest.raises(InputError):
        calculate(text)


@quick
@given(st.text("ابجهوكلسةء َـ0٣.;,-<T\nx", max_size=20) | st.text(max_size=10), ORDERS)
def test_the_calculator_answers_or_refuses_whatever_is_typed(text, order):
    try:
        found = calculate(text, order)
    except InputError:
        return
    for quantity in found.quantities:
        assert quantity.notation
        assert all(map(str, quantity.remarks()))
