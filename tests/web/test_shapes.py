import msgspec
import pytest
from lxml import etree

from nlp import results as r
from nlp.messages import _
from nlp.tables import as_table, format_number
from webapp.shapes import cells, charts, drawing

NAME = 'كتاب <b>"x"</b> datum.y'
PLACE = r.Place("1", 0, 3, "قال زيد", ((4, 7),))
NODES = [r.Node(NAME, "A"), r.Node("b", "B", stressed=True), r.Node("b", "B")]
SHAPES = [
    r.Ranking(entries=[r.Rank("a", NAME, 1, 0.9), r.Rank("b", _("None of these"), 0, 0.1)], score_label="s"),
    r.Ranking(entries=[r.Rank("a", NAME, 0.5), r.Rank("b", NAME, 0.6)], score_label="s"),
    r.Series(
        x=[1, 2],
        lines=[r.Line(NAME, [0.1, None]), r.Line("b", [1, 2])],
        x_label="x",
        y_label="y",
        places=[PLACE] * 2,
        rule=1,
    ),
    r.Series(x=[NAME, "b"], lines=[r.Line("a", [1, 2]), r.Line("b", [2, 1])], x_label="x", y_label="y", mark="bar"),
    r.Matrix(rows=[NAME, "b"], columns=["a", "b"], values=[[1, 0.5], [None, 2]], value_label="v"),
    r.Points(
        points=[r.Point(0, 1, NAME, "A"), r.Point(1, 0, "b", stressed=True, place=PLACE)], x_label="x", y_label="y"
    ),
    r.Tree(leaves=NODES, branches=[r.Branch([0, 1], 1, 0.5), r.Branch([3, 2], 2)]),
    r.Graph(nodes=NODES, edges=[r.Edge(0, 1, 2)]),
    r.Spans(tracks=[r.Track("1", NAME, 10), r.Track("2", "b", 10)], findings=[r.Finding(PLACE, "a", 0.5)]),
]


class Links:
    def word(self, word):
        return "/word"

    def place(self, place):
        return "/v/1/?at=0-3"

    def pages(self, wanted):
        return ["p. 1"] * len(wanted)


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: type(shape).__name__)
def test_every_shape_is_stored_drawn_and_exported(shape):
    stored = r.Result([r.Section([shape])])
    assert msgspec.json.decode(msgspec.json.encode(stored), type=r.Result) == stored
    svg = etree.fromstring(str(drawing.svg(charts.chart(shape, Links().place))))
    assert any(NAME in text for text in svg.itertext())
    # The content security policy would block these.
    assert not svg.xpath("//@style | //*[local-name() = 'style']")
    header, *rows = cells.exported_rows(as_table(shape), Links())
    assert rows
    assert all(len(row) == len(header) for row in rows)


def test_a_point_links_to_its_passage():
    assert 'href="/v/1/?at=0-3"' in drawing.svg(charts.chart(SHAPES[2], Links().place))


def test_a_control_character_in_a_title_does_not_stop_the_chart():
    shape = r.Ranking(entries=[r.Rank("a", "back\\b\x08\x1bslash", 1)], score_label="s")
    assert "back\\bslash" in drawing.svg(charts.chart(shape, Links().place))


@pytest.mark.parametrize(("extension", "signature"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<svg")])
def test_a_chart_downloads_as_a_picture(extension, signature):
    assert drawing.converted(drawing.svg(charts.chart(SHAPES[0], Links().place)), extension).startswith(signature)


def test_a_high_probability_is_never_shown_as_certain():
    column = r.Column("", "percent", 0)
    assert [format_number(share, column) for share in (0.999, 0.001, 1, 0.5)] == [">99%", "<1%", "100%", "50%"]
