"""A project's list of texts, their details, and the trash."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet, Sum
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from nlp.messages import InputError
from webapp.forms import cleaned
from webapp.jobs.models import ACTIVE
from webapp.projects.models import Project
from webapp.projects.pages import render
from webapp.projects.policy import Permission, find, project_for, require
from webapp.texts import services
from webapp.texts.forms import BulkForm, FilterForm, ManuscriptForm, SelectionForm
from webapp.texts.models import Ascription, Manuscript, Upload
from webapp.views import Request
from webapp.wording import say

PAGE_SIZE = 100


def texts(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk)
    form = FilterForm(request.GET)
    context = {
        "project": project,
        "tab": "texts",
        "filter": form,
        "page": Paginator(_filtered(project, cleaned(form)), PAGE_SIZE).get_page(request.GET.get("page")),
        "totals": project.manuscripts.live().aggregate(
            texts=Count("pk"),
            words=Sum("current__words"),
            authors=Count("author", distinct=True, filter=Q(ascription=Ascription.SECURE)),
        ),
        "in_trash": project.manuscripts.exclude(trashed_at=None).count(),
        "uploads": Upload.objects.filter(job__project=project, job__state__in=ACTIVE),
        "bulk": BulkForm(prefix="new"),
    }
    return render(request, "texts/list.html", context)


def _filtered(project: Project, asked: Mapping[str, Any]) -> QuerySet[Manuscript]:
    found = project.manuscripts.listed()
    for word in asked["q"].split():
        columns = ("title", "author__name", "shelfmark", "edition")
        found = found.filter(Q(*((f"{column}__icontains", word) for column in columns), _connector=Q.OR))
    return found.filter(ascription=asked["ascription"]) if asked["ascription"] else found


def _selection(request: Request, project: Project) -> list[int]:
    asked = cleaned(SelectionForm(request.POST))
    return list(_filtered(project, asked).values_list("pk", flat=True) if asked["all"] else asked["text"])


@require_POST
def describe_many(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk, Permission.EDIT)
    details = cleaned(BulkForm(request.POST, prefix="new"))
    count = services.describe(
        request.user, project, _selection(request, project), {name: details[name] for name in details["change"]}
    )
    messages.success(
        request, ngettext("One text was changed.", "%(count)s texts were changed.", count) % {"count": count}
    )
    return redirect(project)


@require_POST
def analyse_many(request: Request, pk: int) -> HttpResponse:
    ids = _selection(request, project_for(request.user, pk, Permission.RUN))
    # More would not fit in an address; the form has its own boxes for them.
    return redirect(f"{reverse('run-new', args=[pk])}?{urlencode({'text': ids[:250]}, doseq=True)}")


@require_POST
def trash_many(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk, Permission.EDIT)
    count = services.trash(request.user, project, _selection(request, project))
    text = ngettext("One text is now in the trash.", "%(count)s texts are now in the trash.", count)
    messages.success(request, text % {"count": count})
    return redirect(project)


def trash(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk)
    if request.method == "POST":
        act = services.destroy if "destroy" in request.POST else services.restore
        count = act(request.user, project, cleaned(SelectionForm(request.POST))["text"])
        if "destroy" in request.POST:
            text = ngettext("One text was deleted for good.", "%(count)s texts were deleted for good.", count)
        else:
            text = ngettext("One text was restored.", "%(count)s texts were restored.", count)
        messages.success(request, text % {"count": count})
        return redirect(project)
    trashed = (
        project.manuscripts.exclude(trashed_at=None).select_related("author", "current").order_by("-trashed_at", "pk")
    )
    page = Paginator(trashed, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "texts/trash.html", {"project": project, "tab": "texts", "page": page})


def details(request: Request, pk: int) -> HttpResponse:
    manuscript = find(request.user, Manuscript, pk)
    project = manuscript.project
    initial = {name: getattr(manuscript, name) or "" for name in ManuscriptForm.base_fields}
    form = ManuscriptForm(request.POST or None, initial=initial)
    if request.method == "POST":
        require(request.user, Permission.EDIT, project)
    if form.is_valid():
        try:
            services.describe(request.user, project, [pk], form.cleaned_data)
        except InputError as error:
            form.add_error("author", say(error.message))
        else:
            messages.success(request, _("Saved."))
            return redirect("manuscript-details", pk)
    context = {
        "project": project,
        "tab": "texts",
        "manuscript": manuscript,
        "version": manuscript.version,
        "view": "details",
        "form": form,
    }
    return render(request, "texts/details.html", context)
