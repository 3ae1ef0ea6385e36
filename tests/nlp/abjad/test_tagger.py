import itertools
import json
import subprocess
import sys
from dataclasses import replace

import msgspec
import numpy as np
import pytest
import torch
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp.abjad import specs
from nlp.abjad.decoding import decode, words_of
from nlp.abjad.runs import quantities
from nlp.abjad.tagger.features import UNSURE, WINDOW, Passage, Tag
from nlp.abjad.tagger.model import Tagger, built_in
from nlp.abjad.tagger.network import Network
from nlp.abjad.tagger.support import supported
from nlp.abjad.tagger.tuning import Example, fine_tune
from nlp.abjad.training.sentences import Writer
from nlp.abjad.training.weak_labels import Labeller
from nlp.messages import InputError
from nlp.results import Result, Spans
from nlp.text import tokenise
from nlp.works import Work
from webapp.cli import tahqiq

OBLIQUITY = "ورصدنا الميل كله فوجدناه كج له بالتقريب"
PROSE = "قال له صاحبه ما لا يدرك كله لا يترك كله ولو كان قد علم ثم سكت. "


def values(text, **options):
    return [(text[q.start : q.end], q.notation) for q in decode(text, **options).quantities]


def findings(result):
    return [f for section in result.sections for s in section.shapes if isinstance(s, Spans) for f in s.findings]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (OBLIQUITY, [("كج له", "23;35")]),
        (PROSE, []),
        ("ولأن قوس كط مثل قوس لح فخط مح مثل خط نز", []),
        ("فتكون زاوية د ك ه مب جزءا", [("مب", "42")]),
        ("وأيام تموز لا يوما", [("لا", "31")]),
        ("فيبقى سبعة أجزاء وكب دقيقة", [("كب", "22")]),
        ("فكان ذلك يب درجة و و دقائق وكه ثانية", [("يب درجة و و دقائق وكه ثانية", "12;6,25")]),
        ("فيكون التعديل ة مب لح بالتقريب", [("ة مب لح", "0;42,38")]),
        ("وهي حيث الطول (سب ٠) والعرض لدكو", [("سب ٠", "62;0"), ("لدكو", "34;26")]),
        ("فإن كان أكثر من ر ع فانقصه", [("ر ع", "270")]),
        ("وهو ك\u0305ج\u0305 دقيقة", [("ك\u0305ج\u0305", "23")]),
        ("ومواضعها في سنة اقصا لذي القرنين", [("اقصا", "1191")]),
        ("ومن الأعداد المربعة ط يو كه وما بعد ذلك", [("ط", "9"), ("يو", "16"), ("كه", "25")]),
        ("فإذا بلغ الكو كب إلى وسط السماء", []),
    ],
)
def test_numerals_are_told_from_words_and_points(text, expected):
    assert values(text) == expected


def test_a_run_is_not_cut_short_in_silence():
    assert values("فيكون قطر القمر ة لا ك كان نصف قطر الظل") == [("ة لا ك", "0;31,20")]
    (quantity,) = quantities(words_of("وهو ح ما وكذلك"), {1: 1.0}, "eastern")
    assert (quantity.notation, quantity.next_word.value, quantity.confidence) == ("8", 41, 0.5)


def test_a_place_that_ends_its_clause_belongs_to_the_run():
    assert ("قعو نا", "176;51") in values("وكانت حركته في العرض قعد مج وبالحقيقة قعو نا وكان الاجتماع المرئي")
    assert values("ثم ننقص من قعو ما وصفنا") == [("قعو", "176")]


def test_a_run_is_found_again_close_by():
    text = "وارتفاعها عن أفق الشمال ل ج ومعلوم أنه مثل ارتفاع الجزء المقابل له في خط وسط السماء الذي هو ل ج."
    assert values(text) == [("ل ج", "30;3")] * 2
    assert values("وارتفاعها عن أفق الشمال ل ج ومعلوم أنه مثل قوس ل ج.") == [("ل ج", "30;3")]


def weighed(text, *tagged):
    words = words_of(text)
    chances = {index: 0.99 for index in range(len(words)) if words.letters(index) in tagged}
    return {words.letters(index): chance for index, chance in supported(words, chances, built_in(), "eastern").items()}


