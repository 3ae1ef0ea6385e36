from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from nlp import works
from nlp.authorship.atlas import catalogue, linking
from nlp.authorship.atlas.store import Entry
from webapp.analyses.inputs import as_work, record_input
from webapp.forms import cleaned
from webapp.projects.pages import render
from webapp.projects.policy import Permission, find, require
from webapp.texts.authors import link_to_atlas
from webapp.texts.models import Ascription, Author
from webapp.views import Request
from webapp.wording import folded


class BrowseForm(forms.Form):
    q = forms.CharField(required=False, max_length=200)
    earliest = forms.IntegerField(required=False)
    latest = forms.IntegerField(required=False)


def _matches(entry: Entry, words: str) -> bool:
    names = folded(" ".join([entry.id, entry.name_latin, entry.name_arabic, *(work.title for work in entry.works)]))
    return all(word in names for word in folded(words).split())


def browse(request: Request) -> HttpResponse:
    asked = cleaned(BrowseForm(request.GET))
    entries = catalogue.entries()
    years = range(asked["earliest"] or 0, (asked["latest"] or 9999) + 1)
    found = [entry for entry in entries if (entry.died or 0) in years and _matches(entry, asked["q"])]
    page = Paginator(found, 100).get_page(request.GET.get("page"))
    return render(request, "atlas/list.html", {"asked": asked, "page": page, "total": len(entries)})


def author(request: Request, atlas_id: str) -> HttpResponse:
    entry = next((entry for entry in catalogue.entries() if entry.id == atlas_id), None)
    if entry is None:
        raise Http404
    context = {
        "entry": entry,
        "neighbours": catalogue.neighbours(atlas_id),
        "words": catalogue.telling_words(atlas_id, 15),
    }
    return render(request, "atlas/author.html", context)


def proposals(request: Request, pk: int) -> HttpResponse:
    author = find(request.user, Author, pk)
    entries = catalogue.entries()
    secure = author.manuscripts.listed().filter(ascription=Ascription.SECURE).prefetch_related("current__exclusions")
    linked = next((entry for entry in entries if entry.id == author.atlas_id), None)
    context = {
        "project": author.project,
        "author": author,
        "entries": entries,
        "linked": linked,
        "proposals": []
        if linked
        else linking.propose(works.Author(author.name, author.died), [as_work(record_input(each)) for each in secure]),
    }
    return render(request, "atlas/proposals.html", context)


@require_POST
def link(request: Request, pk: int) -> HttpResponse:
    author = find(request.user, Author, pk)
    require(request.user, Permission.EDIT, author.project)
    atlas_id = request.POST.get("atlas_id", "")
    link_to_atlas(request.user, author, catalogue.entry(atlas_id).id if atlas_id else "")
    messages.success(request, _("Saved."))
    return redirect(author)
