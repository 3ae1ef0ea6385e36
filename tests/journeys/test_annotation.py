import csv
import io
import json

import pytest
from playwright.sync_api import expect

from tests.journeys.steps import PASSWORD, click, create_project, download, ends_of, open_text, painted, select, upload
from tests.prose import markdown

TEXT = markdown(
    "# \U0001f4dc\U0001f4dc قال زيد (ص 12) نعم\n# وهذا كَلَام حسن PageV01P001 ثم رحل عمرو\n# إلى بغداد\n"
    "# وقال تعالى قل هو الله أحد الله الصمد لم يلد ولم يولد فتأمل\n"
    "# وقال سبحانه إن مع العسر يسرا فإذا فرغت فانصب فاعلم ذلك\nPageV01P002"
).replace("\n", "\r\n")


@pytest.fixture
def project(page):
    address = create_project(page, "Annotating")
    upload(page, address, {"book": TEXT})
    return address


def read(page, project):
    return open_text(page, project, "رسالة في المذاكرة")


def label(page, key, first, last=None):
    count = page.locator("#in-view li").count()
    select(page, first, last)
    page.keyboard.press(key)
    expect(page.locator("#in-view li")).to_have_count(count + 1)


def begin_note(page, words, note):
    select(page, words)
    page.keyboard.press("Enter")
    page.keyboard.type(note)


def open_annotation(page, words):
    expect(page.locator("#in-view li", has_text=words).first).to_be_visible()
    x, y, end_x, _y = ends_of(page, words)
    page.mouse.click((x + end_x) / 2, y)
    expect(page.locator(".panel .quote")).to_contain_text(words)


def exported(page, project):
    page.goto(f"{project}annotations/")
    return list(csv.DictReader(io.StringIO(download(page, "CSV").decode("utf-8-sig"))))


def test_two_people_annotate_discuss_review_and_export(page, project, invite):
    colleague = invite(project, "Second Reader", "annotator")
    read(page, project)
    read(colleague, project)

    begin_note(colleague, "زيد", "Which Zayd? @Ow")
    colleague.locator(".mentions").get_by_role("button", name="Owner").click()
    colleague.locator("#panel select").select_option(label="Person")
    colleague.get_by_role("button", name="Save").click()
    expect(colleague.locator("#in-view li")).to_have_count(1)
    label(colleague, "9", "حسن", "بغداد")
    label(colleague, "2", "بغداد")

    expect(page.locator("#in-view li")).to_have_count(3)
    assert painted(page, "yellow") == ["حسن ثم رحل عمرو", "إلى بغداد"]
    open_annotation(page, "زيد")
    open_annotation(colleague, "زيد")
    colleague.get_by_label("Reply").fill("Still typing")
    page.get_by_label("Reply").fill("The grammarian.")
    page.get_by_role("button", name="Send").click()
    expect(colleague.locator("[data-thread]")).to_contain_text("The grammarian.")
    expect(colleague.get_by_label("Reply")).to_have_value("Still typing")
    page.goto(f"{project}activity/")
    expect(page.locator(".feed").first).to_contain_text("Second Reader mentioned you on")

    page.goto(f"{project}runs/new/?method=quran")
    click(page, "Start the analysis")
    expect(page.get_by_role("link", name="Review them")).to_be_visible()
    page.goto(f"{project}review/")
    card = page.locator("#card")
    expect(card).to_contain_text("confidence")
    for key, said in (("r", "Rejected:"), ("u", "undone"), ("a", "Waiting: 4"), ("a", "Waiting: 3"), ("s", "Remark")):
        with page.expect_response("**/review/step/"):
            page.keyboard.press(key)
        expect(card).to_contain_text(said)
    for key in ("c", "Shift+ArrowLeft", "8", "Enter"):
        page.keyboard.press(key)
    expect(card).to_contain_text("Waiting: 2")
    page.keyboard.press("b")
    expect(page.get_by_role("heading", name="Accept all 2?")).to_be_visible()
    page.keyboard.press("Enter")
    expect(card).to_contain_text("Nothing is waiting")

    rows = exported(page, project)
    assert {row["State"] for row in rows} == {"accepted"}
    assert [(row["Words"], row["Human label"]) for row in rows if row["Origin"] == "human"] == [
        ("زيد", "Person"),
        ("ثم رحل عمرو\nإلى بغداد", "Doubtful reading"),
        ("بغداد", "Place"),
    ]
    assert (rows[0]["Start"], rows[0]["End"]) == ("7", "10")
    assert "112:1" in rows[3]["Machine remark"]
    assert json.loads(download(page, "W3C JSON-LD"))["total"] == 6
    assert b"<standOff>" in download(page, "TEI")


