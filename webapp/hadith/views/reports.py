"""One report, of the library or of a project, with its chain, its topics and its parallels."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from nlp.hadith.isnad import narrators
from nlp.messages import _
from nlp.results import Graph
from webapp.forms import cleaned
from webapp.hadith import marks, reviewing, showing, topics
from webapp.hadith.charts import ListLinks
from webapp.hadith.forms import BoundaryForm, ConfirmForm
from webapp.hadith.models import Report
from webapp.hadith.parallels import parallels_of
from webapp.projects.pages import render
from webapp.projects.policy import Permission, require
from webapp.shapes.views import Shown, respond
from webapp.texts import places
from webapp.views import Request, site_url
from webapp.wording import say

NEAREST_DRAWN = 7


def readable(request: Request, pk: int) -> Report:
    return get_object_or_404(Report.objects.readable_by(request.user).shown(), pk=pk)


def _in_project(request: Request, pk: int, permission: Permission) -> Report:
    report = readable(request, pk)
    if not report.collection.project:
        raise Http404
    require(request.user, permission, report.collection.project)
    return report


def _parallels(request: Request, report: Report) -> list[tuple[Report, float]]:
    return parallels_of([report], Report.objects.readable_by(request.user).shown())[report.pk]


def card(request: Request, report: Report) -> dict[str, Any]:
    """The context of the parts that a report's page and the review share."""
    parallels, project = _parallels(request, report), report.collection.project
    filed = Counter(other.chapter.topic for other, _score in parallels if other.key and other.chapter)
    context: dict[str, Any] = {
        "project": project,
        "report": report,
        "shown": showing.shown(report),
        "parallels": parallels,
        "cites_library": any(other.key for other, _score in parallels),
        "chapter_topic": topics.named(report.chapter.topic) if report.chapter and report.chapter.topic else None,
        "filed": [(topics.named(topic), count) for topic, count in filed.most_common() if topic],
    }
    if project:
        known = {name.key.lower(): name for name in (*topics.built_in(), *topics.in_project(project))}
        own = report.collection.training.topics if report.collection.training else []
        known = {key.lower(): topics.named(key) for key in own} | known
        in_text = places.link(report.collection.text.current_id or 0, report.start, report.end)
        context |= {"known_topics": known.values(), "in_text": in_text, "tab": "hadith"}
    return context


def page(request: Request, report: Report) -> HttpResponse:
    context = card(request, report)
    beside = report.collection.reports.shown()
    context |= {
        "base": "projects/base.html" if context["project"] else "base.html",
        "permalink": site_url(request) + report.get_absolute_url(),
        "previous": beside.filter(position__lt=report.position).last(),
        "next": beside.filter(position__gt=report.position).first(),
    }
    extent = "all" if request.GET.get("chains") == "all" else "nearest"
    graph = _chains(report, context["parallels"], extent)
    if graph.edges:
        context["chains"] = Shown(graph, ListLinks(), reverse("report-chains", args=[report.pk, extent]))
        context["has_more_chains"] = extent != "all" and len(context["parallels"]) > NEAREST_DRAWN
    return render(request, "hadith/report.html", context)


def report(request: Request, pk: int) -> HttpResponse:
    found = readable(request, pk)
    return redirect(found) if found.key else page(request, found)


def _chains(report: Report, parallels: list[tuple[Report, float]], extent: str) -> Graph:
    drawn = parallels if extent == "all" else parallels[:NEAREST_DRAWN]
    group = marks.marks_of([report, *(other for other, _score in drawn)])
    chains = [(str(each.report), narrators.chains(each.report.text, each.matn_start)) for each in group]
    graph = narrators.graph((name, own) for name, own in chains if own)
    graph.layered = True
    if len(drawn) < len(parallels):
        graph.title = _("The chains of this report and of its nearest parallels")
    return graph


def chains(request: Request, pk: int, extent: str) -> HttpResponseBase:
    found = readable(request, pk)
    return respond(request, _chains(found, _parallels(request, found), extent), ListLinks(), str(found))


def difference(request: Request, pk: int, other: int) -> HttpResponse:
    own, parallel = marks.marks_of([readable(request, pk), readable(request, other)])
    context = {"other": parallel.report, "difference": showing.difference(own, parallel)}
    return render(request, "hadith/difference.html", context)


@require_POST
def boundary(request: Request, pk: int) -> HttpResponse:
    found = _in_project(request, pk, Permission.ANNOTATE)
    asked = cleaned(BoundaryForm(request.POST))
    reviewing.move_boundary(request.user, found, asked["at"], asked["length"])
    context = {"project": found.collection.project, "report": found, "shown": showing.shown(found)}
    return render(request, "hadith/wording.html", context)


def confirm_as_sent(request: Request, found: Report) -> None:
    asked = cleaned(ConfirmForm(request.POST))
    reviewing.confirm(request.user, found, asked["matn_start"], asked["stamp"], asked["topic"])


@require_POST
def confirm(request: Request, pk: int) -> HttpResponse:
    found = _in_project(request, pk, Permission.REVIEW)
    confirm_as_sent(request, found)
    return redirect(found)


@require_POST
def propose(request: Request, pk: int) -> HttpResponse:
    found = _in_project(request, pk, Permission.ANNOTATE)
    if reviewing.propose(request.user, found, cleaned(ConfirmForm(request.POST))["topic"]):
        messages.success(request, say(_("Your topics are waiting for a reviewer.")))
    return redirect(found)
