"""A researcher takes a spreadsheet of reports in, reviews it, and gets it back."""

import subprocess

from playwright.sync_api import expect

from nlp.sheets import read_sheet
from tests.hadith_samples import CHAIN, SHEET, as_xlsx, corpus_zip
from tests.journeys.steps import click, create_project, download


def choose_file(page, name, data):
    page.set_input_files("input[type=file]", {"name": name, "mimeType": "application/octet-stream", "buffer": data})


def test_a_spreadsheet_goes_in_is_reviewed_and_comes_back(page):
    page.goto("/hadith/")
    choose_file(page, "corpus.zip", corpus_zip())
    click(page, "Upload and install")
    expect(page.get_by_role("heading", name="Sahih Muslim")).to_be_visible()

    project = create_project(page, "Unsorted reports")
    page.goto(project)
    click(page, "Hadith", "link")
    click(page, "Add reports", "link")
    choose_file(page, "Notebook.xlsx", as_xlsx(SHEET))
    click(page, "Upload")
    expect(page.locator(".preview")).to_contain_text("١٠أ")
    page.get_by_label("Chapter").select_option("2")
    expect(page.locator(".preview")).to_contain_text("Chapter: no chain")
    page.get_by_label("Chapter").select_option("")
    expect(page.locator(".preview")).to_contain_text("note: no chain")
    click(page, "Split and categorise")
    expect(page.locator("#left-out")).to_contain_text("5The row has no Arabic text.")
    collection = page.url

    with page.expect_navigation():
        page.locator(".chart a[href*='topic=Fasting'] path").click()
    expect(page.locator("article")).to_have_count(2)
    click(page, "Notebook 7", "link")
    expect(page.locator(".chain")).to_have_text("مسدديحيىشعبةقتادةأنس")
    page.locator("summary", has_text="Sahih Muslim LK no. 2549").click()
    expect(page.locator(".own mark", has_text="ذنبه")).to_have_count(2)
    expect(page.locator(".chart svg")).to_contain_text("غندر")

    page.goto(collection)
    click(page, "Review the suggestions", "link")
    for waiting in range(4, 0, -1):
        expect(page.get_by_text(f"Waiting: {waiting}")).to_be_visible()
        decide(page)
    expect(page.get_by_text("Nothing is waiting for review.")).to_be_visible()
    page.keyboard.press("u")
    expect(page.get_by_text("Waiting: 1")).to_be_visible()
    decide(page)

    rows = read_sheet(download(page, "Download the spreadsheet"), "export")
    assert [row[:4] for row in rows] == SHEET
    first, second = (dict(zip(rows[1], row, strict=True)) for row in rows[2:4])
    assert (first["Suggested topic 1"], first["Suggested isnad"]) == ("Fasting", CHAIN)
    assert (first["Reviewed topics"], first["Rejected topics"]) == ("Manners", "Fasting")
    assert first["Reviewed matn"].startswith("فإن في السحور")
    assert "Sahih al-Bukhari LK no. 1923" in first["Parallels"]
    assert (second["Review"], second["Reviewed topics"]) == ("Reviewed", "Purification")


def test_the_command_installs_the_library_beside_a_running_site(page, site, tmp_path):
    (tmp_path / "corpus.zip").write_bytes(corpus_zip())
    command = [*site.command, "hadith-install", "--from", str(tmp_path / "corpus.zip")]
    done = subprocess.run(command, env=site.environment, capture_output=True, text=True, check=True)
    assert "Sahih al-Bukhari: 4 reports" in done.stdout
    assert "Bukhari/Chapter30.csv, row 5: The row has no Arabic text." in done.stderr
    page.goto("/hadith/bukhari:1923")
    expect(page.get_by_text("Take the meal before dawn.")).to_be_visible()


def decide(page):
    """One report gets another boundary and another topic. The others are confirmed as they are."""
    if "ذنبه" not in page.locator("#wording").inner_text():
        page.keyboard.press("a")
        return
    page.locator("#wording [data-at]", has_text="تسحروا").click()
    expect(page.locator("#wording .matn [data-at]").first).to_have_text("تسحروا")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#wording .matn [data-at]").first).to_have_text("فإن")
    page.keyboard.press("1")
    expect(page.get_by_role("checkbox", name="Fasting")).not_to_be_checked()
    page.keyboard.press("t")
    page.keyboard.type("Manners")
    page.keyboard.press("Enter")
