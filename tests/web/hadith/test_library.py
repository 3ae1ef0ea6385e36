"""Installing, reading, searching and copying the six books."""

import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from nlp.messages import InputError
from tests.hadith_samples import CHAIN, CORPUS, FASTING, corpus_zip
from webapp import environment
from webapp.hadith import installing, services
from webapp.hadith.models import Blob, Collection, Installation, Report
from webapp.hadith.views import lists


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A server of our own, from which the corpus is to be downloaded."""
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setattr(environment, "HADITH_URL", f"http://127.0.0.1:{server.server_port}/corpus.zip")
    yield tmp_path / "corpus.zip"
    server.shutdown()
    server.server_close()


def found(response):
    return [str(each.report) for each in response.context["entries"]]


def test_one_button_downloads_and_installs(mirror, as_user, admin, work):
    mirror.write_bytes(corpus_zip())
    as_user(admin).post("/hadith/install/")
    work()
    assert {book.slug: book.size for book in Collection.objects.books()} == {"bukhari": 4, "muslim": 1}
    page = as_user(admin).get("/hadith/").text
    assert "Bukhari/Chapter30.csv" in page and "The row has no Arabic text." in page


@pytest.mark.parametrize(("served", "said"), [(None, "may be offline"), (corpus_zip()[:500], "not a whole ZIP")])
def test_a_failed_download_says_so_and_offers_the_upload(mirror, as_user, admin, work, served, said):
    if served:
        mirror.write_bytes(served)
    as_user(admin).post("/hadith/install/")
    work()
    page = as_user(admin).get("/hadith/").text
    assert said in page and "Upload and install" in page
    assert not Collection.objects.exists()


def test_a_dropped_folder_installs_and_is_not_kept(as_user, admin, work):
    files = [SimpleUploadedFile(path.split("/")[1], data) for path, data in CORPUS.items()]
    as_user(admin).post("/hadith/install/", {"files": files, "paths": list(CORPUS)})
    work()
    assert Report.objects.count() == 5
    assert not Blob.objects.filter(kind="file").exists()


def test_one_books_folder_installs_and_a_lone_file_is_refused(admin, tmp_path, work):
    for path, data in CORPUS.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_bytes(data)
    started = installing.start_install(admin, installing.packed_folder(tmp_path / "Muslim"))
    work()
    assert Installation.objects.get(pk=started.pk).added == 1
    with pytest.raises(InputError, match="as a ZIP file"):
        installing.install(admin, tmp_path / "Muslim/Chapter13.csv")


def test_installing_again_adds_what_is_missing_and_moves_nothing(admin, work):
    installing.start_install(admin, corpus_zip(["Bukhari/Chapter30.csv"]))
    with pytest.raises(InputError, match="already"):
        installing.start_install(admin, corpus_zip())
    work()
    before = set(Report.objects.values_list("pk", "key"))
    installing.start_install(admin, corpus_zip())
    work()
    assert before < set(Report.objects.values_list("pk", "key"))
    assert [each.key for each in Report.objects.shown()] == ["201", "1923", "1923.2", "1925-1926", "2549"]


def test_a_report_has_a_short_address_with_its_english_grade_and_parallels(library, browser):
    response = browser.get("/hadith/bukhari:1923")
    assert (response.context["shown"].marks.isnad, response.context["shown"].marks.matn) == (CHAIN, FASTING)
    assert "Take the meal before dawn." in response.text and "As in the LK corpus" in response.text
    assert [str(other) for other, _score in response.context["parallels"]] == ["Sahih Muslim LK no. 2549"]
    names = [node.label for node in response.context["chains"].shape.nodes]
    assert names.count("شعبة") == 1 and {"مسدد", "غندر", "Sahih Muslim LK no. 2549"} <= set(names)


def test_a_number_is_found_in_a_range_and_in_either_digits(library, browser):
    assert browser.get("/hadith/bukhari:1926").url == "/hadith/bukhari:1925-1926"
    assert browser.get("/hadith/bukhari/", {"number": "٢٠١"}).url == "/hadith/bukhari:201"
    assert browser.get("/hadith/bukhari:1923.2").status_code == 200
    assert browser.get("/hadith/bukhari:192").status_code == 404


def test_search_is_blind_to_vowels_and_keeps_a_phrase_in_order(library, browser):
    response = browser.get("/hadith/search/", {"q": "السَّحُورِ بَرَكَةً"})
    assert found(response) == ["Sahih al-Bukhari LK no. 1923", "Sahih Muslim LK no. 2549"]
    assert "<mark>السحور بركة</mark>" in response.text
    assert found(browser.get("/hadith/search/", {"q": "بركة السحور"})) == []
    assert found(browser.get("/hadith/search/", {"topic": "Purification"})) == ["Sahih al-Bukhari LK no. 201"]
    assert "Arabic script" in browser.get("/hadith/search/", {"q": "dawn"}).text


def test_pages_of_a_list_follow_each_other(library, browser, monkeypatch):
    monkeypatch.setattr(lists, "PAGE_SIZE", 2)
    seen, after = [], ""
    while after is not None:
        response = browser.get("/hadith/search/", {"q": "شعبة", "after": after})
        seen, after = seen + found(response), response.context["after"]
    assert seen == [str(each) for each in Report.objects.shown()]


def test_a_list_or_the_ticked_reports_are_copied_into_a_project(library, browser, project, finished, exported):
    browser.post("/hadith/copy/", {"project": project.pk, "name": "Dawn", "all": "1", "q": "السحور"})
    copy = finished(project.collections.get())
    assert [(row["Id"], row["Chapter"]) for row in exported(copy)[1]] == [
        ("bukhari LK no. 1923", "كتاب الصوم"),
        ("muslim LK no. 2549", "كتاب الصيام"),
    ]
    private = copy.reports.first().pk
    browser.post(
        "/hadith/copy/",
        {"project": project.pk, "name": "One", "report": [Report.objects.get(key="201").pk, private]},
    )
    assert finished(project.collections.get(name="One")).reports.get().english == "He used to wash."


def test_a_library_report_shows_parallels_in_ones_own_projects_only(library, collection, browser, as_user, member):
    def titles(client):
        return {other.collection.title for other, _score in client.get("/hadith/bukhari:1923").context["parallels"]}

    assert titles(browser) == {"Sahih Muslim", "Reports"}
    assert titles(as_user(member(None))) == {"Sahih Muslim"}


def test_the_graph_is_explored_from_a_topic_or_a_word(library, browser):
    assert "رمضان" in browser.get("/hadith/graph/", {"topic": "Fasting"}).context["near_terms"]
    response = browser.get("/hadith/graph/", {"term": "رمضان"})
    assert [name.key for name in response.context["near_topics"]] == ["Fasting"]
    assert "Fasting" in browser.get(response.context["around"].address, {"part": "table"}).text
    assert "not among the graph" in browser.get("/hadith/graph/", {"term": "زرافة"}).text


def test_numbers_and_grades_are_the_corpuss_wherever_they_go(library, owner, project, browser, finished, exported):
    page = browser.get("/hadith/bukhari:201").text
    assert "LK no. 201" in page and "before you cite" in page and "names no critic" in page
    ids = [Report.objects.get(key="201").pk]
    (row,) = exported(finished(services.copy_from_library(owner, project, ids, "Copies")))[1]
    assert row["Id"] == "bukhari LK no. 201" and "names no critic" in row["Grade source"]
