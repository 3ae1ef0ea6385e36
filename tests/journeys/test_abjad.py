from playwright.sync_api import expect

from tests.journeys.steps import click, create_project, download, open_text, painted, select, upload
from tests.prose import markdown

EQUATION = "مال وعشرة أجذاره يعدل تسعة وثلاثين درهما"
BOOK = markdown(
    "# قال المؤلف 𐤀 ورصدنا الميل كله فوجدناه كج له بالتقريب في مدينة الرقة.\nPageV02P014\n"
    "# وكان ارتفاع الشمس مب درجة وقت الزوال.\n"
    f"# {EQUATION}.\nPageV02P015\n"
)


def values(page, kind):
    return page.locator(f"#text .{kind}").evaluate_all("marks => marks.map(mark => mark.dataset.value)")


def test_a_text_is_decoded_corrected_and_read_in_modern_numerals(page):
    project = create_project(page, "Abjad in a text")
    upload(page, project, {"zij": BOOK})
    click(page, "Abjad", "link")
    click(page, "Decode texts", "link")
    click(page, "Start the analysis")
    expect(page.locator("td math")).to_have_text("x2+10x=39")
    expect(page.get_by_role("cell", name="x = 3", exact=True)).to_be_visible()

    open_text(page, project, "رسالة في المذاكرة")
    expect(page.locator("#text .above")).to_have_count(3)
    assert values(page, "above") == ["23;35", "42", "x² + 10x = 39"]
    stored = page.locator("#text p").all_text_contents()
    page.get_by_label("Modern numerals").check()
    assert values(page, "modern") == ["23;35", "42", "x² + 10x = 39"]
    assert "كج" not in page.locator("#text").inner_text()
    assert page.locator("#text p").all_text_contents() == stored

    # The server refuses offsets that do not hold the selected words.
    select(page, "فوجدناه", "مدينة")
    page.keyboard.press("Control+c")
    assert page.evaluate("navigator.clipboard.readText()") == "فوجدناه 23;35 بالتقريب في مدينة"
    page.locator("#selection-tools").get_by_role("button", name="Place").click()
    expect(page.locator("#panel .quote")).to_have_text("فوجدناه كج له بالتقريب في مدينة")
    expect(page.locator("#in-view li")).to_have_count(4)
    assert painted(page, "green") == ["فوجدناه كج له بالتقريب في مدينة"]

    page.locator('.modern[data-value="23;35"]').click()
    page.get_by_role("button", name="28;35").click()
    expect(page.locator('.modern[data-value="28;35"]')).to_be_visible()
    page.locator('.modern[data-value="42"]').click()
    expect(page.locator("#panel .quote")).to_have_text("مب")
    page.get_by_role("button", name="Reject", exact=True).click()
    expect(page.locator("#text .modern")).to_have_count(2)
    assert "الشمس مب درجة" in page.locator("#text").inner_text()
    page.reload()
    page.locator('.modern[data-value^="x"]').click()
    expect(page.locator("#panel math")).to_be_visible()
    page.get_by_label("Modern numerals").uncheck()
    assert values(page, "above") == ["28;35", "x² + 10x = 39"]
    assert page.locator("#text p").all_inner_texts() == stored

    click(page, "Abjad", "link")
    rows = download(page, "CSV").decode().splitlines()
    assert [row.split(",")[1:3] for row in rows[1:]] == [["2", "14"], ["2", "15"]]


def test_a_reviewer_takes_in_the_next_word_with_one_key(page):
    project = create_project(page, "Abjad in review")
    upload(page, project, {"zij": markdown("# قال المؤلف 𐤀 ثم ننقص من قعو ما وصفنا.\n")})
    click(page, "Abjad", "link")
    click(page, "Decode texts", "link")
    click(page, "Start the analysis")
    expect(page.get_by_text("one number in letters").first).to_be_visible()
    page.goto(f"{project}review/")
    expect(page.get_by_role("button", name="Accept with the next word")).to_contain_text("176;41")
    page.keyboard.press("n")
    expect(page.locator("#card [role=status]")).to_contain_text("Accepted")
    click(page, "Abjad", "link")
    assert ",قعو ما,176,176,176;41," in download(page, "CSV").decode()


def test_a_table_of_sines_shows_its_copying_error(page):
    page.goto(f"{create_project(page, 'Abjad in a table')}abjad/tables/")
    click(page, "Try a table of sines", "link")
    click(page, "Decode")
    flagged = page.locator(".shape", has_text="Entries to check").locator("tbody tr")
    expect(flagged).to_have_count(1)
    expect(flagged).to_contain_text("Reading يج (13) for نج (53)")
    expect(page.locator(".chart svg")).to_have_count(2)
    assert download(page, "XLSX").startswith(b"PK")


def test_the_calculator_answers_a_stranger_as_she_types(new_page, site):
    page = new_page(site)
    page.goto("/")
    click(page, "Abjad calculator", "link")
    field, shown = page.get_by_label("Letters, a number or an equation"), page.locator(".answer > .value")
    field.press_sequentially("صه")
    expect(shown).to_have_text(["95", "65"])
    field.fill("23;35")
    expect(shown).to_have_text(["كج له"])
    page.get_by_role("link", name="An equation").click()
    expect(page.locator(".answer math")).to_be_visible()
    expect(page.locator(".answer")).to_contain_text("x = 3")
    field.fill("")
    for letter in "يب":
        page.locator(f'[data-letter="{letter}"]').click()
    expect(shown).to_have_text(["12"])
    field.fill("ب" * 1001)
    expect(page.locator("#answer")).to_contain_text("1,000 characters at most")


def test_the_calculator_needs_no_scripts(chromium, site):
    with chromium.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{site.url}/abjad/")
        page.get_by_label("Letters, a number or an equation").fill("بيت السرور بدا لنا")
        click(page, "Convert")
        expect(page.locator("#answer")).to_contain_text("997 AH is 1588–1589 CE")
