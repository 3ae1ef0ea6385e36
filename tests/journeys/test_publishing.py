from playwright.sync_api import expect

from tests.journeys.steps import click, create_project, download, open_text, select, upload
from tests.journeys.test_attribution import author_folders
from tests.prose import prose

QUOTATION = "وقال تعالى قل هو الله أحد الله الصمد لم يلد ولم يولد فتأمل"
# Between them, these give every shape of result.
METHODS = ["delta", "overview", "consensus", "quran"]


def run(page, project, method):
    page.goto(f"{project}runs/new/?method={method}")
    click(page, "Start the analysis")
    expect(page.locator(".verdict").first).to_be_visible()
    return page.url


def publish(page, title):
    page.get_by_label("Title").fill(title)
    page.get_by_label("Commentary").fill("What <b>we</b> make of it.")
    page.get_by_label("list it in the gallery").check()
    click(page, "Preview")
    expect(page.get_by_text("This is a preview")).to_be_visible()
    previewed = page.locator("article").inner_text()
    click(page, "Publish")
    assert page.locator("article").inner_text() == previewed
    return page.url


def test_each_kind_of_result_is_published_and_outlives_its_sources(page, new_page, site):
    project = create_project(page, "To be deleted")
    upload(page, project, {"authors.zip": author_folders(), "Epistle.txt": f"{QUOTATION}\n{prose('Second', 2000, 9)}"})
    addresses = []
    for method in METHODS:
        run(page, project, method)
        click(page, "Publish", "link")
        addresses.append(publish(page, f"Finding by {method}"))
    reader = open_text(page, project, "Epistle")
    select(page, "فتأمل")
    page.keyboard.press("9")
    page.get_by_role("button", name="Accept", exact=True).click()
    expect(page.locator(".panel .tag")).to_have_text("Accepted")
    click(page, "Details", "link")
    click(page, "Publish its accepted annotations", "link")
    addresses.append(publish(page, "Annotations"))

    stranger = new_page(site, java_script_enabled=False)

    def read_all():
        pages = []
        for address in addresses:
            stranger.goto(address)
            expect(stranger.locator(".chart svg").first).to_be_visible()
            pages.append(
                (stranger.locator("article").inner_html(), download(stranger, "CSV"), download(stranger, "SVG"))
            )
        return pages

    before = read_all()
    expect(stranger.locator("article")).to_contain_text("What <b>we</b> make of it.")
    expect(stranger.locator("article")).to_contain_text("فتأمل")
    assert download(stranger, "BibTeX").startswith(b"@misc{")

    page.goto(reader)
    click(page, "Correct", "link")
    page.get_by_label("The passage").fill("نص آخر")
    click(page, "Save as a new version")
    page.goto(f"{project}settings/")
    page.get_by_text("Delete this project").click()
    page.get_by_label("Type the project's name").fill("To be deleted")
    click(page, "Delete for good")
    assert read_all() == before

    stranger.goto("/gallery/?q=consensus")
    expect(stranger.locator(".entry h2")).to_have_text(["Finding by consensus"])
    page.goto(addresses[0])
    page.get_by_text("Withdraw this page").click()
    click(page, "Withdraw")
    assert stranger.goto(addresses[0]).status == 410


def test_a_repeated_run_is_compared_with_its_original(page):
    project = create_project(page, "Repeating")
    upload(page, project, {"authors.zip": author_folders(), "Epistle.txt": prose("Second", 1000, 9)})
    run(page, project, "delta")
    click(page, "Run again")
    expect(page.locator(".verdict").first).to_be_visible()
    page.goto(f"{project}runs/")
    for box in page.get_by_role("checkbox").all():
        box.check()
    click(page, "Compare two runs")
    expect(page.get_by_text("The two results are identical.")).to_be_visible()
    expect(page.locator(".compared")).to_have_count(2)
