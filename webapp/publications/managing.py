"""The pages on which a project's owners publish."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from nlp.messages import InputError
from webapp.analyses.models import Run
from webapp.forms import cleaned
from webapp.projects.pages import render
from webapp.projects.policy import Permission, project_for
from webapp.publications import services
from webapp.publications.forms import DraftForm, SourceForm, WithdrawalForm
from webapp.publications.models import Publication
from webapp.texts.models import Manuscript
from webapp.views import Request
from webapp.wording import say


def listing(request: Request, pk: int | None = None) -> HttpResponse:
    """A project's publications, or all that the user has a part in."""
    project = project_for(request.user, pk) if pk else None
    found = services.within_reach(request.user).order_by("-pk")
    page = Paginator(found.filter(project=project) if project else found, 50).get_page(request.GET.get("page"))
    context = {
        "project": project,
        "tab": "publications",
        "page": page,
        "base": "projects/base.html" if project else "base.html",
    }
    return render(request, "publications/list.html", context)


def new(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk, Permission.MANAGE)
    asked = cleaned(SourceForm(request.GET))
    earlier = project.publications.filter(pk=asked["draft"], published_at=None).first()
    chosen = earlier.choices if earlier else asked
    source: Run | Manuscript | None = (
        project.runs.filter(pk=chosen.get("run") or 0).first()
        or project.manuscripts.filter(pk=chosen.get("manuscript") or 0).first()
    )
    if source is None:
        raise Http404
    initial = {"title": source.title[:300], "authors": request.user.name}
    if earlier:
        initial = {name: getattr(earlier, name) for name in DraftForm.Meta.fields} | earlier.choices
    form = DraftForm(project, source, request.POST or None, initial=initial)
    if form.is_valid():
        try:
            publication = services.draft(request.user, project, **form.arguments())
        except InputError as error:
            form.add_error(None, say(error.message))
        else:
            if earlier:
                services.discard(request.user, earlier)
            return redirect(publication)
    return render(
        request, "publications/new.html", {"project": project, "tab": "publications", "form": form, "source": source}
    )


@require_POST
def change(request: Request, pk: int) -> HttpResponse:
    action = request.POST.get("action")
    # An admin can take down whatever the site shows to the world.
    reach = (
        Publication.objects.issued()
        if request.user.is_admin and action == "withdraw"
        else services.within_reach(request.user)
    )
    publication = get_object_or_404(reach, pk=pk)
    if action == "discard":
        services.discard(request.user, publication)
        return (
            redirect("publications", publication.project_id) if publication.project_id else redirect("my-publications")
        )
    if action == "withdraw":
        services.withdraw(request.user, publication, **cleaned(WithdrawalForm(request.POST)))
    else:
        services.publish(request.user, publication)
        messages.success(request, _("Published. This is the page's lasting address."))
    return redirect(publication)
