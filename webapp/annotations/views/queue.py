"""The review page. Each step answers with the next card, so a reviewer never waits for a whole page."""

from typing import Any

from django.db.models import Count, Max
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from nlp.messages import InputError
from webapp.annotations import review
from webapp.annotations.forms import ChangeForm, FilterForm, StepForm
from webapp.annotations.labels import scheme
from webapp.annotations.models import Annotation, Annotations, State
from webapp.annotations.services import Conflict
from webapp.annotations.views.panel import annotation_for, carry_out
from webapp.forms import cleaned
from webapp.projects.models import Project
from webapp.projects.pages import render
from webapp.projects.policy import Permission, project_for
from webapp.texts import places
from webapp.views import Request
from webapp.wording import say

AROUND = 260


def _waiting(request: Request, pk: int) -> tuple[Project, FilterForm, Annotations]:
    project = project_for(request.user, pk, Permission.REVIEW)
    form = FilterForm(project, request.GET)
    cleaned(form)
    return project, form, review.queue(form.narrow(Annotation.objects.all()))


def page(request: Request, pk: int) -> HttpResponse:
    project, form, waiting = _waiting(request, pk)
    context = _card(request, project, waiting, review.next_in(waiting, None))
    return render(
        request, "annotations/review.html", context | {"tab": "annotations", "view": "review", "filter": form}
    )


@require_POST
def step(request: Request, pk: int) -> HttpResponse:
    project, _form, waiting = _waiting(request, pk)
    place = cleaned(StepForm(request.POST))
    cursor = (place["certainty"] or 0, place["after"]) if place["after"] else None
    action, said, shown, mine = request.POST.get("action"), "", None, None
    if action == "undo":
        said, shown = _undo(request, project)
        shown = shown or waiting.filter(pk=place["after"]).first()
    elif action == "accept-all":
        count = review.decide_all(request.user, project, waiting.filter(pk__lte=place["newest"] or 0), State.ACCEPTED)
        said, cursor = (
            ngettext("One annotation is accepted.", "%(count)s annotations are accepted.", count) % {"count": count},
            None,
        )
    elif action in ("accept", "reject") and cursor:
        annotation = annotation_for(request.user, cursor[1])
        form = ChangeForm(annotation.project, request.POST)
        try:
            carry_out(request.user, annotation, form)
            said = _("Accepted: %(words)s") if action == "accept" else _("Rejected: %(words)s")
            said %= {"words": f"\u2068{annotation}\u2069"}
        except Conflict as conflict:
            said, shown, mine = say(conflict.message), annotation, form.changes()
    elif action == "restart":
        cursor = None
    context = _card(request, project, waiting, shown or review.next_in(waiting, cursor))
    return render(request, "annotations/card.html", context | {"said": said, "mine": mine})


def _undo(request: Request, project: Project) -> tuple[str, Annotation | None]:
    """What to say, and the annotation to show again."""
    try:
        undone = review.undo(request.user, project)
    except InputError as error:
        return say(error.message), None
    if not undone:
        return _("That annotation has been changed since, so it was left."), None
    text = ngettext("Your decision is undone.", "%(count)s decisions are undone.", len(undone))
    return text % {"count": len(undone)}, next((each for each in undone if not each.is_orphan), None)


def bulk(request: Request, pk: int) -> HttpResponse:
    """Says how many a bulk acceptance would take, and fixes the newest, so that none arriving later is among them."""
    project, _form, waiting = _waiting(request, pk)
    totals = waiting.order_by().aggregate(count=Count("pk"), newest=Max("pk"))
    return render(request, "annotations/bulk.html", {"project": project, "limit": review.MOST_AT_ONCE, **totals})


def _card(request: Request, project: Project, waiting: Annotations, found: Annotation | None) -> dict[str, Any]:
    count = review.capped_count(waiting)
    context: dict[str, Any] = {
        "project": project,
        "count": min(count, review.COUNTED_UP_TO),
        "more": count > review.COUNTED_UP_TO,
    }
    if found is None:
        return context
    annotation = annotation_for(request.user, found.pk)
    start = max(annotation.start - AROUND, 0)
    return context | {
        "annotation": annotation,
        "labels": scheme(project),
        "comments": list(annotation.comments.select_related("created_by")),
        "context_start": start,
        "context": places.excerpts([(annotation.version_id, start, annotation.end + AROUND)])[0],
        "page": places.pages_at([(annotation.version_id, annotation.start, annotation.end)])[0],
    }
