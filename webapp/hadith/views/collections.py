"""A project's collections and their reports."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.core.cache import cache
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from webapp.forms import cleaned
from webapp.hadith import charts, exporting, finding, reviewing, services, topics
from webapp.hadith.forms import FindForm, RunAgainForm
from webapp.hadith.models import Chapter, Collection, Kind, Parallel
from webapp.hadith.views import lists
from webapp.projects.models import Project
from webapp.projects.pages import render
from webapp.projects.policy import Permission, find, project_for, require
from webapp.shapes import sheets
from webapp.shapes.views import respond
from webapp.views import Request, site_url

LISTED = 30


def collection_for(request: Request, pk: int, permission: Permission = Permission.VIEW) -> Collection:
    collection = find(request.user, Collection.objects.live().select_related("manuscript", "project", "job"), pk)
    assert collection.project
    require(request.user, permission, collection.project)
    return collection


def _respond(request: Request, project: Project, collections: list[Collection], extent: str) -> HttpResponseBase:
    series = charts.of_collections(collections, extent)
    return respond(request, series, charts.ListLinks(reverse("reports", args=[project.pk])), project.name)


def overview(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk)
    own = project.collections.live().select_related("manuscript", "job").order_by("-pk")
    context: dict[str, Any] = {"project": project, "tab": "hadith", "view": "collections"}
    context["page"] = Paginator(own, LISTED).get_page(request.GET.get("page"))
    if filled := list(project.collections.filled()):
        context |= lists.charted(request, partial(charts.of_collections, filled), "collections-chart", pk)
    return render(request, "hadith/overview.html", context)


def overview_chart(request: Request, pk: int, extent: str) -> HttpResponseBase:
    project = project_for(request.user, pk)
    return _respond(request, project, list(project.collections.filled()), extent)


def collection(request: Request, pk: int) -> HttpResponse:
    found = collection_for(request, pk)
    context: dict[str, Any] = {"project": found.project, "tab": "hadith", "collection": found, "job": found.job}
    if found.size and not (found.job and found.job.is_active):
        books = list(Collection.objects.books())
        in_library = Parallel.objects.filter(report__collection=found, other__collection__in=books)
        library_size = sum(book.size for book in books)
        context |= {
            **lists.charted(request, partial(charts.of_collections, [found]), "collection-chart", pk),
            **{state: finding.narrowed([found], state=state).count() for state in ("uncertain", "reviewed")},
            "waiting": reviewing.waiting(found).first(),
            # Only a job changes it.
            "matched": cache.get_or_set(
                f"matched:{pk}:{found.job_id}:{library_size}", in_library.values("report").distinct().count, None
            ),
            "library_size": library_size,
            "page": Paginator(found.left_out.all(), LISTED).get_page(request.GET.get("page")),
            "form": RunAgainForm(found),
        }
    return render(request, "hadith/collection.html", context)


def collection_chart(request: Request, pk: int, extent: str) -> HttpResponseBase:
    found = _filled(request, pk)
    return _respond(request, found.text.project, [found], extent)


def _filled(request: Request, pk: int) -> Collection:
    found = collection_for(request, pk)
    if not found.size:
        raise Http404
    return found


@require_POST
def run_again(request: Request, pk: int) -> HttpResponse:
    found = collection_for(request, pk, Permission.RUN)
    services.run_again(request.user, found, cleaned(RunAgainForm(found, request.POST))["training"])
    return redirect(found)


@require_POST
def remove(request: Request, pk: int) -> HttpResponse:
    found = collection_for(request, pk, Permission.EDIT)
    services.remove(request.user, found)
    if found.manuscript and found.kind != Kind.CUT:
        messages.success(request, _("The collection is in the trash of the project's texts, and can be restored."))
    return redirect("collections", found.project_id)


def export(request: Request, pk: int, extension: str) -> HttpResponseBase:
    found = _filled(request, pk)
    if extension not in sheets.EXTENSIONS:
        raise Http404
    rows, look = exporting.table(found, site_url(request))
    return sheets.sheet_response(rows, found.title[:100], extension, look)


def reports(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk)
    form = FindForm(request.GET)
    asked = cleaned(form)
    collections = list(project.collections.filled())
    chosen = [each for each in collections if asked["collection"] in (None, each.pk)]
    found = finding.narrowed(chosen, asked["topic"], asked["theme"], asked["state"])
    context = {"project": project, "tab": "hadith", "view": "reports", "collections": collections}
    found = found.filter(**{name: asked[name] for name in ("chapter", "book") if asked[name]})
    if len(chosen) == 1:
        context["chapters"] = Chapter.objects.filter(collection=chosen[0])[:500]
    context |= lists.listing(form, found) | {"topics": topics.in_project(project)}
    return render(request, "hadith/entries.html" if request.htmx else "hadith/reports.html", context)
