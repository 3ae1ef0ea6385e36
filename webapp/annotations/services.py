"""Making, changing and discussing annotations.

Each function takes the id of its request, and does nothing the second time that it is given the same one.
"""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID, uuid4

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404

from nlp.messages import InputError, _
from webapp.accounts.models import User
from webapp.annotations import history, notices
from webapp.annotations.following import Carrier
from webapp.annotations.models import Action, Annotation, Assignment, Change, Comment, Label, State
from webapp.projects.policy import Permission, permissions, require
from webapp.texts import places
from webapp.texts.models import Version
from webapp.texts.services import hold

LONGEST_QUOTE = 200_000
_PLACE = ("version_id", "start", "end", "is_orphan")
_REVIEWED = ("label_id", "quote", "start", "value")


class Conflict(InputError):
    def __init__(self) -> None:
        super().__init__(_("Someone else changed this annotation in the meantime. Yours has not been saved."))


def locate(version: Version, start: int, end: int, quote: str) -> dict[str, Any]:
    """Check a range against its words, and give the fields that place an annotation there."""
    if end - start > LONGEST_QUOTE:
        raise InputError(_("An annotation may cover %(limit)s characters. Annotate it in parts.", limit=LONGEST_QUOTE))
    # A form sends every line end as CRLF, and no text holds a CR.
    quote = quote.replace("\r\n", "\n")
    if not 0 <= start < end <= version.length or places.excerpts([(version.pk, start, end)])[0] != quote:
        raise InputError(
            _("The selected words are not at that place in the text. Reload the page and select them again.")
        )
    return _placed(Carrier(version), version, start, end) | {"quote": quote}


def _placed(carrier: Carrier, version: Version, start: int, end: int) -> dict[str, Any]:
    """If a colleague has corrected the very words meanwhile, the work is kept as an orphan."""
    span = carrier.carry(start, end)
    start, end = span or (start, end)
    return {"version_id": (carrier.current if span else version).pk, "start": start, "end": end, "is_orphan": not span}


@transaction.atomic
def annotate(
    user: User,
    version: Version,
    start: int,
    end: int,
    quote: str,
    label: Label,
    note: str = "",
    is_private: bool = False,
    request_id: UUID | None = None,
) -> Annotation:
    project = version.manuscript.project
    require(user, Permission.ANNOTATE, project)
    _check_label(label, project.pk)
    place = locate(version, start, end, quote)
    request_id = request_id or uuid4()
    if saved := Annotation.objects.filter(project=project, uuid=request_id).first():
        if saved.created_by_id != user.pk:
            raise PermissionDenied
        return saved
    annotation = Annotation(
        uuid=request_id, project=project, label=label, note=note, is_private=is_private, created_by=user, **place
    )
    add(user, [annotation], request_id)
    notices.tell_mentioned(user, annotation, note)
    return annotation


@transaction.atomic
def annotate_all(user: User, label: Label, spots: Sequence[places.Place], note: str = "") -> int:
    """Label many ranges at once, passing over those that the user has already given this label."""
    require(user, Permission.ANNOTATE, label.project)
    versions = Version.objects.filter(manuscript__project=label.project, pk__in={spot[0] for spot in spots})
    carriers = {version.pk: (Carrier(version), version) for version in versions.order_by("manuscript")}
    if not all(
        pk in carriers and 0 <= start < end <= min(carriers[pk][1].length, start + LONGEST_QUOTE)
        for pk, start, end in spots
    ):
        raise Http404
    own = label.annotations.live().filter(
        created_by=user, version__in=[carrier.current for carrier, _version in carriers.values()]
    )
    taken = set(own.values_list("version", "start", "end"))
    new = []
    for (pk, start, end), quote in zip(spots, places.excerpts(spots), strict=True):
        place = _placed(*carriers[pk], start, end)
        if (key := (place["version_id"], place["start"], place["end"])) not in taken:
            taken.add(key)
            new.append(Annotation(project=label.project, label=label, note=note, quote=quote, created_by=user, **place))
    add(user, new)
    return len(new)


def add(user: User, annotations: list[Annotation], batch: UUID | None = None) -> None:
    _seal(annotations)
    Annotation.objects.bulk_create(annotations, batch_size=1000)
    history.log(user, annotations, Action.CREATED, batch)


def _seal(annotations: Sequence[Annotation]) -> None:
    """Hide what a person puts into a range that they are annotating blind."""
    own = [each for each in annotations if each.created_by_id and not each.byline and each.state == State.PROPOSED]
    blind = Assignment.objects.filter(
        is_blind=True, opened_at=None, assignees__user__in={each.created_by_id for each in own}
    )
    for assignment in blind.filter(version__in={each.version_id for each in own}):
        for each in own:
            is_inside = (
                each.version_id == assignment.version_id and each.start < assignment.end and assignment.start < each.end
            )
            if is_inside and each.assignment_id is None:
                each.assignment, each.is_sealed = assignment, True


def _check_label(label: Label, project_id: int) -> None:
    if label.project_id != project_id:
        raise Http404


def may_edit(user: User, annotation: Annotation, granted: set[Permission]) -> bool:
    return (Permission.ANNOTATE if annotation.created_by_id == user.pk else Permission.REVIEW) in granted


