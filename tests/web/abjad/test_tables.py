import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from xlsxwriter import Workbook

from nlp.abjad.letters import write
from webapp.abjad import tables
from webapp.abjad.forms import SINE_TABLE
from webapp.abjad.models import NumeralTable
from webapp.projects.services import delete_project

SETTINGS = {"order": "eastern", "layout": "auto"}


@pytest.fixture
def send(browser, project):
    return lambda **fields: browser.post(f"/p/{project.pk}/abjad/tables/new/", SETTINGS | fields, follow=True)


def sheet(browser, section, number):
    address = f"/table/{NumeralTable.objects.latest('pk').pk}/{section}/{number}/?part=csv"
    return browser.get(address).getvalue().decode("utf-8-sig").splitlines()


def test_the_fifth_sine_is_flagged_and_keeps_its_value_as_written(send, browser):
    assert "5 entries were decoded, and one is flagged" in send(pasted=SINE_TABLE).text
    assert sheet(browser, 0, 1)[1].startswith('5,Column 1,ه نج مو,"5;53,46","5;13,46"')
    assert sheet(browser, 1, 2)[5].startswith('5,ه نج مو,"5;53,46"')


def test_a_workbook_is_decoded_in_the_chosen_order_and_exported_whole(send, browser):
    file = io.BytesIO()
    with Workbook(file) as book:
        page = book.add_worksheet()
        for row, cells in enumerate([("العدد", "الطول"), ("ا", "صه ل"), ("ب", "صو ل")]):
            page.write_row(row, 0, cells)
    page = send(file=SimpleUploadedFile("longitudes.xlsx", file.getvalue()), order="maghribi").text
    assert "<bdi>longitudes</bdi>" in page
    assert sheet(browser, 0, 1) == ["العدد,الطول", "1,65;30", "2,66;30"]


def test_a_corrected_copy_leaves_the_first_table_alone(send, browser):
    send(pasted=SINE_TABLE, title="Sines")
    first = NumeralTable.objects.get()
    fields = browser.get(f"/table/{first.pk}/copy/").context["form"].initial
    fields["pasted"] = fields["pasted"].replace("نج", "يج")
    assert "none is flagged" in browser.post(f"/table/{first.pk}/copy/", fields, follow=True).text
    assert "one is flagged" in browser.get(first.get_absolute_url()).text


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({}, "Either paste"),
        ({"pasted": "12\n13"}, "No cell holds"),
        ({"pasted": "ا\n" * 50_001}, "more than 50,000 cells"),
        ({"file": SimpleUploadedFile("t.xlsx", b"PK\x03\x04 damaged")}, "is not a spreadsheet"),
        ({"file": SimpleUploadedFile("t.csv", b"a" * 5_000_001)}, "5 MB"),
    ],
)
def test_a_table_that_cannot_be_used_is_refused_on_its_form(send, fields, reason):
    assert reason in send(**fields).context["form"].non_field_errors()[0]
    assert not NumeralTable.objects.exists()


def test_a_large_table_is_a_job(send, browser, work, monkeypatch, owner, project):
    monkeypatch.setattr(tables, "CELLS_AT_ONCE", 10)
    assert "Waiting for a worker" in send(pasted="\n".join(map(write, range(1, 31)))).text
    work()
    table = NumeralTable.objects.get()
    assert "30 entries were decoded, and none is flagged" in browser.get(table.get_absolute_url()).text
    assert browser.get(f"/table/{table.pk}/9/0/?part=csv").status_code == 404
    delete_project(owner, project, project.name)
    assert not NumeralTable.objects.exists()


def test_the_page_opens_on_the_flagged_column(send):
    sines = SINE_TABLE.strip().splitlines()
    lines = [f"{write(arc)}\t{write(2 * arc)} ل\t{' '.join(sine.split())}" for arc, sine in enumerate(sines, 1)]
    context = send(pasted="\n".join(["القوس\tالحركة\tالجيب", *lines])).context
    assert [section.title for section in context["columns"].values()] == ["الحركة", "الجيب"]
    assert context["chosen"] == 2
