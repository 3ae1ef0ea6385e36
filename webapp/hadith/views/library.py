"""The six books, which every signed-in user may read."""

from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from nlp.hadith import corpus
from webapp.forms import cleaned
from webapp.hadith import charts, finding, installing, services, topics
from webapp.hadith.forms import CopyForm, FindForm
from webapp.hadith.models import Chapter, Collection, Installation, Report, Reports
from webapp.hadith.views import exploring, lists, reports
from webapp.projects.models import Project
from webapp.projects.pages import render
from webapp.projects.policy import ROLES, Permission, project_for
from webapp.shapes.views import respond
from webapp.views import Request, is_background

LEFT_OUT_LISTED = 50


def home(request: Request) -> HttpResponse:
    books = list(Collection.objects.books())
    context: dict[str, Any] = {"books": books, "view": "books", "source": corpus.SOURCE, "zip_url": corpus.ZIP_URL}
    if books:
        context |= lists.charted(request, charts.of_library, "hadith-chart")
    if request.user.is_admin and (latest := Installation.objects.order_by("pk").last()):
        context |= {"installation": latest, "job": latest.job, "left_out": latest.left_out.all()[:LEFT_OUT_LISTED]}
    return render(request, "hadith/library.html", context)


def chart(request: Request, extent: str) -> HttpResponseBase:
    return respond(request, charts.of_library(extent), charts.ListLinks(reverse("hadith-search")), "")


@require_POST
def install(request: Request) -> HttpResponse:
    installing.require_admin(request.user)
    files, paths = request.FILES.getlist("files"), request.POST.getlist("paths")
    names = paths if len(paths) == len(files) else [file.name or "" for file in files]
    sent = [(name, file.read()) for name, file in zip(names, files, strict=True)]
    installing.start_install(request.user, installing.as_archive(sent) if sent else None)
    return HttpResponse(reverse("hadith"), "text/plain", 201) if is_background(request) else redirect("hadith")


def book(request: Request, slug: str) -> HttpResponse:
    found = get_object_or_404(Collection.objects.books(), slug=slug)
    if number := request.GET.get("number", "").strip():
        if wanted := _numbered(slug, number):
            return redirect(wanted)
        messages.error(request, _("This book has no report with that number."))
    chapters = [(chapter, topics.named(chapter.topic)) for chapter in found.chapters.all()]
    return render(request, "hadith/book.html", {"book": found, "chapters": chapters, "view": "books"})


def chapter(request: Request, slug: str, number: int) -> HttpResponse:
    found = get_object_or_404(Chapter, collection__project=None, collection__slug=slug, number=number)
    form = FindForm({"after": request.GET.get("after", ""), "chapter": found.pk})
    return _list(request, form, "hadith/chapter.html", {"chapter": found, "name": found.title, "view": "books"})


def search(request: Request) -> HttpResponse:
    form = FindForm(request.GET)
    asked = cleaned(form)
    context = {"books": Collection.objects.books(), "topics": topics.built_in(), "view": "search"}
    return _list(request, form, "hadith/search.html", context | {"name": asked["q"] or asked["topic"]})


def _list(request: Request, form: FindForm, template: str, context: dict[str, Any]) -> HttpResponse:
    cleaned(form)
    projects = Project.objects.filter(memberships__user=request.user, memberships__role__in=ROLES[Permission.EDIT])
    context = context | lists.listing(form, _narrowed(form)) | {"projects": list(projects.order_by("-pk"))}
    return render(request, "hadith/entries.html" if request.htmx else template, context)


def _narrowed(form: FindForm) -> Reports:
    books = list(Collection.objects.books().values_list("pk", flat=True))
    asked = form.cleaned_data
    wanted = {"collection": asked["collection"], "chapter": asked["chapter"], "chapter__topic": asked["topic"]}
    found = Report.objects.filter(collection__in=books, **{name: value for name, value in wanted.items() if value})
    return found.filter(chapter__topic__in=topics.keys_in(asked["theme"])) if asked["theme"] else found


@require_POST
def copy(request: Request) -> HttpResponse:
    form = CopyForm(request.POST)
    asked = cleaned(form)
    project = project_for(request.user, asked["project"], Permission.EDIT)
    ids = asked["report"]
    if asked["all"] or not ids:
        ids = [pk for pk, _spans in finding.hits(_narrowed(form), form.query(), batch=3000)]
    return redirect(services.copy_from_library(request.user, project, ids, asked["name"]))


def report(request: Request, slug: str, key: str) -> HttpResponse:
    found = _numbered(slug, key)
    if found is None:
        raise Http404
    return reports.page(request, found) if found.key == key else redirect(found)


def _numbered(slug: str, typed: str) -> Report | None:
    """A number may be typed in either kind of digits, and may be one end of a range such as `408-409`."""
    key = installing.address_part(typed, ".")
    own = Report.objects.shown().filter(collection__project=None, collection__slug=slug).exclude(key="")
    return own.filter(key=key).first() or own.filter(Q(key__startswith=f"{key}-") | Q(key__endswith=f"-{key}")).first()


def graph(request: Request) -> HttpResponse:
    context = exploring.explorer(request, installing.latest(), "hadith-graph-shape", [])
    return render(request, "hadith/library_graph.html", context | {"view": "graph"})


def graph_shape(request: Request, kind: str, name: str) -> HttpResponseBase:
    return exploring.shape(request, installing.latest(), kind, name)
