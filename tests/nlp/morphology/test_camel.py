import json
import sys

import pytest

from nlp import methods
from nlp.messages import InputError
from nlp.morphology import tagger
from nlp.morphology.camel import Analyser
from nlp.text import tokenise
from nlp.works import Work
from tests.prose import prose

FEATURES = [
    "diac",
    "lex",
    "bw",
    "gloss",
    "pos",
    "prc2",
    "prc1",
    "per",
    "asp",
    "gen",
    "num",
    "form_gen",
    "form_num",
    "enc0",
]
BLANK = "prc2:0 prc1:0 gen:m form_gen:m form_num:s enc0:0"
DATABASE = f"""###DEFINES###
{chr(10).join(f"DEFINE {name} {name}:*open*" for name in FEATURES)}
###DEFAULTS###
DEFAULT pos:noun diac:*
###ORDER###
ORDER {" ".join(FEATURES)}
###TOKENIZATIONS###
###STEMBACKOFF###
###PREFIXES###
\tP\tdiac: bw:
و\tP\tdiac:وَ bw:وَ/CONJ prc2:wa_conj
###SUFFIXES###
\tS\tdiac: bw:
هم\tS\tdiac:هُم bw:هُم/PRON enc0:3mp_poss
###STEMS###
رجل\tX\tdiac:رَجُل lex:رَجُل bw:NOUN pos:noun per:na asp:na num:s {BLANK}
رجال\tX\tdiac:رِجال lex:رَجُل bw:NOUN pos:noun per:na asp:na num:p {BLANK}
قال\tX\tdiac:قال lex:قالٍ bw:NOUN pos:noun per:na asp:na num:s {BLANK}
قال\tX\tdiac:قالَ lex:قال bw:PV pos:verb per:3 asp:p num:s {BLANK}
###TABLE AB###
P X
###TABLE BC###
X S
###TABLE AC###
P S
"""


@pytest.fixture
def camel_data(tmp_path, monkeypatch):
    """An empty data folder. CAMeL reads its catalogue once, on import, so each test imports it afresh."""
    monkeypatch.setenv("CAMELTOOLS_DATA", str(tmp_path))
    monkeypatch.delenv("TAHQIQ_CAMEL_DB", raising=False)
    for name in [name for name in sys.modules if name.startswith(("camel_tools.data", "camel_tools.morphology"))]:
        monkeypatch.delitem(sys.modules, name)
    return tmp_path


@pytest.fixture
def database(camel_data):
    component = {"default": "tiny", "datasets": {"tiny": {"path": "tiny"}}}
    catalogue = {"version": "1.6.0", "packages": {}, "components": {"MorphologyDB": component}}
    (camel_data / "catalogue.json").write_text(json.dumps(catalogue))
    path = camel_data / "data" / "tiny" / "morphology.db"
    path.parent.mkdir(parents=True)
    path.write_text(DATABASE, encoding="utf-8")
    return path


def test_a_broken_plural_has_the_lemma_of_its_singular(database):
    tags = Analyser().tag(tokenise("رجل ورجالهم"))
    assert tags.lemmas[0] == tags.lemmas[1]
    assert tags.labels(1) == {"part": "noun", "number": "plural", "conjunction": "yes", "pronoun": "3"}


def test_the_built_in_tagger_chooses_among_readings_and_fills_gaps(database):
    tokens = tokenise("ثم قال للمسلمين")
    tags = Analyser().tag(tokens)
    assert tags.labels(1)["part"] == "verb"
    assert tags.labels(2) == tagger.tag(tokens).labels(2)


def test_a_run_records_the_database(database):
    known = [Work.from_text(prose(author, 600), author, author) for author in "AB"]
    inputs = {"questioned": [Work.from_text(prose("A", 300, 1), "text")], "known": known}
    result = methods.get("two-level").run(inputs, {"analyser": "camel", "passage_words": 100, "trees": 10})
    assert set(result.models) == {"quran", "tagger", "camel"}
    assert result.sections[0].shapes[1].entries[0].id == "A"


def test_without_a_catalogue_the_modules_that_would_fetch_one_are_not_imported(camel_data):
    with pytest.raises(InputError, match="camel_data"):
        Analyser()
    assert "camel_tools.data" not in sys.modules


def test_a_damaged_or_missing_database_is_refused(database):
    database.write_text("nonsense")
    with pytest.raises(InputError, match="damaged"):
        Analyser()
    database.unlink()
    with pytest.raises(InputError, match="not installed"):
        Analyser()
