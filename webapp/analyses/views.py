from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from nlp import methods
from nlp.messages import InputError
from nlp.results import Result, Series, Spans, Verdict
from webapp.analyses import records, services
from webapp.analyses.forms import QUESTIONS, RunForm
from webapp.analyses.links import RunLinks
from webapp.analyses.models import Run
from webapp.forms import IdsField, cleaned
from webapp.projects.pages import render
from webapp.projects.policy import Permission, find, project_for
from webapp.shapes import views as shapes
from webapp.views import Request


class StartForm(forms.Form):
    method = forms.CharField(required=False)
    question = forms.CharField(required=False)
    text = IdsField(required=False)


def runs(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk)
    page = Paginator(project.runs.select_related("job__created_by").order_by("-pk"), 30).get_page(
        request.GET.get("page")
    )
    return render(
        request, "analyses/runs.html", {"project": project, "tab": "runs", "page": page, "questions": _questions()}
    )


def _questions() -> list[dict[str, Any]]:
    offered = ((question, title, methods.for_question(question)) for question, title in QUESTIONS.items())
    return [
        {"id": question, "title": title, "default": found[0], "methods": found}
        for question, title, found in offered
        if found
    ]


def new_run(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk, Permission.RUN)
    asked = cleaned(StartForm(request.GET))
    default = next(iter(methods.for_question(asked["question"])), methods.METHODS[0])
    method = methods.get(asked["method"]) if asked["method"] else default
    form = RunForm(method, project, asked["text"], request.POST or None)
    problems = []
    if form.is_valid():
        try:
            return redirect(
                services.start_run(
                    request.user, project, method, form.chosen(), form.parameters(), form.cleaned_data["seed"]
                )
            )
        except InputError as error:
            problems = error.problems if isinstance(error, services.Unfit) else [error.message]
    context = {
        "project": project,
        "tab": "runs",
        "questions": _questions(),
        "method": method,
        "question": QUESTIONS[method.question],
        "alternatives": methods.for_question(method.question),
        "own_model": services.model_in_use(project, method),
        "form": form,
        "problems": problems,
    }
    return render(request, "analyses/new.html", context)


def run(request: Request, pk: int) -> HttpResponse:
    run = find(request.user, Run.objects.select_related("project", "job__created_by"), pk)
    context: dict[str, Any] = {"project": run.project, "tab": "runs", "run": run, "job": run.job}
    if run.job.is_done and run.result:
        context |= _result(run, run.result, request.GET.get("section", ""))
    return render(request, "analyses/run.html", context)


def _result(run: Run, result: Result, asked: str) -> dict[str, Any]:
    """One questioned text's section at a time, and beneath it those about the whole run."""
    own = {index: section for index, section in enumerate(result.sections) if section.work}
    chosen = next((index for index in own if str(index) == asked), next(iter(own), None))
    links = RunLinks(run)
    return {
        "suggests": any(spans.suggest and spans.findings for spans in result.shapes(Spans)),
        "chosen": chosen,
        "answers": [
            (index, section, next((shape for shape in section.shapes if isinstance(shape, Verdict)), None))
            for index, section in own.items()
        ],
        "sections": [
            (
                section,
                [
                    shapes.Shown(shape, links, reverse("run-shape", args=[run.pk, index, number]))
                    for number, shape in enumerate(section.shapes)
                ],
            )
            for index, section in enumerate(result.sections)
            if index == chosen or index not in own
        ],
    }


def record(request: Request, pk: int) -> HttpResponse:
    run = find(request.user, Run, pk)
    context = {"run": run, "settings": records.settings(run), "inputs": records.inputs(run)}
    return render(request, "analyses/record.html", context)


class CompareForm(forms.Form):
    run = IdsField(required=False)


def compare(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk)
    ids = cleaned(CompareForm(request.GET))["run"]
    finished = [(run, run.result) for run in project.runs.filter(pk__in=ids[:3]).order_by("pk") if run.result]
    if len(finished) != 2:
        raise InputError(records.NOT_TWO)
    (one, first), (other, second) = finished
    context = {
        "sides": [{"run": run, **_result(run, result, request.GET.get("section", ""))} for run, result in finished],
        "differences": records.differences(one, other),
        "is_same": first == second,
    }
    return render(request, "analyses/compare.html", {"project": project, "tab": "runs"} | context)


def shape(request: Request, pk: int, section: int, number: int) -> HttpResponseBase:
    run = find(request.user, Run, pk)
    found = run.shape(section, number)
    if found is None:
        raise Http404
    shade = f"{run.pk}-{section}-{number}" if isinstance(found, Series) and found.can_shade else ""
    return shapes.respond(request, found, RunLinks(run, shade), _("Run %(number)s") % {"number": run.pk})


@require_POST
def repeat(request: Request, pk: int) -> HttpResponse:
    return redirect(services.repeat_run(request.user, find(request.user, Run, pk)))


@require_POST
def delete(request: Request, pk: int) -> HttpResponse:
    run = find(request.user, Run, pk)
    services.delete_run(request.user, run)
    messages.success(request, _("The run has been deleted."))
    return redirect("runs", run.project_id)
