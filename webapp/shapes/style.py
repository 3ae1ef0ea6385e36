"""The look of all charts. Series differ in dash or symbol as well as in colour, so that they read in grey."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from nlp.results import Label
from webapp.wording import say

Spec = dict[str, Any]
"""Part of a Vega-Lite specification. Users' text goes only into data and titles, never into a field or expression."""

WIDTH = 620
INK, MUTED, RULE, ACCENT, PALE, STRESS = "#23211d", "#625d54", "#e4dfd4", "#17615b", "#9dbfba", "#a4471c"
COLOURS = [ACCENT, "#c9792b", "#3d4f8f", "#a33d5a", "#6f8a2e", "#7a5195", "#2b8fb3", "#8a6a4a", "#4d4d4d", "#c2a01f"]
# One typeface for both scripts, since the converter measures and draws with the first that it finds.
FONT = "Amiri, Amiri Latin, serif"
LONGEST_LABEL = 42
DESCRIBED = "link:"

_TEXT = {"labelFontSize": 16, "titleFontSize": 15, "labelColor": INK, "titleColor": MUTED, "titleFontWeight": "normal"}
CONFIG: Spec = {
    "font": FONT,
    "background": "white",
    "view": {"stroke": None},
    "axis": _TEXT | {"gridColor": RULE, "domainColor": MUTED, "tickColor": MUTED, "labelLimit": 0},
    "axisQuantitative": {"labelFontSize": 14, "tickCount": 6},
    "axisDiscrete": {"ticks": False, "domain": False, "labelPadding": 8},
    "legend": _TEXT | {"labelLimit": 0, "orient": "bottom", "symbolLimit": 0},
    "text": {"fontSize": 15, "color": INK},
    "mark": {"color": ACCENT},
    "range": {"category": COLOURS},
}


def short(label: Label) -> str:
    text = " ".join(say(label).split())
    return text if len(text) <= LONGEST_LABEL else f"{text[: LONGEST_LABEL - 1]}…"


def distinct(labels: Iterable[Label]) -> list[str]:
    """An axis would merge two texts of the same title."""
    seen: Counter[str] = Counter()
    names = []
    for name in map(short, labels):
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} [{seen[name]}]")
    return names


def number(field: str, title: Label = "", **options: Any) -> Spec:
    return {"field": field, "type": "quantitative", "title": say(title) or None, **options}


def category(field: str, title: Label = "", **options: Any) -> Spec:
    """In the order of the data."""
    return {"field": field, "type": "nominal", "title": say(title) or None, "sort": None, **options}


def layer(rows: list[Spec], mark: str, encoding: Spec, **properties: Any) -> Spec:
    """A row's `about` is what a screen reader says and what hovering shows; its `link` is where a click leads."""
    is_described = bool(rows) and "about" in rows[0] and properties.get("aria", True)
    if is_described:
        # Vega writes no links on a server, so the address travels before the description, and `drawing` parts them.
        rows = [row | {"about": f"{DESCRIBED}{row.get('link', '')} {row['about']}"} for row in rows]
        encoding = encoding | {"description": {"field": "about"}}
    return {"data": {"values": rows}, "mark": {"type": mark, "aria": is_described, **properties}, "encoding": encoding}


def group(legend: Spec | None) -> Spec:
    """In the order of the alphabet, so that a group has the same colour in all of a result's charts."""
    return category("group", legend=legend, sort="ascending")


def grouping(groups: list[str], *other_channels: str) -> Spec:
    """Colour and other channels, with a legend while there are few enough groups to tell apart."""
    count = len(set(groups))
    if count < 2:
        return {}
    legend = {"columns": 3} if count <= 2 * len(COLOURS) else None
    return {channel: group(legend) for channel in ("color", *other_channels)}
