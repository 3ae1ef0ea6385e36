"""Editing the labels, and giving one to every occurrence of a word."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from nlp.text.search import Query
from webapp.annotations import labels, services
from webapp.annotations.forms import FilterForm, LabelForm, OccurrencesForm
from webapp.annotations.models import Colour, Label
from webapp.forms import cleaned
from webapp.projects.pages import render
from webapp.projects.policy import Permission, find, project_for, require
from webapp.texts import search
from webapp.texts.forms import SearchForm
from webapp.views import Request

HITS_AT_ONCE = 1000


def scheme(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk, Permission.REVIEW if request.method == "POST" else Permission.VIEW)
    shown = labels.scheme(project)
    if request.method == "POST":
        labels.save_label(request.user, Label(project=project), **cleaned(LabelForm(request.POST)))
        return redirect("labels", pk)
    context = {"project": project, "tab": "annotations", "view": "labels", "labels": shown, "colours": Colour.choices}
    return render(request, "annotations/labels.html", context)


@require_POST
def change_label(request: Request, pk: int) -> HttpResponse:
    label = find(request.user, Label, pk)
    require(request.user, Permission.REVIEW, label.project)
    if "delete" in request.POST:
        labels.delete_label(request.user, label)
    else:
        labels.save_label(request.user, label, **cleaned(LabelForm(request.POST)))
    messages.success(request, _("Saved."))
    return redirect("labels", label.project_id)


def occurrences(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk, Permission.ANNOTATE)
    labels.scheme(project)
    if request.method == "POST":
        chosen = cleaned(OccurrencesForm(project, request.POST))
        count = services.annotate_all(request.user, chosen["label"], chosen["spots"], chosen["note"])
        text = ngettext("One annotation was added.", "%(count)s annotations were added.", count)
        messages.success(request, text % {"count": count})
        return redirect(f"{reverse('annotations', args=[pk])}?label={chosen['label'].pk}")
    form, where = SearchForm(request.GET), FilterForm(project, request.GET)
    asked, text = cleaned(form), cleaned(where)["text"]
    scope = project.manuscripts.filter(pk=text.pk) if text else project.manuscripts.live()
    hits, after = (
        search.page_of_hits(Query(asked["q"], asked["affixes"] or "particles"), scope, asked["after"], HITS_AT_ONCE)
        if asked["q"]
        else ([], None)
    )
    context = {
        "project": project,
        "tab": "annotations",
        "view": "occurrences",
        "form": form,
        "where": where,
        "q": asked["q"],
        "hits": hits,
        "after": after,
        "labelling": OccurrencesForm(project, initial={"label": where.cleaned_data["label"]}),
    }
    return render(request, "annotations/occurrences.html", context)
