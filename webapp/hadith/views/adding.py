"""Bringing reports into a project."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from nlp.hadith.table import read_rows
from nlp.messages import InputError, _
from webapp.forms import cleaned
from webapp.hadith import services, sheets
from webapp.hadith.forms import ColumnsForm, CutForm, PasteForm
from webapp.hadith.models import Kind
from webapp.hadith.views.collections import collection_for
from webapp.projects.pages import render
from webapp.projects.policy import Permission, project_for
from webapp.views import Request, is_background
from webapp.wording import say

PREVIEWED = 5


def add(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk, Permission.EDIT)
    paste = PasteForm(request.POST if "paste-text" in request.POST else None, prefix="paste")
    if paste.is_valid():
        asked = paste.cleaned_data
        try:
            data = sheets.pasted_sheet(asked["text"], is_running=asked["is_running"])
            collection = sheets.receive(request.user, project, f"{asked['name'].replace('/', '-')}.csv", data)
            return redirect("collection-columns", collection.pk)
        except InputError as error:
            paste.add_error("text", say(error.message))
    elif "manuscript" in request.POST:
        return redirect(services.cut_manuscript(request.user, cleaned(CutForm(project, request.POST))["manuscript"]))
    elif request.method == "POST" and not paste.is_bound:
        files = request.FILES.getlist("files")
        if len(files) != 1:
            raise InputError(_("Choose one spreadsheet. Each becomes a collection of its own."))
        collection = sheets.receive(request.user, project, files[0].name or "", files[0].read())
        address = reverse("collection-columns", args=[collection.pk])
        return HttpResponse(address, "text/plain", 201) if is_background(request) else redirect(address)
    context = {"project": project, "tab": "hadith", "paste": paste, "cut": CutForm(project)}
    return render(request, "hadith/add.html", context)


def columns(request: Request, pk: int) -> HttpResponse:
    """A script's request asks for the preview of a choice, and the form's own confirms it."""
    collection = collection_for(request, pk, Permission.EDIT)
    if collection.kind != Kind.SHEET or collection.size or not collection.project:
        return redirect(collection)
    form = ColumnsForm(collection.project, collection.sheet, request.POST or None)
    if form.is_valid() and not request.htmx:
        asked, layout = form.cleaned_data, form.layout()
        services.read_sheet_as(
            request.user, collection, asked["name"], layout.header, layout.columns, asked["grader"], asked["training"]
        )
        return redirect(collection)
    context = {"project": collection.project, "tab": "hadith", "collection": collection, "form": form}
    return render(request, "hadith/columns.html", context | _preview(form))


def _preview(form: ColumnsForm) -> dict[str, Any]:
    sheet, layout = form.sheet, form.layout()
    if "text" not in layout.columns:
        return {"layout": layout}
    rows, unread = read_rows(sheet.sample, layout, sheet.name)
    reports = sheets.reports_of(rows, layout, sheet.name)[:PREVIEWED]
    return {"layout": layout, "preview": reports, "unread": unread[:PREVIEWED]}
