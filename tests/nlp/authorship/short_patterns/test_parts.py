import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp.authorship.short_patterns.clusters import cluster
from nlp.authorship.short_patterns.figures import moving_average
from nlp.authorship.short_patterns.material import Text
from nlp.authorship.short_patterns.sampling import draw, splits_by_work
from nlp.authorship.short_patterns.source_notes import source_notes
from nlp.authorship.short_patterns.vectors import levelled
from nlp.authorship.short_patterns.verdicts import answer
from nlp.messages import _
from nlp.results import Verdict
from nlp.text import normalise, tokenise
from nlp.works import Work

quickly = settings(derandomize=True, max_examples=80, deadline=None)


def test_typing_habits_are_levelled():
    one, other = (
        Work.from_text(text, "").tokens for text in ("و قالَ فى شئ إن االله داوود", "وقال، في شيء: ان الله داود")
    )
    assert levelled(one) == levelled(other)


@pytest.mark.parametrize(
    "note",
    [
        "حديث الصبر ضياء أخرجه الطبراني من حديث عبد الله بن عمرو بسند ضعيف",
        "حديث الصبر ضياء متفق عليه من حديث أبي هريرة",
        "حديث الصبر ضياء لم أجد له أصلا",
        "رواه أبو داود والترمذي وقال حسن",
    ],
)
def test_a_source_note_is_masked_and_the_authors_words_stay(note):
    tokens = tokenise(f"وقال عليه السلام الصبر ضياء {note} وأما الشكر فهو مقام آخر")
    assert tokens.where(source_notes(tokens)).words() == normalise(note).split()


@pytest.mark.parametrize(
    "text", ["ثم أخرجه من الجنة", "وهذا أصل متفق عليه بين الفقهاء", "وفي هذا حديث لم أجد مثله", ""]
)
def test_ordinary_prose_is_no_source_note(text):
    assert not source_notes(tokenise(text)).any()


@quickly
@given(st.lists(st.sampled_from("حديث من أخرجه ابن بن متفق عليه ضعيف قال لم أجد الترمذي علم".split()), max_size=30))
def test_masking_copes_with_any_order_of_its_terms(words):
    assert len(source_notes(tokenise(" ".join(words)))) == len(words)


@quickly
@given(st.lists(st.lists(st.integers(4, 300), min_size=1, max_size=6), min_size=2, max_size=2), st.integers(0, 99))
def test_validation_is_split_off_before_the_sides_are_balanced(sizes, seed):
    sides, first = [[], []], 0
    for side, works in zip(sides, sizes, strict=True):
        for size in works:
            side.append(Text("", "", "", first, first + size, family=first))
            first += size
    sample = draw(sides, 2, np.random.default_rng(seed))
    assert len(set(sample.training)) == len(sample.training)
    assert sample.weights[sample.labels == 0].sum() == pytest.approx(sample.weights[sample.labels == 1].sum(), rel=1e-4)
    assert np.bincount(sample.labels).max() <= 2 * np.bincount(sample.labels).min()
    for side, held in zip(sides, sample.validation, strict=True):
        assert len(held)
        assert not set(held) & set(sample.training)
        on_both = [text for text in side if set(text.chunks) & set(held) and set(text.chunks) & set(sample.training)]
        assert not (on_both and splits_by_work(side))


def clustered(*means):
    shares = np.repeat(np.array(means)[:, None], 3, axis=1)
    clusters = cluster(shares, 0, 1, 0.75)
    return [clusters.side(row) for row in shares], str(clusters.failure)


def test_the_anchors_name_the_clusters():
    assert clustered(0.1, 0.9, 0.8, 0.15)[0] == ["known", "alternative", "alternative", "known"]


@pytest.mark.parametrize(
    ("means", "reason"),
    [
        ((0.1, 0.2, 0.9, 0.95), "same cluster"),
        ((0.5, 0.5, 0.5), "same cluster"),
        ((0.9, 0.1, 0.15), "the other's side"),
        ((0.1, 0.9, 0.48), "silhouette"),
    ],
)
def test_no_text_is_placed_unless_the_clusters_are_sound(means, reason):
    sides, failure = clustered(*means)
    assert set(sides) == {None}
    assert reason in failure


def test_a_verdict_needs_both_the_cluster_and_the_verifier():
    opinions = {word: Verdict(sentence=_(""), trust=_(""), answer=word) for word in ("same", "different", "undecided")}
    answers = {
        (side, word): answer(side, each) for side in ("known", "alternative", None) for word, each in opinions.items()
    }
    assert {case: given for case, given in answers.items() if given != "undecided"} == {
        ("known", "same"): "same",
        ("alternative", "different"): "different",
    }
    assert answer("known", opinions["same"], control_passed=True) == "undecided"


def test_the_moving_average_is_centred_and_keeps_its_level_at_the_ends():
    assert moving_average(np.ones(3)).tolist() == [1, 1, 1]
    assert moving_average(np.arange(11.0))[3:8].tolist() == [3, 4, 5, 6, 7]
