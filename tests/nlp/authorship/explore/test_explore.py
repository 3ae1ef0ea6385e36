import msgspec
import numpy as np
import pytest

from nlp import methods
from nlp.authorship.explore.features import Features
from nlp.authorship.explore.overview import ward
from nlp.messages import InputError
from nlp.results import Graph, Matrix, Points, Result, Series, Table, Tree, Word
from nlp.text import tokenise
from nlp.works import Work
from tests.prose import prose

OF_ZAYD, OF_AMR = prose("A", 300), prose("B", 300)
VERSE = "لا تأخذه سنة ولا نوم له ما في السماوات وما في الأرض"


def run(method, inputs, seed=0, **parameters):
    result = methods.get(method).run(inputs, parameters, seed=seed)
    return msgspec.json.decode(msgspec.json.encode(result), type=Result).sections[0].shapes


def first(shapes, kind):
    return next(shape for shape in shapes if isinstance(shape, kind))


def groups(tree):
    members = [{leaf.label} for leaf in tree.leaves]
    for branch in tree.branches:
        members.append(set().union(*(members[child] for child in branch.children)))
    return members[len(tree.leaves) :]


@pytest.mark.parametrize("features", ["words", "letters-3"])
@pytest.mark.parametrize("measure", ["cosine", "burrows", "eder"])
def test_the_overview_groups_texts_by_author(library, features, measure):
    shapes = run("overview", {"texts": library}, features=features, measure=measure)
    assert "Of the 6 texts or samples whose author has another work here, 6 stand" in str(shapes[0].sentence)
    assert all({f"{hand}0", f"{hand}1"} in groups(first(shapes, Tree)) for hand in "abc")
    assert first(shapes, Matrix).rows[0][0] == first(shapes, Matrix).rows[1][0]
    points = np.array([(point.x, point.y) for point in first(shapes, Points).points])
    assert np.linalg.norm(points[0] - points[1]) < np.linalg.norm(points[0] - points[2])


def test_the_tree_has_the_heights_of_ward_d():
    # Lance and Williams: after 0 and 1 join at 1, the third lies at (2 * 4 + 2 * 5 - 1) / 3.
    assert ward(np.array([[0, 1, 4], [1, 0, 5], [4, 5, 0.0]]))[:, 2] == pytest.approx([1, 17 / 3])


def test_features_are_named_as_the_text_spells_them():
    tokens = tokenise("إِلى أبيه إلى")
    for name, expected in ("words-2", ["إلى أبيه", "أبيه إلى"]), ("letters-4", ["الي_", "لي_ا"]):
        features = Features.named(name)
        assert features.names(features.keys(tokens)[:2], [tokens]) == expected


def test_the_frequency_table_is_in_per_cent_without_the_quran_and_culled(library):
    texts = [Work.from_text(f"{VERSE} " * 30 + "زيد " * 150 + library[0].tokens.text[:899], "x"), *library[:3]]
    table = run("overview", {"texts": texts})[-1]
    assert table.download_only
    assert [column.label for column in table.columns[1:3]] == ["Unknown_x", "a_a0"]
    assert table.rows[0] == ["زيد", 50, 0, 0, 0]
    assert "نوم" not in [row[0] for row in table.rows]
    assert all(min(row[1:]) > 0 for row in run("overview", {"texts": texts}, culling=100)[-1].rows)


def test_slices_of_one_text_open_their_passages(library):
    points = first(run("overview", {"texts": library[:1]}, sampling="slices", sample_words=1000), Points).points
    assert [(point.place.start, point.place.end) for point in points] == [(0, 5999), (6000, 11999), (12000, 17999)]


def test_random_samples_follow_the_seed(library):
    one, same, other = (run("overview", {"texts": library}, s, sampling="random", sample_words=500) for s in (1, 1, 2))
    assert one == same != other


def test_too_many_texts_for_a_heat_map_give_a_download(library):
    shapes = run("overview", {"texts": library}, sampling="random", sample_words=500, samples=20)
    assert len(first(shapes, Tree).leaves) == 120
    assert first(shapes, Table).download_only


@pytest.mark.parametrize(
    ("texts", "parameters", "cause"),
    [
        ([OF_ZAYD] * 2, {}, "three texts"),
        ([OF_ZAYD] * 3, {}, "do not differ"),
        ([OF_ZAYD, OF_AMR, prose("C")], {"culling": 100, "features": "words-3"}, "Lower the culling"),
        ([OF_ZAYD, OF_AMR, f"{VERSE} " * 30], {}, "Qur'an quotations are set aside"),
        ([OF_ZAYD, OF_AMR], {"sampling": "random", "sample_words": 200, "samples": 200}, "fewer samples"),
        ([OF_ZAYD, OF_AMR, "زيد عمرو " * 200], {}, "only repeats the same few words"),
    ],
)
def test_what_cannot_be_drawn_is_refused_with_the_cause(texts, parameters, cause):
    with pytest.raises(InputError, match=cause):
        run("overview", {"texts": [Work.from_text(text, str(n)) for n, text in enumerate(texts)]}, **parameters)


def test_the_consensus_keeps_the_authors_and_drops_chance_groupings(library):
    shapes = run("consensus", {"texts": library}, agreement=90)
    tree = first(shapes, Tree)
    assert groups(tree) == [{"a0", "a1"}, {"b0", "b1"}, {"c0", "c1"}, {work.title for work in library}]
    assert [branch.support > 0.9 for branch in tree.branches[:3]] == [True] * 3
    strongest = max(first(shapes, Graph).edges, key=lambda edge: edge.weight)
    assert strongest.source // 2 == strongest.target // 2


def test_rolling_finds_where_the_hand_changes(library, write):
    text = Work.from_text(f"{write('a', 9)} {write('c', 9)}", "spliced")
    shapes = run("rolling", {"questioned": [text], "known": library}, window=1000)
    series = first(shapes, Series)
    assert len(series.places) == len(series.x) == len(series.lines[0].values)
    assert (series.places[0].start, series.places[-1].end) == (0, len(text.tokens.text))
    (start, one, _), (_, other, _) = first(shapes, Table).rows
    assert (one, other) == ("a", "c")
    assert 18_000 <= start.end <= 24_000


def test_rolling_does_not_compare_a_text_with_its_own_edition(library):
    copy = Work.from_text(library[0].tokens.text, "copy")
    assert "a0" in str(run("rolling", {"questioned": [copy], "known": library})[0].notes[0])
    with pytest.raises(InputError, match="Fewer than two candidates"):
        run("rolling", {"questioned": [copy], "known": [library[0], library[2]]})


def test_zeta_counts_segments_and_not_occurrences(write):
    steady = " ".join(f"لعمري {write('a', n, 199)}" for n in range(10)) + " طارئ" * 200
    others = " ".join(f"{'لعمري' if n < 2 else 'هيهات'} {write('a', n, 199)}" for n in range(10))
    inputs = {"texts": [Work.from_text(steady, "one")], "others": [Work.from_text(others, "other")]}
    _, _, ours, theirs = run("zeta", inputs, segment_words=200)
    assert ours.rows[0] == [Word("لعمري"), pytest.approx(10 / 11), pytest.approx(0.2), pytest.approx(10 / 11 - 0.2)]
    assert theirs.rows[0][0] == Word("هيهات")
