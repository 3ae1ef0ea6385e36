"""What the library and a project share: the list of reports, and the chart that leads to it."""

from collections.abc import Callable
from typing import Any

from django.urls import reverse

from nlp.messages import InputError
from nlp.results import Series
from webapp.hadith import charts, finding, showing, topics
from webapp.hadith.forms import FindForm
from webapp.hadith.models import Reports
from webapp.shapes.views import Shown
from webapp.views import Request

PAGE_SIZE = 20


def listing(form: FindForm, reports: Reports) -> dict[str, Any]:
    """The context of `hadith/list.html`."""
    context: dict[str, Any] = {"form": form, "asked": form.cleaned_data, "themes": topics.themes()}
    try:
        query = form.query()
    except InputError as error:
        return context | {"problem": error.message}
    found, after = finding.page(reports, query, form.cleaned_data["after"], PAGE_SIZE)
    if not form.cleaned_data["after"]:
        # The index alone cannot tell how often a phrase occurs, and reading every report would be slow.
        context["count"] = len(found) if not after else None if query else reports.count()
    return context | {"entries": showing.shown_hits(found), "after": after}


def charted(request: Request, series: Callable[[str], Series], route: str, *arguments: int) -> dict[str, Any]:
    """The context of `hadith/chart.html`. `series` takes one of `charts.EXTENTS`, and so does the route, last."""
    extent = request.GET.get("chart", "")
    extent = extent if extent in charts.EXTENTS else charts.EXTENTS[0]
    address = reverse(route, args=[*arguments, extent])
    return {"chart": Shown(series(extent), charts.ListLinks(), address), "extent": extent}
