"""A project's authors."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q, Sum
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from webapp.projects.pages import render
from webapp.projects.policy import Permission, find, project_for, require
from webapp.texts.authors import describe_author
from webapp.texts.forms import AuthorForm
from webapp.texts.models import Ascription, Author
from webapp.views import Request


def authors(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk)
    secure = Q(manuscripts__ascription=Ascription.SECURE)
    listed = project.authors.filter(manuscripts__isnull=False, manuscripts__trashed_at=None).annotate(
        secure=Count("manuscripts", filter=secure),
        disputed=Count("manuscripts", filter=Q(manuscripts__ascription=Ascription.DISPUTED)),
        words=Sum("manuscripts__current__words", filter=secure),
    )
    page = Paginator(listed.order_by("died", "name"), 100).get_page(request.GET.get("page"))
    return render(request, "texts/authors.html", {"project": project, "tab": "authors", "page": page})


def names(request: Request, pk: int) -> HttpResponse:
    found = project_for(request.user, pk).authors.order_by("name").values_list("name", flat=True)
    return render(request, "texts/author_options.html", {"names": found})


def author(request: Request, pk: int) -> HttpResponse:
    author = find(request.user, Author, pk)
    if request.method == "POST":
        require(request.user, Permission.EDIT, author.project)
    form = AuthorForm(request.POST or None, initial={"name": author.name, "died": author.died})
    if form.is_valid():
        saved = describe_author(request.user, author, **form.cleaned_data)
        messages.success(request, _("Saved.") if saved.pk == pk else _("The two authors have been merged."))
        return redirect(saved)
    context = {"author": author, "manuscripts": author.manuscripts.listed(), "form": form}
    return render(request, "texts/author.html", {"project": author.project, "tab": "authors"} | context)
