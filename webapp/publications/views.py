"""What strangers can open. It all comes from a publication's own row and parts."""

import json
from operator import itemgetter

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.safestring import mark_safe
from django.utils.translation import get_language

from webapp.database import fetch_binary
from webapp.forms import cleaned
from webapp.publications import citing, services
from webapp.publications.forms import GalleryForm
from webapp.publications.models import Audience, Part, Publication
from webapp.shapes import drawing, sheets
from webapp.texts.forms import PlaceForm
from webapp.views import Request, download, site_url
from webapp.wording import folded

TEXT_SHOWN = 8000


def _readable(request: Request, slug: str) -> Publication:
    publication = get_object_or_404(Publication, slug=slug)
    if publication.published_at is None and not _manages(request, publication):
        raise Http404
    return publication


def _manages(request: Request, publication: Publication) -> bool:
    return request.user.is_authenticated and services.may_manage(request.user, publication)


def _part(request: Request, slug: str, *names: str) -> tuple[Publication, bytes]:
    """The first of the names that the publication has."""
    publication = _readable(request, slug)
    for name in () if publication.is_expired else names:
        for (data,) in fetch_binary(publication.parts.filter(name=name).values_list("data")):
            return publication, data
    raise Http404


def _unindexed(response: HttpResponseBase, publication: Publication) -> HttpResponseBase:
    if publication.audience != Audience.LISTED or publication.published_at is None:
        response["X-Robots-Tag"] = "noindex, nofollow"
    return response


@login_not_required
def gallery(request: Request) -> HttpResponse:
    words = cleaned(GalleryForm(request.GET))["q"]
    found = Publication.objects.in_gallery().defer("search_text", "commentary").order_by("-published_at")
    for word in folded(words).split():
        found = found.filter(search_text__contains=word)
    return render(
        request,
        "publications/gallery.html",
        {"q": words, "page": Paginator(found, 20).get_page(request.GET.get("page"))},
    )


@login_not_required
def page(request: Request, slug: str) -> HttpResponseBase:
    publication = _readable(request, slug)
    manages = _manages(request, publication)
    # A later version is named only to those who could find it anyway, or who were given one like it.
    later = publication.successors.issued().filter(
        withdrawn_at=None, audience__in=[Audience.LISTED, publication.audience]
    )
    context = {
        "publication": publication,
        "address": site_url(request) + publication.get_absolute_url(),
        "day": citing.day_of(publication),
        "later": later.order_by("pk").last(),
        "manages": manages,
        "may_withdraw": manages or (request.user.is_authenticated and request.user.is_admin),
    }
    if publication.withdrawn_at or publication.is_expired:
        response = render(request, "publications/gone.html", context, status=410)
    elif not publication.is_ready:
        response = render(request, "publications/waiting.html", context | {"job": publication.job})
    else:
        # A language that was added after the page was frozen falls back on the site's own.
        _same, body = _part(request, slug, f"{get_language()}/body", f"{settings.LANGUAGE_CODE}/body")
        response = render(request, "publications/page.html", context | {"body": mark_safe(body.decode())})
    return _unindexed(response, publication)


@login_not_required
def part(request: Request, slug: str, language: str, number: int) -> HttpResponseBase:
    extension, name = request.GET.get("part", ""), f"{language}/{number}"
    if extension in sheets.EXTENSIONS:
        publication, rows = _part(request, slug, f"{name}.rows")
        return _unindexed(sheets.sheet_response(json.loads(rows), f"{slug}-{number}", extension), publication)
    if extension not in drawing.CONTENT_TYPES:
        raise Http404
    try:
        publication, picture = _part(request, slug, f"{name}.{extension}")
    except Http404:
        # Converted from the frozen drawing when first asked for, and kept.
        publication, svg = _part(request, slug, f"{name}.svg")
        picture = drawing.converted(svg.decode(), extension)
        Part.objects.bulk_create(
            [Part(publication=publication, name=f"{name}.{extension}", data=picture)], ignore_conflicts=True
        )
    return _unindexed(download(picture, f"{slug}-{number}.{extension}", drawing.CONTENT_TYPES[extension]), publication)


@login_not_required
def preview(request: Request, slug: str) -> HttpResponseBase:
    publication, picture = _part(request, slug, "preview.png")
    return _unindexed(HttpResponse(picture, content_type="image/png"), publication)


@login_not_required
def citation(request: Request, slug: str, extension: str) -> HttpResponse:
    publication = _readable(request, slug)
    if extension not in citing.FORMATS or publication.withdrawn_at or publication.is_expired:
        raise Http404
    write, content_type = citing.FORMATS[extension]
    return download(
        write(publication, site_url(request) + publication.get_absolute_url()),
        f"tahqiq-{slug}.{extension}",
        content_type,
    )


@login_not_required
def text(request: Request, slug: str, number: int) -> HttpResponseBase:
    publication, stored = _part(request, slug, f"text/{number}")
    title, whole = itemgetter("title", "text")(json.loads(stored))
    if "download" in request.GET:
        return _unindexed(download(whole, f"{title[:100]}.txt", "text/plain; charset=utf-8"), publication)
    at = [int(offset) for offset in cleaned(PlaceForm(request.GET))["at"].split("-") if offset] or [0]
    start, end = min(at[0], len(whole)), min(max(at), len(whole), at[0] + 10 * TEXT_SHOWN)
    # Sheets of the text begin and end between words.
    first = whole.rfind(" ", 0, max(start - (TEXT_SHOWN // 8 if end > start else 0), 0) + 1) + 1 if start else 0
    last = found if (found := whole.find(" ", max(end, first + TEXT_SHOWN))) > 0 else len(whole)
    context = {
        "publication": publication,
        "title": title,
        "parts": (
            whole[first : max(start, first)],
            whole[max(start, first) : max(end, first)],
            whole[max(end, first) : last],
        ),
        "earlier": max(first - TEXT_SHOWN, 0) if first else None,
        "later": last if last < len(whole) else None,
    }
    return _unindexed(render(request, "publications/text.html", context), publication)
