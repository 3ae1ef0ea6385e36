import json
import pickle

import numpy as np
import pytest
import torch
from click.testing import CliRunner
from gensim.models import KeyedVectors

from nlp.authorship.short_patterns.material import gather
from nlp.authorship.short_patterns.network import Network
from nlp.authorship.short_patterns.one_round import TRIES, play_round
from nlp.authorship.short_patterns.sampling import draw
from nlp.authorship.short_patterns.specs import SHORT_PATTERNS
from nlp.authorship.short_patterns.training import Learner
from nlp.authorship.short_patterns.vectors import read_word2vec
from nlp.messages import InputError
from nlp.results import Matrix, Series, Table, Verdict
from nlp.works import Work
from tests.prose import COMMON, RARE, prose
from webapp.cli import tahqiq

CPU = torch.device("cpu")
SETTINGS = {"rounds": 3, "chunk_words": 64}


def works(author, *seeds, words=2500):
    return [Work.from_text(prose(author, words, seed), f"{author}{seed}", author) for seed in seeds]


def inputs(**other):
    return {
        "questioned": works("A", 7) + works("B", 7),
        "known": works("A", 1, 2, 3),
        "alternative": works("B", 1, 2, 3),
    } | other


def material_of(given):
    return gather(SHORT_PATTERNS.request(given, SETTINGS, 0, lambda stage, done: None))


@pytest.fixture(scope="module")
def material():
    return material_of(inputs())


def test_texts_are_placed_and_the_papers_figures_drawn():
    given = inputs(controls=works("A", 8), anchor_alternative=works("B", 9))
    result = SHORT_PATTERNS.run(given, SETTINGS)
    *verdicts, whole = result.shapes(Verdict)
    assert [each.measures["cluster"] for each in verdicts] == ["known", "alternative", "alternative", "known"]
    assert "A8" in str(whole.notes[0])
    assert "same" not in [each.answer for each in verdicts]
    assert np.shape(result.shapes(Matrix)[0].values) == (3, 6)
    signal, spread, *_others, means = result.shapes(Series)
    assert means.lines[0].values[0] < means.rule < means.lines[0].values[1]
    assert sum(spread.lines[0].values) == pytest.approx(1, abs=0.01)
    text = given["questioned"][0].tokens.text
    assert len(text[signal.places[1].start : signal.places[1].end].split()) == 64
    phrase = result.shapes(Table)[0].rows[0][0]
    assert text[phrase.start : phrase.end].replace(".", "").split() == phrase.label.split()


def test_sides_that_are_alike_are_said_to_be_so():
    result = SHORT_PATTERNS.run(inputs(alternative=works("A", 4, 5, 6)), SETTINGS | {"accuracy": 0.7})
    *verdicts, whole = result.shapes(Verdict)
    assert "cannot be told apart" in str(whole.sentence)
    assert {(each.answer, each.measures["cluster"]) for each in verdicts} == {("undecided", None)}


def test_retries_are_capped(material, monkeypatch):
    monkeypatch.setitem(material.about.settings, "accuracy", 1.1)
    outcome = play_round(material, 0, Learner(material, CPU, lambda: None))
    assert (len(outcome.accuracies), outcome.tags) == (TRIES, [])


def test_a_copy_of_a_questioned_text_is_not_learned_from():
    copy = Work.from_text(prose("A", 2500, 7), "copy", "A")
    about = material_of(inputs(known=[*works("A", 1, 2), copy])).about
    assert [bool(len(text.chunks)) for text in about.sides[0]] == [True, True, False]


def test_one_text_on_both_sides_is_refused():
    with pytest.raises(InputError, match="on both sides"):
        material_of(inputs(alternative=[*works("B", 1), Work.from_text(prose("A", 2500, 1), "copy")]))


def test_out_of_memory_fewer_chunks_are_taken_at_once_for_the_same_gradient(material, monkeypatch):
    sample, pool = draw(material.about.sides, 2, np.random.default_rng(0)), Network.pool

    def gradients(room):
        def cramped(network, batch):
            if len(batch.chunks) > room:
                raise torch.OutOfMemoryError
            return pool(network, batch)

        monkeypatch.setattr(Network, "pool", cramped)
        learner = Learner(material, CPU, lambda: None)
        network, optimiser = learner.start(0)
        learner.step(network.eval(), optimiser, sample, np.arange(0, 100, 2))
        return [each.grad for each in network.parameters()]

    torch.testing.assert_close(gradients(10), gradients(50))
    with pytest.raises(MemoryError):
        gradients(0)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_round_on_cuda_agrees_with_the_cpu(material):
    one, other = (
        play_round(material, 0, Learner(material, torch.device(name), lambda: None)) for name in ("cpu", "cuda")
    )
    assert one.shares == pytest.approx(other.shares, abs=0.15)


def write_vectors(path, words=(*COMMON, *RARE)):
    vectors = KeyedVectors(40)
    vectors.add_vectors(list(words), np.random.default_rng(0).normal(size=(len(words), 40)))
    vectors.save_word2vec_format(str(path), binary=path.suffix == ".bin")
    return path


def test_vectors_are_read_from_either_word2vec_format(tmp_path):
    assert read_word2vec(write_vectors(tmp_path / "v.bin")) == read_word2vec(write_vectors(tmp_path / "v.txt"))


@pytest.mark.parametrize(
    "data", [b"", pickle.dumps({"a": 1}), b"3 2\nword 1 2\n", b"1 99999999\n", b"2 2\na 1 2\nb 3 4\n"]
)
def test_anything_else_is_refused(tmp_path, data):
    (tmp_path / "v.txt").write_bytes(data)
    with pytest.raises(InputError, match="not a word2vec file"):
        read_word2vec(tmp_path / "v.txt")


def test_the_command_prints_a_line_for_each_file_with_an_anchor_among_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for author in "AB":
        (tmp_path / author).mkdir()
        for seed in range(4):
            (tmp_path / f"{author}{'/' * (seed > 0)}{seed}.txt").write_text(prose(author, 2500, seed), encoding="utf-8")
    write_vectors(tmp_path / "v.bin")
    arguments = "short-patterns --known A --alternative B --anchor-known A0.txt --rounds 3 --vectors-file v.bin --json"
    printed = CliRunner().invoke(tahqiq, [*arguments.split(), "A0.txt", "B0.txt"], catch_exceptions=False).stdout
    lines = [json.loads(line) for line in printed.splitlines()]
    assert [(line["file"], line["cluster"]) for line in lines] == [("A0.txt", "known"), ("B0.txt", "alternative")]
    assert lines[0]["alternative_share"] < lines[1]["alternative_share"]
    assert lines[1]["verdict"] in ("different", "undecided")
    assert "short-patterns" not in CliRunner().invoke(tahqiq, ["verify", "--help"]).stdout