def test_a_word_that_the_text_has_with_the_article_is_a_numeral_only_with_support():
    assert weighed("وكان الرصد صحيحا على ما رصد من قبل ثم كان رصدنا بعده", "ما", "رصد", "رصدنا") == {}
    assert weighed("وكان الرصد صحيحا فبلغ رصد درجة", "رصد") == {"رصد": 0.99}
    assert weighed("وكان الشط بعيدا فإن زاد على ذلك من قكح إلى شط", "قكح", "شط") == {"قكح": 0.99, "شط": 0.99}


def test_a_word_of_the_language_without_support_comes_first_in_review_and_says_why():
    assert weighed("ثم سار إلى رفح وأقام", "رفح")["رفح"] < 0.5
    assert weighed("فإن كان أكثر من قف فانقصه", "قف") == {"قف": 0.99}
    (quantity,) = quantities(words_of("إلى رفح"), {1: 0.495}, "eastern")
    assert "may be a word" in str(quantity.remarks()[0])


def test_the_maghribi_order_gives_its_own_values():
    assert values("فيكون ارتفاعه صه درجة", order="maghribi") == [("صه", "65")]
    assert values("وأيام السنة سصه يوما", order="maghribi") == [("سصه", "365")]


def test_items_are_numbered_and_not_joined():
    found = decode("وفيه مسائل.\n(يب): لو باع داره صح.\n(يج): لو رهنها لم يصح.").quantities
    assert [(quantity.notation, quantity.is_item) for quantity in found] == [("12", True), ("13", True)]


def test_the_network_is_spared_ordinary_prose():
    assert len(built_in().candidates(tokenise(PROSE * 20))) == 0


PIECES = "وهو كج له و وكب دقيقة درجة ة ر ع سامه ٠ ( ) - أرخ ... مال يعدل ﷺ ﻻ كَج 😀 \n"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split(" "))))
def test_ranges_lie_in_the_text_in_order_and_hold_their_letters(words):
    text = " ".join(words)
    found = decode(text)
    numerals = [numeral for quantity in found.quantities for numeral in quantity.numerals]
    assert all(a.end <= b.start for a, b in itertools.pairwise(numerals))
    assert all(0 <= item.start < item.end <= len(text) for item in [*numerals, *found.chronograms, *found.equations])


def test_the_method_gives_findings_that_can_be_stored():
    text = (
        f"{OBLIQUITY}\nمال وعشرة أجذاره يعدل تسعة وثلاثين درهما\nلما بدا بين الرياض بناؤه ... أرخته بيت السرور بدا لنا"
    )
    result = specs.ABJAD.run({"texts": [Work.from_text(text, "zij")]})
    assert [(f.label, f.value) for f in findings(result)] == [
        (specs.NUMERAL, "23;35"),
        (specs.EQUATION, "x² + 10x = 39"),
        (specs.CHRONOGRAM, "997"),
    ]
    for finding, wanted in zip(findings(result), ["23.5833", "x = 3", "1588–1589"], strict=True):
        assert wanted in str(finding.note)
    assert result.models == {"abjad": built_in().digest}
    assert findings(msgspec.json.decode(msgspec.json.encode(result), type=Result)) == findings(result)


def test_excluded_ranges_are_not_read():
    text = f"{OBLIQUITY}\n{OBLIQUITY}"
    work = replace(Work.from_text(text, "zij"), load=lambda: tokenise(text).without([(0, len(OBLIQUITY))]))
    assert [f.place.start for f in findings(specs.ABJAD.run({"texts": [work]}))] == [text.rindex("كج")]


def test_a_text_without_words_has_no_findings():
    assert findings(specs.ABJAD.run({"texts": [Work.from_text("12 ...", "empty")]})) == []


