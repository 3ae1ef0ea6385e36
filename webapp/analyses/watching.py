"""The rounds of a run that is under way, and a text shaded by one of a result's series."""

from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import render

from nlp.results import Series
from webapp.analyses import rounds
from webapp.analyses.links import RunLinks
from webapp.analyses.models import Run
from webapp.projects.policy import find
from webapp.shapes import charts, drawing
from webapp.views import Request
from webapp.wording import say


def finished_rounds(request: Request, pk: int) -> HttpResponse:
    """Polled with the number of rounds that the page has seen, so the chart is drawn only when there are more."""
    run = find(request.user, Run, pk)
    matrix = rounds.so_far(run)
    if matrix is None or request.GET.get("seen") == str(len(matrix.rows)):
        return HttpResponse(status=204)
    chart = drawing.svg(charts.chart(matrix, RunLinks(run).place))
    return render(request, "analyses/rounds.html", {"run": run, "matrix": matrix, "chart": chart})


def shading(request: Request, pk: int, section: int, number: int) -> HttpResponse:
    """Each place's score, from -1 at the series' lowest value through 0 at its dividing line to 1 at its highest."""
    run = find(request.user, Run, pk)
    shape = run.shape(section, number)
    if not isinstance(shape, Series) or not shape.can_shade:
        raise Http404
    rule = shape.rule or 0
    pairs = zip(shape.places, shape.lines[0].values, strict=True)
    scored = [(place, value - rule) for place, value in pairs if value is not None]
    reach = {above: max((abs(by) for _, by in scored if (by > 0) == above), default=0) or 1 for above in (False, True)}
    spans = [[place.work, place.start, place.end, round(by / reach[by > 0], 2)] for place, by in scored]
    back = f"{run.get_absolute_url()}?section={section}#section"
    return JsonResponse({"label": say(shape.y_label), "back": back, "spans": spans})
