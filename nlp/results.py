"""The shapes that every method's result is made of. Each has one renderer and one exporter on the site.

Results are stored as JSON. A new field needs a default, so that stored results keep opening.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, TypeVar

from msgspec import Struct, structs

from nlp.messages import Message, ngettext

Label = str | Message
"""A string is the user's own text and is shown as it is; a Message is ours and is translated."""


class Place(Struct, frozen=True, tag="place", omit_defaults=True):
    """A range of code points in one of the run's works. It is shown as a link to the passage."""

    work: str
    start: int
    end: int
    label: str = ""
    marks: tuple[tuple[int, int], ...] = ()
    """Ranges of `label` to stress, such as the words in which two wordings differ."""


class Word(Struct, frozen=True, tag="word"):
    """A word or phrase. It is shown as a link to its occurrences."""

    text: str


class Math(Struct, frozen=True, tag="math"):
    """An equation in modern notation, such as `x² + 10x = 39`. A page typesets it."""

    text: str


Cell = str | int | float | Message | Place | Word | Math | None
NumberStyle = Literal["plain", "percent"]
"""A `percent` number is a share from 0 to 1."""


class Shape(Struct, kw_only=True, tag_field="shape", omit_defaults=True):
    title: Label = ""
    caption: Label = ""
    """How to read it, for a historian."""


class Verdict(Shape, tag="verdict"):
    sentence: Message
    """The finding in one plain sentence."""
    trust: Message
    """How far to trust it."""
    answer: str | None = None
    """The finding for programs, such as an author or `same`; None when there is none."""
    tone: Literal["firm", "tentative", "open"] = "open"
    probability: float | None = None
    notes: list[Message] = []
    """What the guards did and what the reader should beware of."""
    measures: dict[str, float | str | None] = {}
    """What the sentences say, for programs."""


class Rank(Struct, omit_defaults=True):
    id: str
    label: Label
    score: float
    probability: float | None = None
    detail: Label = ""
    is_subject: bool = False
    """The one that the question is about. A chart stresses it, or else the first."""


class Ranking(Shape, tag="ranking"):
    """Best first. The chart shows probabilities where there are any, and otherwise scores."""

    entries: list[Rank]
    score_label: Label


class Column(Struct, omit_defaults=True):
    label: Label
    style: NumberStyle = "plain"
    digits: int = 2


class Table(Shape, tag="table"):
    columns: list[Column]
    rows: list[list[Cell]]
    download_only: bool = False
    """For data that is meant for another program and too large to read."""


class Line(Struct, omit_defaults=True):
    label: Label
    values: list[float | None]
    places: list[Place] = []
    """For each value, where its mark leads, if not to the series' place."""
    errors: list[float | None] = []
    """For each point, how far its error bar reaches to each side."""
    dots_only: bool = False
    """For noisy values, whose line would hide the others. The others then have no dots."""


class Series(Shape, tag="series"):
    """Values along one axis: lines over numbers, or bars or points over named categories."""

    x: list[float | str | Message]
    lines: list[Line]
    x_label: Label
    y_label: Label
    mark: Literal["line", "bar", "point"] = "line"
    style: NumberStyle = "plain"
    places: list[Place] = []
    """For each x, the passage that it stands for."""
    rule: float | None = None
    """A value to mark with a dividing line."""
    stacked: bool = False
    """Bars over named categories lie end to end, not side by side."""

    @property
    def can_shade(self) -> bool:
        """Whether a text can be shaded by the first line, as it lies above or below the rule."""
        return bool(self.places) and self.rule is not None


class Matrix(Shape, tag="matrix"):
    rows: list[Label]
    columns: list[Label]
    values: list[list[float | None]]
    value_label: Label
    row_label: Label = ""
    column_label: Label = ""
    dark: Literal["high", "low"] = "high"


class Point(Struct, omit_defaults=True):
    x: float
    y: float
    label: Label
    group: Label = ""
    stressed: bool = False
    place: Place | None = None


class Points(Shape, tag="points"):
    points: list[Point]
    x_label: Label
    y_label: Label


class Node(Struct, omit_defaults=True):
    label: Label = ""
    group: Label = ""
    stressed: bool = False


class Branch(Struct, omit_defaults=True):
    children: list[int]
    """A number below the count of leaves is a leaf; the others are earlier branches, counted on from there."""
    height: float
    support: float | None = None


class Tree(Shape, tag="tree"):
    """Held flat, as SciPy's linkage is, so that a deep tree needs no deep recursion. The last branch is the root."""

    leaves: list[Node]
    branches: list[Branch]
    height_label: Label = ""


class Edge(Struct):
    source: int
    target: int
    weight: float


class Graph(Shape, tag="graph"):
    nodes: list[Node]
    edges: list[Edge]
    weight_label: Label = ""
    layered: bool = False
    """Edges have a direction, and are drawn from the top down."""


class Finding(Struct, omit_defaults=True):
    place: Place
    label: Label
    """The kind of thing found, the same for all of its kind: it becomes a label in the project's scheme."""
    confidence: float | None = None
    note: Label = ""
    """What is particular to this one, such as a sura and verse."""
    value: str = ""
    """A short modern reading that can stand in place of the words, such as `23;35`."""


class Track(Struct):
    work: str
    label: Label
    length: int
    """Of the work's text, in code points."""


class Spans(Shape, tag="spans"):
    """Ranges in the run's works, drawn as a map with one track for each work."""

    tracks: list[Track]
    findings: list[Finding]
    suggest: bool = True
    """Whether the findings enter the review queue as suggestions."""


AnyShape = Verdict | Ranking | Table | Series | Matrix | Points | Tree | Graph | Spans

S = TypeVar("S", bound=Shape)


class Section(Struct, omit_defaults=True):
    """Shapes in reading order: the verdict, the chart, the evidence."""

    shapes: list[AnyShape]
    title: Label = ""
    work: str = ""
    """The questioned work that this section is about; empty for a section about the whole run."""


def answers(sections: Iterable[Section]) -> list[tuple[Section, Verdict]]:
    """Each questioned text's section with its verdict."""
    firsts = ((each, next((s for s in each.shapes if isinstance(s, Verdict)), None)) for each in sections if each.work)
    return [(section, verdict) for section, verdict in firsts if verdict]


def headline(sections: Sequence[Section]) -> Message | None:
    """For a list or a citation. One text's finding must not pass for that of several."""
    found = [verdict for _section, verdict in answers(sections)]
    if len(found) > 1:
        return ngettext("Findings for one text.", "Findings for %(count)s texts.", len(found))
    return next((shape.sentence for each in sections for shape in each.shapes if isinstance(shape, Verdict)), None)


class Result(Struct):
    sections: list[Section]
    models: dict[str, str] = {}
    """The built-in models that were used, each with a hash of its file, for the run's record."""

    def shapes(self, kind: type[S]) -> list[S]:
        return [shape for section in self.sections for shape in section.shapes if isinstance(shape, kind)]


def as_plain(value: Any, say: Callable[[Message], str] = str) -> Any:
    """A result or any part of one as plain JSON values, with its messages as sentences."""
    if isinstance(value, Message):
        return say(value)
    if isinstance(value, Struct):
        config = value.__struct_config__
        return as_plain(({config.tag_field: config.tag} if config.tag_field else {}) | structs.asdict(value), say)
    if isinstance(value, dict):
        return {key: as_plain(item, say) for key, item in value.items()}
    return [as_plain(item, say) for item in value] if isinstance(value, list | tuple) else value
