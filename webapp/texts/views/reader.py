"""Reading a text."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from webapp.database import fetch_binary
from webapp.forms import cleaned
from webapp.projects.pages import render
from webapp.projects.policy import Permission, find, require
from webapp.texts import places, reading, services, store
from webapp.texts.forms import ExclusionForm, PlaceForm
from webapp.texts.models import Exclusion, Heading, Manuscript, Original, Version
from webapp.views import Request, download

VERSIONS = Version.objects.select_related("manuscript__project", "manuscript__author")


def about(version: Version, view: str) -> dict[str, Any]:
    """What the header of every page about a manuscript needs."""
    manuscript = version.manuscript
    return {"project": manuscript.project, "tab": "texts", "manuscript": manuscript, "version": version, "view": view}


def manuscript(request: Request, pk: int) -> HttpResponse:
    return version(request, find(request.user, Manuscript, pk).current_id or 0)


def version(request: Request, pk: int) -> HttpResponse:
    version = find(request.user, VERSIONS, pk)
    asked = cleaned(PlaceForm(request.GET))
    at = [min(int(offset), version.length) for offset in asked["at"].split("-") if offset]
    if asked["page"]:
        if page := reading.find_page(version, asked["volume"], asked["page"]):
            return redirect(places.link(version.pk, page.start, page.start))
        messages.error(
            request,
            _("This text has no page %(page)s.") % {"page": "/".join(filter(None, (asked["volume"], asked["page"])))},
        )
    number = places.passage_at(version, at[0]).number if at else min(asked["passage"] or 0, version.passage_count - 1)
    context = {"shown": reading.show(version, number), "at": "-".join(map(str, at))}
    return render(request, "texts/reader.html", about(version, "read") | context)


def passage(request: Request, pk: int, number: int) -> HttpResponse:
    """The next or previous passage, fetched as the reader scrolls."""
    version = find(request.user, VERSIONS, pk)
    if number >= version.passage_count:
        raise Http404
    context = {"shown": reading.show(version, number), "only": "earlier" if "earlier" in request.GET else "later"}
    return render(request, "texts/passage.html", about(version, "read") | context)


def contents(request: Request, pk: int) -> HttpResponse:
    version = find(request.user, VERSIONS, pk)
    first = cleaned(PlaceForm(request.GET))["passage"] or 0
    entries = reading.contents(version, first)
    context = {
        "entries": entries,
        "first": first,
        "next": first + len(entries) if len(entries) == reading.HEADINGS_LISTED else None,
        "volumes": [] if first else reading.volumes(version),
    }
    return render(request, "texts/contents.html", about(version, "read") | context)


def set_aside(request: Request, pk: int) -> HttpResponse:
    version = find(request.user, VERSIONS, pk)
    page = Paginator(version.asides.all(), 100).get_page(request.GET.get("page"))
    exclusions = list(version.exclusions.all())
    ranges = [(version.pk, each.start, min(each.end, each.start + 120)) for each in exclusions]
    context = {
        "page": page,
        "asides": zip(page, places.pages_at([(version.pk, aside.start, aside.start) for aside in page]), strict=True),
        "exclusions": list(zip(exclusions, places.excerpts(ranges), places.pages_at(ranges), strict=True)),
    }
    return render(request, "texts/set_aside.html", about(version, "aside") | context)


@require_POST
def exclude(request: Request, pk: int) -> HttpResponse:
    version = find(request.user, VERSIONS, pk)
    require(request.user, Permission.EDIT, version.manuscript.project)
    asked = cleaned(ExclusionForm(request.POST))
    start = 0 if asked["reach"] == "before" else asked["start"]
    end = version.length if asked["reach"] == "after" else asked["end"]
    return _excluded(request, services.exclude(request.user, version, start, end, asked["reason"]))


@require_POST
def exclude_section(request: Request, pk: int) -> HttpResponse:
    heading = find(request.user, Heading, pk)
    title = places.excerpts([(heading.version_id, heading.start, heading.end)])[0]
    return _excluded(
        request, services.exclude(request.user, heading.version, heading.start, reading.section_end(heading), title)
    )


def _excluded(request: Request, exclusion: Exclusion) -> HttpResponse:
    messages.success(request, _("Analyses will leave this out. You can undo that under “Set aside”."))
    return redirect(places.link(exclusion.version_id, exclusion.start, exclusion.start))


@require_POST
def include(request: Request, pk: int) -> HttpResponse:
    exclusion = find(request.user, Exclusion, pk)
    services.include(request.user, exclusion)
    messages.success(request, _("Analyses will count this range again."))
    return redirect("set-aside", exclusion.version_id)


def clean_text(request: Request, pk: int) -> HttpResponse:
    version = find(request.user, VERSIONS, pk)
    return download(
        "".join(store.load_pieces(version)), f"{version.manuscript.title[:100]}.txt", "text/plain; charset=utf-8"
    )


def original(request: Request, pk: int) -> HttpResponse:
    ((name, data),) = fetch_binary(
        Original.objects.filter(manuscript=find(request.user, Manuscript, pk)).values_list("name", "data")
    )
    return download(data, name)
