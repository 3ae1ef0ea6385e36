"""The concordance, for one text, one project or all of a user's projects."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.utils.translation import gettext as _

from nlp.messages import InputError
from nlp.text.search import Query
from webapp.forms import cleaned
from webapp.projects.pages import render
from webapp.projects.policy import find, project_for, visible
from webapp.shapes import charts, drawing, sheets
from webapp.texts import places, search
from webapp.texts.forms import SearchForm
from webapp.texts.models import Manuscript
from webapp.texts.views.reader import about
from webapp.views import Request, site_url

PAGE_SIZE = 50


def everywhere(request: Request) -> HttpResponseBase:
    return _search(request, visible(request.user, Manuscript.objects.live()), {"base": "base.html"})


def in_project(request: Request, pk: int) -> HttpResponseBase:
    project = project_for(request.user, pk)
    return _search(
        request, project.manuscripts.live(), {"base": "projects/base.html", "project": project, "tab": "search"}
    )


def in_manuscript(request: Request, pk: int) -> HttpResponseBase:
    context = about(find(request.user, Manuscript, pk).version, "search")
    return _search(request, Manuscript.objects.filter(pk=pk), context | {"base": "texts/base.html"})


def _search(request: Request, scope: QuerySet[Manuscript], context: dict[str, Any]) -> HttpResponseBase:
    form = SearchForm(request.GET)
    asked = cleaned(form)
    context = context | {"form": form, "q": asked["q"]}
    if not asked["q"]:
        return render(request, "texts/search.html", context)
    try:
        query = Query(asked["q"], asked["affixes"] or "particles")
    except InputError as error:
        return render(request, "texts/search.html", context | {"problem": error.message})
    if asked["part"] == "spread":
        total, texts, series = search.spread(query, scope)
        chart = series and drawing.svg(
            charts.chart(series, lambda place: places.link(int(place.work), place.start, place.end))
        )
        return render(request, "texts/spread.html", {"total": total, "texts": texts, "series": series, "chart": chart})
    if asked["part"]:
        return sheets.sheet_response(
            _rows(request, search.hits(query, scope, batch=2000)), asked["q"][:60], asked["part"]
        )
    hits, after = search.page_of_hits(query, scope, asked["after"], PAGE_SIZE)
    context |= {"hits": hits, "after": after}
    return render(request, "texts/hits.html" if request.htmx and asked["after"] else "texts/search.html", context)


def _rows(request: Request, hits: Iterator[search.Hit]) -> Iterator[sheets.Row]:
    yield [
        _("Project"),
        _("Title"),
        _("Author"),
        _("Volume"),
        _("Page"),
        _("Before"),
        _("Hit"),
        _("After"),
        _("Start"),
        _("End"),
        _("Link"),
    ]
    site = site_url(request)
    for hit in hits:
        text, page = hit.manuscript, hit.page
        where = (page.volume, page.number) if page else ("", "")
        yield [
            text.project.name,
            text.title,
            str(text.author or ""),
            *where,
            hit.before,
            hit.words,
            hit.after,
            hit.start,
            hit.end,
            site + hit.link,
        ]
