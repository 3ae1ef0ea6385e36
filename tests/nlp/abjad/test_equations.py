from fractions import Fraction
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp.abjad.calculator import read_equations
from nlp.abjad.letters import write
from nlp.abjad.number_words import VOCABULARY
from nlp.abjad.polynomials import Formula

quick = settings(derandomize=True, max_examples=200, deadline=None)


@pytest.mark.parametrize(
    ("text", "equations"),
    [
        ("مال وعشرة أجذاره يعدل تسعة وثلاثين درهما", "x^2 + 10*x = 39"),
        ("مال وأحد وعشرون من العدد يعدل عشرة أجذاره", "x^2 + 21 = 10*x"),
        ("ثلاثون إلا شيئا وثلثا يعدل شيئين", "30 - 4/3*x = 2*x"),
        ("مال مال وثلاثة أموال تعدل ثمانية وعشرين", "x^4 + 3*x^2 = 28"),
        ("باب المال\nمال وعشرة أجذاره\nيعدل تسعة وثلاثين", "x^2 + 10*x = 39"),
        ("كعب كعب يعدل ثمانية كعاب", "x^6 = 8*x^3"),
        ("خمس مال يعدل خمسة أجذار", "1/5*x^2 = 5*x"),
        ("خمسا مال يعدل جذرين", "2/5*x^2 = 2*x"),
        ("مال وثلث وربع يعدل تسعة عشر", "19/12*x^2 = 19"),
        ("نصف وثلث مال يعدل ثلاثين درهما", "5/6*x^2 = 30"),
        ("مالوعشرة أجذار تعدلتسعة وثلاثين", "x^2 + 10*x = 39"),
        ("فيكون مائة شيء وشيء معادلا لمائة ومال", "101*x = 100 + x^2"),
        ("الشيء يعدل سبعة أجزاء من أحد عشر جزءا من درهم", "x = 7/11"),
        ("أربعة أجزاء من خمسة وعشرين من مال تعدل جذرا", "4/25*x^2 = x"),
        ("مال و 10 أجذار يعدل ٣٩", "x^2 + 10*x = 39"),
        ("مال واحد يعدل ألفين وخمسمائة درهم", "x^2 = 2500"),
        ("ثلثة أموال تعدل ثلثة وثلثين درهما", "3*x^2 = 33"),
        ("مائة وعشرة دراهم ومال تعدل اثنين وعشرين شيئا", "110 + x^2 = 22*x"),
        ("عشرة أشياء إلا مالا تعدل أحدا وعشرين", "10*x - x^2 = 21"),
        ("شيء وثلثان يعدل عشرة", "5/3*x = 10"),
        ("مائة تعدل شيئا وثلثين", "100 = 5/3*x"),
        ("ثلاثمائة إلا عشرين درهما وإلا شيئين تعدل أربعة أشياء", "300 - 20 - 2*x = 4*x"),
        ("مال وثلث خمس مال يعدل ستة عشر", "16/15*x^2 = 16"),
        ("أربعة أموال تعدل عشرين درهما وخمس درهم", "4*x^2 = 101/5"),
        ("مال يعدل خمسة أجذاره فجذر المال خمسة", "x^2 = 5*x"),
        ("جذر يعدل ثلاثة من العدد فالجذر ثلاثة والمال الذي يكون منه تسعة", "x = 3"),
        ("مال وربع مال، وذلك يعدل عشرين", "5/4*x^2 = 20"),
        ("خمسة أموال تعدل ثمانين والمال الواحد خمس الثمانين", "5*x^2 = 80"),
        ("مال يعدل تسعة وجذره ثلاثة", "x^2 = 9"),
        ("أربعة أجذار تعدل عشرين والجذر الواحد يعدل خمسة", "4*x = 20;x = 5"),
        ("مال يعدل جذرين وجذر المال اثنان", "x^2 = 2*x"),
        ("مال واحد وعشرون من العدد يعدل عشرة أجذاره", "x^2 + 21 = 10*x"),
        ("مال يعدل أربعة، ومالان يعدلان ثمانية", "x^2 = 4;2*x^2 = 8"),
        ("مائة ومال، إلا عشرين شيئا، يعدل أحدا وثمانين شيئا", "100 + x^2 - 20*x = 81*x"),
        ("فيكون مالا معادلا لأربعين شيئا إلا أربعة أموال فاجبرها", "x^2 = 40*x - 4*x^2"),
        ("المال والعشرة الأجذار تعدل تسعة وثلاثين", "x^2 + 10*x = 39"),
        ("عشرين شيئا ونصف شيء تعدل مائة درهم ومالا", "41/2*x = 100 + x^2"),
        ("مال وأربعة أجذار ونصف تعدل اثني عشر ونصفا", "x^2 + 9/2*x = 25/2"),
        ("أوصى لرجل فبقي ثلثا مال يعدل ستين درهما", "2/3*x = 60"),
        ("نصف سدس مال يعدل ثلاثة دراهم", "1/12*x^2 = 3"),
        ("ثلاثة أموال إلا شيئين وربعا تعدل سبعة وثلاثين وثلثين", "3*x^2 - 9/4*x = 113/3"),
        ("فالشئ الواحد يعدل مائتين وثمانية أجزاء من أحد عشر", "x = 2208/11"),
        ("مائة وثلاثة أرباع شئ تعدل شيئين", "100 + 3/4*x = 2*x"),
        ("مائة وأربعة أشياء تعدل مالا", "100 + 4*x = x^2"),
        ("مالان وكب أشياء تعدل ند درهما", "2*x^2 + 22*x = 54"),
        ("مال و و أجذار تعدل يو", "x^2 + 6*x = 16"),
    ],
)
def test_equations_in_words(text, equations):
    assert ";".join(str(equation.formula) for equation in read_equations(text)) == equations


