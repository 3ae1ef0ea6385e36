from playwright.sync_api import expect

from tests.journeys.steps import click, create_project, download, open_text, painted, select, upload
from tests.prose import markdown, prose


def book():
    pages = "".join(f"# {prose('A', 60, page)}\nPageV02P{page:03}\n" for page in range(1, 60))
    return markdown(
        "### |EDITOR|\n# تنبيه من الناشر\n### | مقدمة المحقق\n# نشرنا الرسالة عن نسختين\nPageV01P001\n"
        f"### | باب المذاكرة\n# كَتَبَ زيد رسالة إلى رجل كريم\nPageV01P002\n{pages}"
        "### | خاتمة\n# ثم رد الكريم لزيد جوابه\nPageV02P060\n"
    )


def test_upload_preview_read_and_search(page):
    project = create_project(page, "Reading")
    upload(page, project, {"book": book()})
    expect(page.locator(".outcome blockquote")).to_contain_text("كَتَبَ زيد رسالة")
    expect(page.locator(".outcome blockquote")).not_to_contain_text("تنبيه من الناشر")
    expect(page.locator(".aside-line", has_text="تنبيه من الناشر")).to_be_visible()

    reader = open_text(page, project, "رسالة في المذاكرة")
    size = page.locator("#text").evaluate("text => parseFloat(getComputedStyle(text).fontSize)")
    page.get_by_role("button", name="Larger type").click()
    page.reload()
    assert page.locator("#text").evaluate("text => parseFloat(getComputedStyle(text).fontSize)") > size
    page.get_by_role("link", name="Read on").scroll_into_view_if_needed()
    expect(page.locator(".passage")).to_have_count(2)
    click(page, "خاتمة", "link")
    expect(page.get_by_text("ثم رد الكريم")).to_be_in_viewport()
    page.get_by_label("Volume").select_option("2")
    page.get_by_label("Page", exact=True).fill("٣٠")
    click(page, "Go")
    expect(page.locator(".passage p", has=page.locator('[data-page="2/30"]'))).to_be_in_viewport()

    page.goto(reader)
    select(page, "زيد", "رجل")
    page.get_by_role("button", name="Copy link").click()
    expect(page.locator("#toast")).to_contain_text("copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert "vol. 1, p. 2" in copied
    page.goto(copied.split()[-1])
    assert painted(page, "linked") == ["زيد رسالة إلى رجل"]

    click(page, "Search in it", "link")
    page.get_by_role("searchbox").fill("کریم")
    click(page, "Search")
    expect(page.locator(".hit")).to_have_text(["كريم", "الكريم"])
    expect(page.locator(".source")).to_have_text(["vol. 1, p. 2", "vol. 2, p. 60"])
    expect(page.locator(".spread svg")).to_be_visible()
    assert download(page, "CSV").decode("utf-8-sig").count("كريم,") == 2
    click(page, "الكريم", "link")
    assert painted(page, "linked") == ["الكريم"]


def test_exclude_correct_and_restore(page):
    project = create_project(page, "Editing")
    upload(page, project, {"book": book()})
    open_text(page, project, "رسالة في المذاكرة")
    select(page, "نسختين")
    page.get_by_role("button", name="Exclude").click()
    page.get_by_label("From the start of the text").check()
    with page.expect_navigation():
        page.locator("#exclude").get_by_role("button", name="Exclude").click()
    assert painted(page, "excluded") == ["مقدمة المحقق", "نشرنا الرسالة عن نسختين"]

    click(page, "Correct", "link")
    box = page.get_by_label("The passage")
    box.fill(box.input_value().replace("رجل كريم", "شيخ كريم"))
    click(page, "Save as a new version")
    expect(page.locator("del")).to_have_text("رجل")
    expect(page.locator("ins")).to_have_text("شيخ")
    click(page, "Set aside", "link")
    click(page, "Count it again")
    expect(page.get_by_role("button", name="Count it again")).to_have_count(0)

    click(page, "Details", "link")
    assert "شيخ كريم" in download(page, "The clean text").decode()
    assert download(page, "The original file").decode() == book()
    click(page, "Move to the trash")
    click(page, "Trash (1)", "link")
    page.get_by_role("checkbox", name="رسالة في المذاكرة").check()
    click(page, "Restore")
    expect(page.get_by_role("link", name="رسالة في المذاكرة")).to_be_visible()


def test_shared_passages_lead_to_both_texts(page):
    project = create_project(page, "Borrowing")
    borrowed = prose("C", 60)
    upload(page, project, {"one.txt": f"{prose('A', 300)}\n{borrowed}", "other.txt": f"{borrowed}\n{prose('B', 300)}"})
    page.goto(f"{project}runs/")
    page.get_by_role("link", name="What wording do they share?").click()
    click(page, "Start the analysis")
    expect(page.locator(".chart svg").first).to_be_visible()
    with page.expect_navigation():
        page.locator("td.wording a").first.click()
    assert painted(page, "linked") == [borrowed.rstrip(".")]
