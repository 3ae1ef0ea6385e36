import subprocess
import sys

import msgspec
import numpy as np
import pytest
from scipy import sparse

from nlp.hadith import storage
from nlp.hadith.parallels import Index
from nlp.hadith.topics import calibration, model, scheme
from nlp.hadith.topics.knowledge import KnowledgeGraph, path_scores, term_ranks
from nlp.hadith.topics.model import TopicModel, built_in
from nlp.hadith.topics.training import assign_folds, read_lessons, train
from nlp.messages import InputError
from nlp.results import Result

FASTING = "تسحروا فإن في السحور بركة ولا يزال الصائم بخير ما عجل الفطر في رمضان"


def test_the_scheme_is_that_of_the_built_in_model():
    assert (len(scheme.TOPICS), len(scheme.THEMES)) == (78, 22)
    assert built_in().about.topics == sorted(scheme.TOPICS)


@pytest.mark.parametrize(
    ("title", "topic"),
    [
        ("كِتَابُ الإِيمَانِ", "faith"),
        ("كتاب الأيمان", "oaths-and-vows"),
        ("كتاب الايمان", None),
        ("كتاب الصوم عن رسول الله صلى الله عليه وسلم", "fasting"),
        ("كتاب الحيوان", None),
    ],
)
def test_a_chapters_title_gives_its_topic(title, topic):
    assert scheme.topic_of_chapter(title) == topic


def test_the_built_in_model_judges_by_the_matn_and_shows_its_words(chain):
    whole, bare, empty = built_in().categorise([chain + FASTING, FASTING, ""])
    assert whole[0].topic == "fasting"
    assert whole[0].probability == pytest.approx(bare[0].probability, abs=1e-4)
    assert whole[0].probability > 0.8 > whole[1].probability
    assert "السحور" in [word.word for word in whole[0].words]
    assert all((chain + FASTING)[word.start : word.end] == word.word for word in whole[0].words)
    assert empty[0].probability < 0.3


@pytest.mark.parametrize(
    ("method", "parameters"),
    [
        ("ensemble", {}),
        ("graph", {"checked": 100}),
        ("graph", {"classifier": "tree", "pivots": "entropy"}),
        ("graph", {"classifier": "bayes", "hops": 3}),
        ("rules", {}),
    ],
)
def test_every_trainer_learns_a_scheme_and_survives_as_bytes(lessons, chain, method, parameters):
    shares = []
    trained = train(*lessons, method=method, parameters=parameters, progress=lambda stage, done: shares.append(done))
    asked = [chain + "ركبنا السفينة في البحر فعلا الموج", "سارت القافلة في الصحراء على الرمل", "english"]
    found = TopicModel.from_bytes(trained.model.to_bytes()).categorise(asked)
    assert found == trained.model.categorise(asked)
    assert [own[0].topic for own in found[:2]] == ["sea", "desert"]
    assert found[0][0].probability > 0.6 > found[2][0].probability
    assert {word.word for word in found[0][0].words} <= {"السفينة", "البحر", "الموج", "ركبنا"}
    assert found[0][0].words
    assert shares == sorted(shares)
    assert msgspec.json.decode(msgspec.json.encode(trained.quality), type=Result).sections[0].shapes[1].rows[0][1] > 0.7


@pytest.mark.parametrize("method", ["ensemble", "graph", "rules"])
@pytest.mark.parametrize("texts", [["السفينة والبحر", "الناقة والرمل"], ["قال", "قال"], ["قال", "الناقة"]])
def test_the_smallest_tables_train(method, texts):
    found = train(texts, ["a", "b"], method=method).model.categorise(texts)
    assert all(0 <= one.probability <= 1 for own in found for one in own)


def test_a_model_is_unsure_when_labels_say_nothing():
    rng = np.random.default_rng(0)
    texts = [" ".join(map("".join, rng.choice([*"جحدرزسشصطعق"], (8, 3)))) for _text in range(200)]
    found = train(texts[:150], rng.choice([*"abcd"], 150).tolist()).model.categorise(texts[150:])
    assert np.mean([own[0].probability for own in found]) < 0.35


def test_a_users_labels_owe_nothing_to_the_built_in_model():
    texts = [FASTING, "لا يقبل الله صلاة بغير طهور ولا وضوء"]
    assert train(texts, ["purification", "fasting"]).model.categorise([FASTING])[0][0].topic == "purification"


