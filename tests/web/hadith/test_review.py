"""People's decisions on reports, and how they outlast reruns and corrections."""

import pytest
from django.utils import translation

from nlp.messages import InputError
from tests.hadith_samples import CHAIN, FASTING_RETOLD, REFERRING, SELLING, WASHING, corpus_zip
from webapp.annotations import review
from webapp.annotations import services as annotations
from webapp.hadith import installing, marks, reviewing, services, showing
from webapp.hadith.models import Report
from webapp.texts import places
from webapp.texts.corrections import correct
from webapp.texts.store import load_pieces


def now(report):
    return marks.marks_of(Report.objects.shown().filter(pk=report.pk))[0]


def names(report, state):
    return [name.key for name in now(report).named(state)]


@pytest.fixture
def confirm(owner):
    def as_seen(report, *topics):
        seen = now(report)
        reviewing.confirm(owner, report, seen.matn_start, seen.stamp, topics)

    return as_seen


@pytest.fixture
def move(owner):
    def to(report, word):
        text = now(report).report.text
        reviewing.move_boundary(owner, report, text.index(word) if word else len(text), len(text))

    return to


@pytest.fixture
def replace(owner, collection):
    def in_text(old, new):
        collection.manuscript.refresh_from_db()
        version = collection.manuscript.version
        correct(owner, version, 0, load_pieces(version)[0].replace(old, new, 1))

    return in_text


def test_reports_come_once_each_and_the_least_certain_first(collection, reports):
    order, step = [], reviewing.next_report(collection, "", None)
    while step:
        order.append(step[0])
        step = reviewing.next_report(collection, "", step[1])
    assert order == sorted(reports, key=lambda report: min(each.confidence for each in now(report).all))


def test_reviewed_and_suggested_values_stand_apart_in_the_export(collection, reports, confirm, move, exported):
    move(reports[0], "تسحروا")
    assert exported(collection)[1][0]["Review"] == "Partly reviewed"
    confirm(reports[0], "Food", "My own")
    row = exported(collection)[1][0]
    assert (row["Review"], row["Reviewed by"]) == ("Reviewed", "Owner")
    assert (row["Reviewed topics"], row["Rejected topics"]) == ("Food; My own", "Fasting")
    assert row["Reviewed matn"].startswith("تسحروا")
    assert (row["Suggested topic 1"], row["Suggested matn"]) == ("Fasting", FASTING_RETOLD)


def test_the_boundary_moves_to_either_end_and_back(reports, move):
    move(reports[0], "حدثنا")
    assert now(reports[0]).isnad == ""
    move(reports[0], "")
    assert now(reports[0]).matn == ""
    move(reports[2], "عن بيع")
    assert now(reports[2]).matn == SELLING[SELLING.index("عن بيع") :]


def test_undo_takes_back_a_whole_report_and_then_its_boundary(owner, project, reports, confirm, move):
    move(reports[0], "تسحروا")
    confirm(reports[0], "Food")
    review.undo(owner, project)
    assert (names(reports[0], "proposed"), names(reports[0], "accepted")) == (["Fasting"], [])
    review.undo(owner, project)
    assert (now(reports[0]).isnad, now(reports[0]).is_split_reviewed) == (CHAIN, False)


def test_a_rerun_leaves_decisions_alone(owner, project, collection, reports, confirm, move, finished):
    move(reports[0], "حدثنا")
    confirm(reports[0], "Food")
    confirm(reports[1])
    columns = ("pk", "start", "end", "label", "state")
    before = set(project.annotations.values_list(*columns))
    services.run_again(owner, collection)
    with pytest.raises(InputError, match="being worked on"):
        services.run_again(owner, collection)
    finished(collection)
    assert set(project.annotations.values_list(*columns)) == before


def test_decisions_in_the_general_queue_count(owner, project, collection, reports, browser):
    review.decide_all(owner, project, project.annotations.all(), "accepted")
    assert names(reports[1], "accepted") == ["Purification"]
    assert "Nothing is waiting" in browser.get(f"/c/{collection.pk}/review/").text


def test_a_private_annotation_is_no_topic_of_the_report(member, collection, reports):
    report, label = reports[2], now(reports[0]).topics[0].label
    place = (collection.manuscript.version, report.start, report.end, report.text)
    annotations.annotate(member("annotator"), *place, label, is_private=True)
    assert "Fasting" not in names(report, "proposed")


def test_an_annotator_proposes_and_a_reviewer_decides(member, reports, confirm, browser):
    annotator, report = member("annotator"), reports[0]
    for word in ("فإن", "تسحروا"):
        reviewing.move_boundary(annotator, report, report.text.index(word), len(report.text))
    reviewing.propose(annotator, report, ["Fasting", "Food"])
    assert (names(report, "proposed"), len(now(report).boundaries)) == (["Fasting", "Food"], 2)
    assert not now(report).is_split_reviewed
    assert "Proposed by <bdi>Annotator" in browser.get(report.get_absolute_url()).text
    confirm(report, "Food")
    assert now(report).matn.startswith("تسحروا") and not now(report).is_waiting
    reviewing.move_boundary(annotator, report, 0, len(report.text))
    assert now(report).matn.startswith("تسحروا") and now(report).challenge


def test_topics_are_shown_in_the_readers_language_and_stay_the_same_topics(reports, confirm):
    with translation.override("ar"):
        confirm(reports[0], "Fasting", "Food")
        assert [name.translation for name in now(reports[0]).named("accepted")] == ["Fasting", "Food"]
    assert [name.shown for name in now(reports[0]).named("accepted")] == ["Fasting", "Food"]


