"""A project's annotations as a list, in and out of files, and as news."""

from itertools import groupby

from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from nlp.messages import InputError, _
from webapp.annotations import notices
from webapp.annotations.exchange import table, w3c
from webapp.annotations.exchange.importing import import_w3c
from webapp.annotations.forms import ImportForm, ListForm, StepForm
from webapp.annotations.labels import scheme
from webapp.annotations.models import Annotation, Annotations, seen_by
from webapp.forms import cleaned
from webapp.projects.models import Project
from webapp.projects.pages import render
from webapp.projects.policy import Permission, project_for
from webapp.shapes import sheets
from webapp.texts import places
from webapp.views import Request, download, site_url
from webapp.wording import say

PAGE_SIZE = 50


def _chosen(request: Request, project: Project) -> tuple[ListForm, Annotations]:
    form = ListForm(project, request.GET)
    cleaned(form)
    return form, form.narrow(Annotation.objects.visible_to(request.user))


def annotations(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk)
    scheme(project)
    form, chosen = _chosen(request, project)
    if after := cleaned(StepForm(request.GET))["after"]:
        chosen = chosen.filter(pk__lt=after)
    found = list(
        chosen.select_related("label", "created_by", "version__manuscript", "job__run").order_by("-pk")[: PAGE_SIZE + 1]
    )
    shown = found[:PAGE_SIZE]
    context = {
        "project": project,
        "tab": "annotations",
        "view": "all",
        "filter": form,
        "rows": list(
            zip(shown, places.pages_at([(each.version_id, each.start, each.end) for each in shown]), strict=True)
        ),
        "after": shown[-1].pk if len(found) > PAGE_SIZE else None,
    }
    return render(request, "annotations/rows.html" if request.htmx else "annotations/list.html", context)


def export(request: Request, pk: int, extension: str) -> HttpResponseBase:
    project = project_for(request.user, pk)
    form, chosen = _chosen(request, project)
    if form.cleaned_data["show"] != "private":
        # A file is made to be passed on, so private notes go into it only when they are asked for.
        chosen = chosen.filter(is_private=False)
    name, site = str(form.cleaned_data["text"] or project)[:100], site_url(request)
    if extension in sheets.EXTENSIONS:
        return sheets.sheet_response(table.rows(chosen, site), name, extension)
    if extension == "jsonld":
        return download(
            w3c.export(chosen, name, site, site + request.get_full_path()), f"{name}.jsonld", w3c.CONTENT_TYPE
        )
    if extension != "xml":
        raise Http404
    if not chosen.filter(is_orphan=False).exists():
        raise InputError(_("None of these annotations has a place in a text, so there is nothing to export as TEI."))
    from webapp.annotations.exchange import tei

    return download(tei.export(chosen, name), f"{name}.xml", "application/tei+xml")


def import_file(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk, Permission.REVIEW)
    form, report = ImportForm(project, request.POST or None, request.FILES or None), None
    if form.is_valid():
        try:
            report = import_w3c(request.user, project, form.cleaned_data["file"].read(), form.cleaned_data["text"])
        except InputError as error:
            form.add_error("file", say(error.message))
    context = {"project": project, "tab": "annotations", "view": "import", "form": form, "report": report}
    return render(request, "annotations/import.html", context)


def activity(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk)
    inbox = notices.inbox(request.user, project)
    if request.method == "POST":
        inbox.filter(is_read=False, pk__lte=cleaned(StepForm(request.POST))["newest"] or 0).update(is_read=True)
        return redirect("activity", pk)
    related = inbox.select_related("actor", "annotation__label", "assignment__version__manuscript").order_by("-pk")
    changes = project.changes.filter(seen_by(request.user, "annotation__")).select_related(
        "actor", "annotation__label", "annotation__version__manuscript"
    )
    context = {
        "project": project,
        "tab": "activity",
        "new": list(related.filter(is_read=False)[:200]),
        "earlier": related.filter(is_read=True)[:10],
        # Consecutive changes of one request, such as a bulk acceptance, are one line.
        "feed": [list(batch) for _batch, batch in groupby(changes.order_by("-pk")[:200], lambda change: change.batch)][
            :40
        ],
    }
    return render(request, "annotations/activity.html", context)