def test_parallels_are_never_on_both_sides(lessons, chain):
    texts, topics = [*lessons[0], FASTING, chain + FASTING + " كله"], [*lessons[1], "sea", "town"]
    folds = assign_folds(read_lessons(texts, topics, None, lambda stage, done: None)[0], 0)
    assert folds[-1] == folds[-2]
    assert len(set(folds.tolist())) == 5


def test_calibration_tames_a_model_that_is_too_sure():
    rng = np.random.default_rng(0)
    fitting = np.eye(2, dtype=bool)[(rng.random(2000) > 0.7).astype(int)]
    scores = np.tile(np.float32([6, 0]), (2000, 1))
    chances = calibration.probabilities(scores, np.zeros(2000), calibration.calibrate(scores, np.zeros(2000), fitting))
    assert chances[0] == pytest.approx([0.7, 0.3], abs=0.03)


def test_a_version_informs_its_parallel_but_a_copy_does_not():
    def first(texts, **options):
        return built_in().categorise(texts, explain=False, **options)[0][0]

    vague = "لا يزال الناس بخير ما عجلوا"
    alone = first([vague]).probability
    helped = first([vague, vague + " الفطر"])
    assert helped.topic == "fasting"
    assert helped.probability > alone
    assert first([vague] * 5).probability == pytest.approx(alone, abs=1e-4)
    assert first([vague, vague + " الفطر"], together=False).probability == pytest.approx(alone, abs=1e-4)


def test_one_topic_is_refused():
    with pytest.raises(InputError, match="two topics"):
        train([FASTING], ["fasting"])


def test_a_wrong_damaged_or_outdated_file_is_refused(lessons):
    good = train(*lessons, method="rules").model.to_bytes()
    for data in (b"", b"\x80\x04pickle", good[:-9], good[:-1] + b"x", Index.build([], []).to_bytes()):
        with pytest.raises(InputError, match="no topic model"):
            TopicModel.from_bytes(data)
    with pytest.raises(InputError, match="another version"):
        TopicModel.from_bytes(storage.Format("topics", 0, model.FORMAT.name).pack({}))


def test_paths_are_scored_as_in_the_paper():
    # Terms 0 and 1 are linked; topic A has only term 0 and topic B only term 1.
    links = sparse.csr_array(np.float32([[0, 1, 3, 0], [1, 0, 0, 1], [3, 0, 0, 0], [0, 1, 0, 0]]))
    assert path_scores(links, 2, 1, 0.5)[0].tolist() == [0.5 * 3 / 4, 0]
    assert path_scores(links, 2, 2, 0.5)[0].tolist() == [0.5 * 3 / 4, 0.25 * 1 / 4 * 1 / 2]
    assert term_ranks(np.float32([[2, 0], [3, 1]]), 0.85) == pytest.approx(np.array([[1, 0], [0.7875, 0.3625]]))


def test_the_graph_can_be_explored_around_a_topic_or_any_form_of_a_term(lessons):
    graph = KnowledgeGraph.from_bytes(KnowledgeGraph.build(*lessons).to_bytes())
    around = [node.label for node in graph.around_topic("sea", labels={"sea": "The sea"}).nodes]
    assert around[0] == "The sea"
    assert "السفينة" in around and "الناقة" not in around
    assert [node.label for node in graph.around_term("بالسفينة").nodes][:2] == ["السفينة", "sea"]
    with pytest.raises(InputError, match="not among"):
        graph.around_term("رمضان")


def test_categorising_imports_neither_torch_nor_scikit_learn():
    code = (
        "import sys; from nlp.hadith.topics import model, graph, rules; model.built_in().categorise(['عن مالك']);"
        "assert not {'torch', 'sklearn', 'gensim'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("method", ["ensemble", "graph", "rules"])
def test_a_report_without_a_known_word_gets_the_prior(method):
    trained = train(["السفينة"] * 15 + ["الناقة"] * 5, ["sea"] * 15 + ["desert"] * 5, method=method).model
    unknown, known = trained.categorise(["الدرهم والميزان", "الناقة"], [0, 0])
    assert [(one.topic, one.probability, one.words) for one in unknown] == [("sea", 0.75, ()), ("desert", 0.25, ())]
    assert unknown[0].is_prior and not known[0].is_prior
