import json

import pytest
from click.testing import CliRunner

from webapp.cli import tahqiq

MATN = "كان رسول الله يتوضأ بالمد ويغتسل بالصاع من الجنابة"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(sheet, *arguments):
        (tmp_path / "a.csv").write_text(sheet, encoding="utf-8")
        return CliRunner().invoke(tahqiq, [*arguments, "a.csv"])

    return invoke


def lines(done):
    assert done.exit_code == 0, done.output
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_ids_stay_text_and_an_unreadable_row_is_listed(run, chain):
    rows = [f"{id};{chain}{MATN}" for id in ("7", "8-9", "7", "١٠أ")]
    done = run("\n".join(["My reports", "الرقم;النص", *rows, "11;see above"]), "hadith", "--json", "--words")
    found = lines(done)
    assert [line["id"] for line in found] == ["7", "8-9", "7", "١٠أ"]
    assert found[0]["matn_start"] == len(chain)
    assert len(found[0]["topics"]) == 3
    assert found[0]["topics"][0]["topic"] == "purification"
    assert found[0]["topics"][0]["words"]
    assert "row 7: The row has no Arabic text." in done.stderr


def test_people_see_every_row_of_a_sheet_without_a_header(run):
    assert run(f"{MATN}\n" * 45, "hadith").stdout.count("% purification") == 45


def test_a_trained_model_is_used(run, lessons):
    sheet = "id,text,topic\n" + "".join(f"1,{text},{topic}\n" for text, topic in zip(*lessons, strict=True))
    trained = run(sheet, "hadith-train", "--method", "graph", "--classifier", "bayes", "--out", "model")
    assert "of unseen reports" in trained.stdout
    (line,) = lines(run("id,text\n1,السفينة في البحر", "hadith", "--model", "model", "--method", "graph", "--json"))
    assert line["topics"][0]["topic"] == "sea"


@pytest.mark.parametrize(
    ("sheet", "arguments", "cause"),
    [
        ("id,text\n", ["hadith"], "no reports"),
        ("id,note\n1,x", ["hadith"], "no column headed “text”"),
        (MATN, ["hadith", "--model", "a.csv"], "no topic model"),
        (MATN, ["hadith", "--method", "graph"], "hadith-train --method graph"),
        (f"id,text\n1,{MATN}", ["hadith-train", "--out", "m"], "no column headed “topic”"),
        (MATN, ["hadith-train", "--out", "a.csv"], "overwrite"),
        (MATN, ["hadith-train", "--out", "m", "--hops", "2"], "no setting"),
    ],
)
def test_bad_input_ends_with_one_plain_message(run, sheet, arguments, cause):
    done = run(sheet, *arguments)
    assert done.exit_code == 1
    assert cause in done.stderr
