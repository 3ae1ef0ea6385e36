"""Reports go in, are split, categorised and matched, and come back."""

import io
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from python_calamine import CalamineWorkbook

from nlp.messages import InputError
from nlp.sheets import read_tab
from tests.hadith_samples import CHAIN, FASTING, OTHER_CHAIN, SELLING, SHEET, WASHING, as_csv, as_xlsx, labelled
from tests.prose import markdown
from webapp.hadith import services, sheets
from webapp.hadith.models import Collection, Report
from webapp.texts import places
from webapp.texts import services as texts


def test_ids_are_text_and_each_report_is_a_range_of_the_manuscript(collection, reports):
    assert [(each.position, each.number) for each in reports] == [(3, "7"), (4, "8-9"), (7, "7"), (8, "١٠أ")]
    ranges = [(collection.manuscript.current_id, each.start, each.end) for each in reports]
    assert places.excerpts(ranges) == [SHEET[each.position - 1][1] for each in reports]
    assert reports[0].cells == [["note", "first\nof two lines"]]
    assert (reports[0].grade, reports[0].grade_source) == ("صحيح", "Reports.csv")


def test_a_row_that_cannot_be_read_is_listed_with_its_number_and_reason(collection, browser):
    page = browser.get(collection.get_absolute_url()).text
    assert re.search(r">5</td><td>The row has no Arabic text\.", page)


@pytest.mark.parametrize("extension", ["xlsx", "csv"])
def test_the_sheet_comes_back_whole_with_new_columns(library, collection, exported, extension):
    rows, records = exported(collection, extension)
    assert [row[:4] for row in rows] == SHEET
    assert [each["Suggested topic 1"] for each in records] == ["Fasting", "Purification", "", "", "Sales", "Fasting"]
    assert [each["Suggested isnad"] for each in records] == [CHAIN, OTHER_CHAIN, "", "", "", OTHER_CHAIN]
    assert records[2]["Review"] == "Not read: The row has no Arabic text."
    assert {each["Reviewed topics"] + each["Reviewed matn"] for each in records} == {""}
    assert records[1]["Parallels"] == "Sahih al-Bukhari LK no. 201 (100%)"
    assert records[1]["Chapters of the parallels"] == "كتاب الوضوء"


def test_a_workbooks_numbers_come_back_as_numbers_and_its_text_as_text(add_sheet, browser):
    rows = [["id", "text", "year"], ["007", SELLING, -12.5], [8, WASHING, "256"]]
    collection = add_sheet(rows, encode=as_xlsx)
    data = browser.get(f"/c/{collection.pk}/reports.xlsx").getvalue()
    back = CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [row[:3] for row in back] == rows


@pytest.mark.parametrize(("headings", "is_arabic"), [(["م", "النص"], True), (["id", "text"], False)])
def test_a_workbook_keeps_its_heading_row_and_direction(add_sheet, browser, headings, is_arabic):
    collection = add_sheet([["Title"], [], headings, ["1", SELLING]], encode=as_xlsx)
    with zipfile.ZipFile(io.BytesIO(browser.get(f"/c/{collection.pk}/reports.xlsx").getvalue())) as book:
        sheet = book.read("xl/worksheets/sheet1.xml").decode()
    assert 'ySplit="3"' in sheet and ('rightToLeft="1"' in sheet) == is_arabic
    bold = re.search(r'<c r="A3" s="(\d+)"', sheet)
    assert bold and f'<c r="A1" s="{bold[1]}"' not in sheet


def test_a_workbook_keeps_the_name_of_its_tab(add_sheet, browser):
    collection = add_sheet(SHEET, encode=lambda rows: as_xlsx(rows, "الأحاديث"))
    assert read_tab(browser.get(f"/c/{collection.pk}/reports.xlsx").getvalue(), "back")[0] == "الأحاديث"


def test_columns_are_chosen_with_a_preview(browser, project, finished, exported):
    rows = [[SELLING, "a", WASHING], [SELLING, "b", FASTING]]
    address = browser.post(f"/p/{project.pk}/hadith/add/", {"files": SimpleUploadedFile("x.csv", as_csv(rows))}).url
    choice = {"name": "Mine", "header": 0, "text": 2, "id": 1}
    preview = browser.post(address, choice, headers={"HX-Request": "true"}).context["preview"]
    assert [(each.number, each.text) for each in preview] == [("a", WASHING), ("b", FASTING)]
    assert project.collections.get().job is None
    assert "is the text already" in browser.post(address, choice | {"id": 2}).text
    browser.post(address, choice)
    assert [row[:3] for row in exported(finished(project.collections.get()))[0]] == [["", "", ""], *rows]


def test_wrong_columns_can_be_chosen_again(owner, project, work, finished):
    draft = sheets.receive(owner, project, "x.csv", as_csv(SHEET))
    services.read_sheet_as(owner, draft, "x", 1, {"text": 2})
    work()
    draft = Collection.objects.get()
    assert "No report could be read" in str(draft.job.error) and not project.manuscripts.exists()
    services.read_sheet_as(owner, draft, "x", 1, {"text": 1})
    assert finished(draft).size == 4


@pytest.mark.parametrize("text", [FASTING, f"حدثنا مسدد، عن أنس: {FASTING}"])
def test_an_isnad_column_gives_the_boundary(add_sheet, text):
    report = add_sheet([["isnad", "text"], ["حدثنا مسدد عن أنس", text]]).reports.get()
    assert report.text.count("مسدد") == 1
    assert (report.text[report.matn_start :], report.confidence) == (FASTING, None)


