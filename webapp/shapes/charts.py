"""The chart of each shape, as a Vega-Lite specification."""

from collections.abc import Callable

from django.utils.translation import gettext

from nlp.results import (
    AnyShape,
    Column,
    Graph,
    Matrix,
    NumberStyle,
    Place,
    Points,
    Ranking,
    Series,
    Spans,
    Table,
    Tree,
    Verdict,
)
from nlp.tables import format_number
from webapp.shapes import diagrams
from webapp.shapes.style import (
    ACCENT,
    CONFIG,
    INK,
    MUTED,
    PALE,
    RULE,
    STRESS,
    WIDTH,
    Spec,
    category,
    distinct,
    group,
    grouping,
    layer,
    number,
    short,
)
from webapp.wording import say

Link = Callable[[Place], str]
RANKS_DRAWN = 10
LABELLED_POINTS = 40
SPAN_STEPS = 600


def has_chart(shape: AnyShape) -> bool:
    return not isinstance(shape, Verdict | Table)


def chart(shape: AnyShape, link: Link) -> Spec:
    match shape:
        case Ranking():
            spec = _ranking(shape)
        case Series():
            spec = _series(shape, link)
        case Matrix():
            spec = _matrix(shape)
        case Points():
            spec = _points(shape, link)
        case Tree():
            spec = diagrams.tree(shape)
        case Graph():
            spec = diagrams.graph(shape)
        case Spans():
            spec = _spans(shape, link)
        case Verdict() | Table():
            raise TypeError(f"A {type(shape).__name__} has no chart")
    return {"width": WIDTH, "config": CONFIG, **spec}


def _ranking(shape: Ranking) -> Spec:
    entries = shape.entries[:RANKS_DRAWN]
    stressed = max(entries, key=lambda entry: entry.is_subject, default=None)
    as_shares = all(entry.probability is not None for entry in entries)
    column = Column("", "percent", 0) if as_shares else Column("", digits=3)
    rows: list[Spec] = []
    for name, entry in zip(distinct(entry.label for entry in entries), entries, strict=True):
        value = (entry.probability or 0) if as_shares else entry.score
        text = format_number(value, column)
        rows.append(
            {
                "name": name,
                "value": value,
                "text": text,
                "fill": ACCENT if entry is stressed else PALE,
                "about": f"{name}: {text}",
            }
        )
    fill = {"color": {"field": "fill", "scale": None}}
    if as_shares:
        axes = {
            "x": number("value", gettext("Probability"), scale={"domain": [0, 1]}, axis={"format": "%"}),
            "y": category("name"),
        }
        marks = layer(rows, "bar", axes | fill, height=18)
    else:
        # Distances lie close together and far from zero, where bars would all look alike.
        x = number("value", shape.score_label, scale={"zero": False, "padding": 30}, axis={"grid": False})
        axes = {"x": x, "y": category("name", axis={"grid": True})}
        marks = layer(rows, "circle", axes | fill, size=170, opacity=1)
    values = layer(rows, "text", axes | {"text": {"field": "text"}}, align="left", dx=11, aria=False)
    return {"width": WIDTH - 240, "height": {"step": 30}, "layer": [marks, values]}


def _series(shape: Series, link: Link) -> Spec:
    is_named = not all(isinstance(x, int | float) for x in shape.x)
    xs: list[str] | list[float] = (
        distinct(f"{x:g}" if isinstance(x, int | float) else x for x in shape.x) if is_named else shape.x  # type: ignore[assignment]
    )
    names = distinct(line.label for line in shape.lines)
    rows = [
        {
            "x": x,
            "y": value,
            "group": name,
            "about": f"{name}, {x}: {_value_text(value, shape.style)}",
            "link": link((line.places or shape.places)[index]) if line.places or shape.places else "",
        }
        for name, line in zip(names, shape.lines, strict=True)
        for index, (x, value) in enumerate(zip(xs, line.values, strict=True))
    ]
    axis: Spec = {"format": "%"} if shape.style == "percent" else {}
    if not axis and all(value is None or value % 1 == 0 for line in shape.lines for value in line.values):
        axis = {"tickMinStep": 1}
    value = number("y", shape.y_label, axis=axis, scale={"zero": shape.mark == "bar"})
    along = category("x") if is_named else number("x", shape.x_label, scale={"zero": False, "nice": False})
    if not is_named and all(isinstance(x, int | float) and x % 1 == 0 for x in xs):
        along["axis"] = {"tickMinStep": 1}
    if shape.mark == "point":
        errors = [error for line in shape.lines for error in line.errors or [None] * len(xs)]
        bars = [
            {"x": row["x"], "y": y - error, "to": y + error}
            for row, error, y in zip(rows, errors, (v for line in shape.lines for v in line.values), strict=True)
            if error is not None and y is not None
        ]
        axes = {"y": along, "x": value}
        layers = [
            layer(bars, "rule", axes | {"x2": {"field": "to"}}, color=MUTED, strokeWidth=1.5, aria=False),
            layer(rows, "circle", axes | grouping(names), size=90, opacity=1),
        ]
        size = {"width": WIDTH - 140, "height": 26 * len(xs)}
    elif shape.mark == "bar" and is_named:
        side_by_side = {"yOffset": category("group")} if len(names) > 1 and not shape.stacked else {}
        # Segments lie in the order of the legend.
        in_order = {"order": {"field": "group"}} if shape.stacked else {}
        layers = [layer(rows, "bar", {"y": along, "x": value, **side_by_side, **in_order, **grouping(names)})]
        size = {"width": WIDTH - 140, "height": len(xs) * (14 + 10 * (len(names) if side_by_side else 1))}
    elif shape.mark == "bar":
        axes = {
            "x": along | {"scale": {"nice": False, "padding": WIDTH / len(xs) / 2 + 2}},
            "y": value,
            **grouping(names),
        }
        layers = [layer(rows, "bar", axes, width=min(40, max(1, WIDTH / len(xs) - 3)))]
        size = {"height": 150}
    else:
        axes = {"x": along, "y": value}
        # Filled apart from the lines' colour, the dots add no legend of their own.
        dots = {"fill": group(None)} if len(names) > 1 else {}
        loose = {name for name, line in zip(names, shape.lines, strict=True) if line.dots_only}
        dotted = [row for row in rows if row["group"] in loose] or rows
        layers = [
            layer(
                [row | {"y": None} if row["group"] in loose else row for row in rows],
                "line",
                axes | grouping(names, "strokeDash"),
                strokeWidth=1.8,
                aria=False,
            ),
            layer(dotted, "circle", axes | dots, size=36 if len(xs) < 120 else 14, opacity=1),
        ]
        size = {"height": 280}
    if shape.rule is not None:
        channel = "x" if shape.mark != "line" and is_named else "y"
        layers.append(layer([{"y": shape.rule}], "rule", {channel: value}, color=MUTED, strokeDash=[4, 3]))
    return {**size, "layer": layers}


