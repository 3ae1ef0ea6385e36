"""Every change to an annotation goes through here, so that each is logged and can be taken back."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from uuid import UUID, uuid4

from django.db.models import F, QuerySet

from webapp.accounts.models import User
from webapp.annotations import notices
from webapp.annotations.models import Action, Annotation, Change, Reason

TRACKED = (
    *("version_id", "start", "end", "quote", "is_orphan"),
    *("label_id", "note", "value", "state", "decided_by", "is_private", "is_deleted"),
)
_REASONS = {Action.ACCEPTED: Reason.ACCEPTED, Action.REJECTED: Reason.REJECTED, Action.ORPHANED: Reason.ORPHANED}


def snapshot(annotation: Annotation) -> dict[str, Any]:
    return {name: getattr(annotation, name) for name in TRACKED}


def log(user: User, annotations: Iterable[Annotation], action: Action, batch: UUID | None = None) -> None:
    """For what leaves nothing to go back to: a new annotation or a reply."""
    batch = batch or uuid4()
    Change.objects.bulk_create(
        Change(
            project_id=each.project_id, annotation=each, actor=user, action=action, revision=each.revision, batch=batch
        )
        for each in annotations
    )


def apply(
    user: User,
    annotations: Sequence[Annotation],
    action: Action,
    values: Mapping[str, Any],
    batch: UUID | None = None,
    *,
    undoable: bool = False,
) -> None:
    """Set the same values on annotations that the caller has locked."""
    batch = batch or uuid4()
    changes = (
        Change(
            project_id=each.project_id,
            annotation=each,
            actor=user,
            action=action,
            before=snapshot(each),
            revision=each.revision + 1,
            batch=batch,
            is_undoable=undoable,
        )
        for each in annotations
    )
    Change.objects.bulk_create(changes, batch_size=2000)
    Annotation.objects.filter(pk__in=[each.pk for each in annotations]).update(revision=F("revision") + 1, **values)
    for each in annotations:
        each.revision += 1
        for name, value in values.items():
            setattr(each, name, value)
    notices.tell_makers(user, annotations, _REASONS.get(action, Reason.CHANGE))


def steps_for(user: User, annotation: Annotation) -> QuerySet[Change]:
    """What was written in private stays so, even once the annotation is shared."""
    steps = annotation.changes.select_related("actor")
    return steps if annotation.created_by_id == user.pk else steps.exclude(pk__in=steps.filter(before__is_private=True))
