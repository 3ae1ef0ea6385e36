import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from nlp import methods
from tests.prose import markdown, prose
from webapp.cli import COMMANDS, tahqiq


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for author in "ABC":
        (tmp_path / "known" / author).mkdir(parents=True)
        for number in (1, 2):
            (tmp_path / "known" / author / f"{number}.txt").write_text(prose(author, seed=number), encoding="utf-8")
    (tmp_path / "known" / ".DS_Store").write_bytes(b"\0")
    (tmp_path / "asked.txt").write_text(prose("B", seed=3), encoding="utf-16")
    (tmp_path / "short.txt").write_text("قال زيد", encoding="utf-8")
    (tmp_path / "empty.txt").touch()


def run(*arguments):
    return CliRunner().invoke(tahqiq, arguments, catch_exceptions=False)


def test_text_prints_the_authors_words(tmp_path):
    (tmp_path / "book").write_text(markdown("# قال زيد PageV01P001\n~~نعم"), encoding="utf-8")
    assert run("text", "book").stdout == "قال زيد نعم\n"


@pytest.mark.parametrize("method", [method.id for method in methods.for_question("attribute")])
def test_attribute_prints_one_json_line_a_file(method):
    (line,) = map(
        json.loads, run("attribute", "--known", "known", "--method", method, "--json", "asked.txt").stdout.splitlines()
    )
    assert (line["file"], line["ranking"][0]["author"]) == ("asked.txt", "B")
    assert line["verdict"] in ("B", None)


def test_attribute_prints_tables_for_people_and_progress_apart():
    result = run("attribute", "--known", "known", "--method", "delta", "--measure", "eder", "asked.txt")
    assert "B stands closest" in result.stdout
    assert "Counting words" in result.stderr
    assert "Counting words" not in result.stdout


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["--known", "known", "empty.txt"], "empty.txt: This file is empty"),
        (["--known", "known", "short.txt"], "short.txt has too few words"),
        (["--known", "known/A", "asked.txt"], "a folder for each author"),
        (["--known", "known", "known/A/1.txt"], "chosen twice"),
        (["--known", "known", "--method", "delta", "--commonest", "3", "asked.txt"], "must lie between"),
    ],
)
def test_bad_input_gets_one_plain_message(arguments, reason):
    result = run("attribute", *arguments)
    assert result.exit_code == 1
    assert reason in result.stderr
    assert len(result.stderr.splitlines()) == 1


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name):
    assert run(name, "--help").stdout.startswith(f"Usage: tahqiq {name}")


def test_an_analysis_needs_no_site_and_no_utf8_locale():
    script = (
        "import sys, atexit, webapp.cli\natexit.register(lambda: print('django' in sys.modules))\nwebapp.cli.main()"
    )
    environment = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    printed = subprocess.check_output([sys.executable, "-c", script, "text", "short.txt"], env=environment)
    assert printed.decode() == "قال زيد\nFalse\n"
