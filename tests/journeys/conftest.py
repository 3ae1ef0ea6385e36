"""Chromium against a real site. An error in a page's scripts, or a breach of its security policy, fails the test."""

import itertools
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.journeys.steps import create_account
from tests.site import Site

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
expect.set_options(timeout=60_000)
_numbers = itertools.count(1)


@pytest.fixture(scope="session")
def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert path, "Chromium is not on PATH. `./run test` installs it."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as running:
        yield running
        assert "Traceback" not in running.log.read_text()


@pytest.fixture(scope="session")
def owner_state(chromium, site):
    page = chromium.new_page()
    page.goto(site.first_link)
    create_account(page, "Owner", "owner@example.org")
    state = page.context.storage_state()
    page.close()
    return state


@pytest.fixture
def new_page(chromium):
    """Opens a browser of its own, with no cookies unless it is given some."""
    contexts, faults = [], []

    def open_page(site, state=None, **options):
        contexts.append(
            chromium.new_context(
                base_url=site.url, storage_state=state, viewport={"width": 1400, "height": 900}, **options
            )
        )
        contexts[-1].grant_permissions(["clipboard-read", "clipboard-write"])
        contexts[-1].set_default_timeout(60_000)
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("dialog", lambda dialog: dialog.accept())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page, site, owner_state):
    """The site's owner, signed in."""
    return new_page(site, owner_state)


@pytest.fixture
def invite(page, new_page, site):
    """Has the owner invite someone to the project, who makes an account in another browser."""

    def invited(project, name, role):
        page.goto(f"{project}members/")
        page.locator("#id_role").select_option(role)
        page.get_by_role("button", name="Make a link").click()
        colleague = new_page(site)
        colleague.goto(page.locator("#link").input_value())
        colleague.get_by_role("link", name="Create an account").click()
        colleague.email = f"colleague{next(_numbers)}@example.org"
        create_account(colleague, name, colleague.email)
        return colleague

    return invited
