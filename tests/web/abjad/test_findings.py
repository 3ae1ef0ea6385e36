import csv
import io

from webapp.annotations import review, services
from webapp.annotations.labels import save_label
from webapp.annotations.models import State


def exported(browser, project):
    text = browser.get(f"/p/{project.pk}/abjad/findings.csv").getvalue().decode("utf-8-sig")
    return [(row["Volume"], row["Page"], row["Machine value"]) for row in csv.DictReader(io.StringIO(text))]


def panel(browser, annotation):
    return browser.get(f"/a/{annotation.pk}/panel/").text


def test_findings_are_exported_with_volume_and_page_unless_rejected(zij, decode, browser, owner, project):
    decode(zij)
    numeral = project.annotations.get(value="23;35")
    save_label(owner, numeral.label, "Number", "red", "", "")
    assert exported(browser, project) == [("2", "14", "23;35"), ("2", "15", "x² + 10x = 39")]
    review.decide(owner, numeral, 1, State.REJECTED)
    assert exported(browser, project) == [("2", "15", "x² + 10x = 39")]
    kinds = browser.get(f"/p/{project.pk}/abjad/").context["kinds"]
    assert [(label.name, count["proposed"], count["rejected"]) for label, count in kinds] == [
        ("Number", 0, 1),
        ("Equation", 1, 0),
    ]


def test_an_equation_is_typeset_and_a_corrected_one_is_solved_again(zij, decode, browser, owner, project):
    page = browser.get(decode(zij).get_absolute_url()).text
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in page
    assert "x = 3" in page
    equation = project.annotations.get(label__name="Equation")
    services.edit(owner, equation, 1, {"value": "x^2 + 10x = 56"})
    assert all(words in panel(browser, equation) for words in ("<mn>56</mn>", "x = 4"))
    services.edit(owner, equation, 2, {"value": "<b>x</b> = 1"})
    assert "<b>" not in panel(browser, equation)


def test_other_dots_are_offered_only_to_those_who_may_choose(zij, decode, browser, project, as_user, member):
    decode(zij)
    numeral = project.annotations.get(value="23;35")
    assert 'name="value" value="28;35"' in panel(browser, numeral)
    assert 'value="28;35"' not in panel(as_user(member("viewer")), numeral)
