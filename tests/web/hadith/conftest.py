import pytest

from nlp.sheets import read_sheet
from tests.hadith_samples import SHEET, as_csv, corpus_zip
from webapp.accounts.models import User
from webapp.hadith import installing, services, sheets
from webapp.hadith.models import Collection


@pytest.fixture
def admin():
    return User.objects.create(email="admin@example.org", name="Admin", is_admin=True)


@pytest.fixture
def library(admin, work):
    installation = installing.start_install(admin, corpus_zip())
    work()
    installation.job.refresh_from_db()
    assert installation.job.is_done, installation.job.error
    return installation


@pytest.fixture
def finished(work):
    def finish(collection):
        work()
        fresh = Collection.objects.get(pk=collection.pk)
        assert fresh.job.is_done, fresh.job.error
        return fresh

    return finish


@pytest.fixture
def add_sheet(owner, project, finished):
    """Takes the proposed columns."""

    def add(rows, name="Reports", encode=as_csv):
        draft = sheets.receive(owner, project, f"{name}.csv", encode(rows))
        services.read_sheet_as(owner, draft, name, draft.sheet.header, draft.sheet.columns)
        return finished(draft)

    return add


@pytest.fixture
def collection(add_sheet):
    return add_sheet(SHEET)


@pytest.fixture
def reports(collection):
    return list(collection.reports.shown())


@pytest.fixture
def exported(browser):
    """The rows of a download, and those below the header as dictionaries."""

    def download(collection, extension="xlsx"):
        rows = read_sheet(browser.get(f"/c/{collection.pk}/reports.{extension}").getvalue(), "export")
        header = next(index for index, row in enumerate(rows) if "Review" in row)
        return rows, [dict(zip(rows[header], row, strict=True)) for row in rows[header + 1 :]]

    return download
