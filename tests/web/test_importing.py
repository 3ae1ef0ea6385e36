import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from nlp.text import tokenise
from tests.prose import markdown, prose
from webapp import environment
from webapp.jobs import attempts
from webapp.jobs.models import Job
from webapp.texts import example, store
from webapp.texts.importing import start_upload
from webapp.texts.naming import read_folders


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return data.getvalue()


def listing(project):
    return sorted(project.manuscripts.values_list("title", "author__name", "ascription"))


def test_a_zip_of_author_folders_gives_secure_authors_beside_loose_files(upload, project):
    archive = {
        "mine/A/one.txt": "الأول",
        "mine/ب/two.txt": "الثاني",
        "mine/disputed/three.txt": "الثالث",
        "__MACOSX/x": "x",
    }
    upload({"mine.zip": zipped(archive), "four_leaves.txt": "الرابع"})
    assert listing(project) == [
        ("four leaves", None, "unknown"),
        ("one", "A", "secure"),
        ("three", None, "disputed"),
        ("two", "ب", "secure"),
    ]


@pytest.mark.parametrize(
    ("paths", "authors"),
    [
        (["A/book/1.txt", "A/other/1.txt", "B/1.txt"], ["A", "A", "B"]),
        (["study/known/A/1.txt", "study/known/B/1.txt", "study/unknown/1.txt"], ["A", "B", ""]),
        (["0525AH-master/data/0505Ghazali/0505Ghazali.Ihya/x"], ["0505Ghazali"]),
        (["texts/1.txt", "texts/2.txt"], ["", ""]),
    ],
)
def test_the_folders_that_name_authors_are_told_from_the_others(paths, authors):
    assert [folder.author for folder in read_folders(paths).values()] == authors


def test_a_folder_of_disputed_works_counts_at_any_depth():
    found = read_folders(["A/1.txt", "A/disputed/2.txt", "B/3.txt"]) | read_folders(
        ["disputed/A/4.txt", "disputed/B/5.txt"]
    )
    assert [(folder.author, folder.ascription) for folder in found.values()] == [
        ("A", None),
        ("A", "disputed"),
        ("B", None),
        ("A", "disputed"),
        ("B", "disputed"),
    ]


def test_bad_files_are_refused_by_name_and_the_others_go_in(upload, project, browser):
    started = upload({"empty.txt": b"", "english.txt": "No such script", "good.txt": "باب العلم"})
    page = browser.get(started.get_absolute_url()).text
    assert all(words in page for words in ("One text was added", "empty.txt", "is empty", "english.txt", "no Arabic"))
    assert listing(project) == [("good", None, "unknown")]
    assert not started.waiting.exists()


def test_details_come_from_the_file_unless_the_form_gives_them(upload, project):
    upload({"a": markdown("# قال الشيخ")})
    upload({"b": markdown("# قال الراوي", title="أخرى")}, author="Typed", ascription="disputed")
    assert listing(project) == [("أخرى", "Typed", "disputed"), ("رسالة في المذاكرة", "الكاتب", "secure")]


def test_the_same_text_is_noticed_in_another_encoding(upload, add_text):
    first = add_text("باب العلم وفضله")
    outcome = upload({"again.txt": "باب العلم وفضله".encode("cp1256")}).outcomes.get()
    assert (outcome.is_duplicate, outcome.manuscript) == (True, first)


def test_the_stored_text_and_tokens_are_the_files(add_text, browser):
    text = prose("A", 3000).replace("قال", "قَالَ \ufdfa") + "\n" + "Latin only " * 900 + "\nتم"
    manuscript = add_text(text)
    stored, fresh = store.load_tokens(manuscript.current_id), tokenise(text)
    assert manuscript.version.passage_count > 4
    assert (stored.text, stored.letters, manuscript.version.words) == (text, fresh.letters, len(fresh))
    assert (stored.starts == fresh.starts).all()
    assert (stored.ends == fresh.ends).all()
    assert (
        browser.get(f"/v/{manuscript.current_id}/text/").text
        == browser.get(f"/m/{manuscript.pk}/original/").text
        == text
    )


def test_a_second_attempt_goes_on_where_the_first_stopped(owner, project, work, monkeypatch):
    started = start_upload(owner, project, [(f"{n}.txt", prose("A", 100, n).encode()) for n in range(3)], {})

    def die_at_the_third(self, stage, done):
        if stage.values.get("file") == "2.txt":
            raise attempts.Superseded

    with monkeypatch.context() as patch:
        patch.setattr(attempts.Attempt, "progress", die_at_the_third)
        work()
    assert project.manuscripts.count() == 2
    Job.objects.update(state="queued")
    work()
    assert [(outcome.path, outcome.is_duplicate) for outcome in started.outcomes.all()] == [
        (f"{n}.txt", False) for n in range(3)
    ]


def test_a_refused_paste_stays_in_its_box(browser, project):
    fields = {"paste-title": "Note", "paste-text": "All in English", "paste-ascription": "secure"}
    page = browser.post(f"/p/{project.pk}/add/", fields).text
    assert "no Arabic" in page
    assert "All in English" in page


def test_an_upload_past_the_limit_is_refused_unread(browser, project):
    response = browser.post(
        f"/p/{project.pk}/add/", {"files": SimpleUploadedFile("a", b"a")}, CONTENT_LENGTH=str(2**31)
    )
    assert response.status_code == 413


@pytest.fixture
def openiti(monkeypatch):
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(markdown(f"# {prose(self.path, 60)}").encode())

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked = asked
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setattr(environment, "OPENITI_URL", f"http://127.0.0.1:{server.server_port}")
        yield server
        server.shutdown()


def test_the_example_is_fetched_at_its_commit(openiti, owner, work):
    project = example.start_example(owner).job.project
    work()
    name = "0505Ghazali.KimiyaSacada"
    assert f"/0525AH/{example.COMMIT}/data/0505Ghazali/{name}/{name}.Shamela0009261-ara1" in openiti.asked
    assert [row[1:] for row in listing(project)] == [("al-Ghazali", "disputed")] * 4 + [("al-Ghazali", "secure")] * 6


def test_offline_the_example_says_so_and_takes_an_upload(openiti, browser, work):
    openiti.shutdown()
    openiti.server_close()
    address = browser.post("/example/").url
    work()
    assert "may be offline" in browser.get(address).text
    project = Job.objects.get().project
    archive = zipped({f"data/{name}": markdown(f"# {prose(name, 60)}") for name in [*list(example.WORKS)[:2], "other"]})
    browser.post(f"/p/{project.pk}/example/", {"files": SimpleUploadedFile("repository.zip", archive)})
    work()
    assert project.manuscripts.count() == 2
