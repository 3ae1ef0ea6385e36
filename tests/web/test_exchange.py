import csv
import io
import json
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import etree

from nlp.messages import InputError, _
from nlp.results import Finding, Place
from webapp.annotations import review, services
from webapp.annotations.exchange import anchoring
from webapp.annotations.exchange.importing import import_w3c
from webapp.annotations.exchange.w3c_reading import Selector, Target, raw_items
from webapp.annotations.models import Annotation
from webapp.annotations.suggestions import suggest
from webapp.jobs.models import Job
from webapp.projects.services import create_project
from webapp.texts import corrections
from webapp.texts.importing import start_upload

TEXT = "\U0001f4dc قال زيد\nفي بغداد ثم قال زيد"


@pytest.fixture
def annotated(add_text, owner, member, scheme):
    old = add_text(f"{TEXT} تم").version
    colleague = member("annotator")
    note = services.annotate(colleague, old, 6, 12, "زيد\nفي", scheme["Person"], "=two\nlines <b>")
    services.reply(owner, note, "a reply")
    services.annotate(owner, old, len(TEXT) + 1, len(TEXT) + 3, "تم", scheme["Remark"], "to be orphaned")
    suggest(Job.objects.first(), "finder", old, [Finding(Place("", 13, 18), _("Town"), 0.75, _("A city"), "7")])
    review.decide(owner, Annotation.objects.get(quote="بغداد"), 1, "accepted", {"label": scheme["Place"], "value": "8"})
    return corrections.correct(owner, old, 0, TEXT)


def exported(browser, project, extension):
    return browser.get(f"/p/{project.pk}/annotations.{extension}").getvalue()


def test_the_w3c_form_comes_back_without_loss(annotated, browser, project, owner, work):
    data = exported(browser, project, "jsonld")
    other = create_project(owner, "Other")
    start_upload(owner, other, [("Text.txt", TEXT.encode())], {})
    work()
    report = import_w3c(owner, other, data)
    assert (report.added, report.replies, report.problems) == (3, 1, [])

    def items(document):
        return json.loads(re.sub(r"/v/\d+/", "", document.decode()))["first"]["items"]

    assert items(exported(browser, other, "jsonld")) == items(data)
    again = import_w3c(owner, other, data)
    assert (again.added, again.replies, again.known) == (0, 0, 3)


def foreign(**selector):
    return {
        "type": "Annotation",
        "bodyValue": "note",
        "target": {"source": "x", "selector": {"type": "TextQuoteSelector", **selector}},
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_another_programs_annotation_is_placed_only_where_there_is_no_doubt(add_text, owner, project, encoding):
    items = [foreign(exact="زيد"), foreign(exact="زيد", prefix="ثم قال "), foreign(exact="عمرو"), {"target": 3}]
    report = import_w3c(owner, project, json.dumps(items, ensure_ascii=False).encode(encoding), add_text(TEXT))
    assert [number for number, _problem in report.problems] == [1, 3, 4]
    assert Annotation.objects.get().start == TEXT.rindex("زيد")


KEYS = st.sampled_from(
    ["target", "selector", "type", "exact", "body", "value", "items", "first", "creator", "id", "start"]
)
JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(["", "\0", "\ud800", "بغداد", "TextQuoteSelector"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)


def test_any_json_is_imported_or_refused_with_a_reason(add_text, owner, project):
    manuscript = add_text(TEXT)

    @settings(derandomize=True, max_examples=80, deadline=None, suppress_health_check=list(HealthCheck))
    @given(JSON, KEYS)
    def check(value, key):
        for document in (value, foreign(exact="بغداد") | {key: value}):
            try:
                report = import_w3c(owner, project, json.dumps(document).encode(), manuscript)
            except InputError as error:
                assert str(error)
            else:
                assert report.added + report.known + len(report.problems) > 0

    check()


def test_tei_points_at_the_words_and_keeps_machine_and_human_apart(annotated, browser, project):
    root, tei = etree.fromstring(exported(browser, project, "xml")), {"t": "http://www.tei-c.org/ns/1.0"}
    text = root.xpath("string(//t:ab)", namespaces=tei)
    pointed = {
        each.getparent().get("type"): text[int(start) : int(start) + int(length)]
        for each in root.xpath("//t:annotation", namespaces=tei)
        for start, length in re.findall(r",(\d+),(\d+)\)", each.get("target"))
    }
    assert (text, pointed) == (TEXT, {"human": "زيد\nفي", "machine": "بغداد"})


def test_the_sheet_keeps_what_the_method_said_beside_the_correction(annotated, browser, project):
    rows = {
        row["Words"]: row for row in csv.DictReader(io.StringIO(exported(browser, project, "csv").decode("utf-8-sig")))
    }
    columns = ("Origin", "Machine label", "Machine value", "Human label", "Human value", "Reviewer")
    assert [rows["بغداد"][column] for column in columns] == ["machine", "Town", "7", "Place", "8", "Owner"]
    assert rows["زيد\nفي"]["Note"] == "'=two\nlines <b>"


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from(["قال زيد ", "حدثنا عمرو ", "في "]), min_size=20, max_size=80).map("".join), st.data())
def test_the_index_places_moved_words_just_as_a_scan_does(text, data):
    start, length = data.draw(st.integers(0, len(text) - 24)), data.draw(st.integers(24, 90))
    words = text[start : start + length]
    expected = [at for at in range(len(text)) if text.startswith(words, at)]
    assert sorted(anchoring.Anchorer(text)._look_up(words)) == expected


def test_endless_searching_stops_but_well_quoted_annotations_still_go_in(monkeypatch):
    text = " ".join(map(str, range(1000)))
    monkeypatch.setattr(anchoring, "MOST_SEARCHED", 100 * len(text))
    anchorer = anchoring.Anchorer(text)

    def span(words):
        return anchorer.span(Target(Selector("TextQuoteSelector", exact=words)))

    with pytest.raises(InputError, match="Too many annotations"):
        [span("999") for _time in range(200)]
    assert span(text[2000:2040]) == (2000, 2040)


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"[" * 100_000, "nests too deeply"), (b"[" + b"[]," * 8_000_000, "250,000 annotations")],
    ids=["depth", "values"],
)
def test_json_past_the_limits_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        raw_items(data)
