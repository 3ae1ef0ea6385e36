import io
import zipfile

from playwright.sync_api import expect

from tests.journeys.steps import click, create_project, painted, upload
from tests.prose import prose


def start(page, project, rounds):
    page.goto(f"{project}runs/new/?method=short-patterns")
    page.get_by_role("group", name="The author's secure works").get_by_label("Writer A").check()
    page.get_by_role("group", name="The alternative set").get_by_label("Writer B").check()
    page.get_by_text("Advanced").click()
    page.get_by_label("Rounds").fill(str(rounds))
    click(page, "Start the analysis")


def test_from_two_sets_of_works_to_the_shaded_text(page):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for author in "AB":
            for number in (1, 2, 3):
                archive.writestr(f"authors/Writer {author}/{author}{number}.txt", prose(author, 3000, number))
    project = create_project(page, "Short patterns")
    upload(page, project, {"authors.zip": data.getvalue()})
    upload(page, project, {"Epistle.txt": prose("B", 2500, 9)})

    start(page, project, rounds=100)
    expect(page.locator(".shape", has_text="Round by round").locator("svg")).to_contain_text("Round 1")
    expect(page.locator(".job")).to_contain_text("left.")
    click(page, "Cancel")
    expect(page.get_by_text("This job was cancelled.")).to_be_visible()

    start(page, project, rounds=3)
    expect(page.locator(".finding", has_text="Epistle")).to_contain_text("closer to the alternative set")
    expect(page.locator(".shape", has_text="Round by round").locator("svg")).to_contain_text("Round 3")
    expect(page.locator(".shape", has_text="mean over the rounds").locator("svg")).to_contain_text("Epistle")
    with page.expect_navigation():
        page.locator(".shape", has_text="Along the text").locator("svg a").last.click()

    expect(page.get_by_label("Shade by score")).to_be_visible()
    assert painted(page, "linked")
    assert painted(page, "shade-far-above")
    page.get_by_label("Shade by score").uncheck()
    assert not painted(page, "shade-far-above")