@pytest.mark.parametrize(
    ("matn", "reason"), [("بمثله", "refers to a preceding one"), ("قال رسول الله", "knows no telling word")]
)
def test_no_topic_is_suggested_from_nothing_so_none_is_rejected(add_sheet, confirm, browser, exported, matn, reason):
    collection = add_sheet([["text"], [f"{CHAIN} {matn}"]])
    report = collection.reports.get()
    assert showing.shown(report).topics == []
    assert reason in browser.get(report.get_absolute_url()).text
    confirm(report)
    (row,) = exported(collection)[1]
    assert row["Current topic"] == row["Rejected topics"] == row["Suggested topic 1"] == ""


def test_a_referring_report_takes_its_chapters_topic_and_says_so(admin, work, add_sheet, confirm, browser, exported):
    installing.start_install(admin, corpus_zip(["Nesai/Chapter22.csv"]))
    work()
    collection = add_sheet([["text"], [REFERRING], [REFERRING.replace("جرير", "وكيع")]])
    known, other = exported(collection)[1]
    assert (known["Current topic"], known["Topic given by"]) == ("Fasting", "The chapter of its parallel")
    assert (known["Parallels"], known["Suggested topic 1"]) == ("Sunan al-Nasa'i LK no. 2100 (100%)", "")
    assert (other["Current topic"], other["Parallels"]) == ("", "")
    assert "refers to a preceding report" in other["Topic given by"]
    report = collection.reports.shown().first()
    assert "From the chapter of its parallel" in browser.get(report.get_absolute_url()).text
    confirm(report)
    assert exported(collection)[1][0]["Current topic"] == ""


def test_the_first_new_columns_hold_the_best_known_and_who_gave_it(collection, reports, confirm, move, exported):
    def current():
        return exported(collection)[0][2][4:9]

    assert current() == ["Fasting", "The model", CHAIN, FASTING_RETOLD, "The model"]
    move(reports[0], "حدثنا")
    assert current() == ["Fasting", "The model", "", reports[0].text, "A person"]
    confirm(reports[0], "Food")
    assert current()[:2] == ["Food", "A person"]


def test_an_uncertain_boundary_asks_to_be_checked(reports, browser):
    Report.objects.filter(pk=reports[0].pk).update(confidence=0.004)
    uncertain, sure = (browser.get(each.get_absolute_url()).text for each in reports[:2])
    assert "please check it" in uncertain and "% sure" not in uncertain
    assert "please check it" not in sure and "% sure" in sure


def test_a_colleagues_decision_is_not_overwritten_unseen(collection, reports, confirm, browser):
    seen = now(reports[0])
    confirm(reports[0], "Food")
    fields = {"action": "confirm", "report": reports[0].pk, "matn_start": seen.matn_start, "stamp": seen.stamp}
    response = browser.post(f"/c/{collection.pk}/review/", fields | {"topic": "Fasting"})
    assert "Someone else changed" in response.text and response.context["report"] == reports[0]
    assert names(reports[0], "accepted") == ["Food"]


def test_a_renamed_label_is_still_the_topic(reports, confirm):
    label = now(reports[0]).topics[0].label
    label.name = "Sawm"
    label.save()
    confirm(reports[0], "Fasting")
    assert [name.shown for name in now(reports[0]).named("accepted")] == ["Sawm"]


def test_reports_and_their_decisions_follow_a_correction(project, collection, reports, confirm, move, replace, browser):
    move(reports[0], "تسحروا")
    confirm(reports[0], "Food")
    replace("مسدد", "مسدد بن مسرهد")
    replace("بركة", "خيرا وبركة")
    first = now(reports[0])
    assert first.matn.startswith("تسحروا فإن في السحور خيرا") and first.is_split_reviewed
    assert first.report.text[first.report.matn_start :].startswith("قال النبي")
    assert (names(reports[0], "accepted"), now(reports[1]).matn) == (["Food"], WASHING)
    for row in (*project.annotations.all(), *collection.reports.all()):
        words = row.text if isinstance(row, Report) else row.quote
        assert places.excerpts([(first.report.collection.text.current_id, row.start, row.end)]) == [words]
    assert not project.annotations.filter(is_orphan=True).exists()
    assert len(browser.get(f"/p/{project.pk}/hadith/reports/", {"q": "مسرهد"}).context["entries"]) == 1


@pytest.mark.parametrize(
    ("old", "new"), [("نهى رسول", "ونهى رسول"), ("والمبتاع", "والمشتري"), ("نهى رسول", "قد نهى رسول")]
)
def test_a_reports_first_and_last_words_can_be_corrected(reports, replace, old, new):
    replace(old, new)
    assert now(reports[2]).report.text == SELLING.replace(old, new)
    assert names(reports[2], "proposed")[0] == "Sales"


def test_a_report_deleted_from_the_text_keeps_its_row(owner, collection, reports, replace, finished, exported, browser):
    replace(f"{SELLING}\n", "")
    assert [now(each).report.text for each in reports] == [reports[0].text, reports[1].text, "", reports[3].text]
    services.run_again(owner, collection)
    rows = exported(finished(collection))[1]
    assert (rows[4]["text"], rows[4]["Suggested topic 1"], rows[5]["Suggested topic 1"]) == (SELLING, "", "Fasting")
    assert "have been deleted" in browser.get(f"/h/{reports[2].pk}/").text
