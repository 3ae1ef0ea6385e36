"""What has been found in a project's texts, by kind."""

from django.db.models import Count, Q
from django.http import Http404, HttpResponse, HttpResponseBase

from nlp.abjad import specs
from webapp.abjad.export import rows
from webapp.analyses.training import standing
from webapp.annotations.labels import label_of
from webapp.annotations.models import Label, State
from webapp.projects.models import Project
from webapp.projects.pages import render
from webapp.projects.policy import project_for
from webapp.shapes import sheets
from webapp.views import Request


def _labels(project: Project) -> list[Label]:
    return list(filter(None, (label_of(project, name) for name in (specs.NUMERAL, specs.CHRONOGRAM, specs.EQUATION))))


def findings(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk)
    by_state = {state: Count("pk", filter=Q(state=state)) for state in State.values}
    counts = [(label, standing(project).filter(label=label).aggregate(**by_state)) for label in _labels(project)]
    context = {
        "project": project,
        "tab": "abjad",
        "view": "findings",
        "method": specs.ABJAD,
        "kinds": [(label, count) for label, count in counts if any(count.values())],
    }
    return render(request, "abjad/findings.html", context)


def export(request: Request, pk: int, extension: str) -> HttpResponseBase:
    project = project_for(request.user, pk)
    if extension not in sheets.EXTENSIONS:
        raise Http404
    found = standing(project).filter(label__in=_labels(project)).exclude(state=State.REJECTED)
    site = request.build_absolute_uri("/").rstrip("/")
    return sheets.sheet_response(rows(found, site), f"{project.name[:100]} - Abjad", extension)
