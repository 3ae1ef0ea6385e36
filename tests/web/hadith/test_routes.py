"""Who may use each route of the hadith pages."""

import pytest
from django.test import Client
from django.urls import reverse

from tests.hadith_samples import SHEET, as_csv, labelled
from tests.web.access import wrong_answers
from webapp.hadith import sheets
from webapp.hadith.models import Report
from webapp.hadith.training import start_training

ROUTES = """
collections              project     GET   viewer
collections-chart        chart       GET   viewer
collection-add           project     GET   reviewer
collection-add           project     POST  reviewer
reports                  project     GET   viewer
hadith-models            project     GET   viewer
hadith-train             project     GET   annotator
hadith-train             project     POST  annotator
hadith-copy              nothing     POST  reviewer
collection               collection  GET   viewer
collection               draft       GET   viewer
collection-columns       draft       GET   reviewer
collection-columns       draft       POST  reviewer
collection-chart         own-chart   GET   viewer
collection-review        collection  GET   reviewer
collection-review        collection  POST  reviewer
collection-again         collection  POST  annotator
collection-again         draft       POST  reviewer
collection-remove        collection  POST  reviewer
collection-export        export      GET   viewer
report                   report      GET   viewer
report-boundary          report      POST  annotator
report-propose           report      POST  annotator
report-confirm           report      POST  reviewer
report-chains            chains      GET   viewer
report-difference        pair        GET   viewer
report-difference        from-book   GET   viewer
hadith-model             training    GET   viewer
hadith-model-shape       shape       GET   viewer
hadith-model-graph       training    GET   viewer
hadith-model-graph-shape around      GET   viewer
hadith-model-file        training    GET   viewer
hadith-model-delete      training    POST  owner
"""
LIBRARY = {
    "hadith": [],
    "hadith-search": [],
    "hadith-chart": ["all"],
    "hadith-graph": [],
    "hadith-graph-shape": ["topic", "Fasting"],
    "hadith-report": ["bukhari", "1923"],
    "hadith-book": ["bukhari"],
    "hadith-chapter": ["bukhari", 30],
}
IN_NO_PROJECT = {*LIBRARY, "hadith-install"}


@pytest.fixture
def arguments(owner, project, library, collection, reports, add_sheet, work):
    training = start_training(owner, project, "Mine", "own", [add_sheet(labelled(5), "Labelled").pk])
    work()
    book, own = Report.objects.get(key="1923").pk, reports[0].pk
    return {
        "nothing": [],
        "project": [project.pk],
        "chart": [project.pk, "all"],
        "collection": [collection.pk],
        "draft": [sheets.receive(owner, project, "draft.csv", as_csv(SHEET)).pk],
        "own-chart": [collection.pk, "first"],
        "export": [collection.pk, "csv"],
        "report": [own],
        "chains": [own, "all"],
        "pair": [own, book],
        "from-book": [book, own],
        "training": [training.pk],
        "shape": [training.pk, 1],
        "around": [training.pk, "topic", "Trade"],
    }


def test_each_route_lets_in_the_roles_that_it_should(arguments, member, project):
    fields = {"part": "table", "project": project.pk, "name": "Copy", "all": "1"}
    assert wrong_answers(ROUTES, arguments, lambda name: fields, member) == []


def test_the_library_is_open_to_whoever_is_signed_in_and_to_nobody_else(library, as_user, member):
    outsider = as_user(member(None))
    for name, arguments in LIBRARY.items():
        address = reverse(name, args=arguments)
        assert outsider.get(address, {"part": "table"}).status_code == 200, name
        assert Client().get(address).url.startswith("/account/sign-in/"), name


def test_only_an_admin_installs(browser, as_user, admin):
    assert browser.post("/hadith/install/").status_code == 403
    assert "Ask the site" in browser.get("/hadith/").text
    assert as_user(admin).post("/hadith/install/").url == "/hadith/"


def test_nobody_reviews_the_library(library, as_user, admin):
    report = Report.objects.get(key="1923")
    assert as_user(admin).post(f"/h/{report.pk}/boundary/", {"at": 0, "length": len(report.text)}).status_code == 404
    assert as_user(admin).post(f"/c/{report.collection_id}/remove/").status_code == 404
