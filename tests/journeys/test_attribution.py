import io
import zipfile

from playwright.sync_api import expect

from tests.journeys.steps import click, create_account, create_project, download, upload
from tests.prose import prose
from tests.site import Site


def author_folders():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for author in ("First", "Second", "Third"):
            for number in (1, 2, 3):
                archive.writestr(f"authors/{author}/{author} {number}.txt", prose(author, 2000, number))
    return data.getvalue()


def prepare(page):
    project = create_project(page, "Who wrote the epistle?")
    upload(page, project, {"authors.zip": author_folders(), "empty.txt": b""})
    expect(page.get_by_role("heading", name="9 texts were added")).to_be_visible()
    expect(page.locator(".notice.error")).to_contain_text("empty.txt")
    click(page, "Add more", "link")
    page.get_by_label("Title").fill("The epistle")
    page.get_by_label("Text", exact=True).fill(prose("Second", 1500, 9))
    click(page, "Add the text")
    click(page, "Go to the texts", "link")
    return project


def test_from_the_first_sign_in_to_the_result(new_page, tmp_path):
    with Site(tmp_path) as site:
        page = new_page(site)
        page.goto(site.first_link)
        create_account(page, "Owner", "owner@example.org")
        prepare(page)

        page.get_by_role("checkbox", name="The epistle").check()
        page.get_by_role("button", name="Edit details").click()
        page.get_by_label("New authorship").select_option("disputed")
        page.get_by_label("New shelfmark").fill("Or. 123")
        click(page, "Save")
        expect(page.get_by_role("row", name="The epistle")).to_contain_text("Or. 123")
        expect(page.get_by_role("row", name="The epistle")).to_contain_text("Disputed")

        click(page, "Who wrote this?", "link")
        click(page, "Delta", "link")
        click(page, "Start the analysis")
        expect(page.locator(".finding").first).to_contain_text("Second stands closest to The epistle")
        expect(page.locator(".chart svg").first).to_contain_text("Second")
        assert download(page, "CSV").decode("utf-8-sig").splitlines()[1].startswith("1,Second,")
        result = page.url
        word = page.locator(".shape", has_text="The words that weighed most").locator("td a").first
        spelling = word.inner_text()
        word.click()
        expect(page.locator(".hit").first).to_have_text(spelling)

        assert site.stop() == 0
        site.start()
        assert "/join/" not in site.log.read_text()
        page.goto(result)
        expect(page.locator(".finding").first).to_contain_text("Second stands closest")


def test_the_default_methods_answer_both_questions(page):
    project = prepare(page)
    click(page, "Who wrote this?", "link")
    click(page, "Start the analysis")
    expect(page.locator(".shape tbody tr").first).to_contain_text("Second")

    page.goto(project)
    click(page, "Who wrote this?", "link")
    click(page, "Did this author write it?", "link")
    page.get_by_role("group", name="secure works").get_by_label("Second", exact=True).check()
    click(page, "Start the analysis")
    expect(page.locator(".finding").first).to_contain_text("Second")


def test_a_run_shows_its_stage_and_can_be_cancelled(page, site):
    prepare(page)
    click(page, "Who wrote this?", "link")
    with site.paused("--queues=cpu"):
        click(page, "Start the analysis")
        expect(page.locator(".stage")).to_have_text("Waiting for a worker")
        expect(page.get_by_role("progressbar")).to_be_visible()
        click(page, "Cancel")
    expect(page.get_by_text("This job was cancelled.")).to_be_visible()
    click(page, "Run again")
    expect(page.locator(".finding").first).to_be_visible()


def test_the_atlas_is_browsed_and_an_author_is_linked_to_it(page):
    project = create_project(page, "Linking")
    upload(page, project, {"0255Jahiz.Risala.Example0001-ara1": prose("A", 300)})
    click(page, "Authors", "link")
    click(page, "Not linked", "link")
    click(page, "This is he")
    page.get_by_role("link", name="الجاحظ").click()
    expect(page.get_by_text("Died 255 AH")).to_be_visible()
    click(page, "The whole atlas", "link")
    page.get_by_role("searchbox").fill("ghazali")
    click(page, "Filter")
    expect(page.locator("tbody tr").first).to_contain_text("الغزالي")