def test_a_highlight_leaves_letters_joined_and_words_in_place(page, project):
    read(page, project)
    words = ["قال", "زيد", "ص 12", "نعم", "كَلَام", "لَ", "حسن"]
    before, markup = [ends_of(page, each) for each in words], page.locator("#text").inner_html()
    label(page, "1", "زيد")
    page.evaluate("""() => {
      const node = document.querySelectorAll(".passage p")[1].firstChild;
      getSelection().setBaseAndExtent(node, node.data.indexOf("لَ"), node, node.data.indexOf("لَ") + 2);
    }""")
    page.get_by_role("button", name="Doubtful reading").click()
    expect(page.locator("#in-view li")).to_have_count(2)
    assert (painted(page, "blue"), painted(page, "red")) == (["زيد"], ["لَ"])
    assert [ends_of(page, each) for each in words] == before
    # With the word still one run of text, the browser shapes it whole.
    assert page.locator("#text").inner_html() == markup


def test_the_second_of_two_editors_is_shown_the_conflict(page, project, invite):
    colleague = invite(project, "Second Reviewer", "reviewer")
    read(page, project)
    label(page, "1", "زيد")
    read(colleague, project)
    open_annotation(colleague, "زيد")
    for person, note in ((colleague, "The poet"), (page, "The grammarian")):
        person.get_by_text("Edit", exact=True).click()
        person.get_by_label("Note", exact=True).fill(note)
    page.get_by_role("button", name="Save").click()
    expect(colleague.locator(".panel p.lines")).to_have_text("The grammarian")
    colleague.get_by_role("button", name="Save").click()
    expect(colleague.locator(".panel [role=alert]")).to_contain_text("Someone else changed")
    expect(colleague.get_by_label("Note", exact=True)).to_have_value("The poet")
    colleague.get_by_role("button", name="Save mine over theirs").click()
    expect(page.locator(".panel p.lines")).to_have_text("The poet")


def test_a_note_survives_an_expired_login_and_is_saved_once(page, project, invite):
    colleague = invite(project, "Second Annotator", "annotator")
    reader = read(colleague, project)
    begin_note(colleague, "زيد", "Typed as the login ran out")
    colleague.reload()
    expect(colleague.get_by_label("Note", exact=True)).to_have_value("Typed as the login ran out")
    colleague.context.clear_cookies()
    colleague.get_by_role("button", name="Save").click()
    expect(colleague.locator(".kept")).to_contain_text("signed out")
    colleague.reload()
    colleague.get_by_label("Email").fill(colleague.email)
    colleague.get_by_label("Password").fill(PASSWORD)
    click(colleague, "Sign in")
    assert colleague.url == reader
    expect(colleague.locator("#in-view li")).to_have_count(1)
    assert [row["Note"] for row in exported(page, project)] == ["Typed as the login ran out"]


def test_a_note_survives_a_restart_and_a_lost_answer_and_is_saved_once(page, project, site):
    read(page, project)
    begin_note(page, "زيد", "Typed as the server stopped")
    site.stop()
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".kept")).to_contain_text("does not answer")
    site.start()
    expect(page.locator(".panel p.lines")).to_have_text("Typed as the server stopped")

    page.route("**/panel/", lambda route: (route.fetch(), route.abort()), times=1)
    page.get_by_label("Reply").fill("The answer to this is lost")
    page.get_by_role("button", name="Send").click()
    expect(page.locator("[data-thread] .comment")).to_have_count(1)
    assert [row["Replies"] for row in exported(page, project)] == ["Owner: The answer to this is lost"]


def test_blind_double_annotation(page, project, invite):
    one, other = (invite(project, name, "annotator") for name in ("One", "Other"))
    page.goto(f"{project}assignments/")
    page.get_by_label("Text", exact=True).select_option(index=1)
    for name in ("One", "Other", "Blind double annotation"):
        page.get_by_label(name, exact=True).check()
    click(page, "Assign")
    for person, key in ((one, "1"), (other, "2")):
        read(person, project)
        label(person, "1", "زيد")
        label(person, key, "عمرو")
        expect(person.locator("#in-view li")).to_have_count(2)
    click(page, "Open and compare")
    expect(page.locator(".figure").last).to_have_text("0.50")
    click(page, "Take this side")
    click(page, "Accept those they agree on (1)")
    assert sorted((row["Words"], row["Human label"], row["State"]) for row in exported(page, project)) == [
        ("زيد", "Person", "accepted"),
        ("عمرو", "Person", "accepted"),
        ("عمرو", "Place", "rejected"),
    ]
