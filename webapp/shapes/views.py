"""The parts of a page that show one shape, and its downloads. The app that holds the shape routes to `respond`."""

from dataclasses import dataclass
from functools import cached_property

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from nlp.results import AnyShape, Place, Ranking, Spans, Table, Verdict
from nlp.tables import as_table
from webapp.forms import cleaned
from webapp.shapes import cells, charts, drawing, sheets
from webapp.shapes.cells import Links
from webapp.views import download
from webapp.wording import say

FIRST_ROWS = 20
MORE_ROWS = 200


@dataclass
class Shown:
    """What `shapes/shape.html` needs. `address` leads to `respond` for the same shape."""

    shape: AnyShape
    links: Links
    address: str
    first_row: int = 0

    @property
    def is_verdict(self) -> bool:
        return isinstance(self.shape, Verdict)

    @property
    def must_fit(self) -> bool:
        """Scrolled on a narrow screen, a ranking would hide its best entry's mark."""
        return isinstance(self.shape, Ranking)

    @property
    def has_chart(self) -> bool:
        return charts.has_chart(self.shape) and not self.is_empty

    @property
    def is_empty(self) -> bool:
        return not self.table.rows

    @property
    def table_is_open(self) -> bool:
        """Under most charts the table only repeats the picture, and is folded away."""
        is_listed = isinstance(self.shape, Table | Ranking) or (isinstance(self.shape, Spans) and self.shape.suggest)
        return is_listed and not self.table.download_only

    @cached_property
    def table(self) -> Table:
        return as_table(self.shape)

    @property
    def next_row(self) -> int:
        first_rows = charts.RANKS_DRAWN if isinstance(self.shape, Ranking) else FIRST_ROWS
        return min(self.first_row + (MORE_ROWS if self.first_row else first_rows), len(self.table.rows))

    @property
    def rows_left(self) -> int:
        return len(self.table.rows) - self.next_row

    @property
    def headings(self) -> list[tuple[object, str]]:
        return list(zip((column.label for column in self.table.columns), cells.column_kinds(self.table), strict=True))

    @property
    def rows(self) -> list[list[cells.ShownCell]]:
        return cells.shown_rows(self.table, self.table.rows[self.first_row : self.next_row], self.links)


class PartForm(forms.Form):
    part = forms.ChoiceField(
        choices=[(name, name) for name in ("chart", "table", "rows", *drawing.CONTENT_TYPES, *sheets.EXTENSIONS)]
    )
    first = forms.IntegerField(min_value=0, required=False)


def respond(request: HttpRequest, shape: AnyShape, links: Links, name: str) -> HttpResponseBase:
    asked = cleaned(PartForm(request.GET))
    part, shown = asked["part"], Shown(shape, links, request.path, asked["first"] or 0)
    name = " - ".join(filter(None, (name, say(shape.title))))[:120]
    if part in sheets.EXTENSIONS:
        return sheets.sheet_response(cells.exported_rows(shown.table, links), name, part)
    if part in ("table", "rows"):
        return render(request, f"shapes/{part}.html", {"shown": shown})
    if not shown.has_chart:
        raise Http404
    if part == "chart":
        return HttpResponse(drawing.svg(charts.chart(shape, links.place)))
    drawn = drawing.svg(charts.chart(shape, _no_link))
    return download(drawing.converted(drawn, part), f"{name}.{part}", drawing.CONTENT_TYPES[part])


def _no_link(place: Place) -> str:
    """A downloaded picture goes to people who cannot open the project."""
    return ""
