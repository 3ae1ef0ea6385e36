from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from nlp.abjad.table_result import opening_section
from nlp.messages import InputError
from webapp.abjad import tables
from webapp.abjad.forms import SINE_TABLE, TableForm
from webapp.abjad.models import NumeralTable
from webapp.abjad.views import results
from webapp.projects.models import Project
from webapp.projects.pages import render
from webapp.projects.policy import Permission, find, project_for, require
from webapp.views import Request
from webapp.wording import say

_TAB = {"tab": "abjad", "view": "tables"}


def listing(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk)
    rows = project.numeral_tables.defer("cells", "result_json").select_related("job", "created_by").order_by("-pk")
    page = Paginator(rows, 30).get_page(request.GET.get("page"))
    return render(request, "abjad/tables.html", {"project": project, "page": page, **_TAB})


def add(request: Request, pk: int) -> HttpResponse:
    example = {"title": _("Sines of 1° to 5°"), "pasted": SINE_TABLE} if "example" in request.GET else {}
    return _form(request, project_for(request.user, pk, Permission.RUN), TableForm(initial=example))


def copy(request: Request, pk: int) -> HttpResponse:
    table = find(request.user, NumeralTable, pk)
    require(request.user, Permission.RUN, table.project)
    return _form(request, table.project, TableForm.like(table), is_copy=True)


def _form(request: Request, project: Project, form: TableForm, is_copy: bool = False) -> HttpResponse:
    if request.method == "POST":
        form = TableForm(request.POST, request.FILES)
        try:
            if form.is_valid():
                return redirect(tables.add_table(request.user, project, **form.table()))
        except InputError as error:
            form.add_error(None, say(error.message))
    return render(request, "abjad/table_form.html", {"project": project, "form": form, "is_copy": is_copy, **_TAB})


def table(request: Request, pk: int) -> HttpResponse:
    """The verdict, and beneath it one column at a time."""
    table = find(request.user, NumeralTable.objects.defer("cells").select_related("project", "job", "created_by"), pk)
    columns = dict(list(enumerate(table.result.sections))[1:])
    chosen = next((index for index in columns if str(index) == request.GET.get("column")), None)
    chosen = chosen or opening_section(table.result)
    context: dict[str, Any] = {
        "project": table.project,
        "table": table,
        "job": table.job,
        "columns": columns,
        "chosen": chosen,
    }
    if columns:
        context |= {
            name: results.shown(table.result, index, reverse("abjad-table", args=[pk]))
            for name, index in (("overview", 0), ("column", chosen))
        }
    settings = TableForm.base_fields
    context["settings"] = [
        (settings[name].label, dict(settings[name].choices)[getattr(table, name)])  # type: ignore[attr-defined]
        for name in ("order", "layout")
    ]
    return render(request, "abjad/table.html", context | _TAB)


def shape(request: Request, pk: int, section: int, number: int) -> HttpResponseBase:
    table = find(request.user, NumeralTable.objects.defer("cells"), pk)
    return results.respond(request, table.result, section, number, table.title[:60])


@require_POST
def delete(request: Request, pk: int) -> HttpResponse:
    table = find(request.user, NumeralTable, pk)
    tables.delete_table(request.user, table)
    messages.success(request, _("The table has been deleted."))
    return redirect("abjad-tables", table.project_id)