@pytest.mark.parametrize(
    "text",
    [
        "مال يعدل جذرا وعددا",
        "عشرة في شيء يعدل مالا",
        "مال يعدل شيئا في نفسه",
        "مال يعدل 2.5",
        "مال يعدل جذر خمسة",
        "لا شيء يعدل درهما",
        "أموال تعدل جذورا",
        "ثلثا مال يعدل ثلاثة أنصباء",
        "نصيبان وأربعة أشياء تعدل عشرة",
        "عبد إلا شيئا يعدل شيئين",
        "صلاة تعدل ألف صلاة",
        "شيء يعدل عشر حسنات",
        "أتلف مال عادل (2) أو نفسه",
    ],
)
def test_what_cannot_be_read_whole_is_not_cut_to_fit(text):
    assert read_equations(text) == []


def test_open_wording_lowers_the_confidence_and_says_why():
    (equation,) = read_equations("مائة إلا شيئا وعشرين درهما تعدل مالا")
    assert equation.confidence < 0.8
    assert "إلا" in str(equation.cautions[0])


@pytest.mark.parametrize(
    ("text", "solution"),
    [
        ("مال وعشرة أجذاره يعدل تسعة وثلاثين درهما", "Solution: x = 3."),
        ("مال وأحد وعشرون يعدل عشرة أجذاره", "Solution: x = 3; x = 7."),
        ("مال يعدل اثني عشر", "Solution: x = 2√3 ≈ 3.464102."),
        ("كعب ومالان وعشرة أشياء تعدل عشرين", "Solution: x ≈ 1.368808."),
        ("مال وثلاثون يعدل جذرين", "It has no positive root."),
        ("شيئان يعدل شيئين", "The two sides are the same, so it holds for every x."),
    ],
)
def test_positive_roots(text, solution):
    assert str(read_equations(text)[0].formula.solution()) == solution


def test_mathml_holds_only_numbers_and_operators():
    (equation,) = read_equations('<b onclick="x">ثلثا مال إلا شيئا يعدل خمسة</b>')
    math = fromstring(equation.formula.mathml)
    assert list(math.itertext()) == ["2", "3", "x", "2", "−", "x", "=", "5"]
    assert equation.formula.display == "(2/3)x² − x = 5"


@quick
@given(st.integers(2, 999), st.integers(2, 999))
def test_coefficients_in_letters_are_read_at_their_value(roots, number):
    text = f"مال و {write(roots)} أجذار تعدل {write(number)} دراهم"
    expected = Formula(((Fraction(1), 2), (Fraction(roots), 1)), ((Fraction(number), 0),))
    # A few numerals spell a word of algebra, as شي does.
    spells_a_word = {write(roots), write(number)} & (VOCABULARY - {"و"})
    assert spells_a_word or [equation.formula for equation in read_equations(text)] == [expected]


@quick
@given(st.lists(st.sampled_from([*sorted(VOCABULARY), *["و", "يعدل", "مال", "شيء", "،", "0", "من"] * 40]), max_size=9))
def test_any_string_of_the_vocabulary_gives_sound_ranges(words):
    text = " ".join(words)
    for equation in read_equations(text):
        assert 0 <= equation.start < equation.end <= len(text)
        assert fromstring(equation.formula.mathml).tag.endswith("math")