def locked(user: User, annotation: Annotation, revision: int, request_id: UUID | None) -> Annotation | None:
    """The annotation, ready to be changed; None if this request has been carried out already."""
    # The manuscript first, as a correction locks them, so that the two cannot wait for each other.
    hold(annotation.version.manuscript_id)
    fresh = Annotation.objects.visible_to(user).select_for_update().filter(pk=annotation.pk).first()
    if fresh is None:
        raise Http404
    if not may_edit(user, fresh, permissions(user, annotation.project)):
        raise PermissionDenied
    if request_id and fresh.changes.filter(batch=request_id).exists():
        return None
    if fresh.revision != revision:
        raise Conflict
    return fresh


@transaction.atomic
def edit(
    user: User, annotation: Annotation, revision: int, changes: Mapping[str, Any], request_id: UUID | None = None
) -> None:
    """`changes` may hold `label`, `note`, `value`, `is_private`, and `span` as the arguments of `locate`."""
    if fresh := locked(user, annotation, revision, request_id):
        change(user, fresh, Action.EDITED, edited_values(fresh, changes), request_id)


def edited_values(annotation: Annotation, changes: Mapping[str, Any]) -> dict[str, Any]:
    values = {name: changes[name] for name in ("note", "value", "is_private") if name in changes}
    if label := changes.get("label"):
        _check_label(label, annotation.project_id)
        values["label_id"] = label.pk
    if span := changes.get("span"):
        if span[0].manuscript_id != annotation.version.manuscript_id:
            raise InputError(_("An annotation can be moved only within its own text."))
        values |= locate(*span)
    return values


def change(
    user: User,
    annotation: Annotation,
    action: Action,
    values: Mapping[str, Any],
    request_id: UUID | None,
    *,
    undoable: bool = False,
) -> None:
    """The rules that hold however a locked annotation is changed."""
    values = {name: value for name, value in values.items() if getattr(annotation, name) != value}
    if not values:
        return
    if "is_private" in values:
        _check_privacy(user, annotation, values["is_private"])
    if Permission.REVIEW not in permissions(user, annotation.project):
        # A decision is a reviewer's, and holds only for what the reviewer saw.
        values = {name: value for name, value in values.items() if name not in ("state", "decided_by")}
        if any(name in values for name in _REVIEWED):
            values |= {"state": State.PROPOSED, "decided_by": ""}
    earlier_note = annotation.note
    history.apply(user, [annotation], action, values, request_id, undoable=undoable)
    notices.tell_mentioned(user, annotation, annotation.note, earlier_note)
    if annotation.created_by_id == user.pk:
        _seal([annotation])
        annotation.save(update_fields=["assignment", "is_sealed"])


def _check_privacy(user: User, annotation: Annotation, is_private: bool) -> None:
    if annotation.created_by_id != user.pk:
        raise PermissionDenied
    if is_private and annotation.changes.exclude(actor=user).exclude(action=Action.ORPHANED).exists():
        raise InputError(_("Others have worked on this annotation, so it can no longer be made private."))


@transaction.atomic
def delete(user: User, annotation: Annotation, revision: int, request_id: UUID | None = None) -> None:
    if fresh := locked(user, annotation, revision, request_id):
        change(user, fresh, Action.DELETED, {"is_deleted": True}, request_id)


@transaction.atomic
def restore(user: User, step: Change, revision: int, request_id: UUID | None = None) -> None:
    """Make the annotation what it was before this step. That is a further step, and can be taken back too."""
    fresh = locked(user, step.annotation, revision, request_id)
    if not step.before or (step.before["is_private"] and step.annotation.created_by_id != user.pk):
        raise Http404
    if fresh:
        change(user, fresh, Action.RESTORED, restored_values(fresh, step.before), request_id)


def restored_values(annotation: Annotation, before: Mapping[str, Any]) -> dict[str, Any]:
    """What differs from an earlier state and can be had again. Whether it is private is its maker's choice of today."""
    values = {name: before[name] for name in history.TRACKED if name != "is_private"}
    if values["label_id"] != annotation.label_id and not Label.objects.filter(pk=values["label_id"]).exists():
        del values["label_id"]
    if not values["is_orphan"] and any(values[name] != getattr(annotation, name) for name in _PLACE):
        version = Version.objects.get(pk=values["version_id"])
        values |= _placed(Carrier(version), version, values["start"], values["end"])
    return {name: value for name, value in values.items() if value != getattr(annotation, name)}


@transaction.atomic
def reply(user: User, annotation: Annotation, text: str, request_id: UUID | None = None) -> Comment:
    require(user, Permission.ANNOTATE, annotation.project)
    hold(annotation.version.manuscript_id)
    if not Annotation.objects.visible_to(user).filter(pk=annotation.pk).exists():
        raise Http404
    request_id = request_id or uuid4()
    comment, is_new = annotation.comments.get_or_create(uuid=request_id, defaults={"text": text, "created_by": user})
    if is_new:
        history.log(user, [annotation], Action.REPLIED, request_id)
        notices.tell_thread(user, annotation, text)
    return comment
