import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp.authorship.atlas import catalogue, files, space, store, weights
from nlp.authorship.atlas.features import KINDS, feature_keys, pieces
from nlp.authorship.atlas.linking import propose
from nlp.authorship.atlas.weights import Coded
from nlp.messages import InputError
from nlp.text import tokenise
from nlp.works import Author, Work
from webapp.cli import tahqiq


def test_every_built_in_author_has_a_date_and_names_in_both_scripts():
    entries = catalogue.entries()
    assert len(entries) == 317
    assert all(entry.died and entry.name_arabic and entry.name_latin and entry.works for entry in entries)


def test_an_author_has_neighbours_and_telling_words():
    neighbours = [neighbour.entry.id for neighbour in catalogue.neighbours("0728IbnTaymiyya")]
    assert "0751IbnQayyimJawziyya" in neighbours
    assert "0728IbnTaymiyya" not in neighbours
    words = catalogue.telling_words("0505Ghazali")
    assert "مهما" in [word.text for word in words]
    assert all(word.rate > word.usual_rate for word in words)


def test_browsing_and_linking_import_nothing_heavy():
    code = (
        "import sys; from nlp.authorship.atlas import catalogue, linking, verification;"
        "sys.exit(bool({'torch', 'sklearn', 'scipy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    "name", ["الغزالي", "أبو حامد محمد بن محمد الغزالى", "Al-Ghazzali", "Abū Ḥāmid al-Ġazālī", "0505Ghazali", "ghazali"]
)
def test_a_name_is_recognised_in_any_spelling(name):
    assert propose(Author(name), [])[0].entry.id == "0505Ghazali"


def test_the_date_chooses_between_namesakes_and_a_common_name_proposes_nobody():
    assert [proposal.entry.id for proposal in propose(Author("Ibn Rushd", 595), [])] == ["0595IbnRushdHafid"]
    assert propose(Author("Muhammad"), []) == []


def test_shared_text_and_style_propose_an_author_of_any_name(own_atlas, book):
    by_text, by_style = (propose(Author("Someone"), [book(12, number)])[0] for number in (0, 5))
    assert by_text.entry.id == by_style.entry.id == "0140KatibD"
    assert any("same text" in str(reason) for reason in by_text.reasons)
    assert [str(reason) for reason in by_style.reasons] == ["The style is very close."]


def test_an_atlas_work_is_found_in_a_short_passage_in_the_whole_book_and_in_another_edition(atlas_file, text):
    atlas, words = store.load(atlas_file), text(12, 1).split()
    edition = [word if place % 25 else "غلط" for place, word in enumerate(words)]
    whole = [*text(3, 0, 30_000).split(), *words[:1000]]
    for variant in (words[2000:2300], edition, whole):
        assert atlas.overlapping(tokenise(" ".join(variant))) == {5}
    assert not atlas.overlapping(tokenise(text(12, 7)))


def test_the_command_builds_an_atlas_that_the_catalogue_shows(text, tmp_path, monkeypatch):
    for style, name in enumerate(["0300IbnCali", "الكاتب"]):
        (tmp_path / "authors" / name).mkdir(parents=True)
        (tmp_path / "authors" / name / "Risala.txt").write_text(text(style, 0, 500), encoding="utf-8")
    done = CliRunner().invoke(tahqiq, ["atlas-build", str(tmp_path / "authors"), "--out", str(tmp_path / "atlas")])
    assert done.exit_code == 0
    monkeypatch.setenv("TAHQIQ_ATLAS", str(tmp_path / "atlas"))
    assert [(entry.name, entry.died, entry.works[0].title) for entry in catalogue.entries()] == [
        ("Ibn ʿAli", 300, "Risala"),
        ("الكاتب", None, "Risala"),
    ]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "not an atlas"),
        (lambda data: b"some other file" * 9, "not an atlas"),
        (lambda data: data[:-100], "cut short"),
        (lambda data: data[:-100] + bytes([data[-100] ^ 1]) + data[-99:], "damaged"),
        (lambda data: weights.PATH.read_bytes(), "not an atlas"),
    ],
)
def test_a_wrong_or_damaged_file_is_refused(atlas_file, tmp_path, spoil, cause):
    (tmp_path / "atlas").write_bytes(spoil(atlas_file.read_bytes()))
    with pytest.raises(InputError, match=cause):
        store.load(tmp_path / "atlas")


def test_a_missing_file_and_another_format_are_refused(atlas_file, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="cannot be read"):
        store.load(tmp_path / "atlas")
    with monkeypatch.context() as patch:
        atlas = store.load(atlas_file)
        patch.setattr(files, "FORMAT", files.FORMAT + 1)
        atlas.save(tmp_path / "atlas")
    with pytest.raises(InputError, match="another version"):
        store.load(tmp_path / "atlas")


def test_products_from_codes_are_those_of_the_vectors(known):
    coded = Coded.of(weights.built_in(), [work.tokens.slice(0, 300 + 700 * n) for n, work in enumerate(known)])
    vectors, shares = coded.vectors(), np.arange(6, dtype=np.float32)[None]
    assert coded.products(vectors) == pytest.approx(vectors @ vectors.T, abs=1e-3)
    assert coded.combined(shares) == pytest.approx(shares @ vectors, abs=1e-4)


def test_a_reference_work_can_be_taken_out_as_if_it_had_never_been_there():
    measures = space.built_in()
    home, out = measures.home, [3, 40, 41]
    kept = np.delete(np.arange(len(home.reference)), out)
    products = home.reference_products[home.reference].astype(np.float32)
    places, undo = measures.restoring(home.reference[out].tolist())
    restored = measures.matrix - measures.matrix[:, places] @ undo @ measures.matrix[places]
    without = space.discount(products[np.ix_(kept, kept)], home.owners[home.reference][kept])
    assert np.abs(restored[np.ix_(kept, kept)] - without).max() < 1e-3
    assert np.abs(restored[out]).max() < 1e-3


def test_spelling_and_punctuation_are_not_style():
    plain, edited = "قال ابو علي وهذه مسالة في الامر", "قَالَ أَبُو عَلِىّ: و هذه مسألةٌ (12) فى الأمر."
    one, other = (feature_keys(Work.from_text(text, "").tokens) for text in (plain, edited))
    assert (one == other).all()


@settings(derandomize=True, deadline=None)
@given(st.text("الوبهمكين ", max_size=60), st.integers(1, 9))
def test_every_word_has_its_features_and_lies_in_one_piece(text, longest):
    tokens = tokenise(text)
    assert feature_keys(tokens).shape == (len(KINDS), len(tokens))
    assert [word for piece in pieces(tokens, longest) for word in piece.words()] == tokens.words()
    assert all(len(piece) <= longest for piece in pieces(tokens, longest))
