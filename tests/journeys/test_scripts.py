"""The two scripts in docs/api.md, run as they are printed, with a token from the page."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.journeys.steps import click
from tests.prose import prose

OVER_HTTP, AS_LIBRARY = re.findall(
    r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/api.md").read_text("utf-8"), re.DOTALL
)


@pytest.fixture
def run_script(tmp_path):
    for author in ("First", "Second"):
        (tmp_path / "corpus" / author).mkdir(parents=True)
        for number in (1, 2):
            (tmp_path / "corpus" / author / f"{number}.txt").write_text(prose(author, seed=number), "utf-8")
    (tmp_path / "corpus" / "questioned.txt").write_text(prose("Second", seed=3), "utf-8")
    return lambda code, **names: subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=os.environ | names, text=True
    )


def test_the_script_over_http(page, site, run_script):
    page.goto("/account/tokens/")
    page.get_by_label("What it is for").fill("A script")
    page.get_by_label("Read only").uncheck()
    click(page, "Make a token")
    assert "Second" in run_script(OVER_HTTP, TAHQIQ_SITE=site.url, TAHQIQ_TOKEN=page.locator("#secret").input_value())
    click(page, "The API", "link")
    expect(page.get_by_text("/api/v1/runs/", exact=True).first).to_be_visible()


def test_the_script_with_the_library(run_script):
    assert run_script(AS_LIBRARY).splitlines()[1].startswith("Second 0.")