@pytest.mark.parametrize(
    ("text", "is_running"),
    [
        (f"{CHAIN} {FASTING}\r\n{CHAIN}, {WASHING}", ""),
        (f"{CHAIN}\n{FASTING}\n\n{CHAIN}\n{WASHING}", ""),
        (f"1\t{CHAIN} {FASTING}\n2\t{CHAIN} {WASHING}", ""),
        (f"باب الصوم\n{CHAIN} {FASTING}. {CHAIN} {WASHING}", "on"),
    ],
)
def test_pasted_text_becomes_reports(browser, project, owner, finished, text, is_running):
    fields = {"paste-name": "Pasted", "paste-text": text, "paste-is_running": is_running}
    browser.post(f"/p/{project.pk}/hadith/add/", fields)
    draft = project.collections.get()
    services.read_sheet_as(owner, draft, draft.name, draft.sheet.header, draft.sheet.columns)
    matns = [each.text[each.matn_start :].rstrip(".") for each in finished(draft).reports.shown()]
    assert matns == [FASTING, WASHING]


def test_a_manuscript_is_cut_into_reports_with_its_numbers_and_chapters(owner, upload, finished):
    book = markdown(f"### | باب الصوم\n# 12 - {CHAIN} {FASTING}\n### | الطهارة\n# 13 - {CHAIN} {WASHING}")
    manuscript = upload({"book": book}).outcomes.get().manuscript
    collection = finished(services.cut_manuscript(owner, manuscript))
    assert [(each.number, each.chapter.title, each.text) for each in collection.reports.shown()] == [
        ("12", "باب الصوم", f"{CHAIN} {FASTING}"),
        ("13", "الطهارة", f"{CHAIN} {WASHING}"),
    ]
    with pytest.raises(InputError, match="already"):
        services.cut_manuscript(owner, manuscript)
    services.remove(owner, collection)
    assert manuscript.project.manuscripts.live().get() == manuscript
    assert not manuscript.project.annotations.exists()


def test_parallels_are_found_across_a_projects_collections_in_both_directions(reports, add_sheet, browser):
    later = add_sheet([["text"], [WASHING.replace("بالمد", "بالماء")]], "Later").reports.get()
    assert [other for other, _score in browser.get(f"/h/{reports[1].pk}/").context["parallels"]] == [later]
    page = browser.get(f"/h/{later.pk}/beside/{reports[1].pk}/").text
    assert re.findall("<mark>(.*?)</mark>", page) == ["بالماء", "بالمد"]


@pytest.mark.parametrize("extent", ["first", "themes"])
def test_each_bar_of_the_chart_leads_to_as_many_reports_as_it_counts(collection, add_sheet, browser, project, extent):
    add_sheet([["text"], [FASTING], [f"{CHAIN} بمثله"]], "Second")
    series = browser.get(f"/p/{project.pk}/hadith/", {"chart": extent}).context["chart"].shape
    assert series.x[0] == "Fasting" and [line.values[0] for line in series.lines] == [2, 1]
    assert str(series.x[-1]) == "No likely topic"
    for line in series.lines:
        for value, place in zip(line.values, line.places, strict=True):
            assert len(browser.get(f"/p/{project.pk}/hadith/reports/?{place.work}").context["entries"]) == value
    assert "topic=Fasting" in browser.get(f"/p/{project.pk}/hadith/chart/first/", {"part": "chart"}).text


def test_a_sheet_that_names_its_books_is_charted_by_book(add_sheet, browser, project):
    collection = add_sheet([["text", "book"], [FASTING, "Muwatta"], [WASHING, "Musnad"], [FASTING, ""]])
    series = browser.get(collection.get_absolute_url()).context["chart"].shape
    assert {line.label: line.values for line in series.lines} == {"Musnad": [0, 1], "Muwatta": [1, 0], "—": [1, 0]}
    listed = browser.get(f"/p/{project.pk}/hadith/reports/?{series.lines[2].places[0].work}").context["entries"]
    assert [each.report.position for each in listed] == [4]


def test_reports_go_with_the_trash(collection, reports, owner, project, browser):
    services.remove(owner, collection)
    assert browser.get(f"/h/{reports[0].pk}/").status_code == 404
    assert browser.get(f"/p/{project.pk}/hadith/reports/").context["entries"] == []
    texts.restore(owner, project, [collection.manuscript_id])
    assert browser.get(f"/h/{reports[0].pk}/").status_code == 200
    texts.trash(owner, project, [collection.manuscript_id])
    texts.destroy(owner, project, [collection.manuscript_id])
    assert not Report.objects.exists()


def test_too_many_rows_are_refused_at_once(owner, project, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_REPORTS", 3)
    with pytest.raises(InputError, match="Divide it"):
        sheets.receive(owner, project, "x.csv", as_csv(SHEET))


def test_pages_ask_no_more_of_the_database_for_more_reports(add_sheet, browser, project):
    def queries(collection):
        with CaptureQueriesContext(connection) as asked:
            browser.get(f"/p/{project.pk}/hadith/reports/", {"collection": collection.pk, "after": "0.0"})
            browser.get(collection.get_absolute_url())
            browser.get(f"/c/{collection.pk}/reports.csv").getvalue()
        return len(asked)

    few, many = add_sheet([*labelled(2), *labelled(2)[1:]], "Few"), add_sheet(labelled(60), "Many")
    assert queries(many) <= queries(few)