def test_fine_tuning_learns_the_reviews_and_keeps_the_rest():
    wanted, unwanted = "وفي هذا الصندوق قل قطعة من النحاس", "وسألنا عن الحصن فقيل وهو كج بالتقريب"
    assert (values(wanted), values(unwanted)) == ([], [("كج", "23")])
    start, other = wanted.index("قل"), unwanted.index("كج")
    examples = [Example(wanted, accepted=[(start, start + 2)]), Example(unwanted, rejected=[(other, other + 2)])]
    data = fine_tune(examples, steps=30)
    tagger = Tagger.from_bytes(data)
    assert (values(wanted, tagger=tagger), values(unwanted, tagger=tagger)) == ([("قل", "130")], [])
    assert values(PROSE, tagger=tagger) == []
    result = specs.ABJAD.run({"texts": [Work.from_text(OBLIQUITY, "zij")]}, models={"abjad": data})
    assert [finding.value for finding in findings(result)] == ["23;35"]
    assert result.models["abjad"] != built_in().digest


@pytest.mark.parametrize("examples", [[], [Example(PROSE)], [Example(PROSE, accepted=[(0, 9999)])]])
def test_fine_tuning_needs_sound_reviews(examples):
    with pytest.raises(InputError):
        fine_tune(examples)


def test_another_file_is_refused_as_a_model():
    with pytest.raises(InputError):
        Tagger.from_bytes(b"not a model")


def test_probabilities_agree_with_the_loss():
    torch.manual_seed(0)
    lexicon = built_in().lexicon
    network = Network(len(lexicon.words)).eval()
    features = torch.from_numpy(lexicon.encode([Passage.of(tokenise(OBLIQUITY), 0, WINDOW)]))
    tags = torch.full((1, WINDOW), UNSURE)
    tags[0, 4] = Tag.NUMERAL
    chance = network.probabilities(features)[0, 4, Tag.NUMERAL].item()
    assert torch.exp(-network.loss(features, tags)).item() == pytest.approx(chance, abs=1e-4)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_the_gpu_and_the_cpu_agree():
    on_cpu = Tagger.from_bytes(built_in().to_bytes())
    on_cpu.network.cpu()
    tokens = tokenise(OBLIQUITY)
    assert np.allclose(built_in().read(tokens, [0]), on_cpu.read(tokens, [0]), atol=1e-2)


def test_generated_windows_are_whole_and_have_every_tag():
    writer = Writer(built_in().everyday)
    windows = [writer.window() for _ in range(300)]
    assert {(len(w.words), len(w.tags), len(w.gaps)) for w in windows} == {(WINDOW, WINDOW, WINDOW + 1)}
    assert {tag for window in windows for tag in window.tags} == set(Tag)


def test_weak_labels_tell_points_from_places():
    words = words_of("فيكون خط ب ك كله مح لو وإذا نقص")
    tags = Labeller(words.tokens, "astronomy", built_in().lexicon).label(built_in().candidates(words.tokens))
    assert [words.letters(index) for index in np.flatnonzero(tags)] == ["مح", "لو"]


def test_the_command_prints_each_place_and_decodes_tables(tmp_path):
    text, table = tmp_path / "zij.txt", tmp_path / "sines.csv"
    text.write_text(OBLIQUITY, "utf-8")
    table.write_text("ا ب ن\nب ه لح\nج ح كه\nد يا ز\nه نج مو\n", "utf-8")
    line = json.loads(CliRunner().invoke(tahqiq, ["abjad", str(text), "--json"]).stdout)
    assert [(OBLIQUITY[n["start"] : n["end"]], n["value"]) for n in line["numerals"]] == [("كج", 23), ("له", 35)]
    assert "23;35" in CliRunner().invoke(tahqiq, ["abjad", str(text)]).stdout
    line = json.loads(CliRunner().invoke(tahqiq, ["abjad", "--table", str(table), "--json"]).stdout)
    assert [entry["proposed"] for entry in line["columns"][0]["entries"]] == [None] * 4 + ["5;13,46"]
    refused = CliRunner().invoke(tahqiq, ["abjad", "--table", str(text)])
    assert (refused.exit_code, "No cell holds" in refused.stderr) == (1, True)


def test_the_calculator_and_the_tables_do_not_import_torch():
    code = "import sys, nlp.abjad.calculator, nlp.abjad.table_result, nlp.abjad.specs; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
