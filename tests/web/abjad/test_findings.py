import csv
import io

import pytest

from webapp.annotations import review, services
from webapp.annotations.labels import save_label
from webapp.annotations.models import State


def sheet(browser, project):
    text = browser.get(f"/p/{project.pk}/abjad/findings.csv").getvalue().decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def exported(browser, project):
    return [(row["Volume"], row["Page"], row["Machine value"]) for row in sheet(browser, project)]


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


def test_the_export_has_context_and_keeps_a_correction_apart_from_the_machine_value(
    zij, decode, browser, owner, project
):
    decode(zij)
    numeral, equation = sheet(browser, project)
    assert (numeral["Letters"], numeral["Kind"], numeral["State"]) == ("كج له", "Abjad numeral", "Proposed")
    assert numeral["Words before"].endswith("الميل كله فوجدناه")
    assert numeral["Words after"].startswith("بالتقريب.")
    assert float(numeral["Machine decimal"]) == pytest.approx(23 + 35 / 60)
    assert (numeral["Human value"], equation["Machine decimal"]) == ("", "")
    review.decide(owner, project.annotations.get(value="23;35"), 1, State.ACCEPTED, {"value": "28;30"})
    row = sheet(browser, project)[0]
    assert (row["Machine value"], row["Human value"], row["Human decimal"]) == ("23;35", "28;30", "28.5")


def test_kinds_and_states_are_in_the_language_of_the_reader(zij, decode, browser, project, settings):
    decode(zij)
    browser.cookies[settings.LANGUAGE_COOKIE_NAME] = "ar"
    assert "Abjad numeral" not in browser.get(f"/p/{project.pk}/abjad/").text
    assert {"Abjad numeral", "Proposed", "proposed"}.isdisjoint(sheet(browser, project)[0].values())


def test_the_next_word_is_offered_only_where_it_can_be_a_place(zij, decode, browser, owner, project):
    decode(zij)
    numeral = project.annotations.get(value="23;35")
    assert "next word" not in panel(browser, numeral)
    services.edit(owner, numeral, 1, {"value": "23", "span": (numeral.version, numeral.start, numeral.start + 2, "كج")})
    assert 'name="quote" value="كج له"' in panel(browser, numeral)
    assert "Accept with the next word" in browser.get(f"/p/{project.pk}/review/?label={numeral.label_id}").text
    services.annotate(owner, numeral.version, numeral.start + 3, numeral.start + 5, "له", numeral.label)
    assert "next word" not in panel(browser, numeral)