def _value_text(value: float | None, style: NumberStyle = "plain") -> str:
    if value is None:
        return ""
    return format_number(value, Column("", style, 0 if style == "percent" or value % 1 == 0 else 2))


def _matrix(shape: Matrix) -> Spec:
    row_names, column_names = distinct(shape.rows), distinct(shape.columns)
    known = [value for values in shape.values for value in values if value is not None] or [0]
    middle = (min(known) + max(known)) / 2
    cells = [
        {
            "row": row,
            "column": column,
            "value": value,
            "text": _value_text(value),
            "ink": "white" if value != middle and (value > middle) == (shape.dark == "high") else INK,
        }
        for row, values in zip(row_names, shape.values, strict=True)
        for column, value in zip(column_names, values, strict=True)
        if value is not None
    ]
    for cell in cells:
        cell["about"] = f"{cell['row']} / {cell['column']}: {cell['text']}"
    step = max(8, min(42, 560 // max(len(row_names), len(column_names), 1)))
    labels = {"labelFontSize": min(15, step + 2)}
    axes = {
        "x": category("column", shape.column_label, scale={"domain": column_names}, axis=labels | {"labelAngle": -50}),
        "y": category("row", shape.row_label, scale={"domain": row_names}, axis=labels),
    }
    shades = {"range": ["#f4f7f5", ACCENT], "reverse": shape.dark == "low", "interpolate": "lab"}
    layers = [layer(cells, "rect", axes | {"color": number("value", shape.value_label, scale=shades)}, stroke="white")]
    if step >= 32:
        text = {"text": {"field": "text"}, "color": {"field": "ink", "scale": None}}
        layers.append(layer(cells, "text", axes | text, fontSize=13, aria=False))
    return {
        "width": {"step": step},
        "height": {"step": step},
        "layer": layers,
        "resolve": {"scale": {"color": "independent"}},
    }


def _points(shape: Points, link: Link) -> Spec:
    rows = [
        {
            "x": point.x,
            "y": point.y,
            "name": short(point.label),
            "group": short(point.group) or gettext("Other"),
            "about": " · ".join(filter(None, (say(point.label), say(point.group)))),
            "link": link(point.place) if point.place else "",
            "stressed": point.stressed,
        }
        for point in shape.points
    ]
    scale = {"zero": False, "padding": 24}
    axes = {"x": number("x", shape.x_label, scale=scale), "y": number("y", shape.y_label, scale=scale)}
    stressed = [row for row in rows if row["stressed"]]
    # One name for each text, however many samples it has.
    named = list({row["name"]: row for row in rows}.values())
    named = named if len(named) <= LABELLED_POINTS else [row for row in named if row["stressed"]][:LABELLED_POINTS]
    layers = [
        layer(
            rows,
            "point",
            axes | grouping([str(row["group"]) for row in rows], "shape"),
            filled=True,
            size=80,
            opacity=0.85,
        ),
        layer(stressed, "point", axes, size=260, color=STRESS, aria=False),
        layer(named, "text", axes | {"text": {"field": "name"}}, dy=-14, fontSize=13, aria=False),
    ]
    return {"height": 440, "layer": layers}


def _spans(shape: Spans, link: Link) -> Spec:
    names = dict(
        zip((track.work for track in shape.tracks), distinct(track.label for track in shape.tracks), strict=True)
    )
    lengths = {track.work: max(track.length, 1) for track in shape.tracks}
    # Findings that fall on the same pixel are drawn once, so the chart's size does not grow with their number.
    drawn: dict[tuple[str, int], Spec] = {}
    for finding in shape.findings:
        place, length = finding.place, lengths[finding.place.work]
        step = SPAN_STEPS * place.start // length
        first = {
            "name": names[place.work],
            "from": step / SPAN_STEPS,
            "to": 0,
            "group": short(finding.label),
            "link": link(place),
        }
        row = drawn.setdefault((place.work, step), first | {"about": f"{say(finding.label)} {say(finding.note)}"})
        row["to"] = min(1, max(row["to"], place.end / length, (step + 1) / SPAN_STEPS))
    x = number("from", gettext("Place in the text"), scale={"domain": [0, 1]}, axis={"format": "%", "grid": False})
    axes = {"y": category("name"), "x": x, "x2": {"field": "to"}}
    rows = list(drawn.values())
    layers = [
        layer([{"name": name, "from": 0, "to": 1} for name in names.values()], "bar", axes, color=RULE),
        layer(rows, "bar", axes | grouping([row["group"] for row in rows])),
    ]
    return {"width": WIDTH - 60, "height": {"step": 30}, "layer": layers}
