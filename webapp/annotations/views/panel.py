"""What the reader's script asks for: the annotations in view, and the panel of one."""

from typing import Any

from django.db.models import Count, OuterRef, Subquery
from django.db.models.functions import Coalesce, Left
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from webapp.accounts.models import User
from webapp.annotations import history, review, services
from webapp.annotations.forms import ChangeForm, NewForm, RangeForm
from webapp.annotations.labels import scheme
from webapp.annotations.models import Annotation, Comment, State
from webapp.forms import cleaned
from webapp.projects.pages import render
from webapp.projects.policy import Permission, find, permissions, require
from webapp.texts import places
from webapp.texts.views.reader import VERSIONS
from webapp.views import Request

MOST_IN_VIEW = 3000
_QUOTED = 60


def annotation_for(user: User, pk: int) -> Annotation:
    related = Annotation.objects.select_related("project", "label", "created_by", "version__manuscript", "job__run")
    return find(user, related.visible_to(user), pk)


def in_view(request: Request, pk: int) -> HttpResponse:
    """Polled, which is how colleagues' changes appear."""
    version = find(request.user, VERSIONS, pk)
    span = cleaned(RangeForm(request.GET))
    found = Annotation.objects.visible_to(request.user).touching(pk, span["start"], span["end"]).live()
    shown = found.values(
        "id", "start", "end", "label", "state", "value", "revision", "is_private", words=Left("quote", _QUOTED)
    )
    replies = (
        Comment.objects.filter(annotation=OuterRef("pk")).order_by().values("annotation").annotate(count=Count("pk"))
    )
    shown = shown.annotate(replies=Coalesce(Subquery(replies.values("count")), 0)).order_by("start", "-end", "id")
    rows = list(shown[:MOST_IN_VIEW])
    labels = {label.pk: {"name": str(label), "colour": label.colour} for label in scheme(version.manuscript.project)}
    listed = [each | labels[each["label"]] for each in rows]
    return JsonResponse({"annotations": listed, "isCurrent": version.is_current})


def open_in_reader(request: Request, pk: int) -> HttpResponse:
    """An annotation's lasting address, wherever corrections have taken it."""
    annotation = annotation_for(request.user, pk)
    if annotation.is_orphan:
        passage = places.passage_at(annotation.version, annotation.start).number
        return redirect(f"{annotation.version.manuscript.get_absolute_url()}?passage={passage}&annotation={pk}")
    return redirect(f"{places.link(annotation.version_id, annotation.start, annotation.start)}&annotation={pk}")


@require_POST
def create(request: Request, pk: int) -> HttpResponse:
    version = find(request.user, VERSIONS, pk)
    require(request.user, Permission.ANNOTATE, version.manuscript.project)
    annotation = services.annotate(request.user, version, **cleaned(NewForm(version.manuscript.project, request.POST)))
    return _panel(request, annotation.pk)


def panel(request: Request, pk: int) -> HttpResponse:
    if request.method != "POST":
        return _panel(request, pk)
    annotation = annotation_for(request.user, pk)
    require(request.user, Permission.ANNOTATE, annotation.project)
    form = ChangeForm(annotation.project, request.POST)
    try:
        carry_out(request.user, annotation, form)
    except services.Conflict as conflict:
        return _panel(request, pk, {"conflict": conflict.message, "mine": form.changes()}, 409)
    return _panel(request, pk)


def carry_out(user: User, annotation: Annotation, form: ChangeForm) -> None:
    asked = cleaned(form)
    revision, request_id = asked["revision"] or 0, asked["request_id"]
    match asked["action"]:
        case "edit":
            services.edit(user, annotation, revision, form.changes(), request_id)
        case "accept" | "reject" as action:
            state = State.ACCEPTED if action == "accept" else State.REJECTED
            review.decide(user, annotation, revision, state, form.changes(), request_id)
        case "delete":
            services.delete(user, annotation, revision, request_id)
        case "restore":
            step = annotation.changes.filter(pk=asked["step"]).first()
            if step is None:
                raise Http404
            services.restore(user, step, revision, request_id)
        case "reply" if asked["text"]:
            services.reply(user, annotation, asked["text"], request_id)


def _panel(request: Request, pk: int, extra: dict[str, Any] | None = None, status: int = 200) -> HttpResponse:
    annotation = annotation_for(request.user, pk)
    labels = scheme(annotation.project)
    names = {label.pk: str(label) for label in labels}
    steps = [
        (step, step.before and step.before | {"label": names.get(step.before["label_id"], "")})
        for step in history.steps_for(request.user, annotation).order_by("-pk")[:100]
    ]
    context = {
        "project": annotation.project,
        "annotation": annotation,
        "page": places.pages_at([(annotation.version_id, annotation.start, annotation.end)])[0],
        "labels": labels,
        "comments": list(annotation.comments.select_related("created_by")),
        "steps": steps,
        "is_mine": annotation.created_by_id == request.user.pk,
        "may_edit": services.may_edit(request.user, annotation, permissions(request.user, annotation.project)),
    }
    response = render(request, "annotations/panel.html", context | (extra or {}))
    response.status_code = status
    return response
