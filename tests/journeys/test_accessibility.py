"""axe on the main pages, in English and light, and in Arabic, dark and at a phone's width."""

from pathlib import Path

from playwright.sync_api import expect

from tests.journeys.steps import click, create_project, open_text, select, upload
from tests.journeys.test_attribution import author_folders
from tests.journeys.test_publishing import publish, run
from tests.journeys.test_reading import book

AXE = (Path(__file__).parent / "vendor" / "axe.min.js").read_text("utf-8")
SERIOUS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
  .filter((found) => ["serious", "critical"].includes(found.impact))
  .map((found) => `${found.id}: ${found.nodes[0].html.slice(0, 160)}`)"""
IN_PROJECT = (
    "add/ authors/ runs/ runs/new/ annotations/ review/ labels/ assignments/ activity/ members/ hadith/ search/?q=زيد"
)
IN_SITE = "/ /atlas/?q=ghazali /gallery/ /account/tokens/ /abjad/?q=كج%20له"


def faults_of(page, address):
    assert page.goto(address).ok, address
    expect(page.locator(".htmx-request")).to_have_count(0)
    page.evaluate(AXE)
    is_too_wide = page.evaluate("document.documentElement.scrollWidth > innerWidth")
    return [f"{address} {fault}" for fault in page.evaluate(SERIOUS) + ["scrolls sideways"] * is_too_wide]


def test_axe_finds_nothing_serious_in_either_language(page):
    project = create_project(page, "For everyone")
    upload(page, project, {"authors.zip": author_folders()})
    page.goto(f"{project}add/")
    page.locator("#id_ascription").select_option("disputed")
    page.set_input_files("input[type=file]", {"name": "book", "mimeType": "text/plain", "buffer": book().encode()})
    click(page, "Upload")
    addresses = [page.url, project, run(page, project, "delta")]
    click(page, "Publish", "link")
    addresses += [page.url, publish(page, "Accessible")]
    open_text(page, project, "رسالة في المذاكرة")
    select(page, "زيد")
    page.keyboard.press("1")
    addresses.append(page.locator(".panel a[href^='/a/']").get_attribute("href"))
    addresses += [project + path for path in IN_PROJECT.split()] + IN_SITE.split()

    faults = [fault for address in addresses for fault in faults_of(page, address)]
    click(page, "Dark")
    click(page, "العربية")
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    page.set_viewport_size({"width": 390, "height": 800})
    faults += [f"ar {fault}" for address in addresses for fault in faults_of(page, address)]
    page.context.clear_cookies()
    assert faults + faults_of(page, "/account/sign-in/") == []
