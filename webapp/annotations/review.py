"""The queue of proposed annotations, and the decisions on them."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from nlp.messages import InputError, _
from webapp.accounts.models import User
from webapp.annotations import history, services
from webapp.annotations.models import IN_QUEUE, Action, Annotation, Annotations, Change, State
from webapp.projects.models import Project
from webapp.projects.policy import Permission, require
from webapp.texts.models import Manuscript

COUNTED_UP_TO = 500
MOST_AT_ONCE = 20_000
DECISIONS = {State.ACCEPTED: Action.ACCEPTED, State.REJECTED: Action.REJECTED}
Cursor = tuple[float, int]
"""An annotation's certainty and id: its place in the queue."""


def queue(annotations: Annotations) -> Annotations:
    return annotations.filter(IN_QUEUE).order_by("certainty", "pk")


def next_in(waiting: Annotations, after: Cursor | None) -> Annotation | None:
    """Found through the index, however many wait before it."""
    if after:
        # Among many of the same certainty, the index can start at the id only if that certainty is fixed.
        same = waiting.filter(certainty=after[0], pk__gt=after[1])
        return same.first() or waiting.filter(certainty__gt=after[0]).first()
    return waiting.first()


def capped_count(waiting: Annotations) -> int:
    """Counting them all would make every step slower as the project grows."""
    return len(waiting.values_list("pk")[: COUNTED_UP_TO + 1])


@transaction.atomic
def decide(
    user: User,
    annotation: Annotation,
    revision: int,
    state: State,
    corrections: Mapping[str, Any] | None = None,
    request_id: UUID | None = None,
) -> None:
    """`corrections` are as for `services.edit`, and are one step with the decision."""
    require(user, Permission.REVIEW, annotation.project)
    if fresh := services.locked(user, annotation, revision, request_id):
        if fresh.is_private or fresh.is_sealed:
            raise InputError(_("An annotation that only its maker can see is not up for review."))
        values = services.edited_values(fresh, corrections or {}) | {"state": state, "decided_by": user.name}
        services.change(user, fresh, DECISIONS[state], values, request_id, undoable=True)


@transaction.atomic
def decide_all(
    user: User, project: Project, annotations: QuerySet[Annotation], state: State, batch: UUID | None = None
) -> int:
    require(user, Permission.REVIEW, project)
    waiting = annotations.filter(IN_QUEUE, project=project)
    _hold_texts(waiting.order_by().values("version__manuscript"))
    chosen = list(waiting.select_for_update(of=["self"])[:MOST_AT_ONCE])
    history.apply(user, chosen, DECISIONS[state], {"state": state, "decided_by": user.name}, batch, undoable=True)
    return len(chosen)


@transaction.atomic
def undo(user: User, project: Project) -> list[Annotation]:
    """Take back the user's latest decision, or bulk of them, leaving alone what has been changed since."""
    require(user, Permission.REVIEW, project)
    mine = Change.objects.filter(project=project, actor=user, is_undoable=True)
    latest = mine.order_by("-pk").first()
    if latest is None:
        raise InputError(_("You have no decision to undo."))
    _hold_texts(mine.filter(batch=latest.batch).values("annotation__version__manuscript"))
    steps = list(mine.filter(batch=latest.batch).select_related("annotation").select_for_update().order_by("pk"))
    mine.filter(batch=latest.batch).update(is_undoable=False)
    steps = [step for step in steps if step.annotation.revision == step.revision or _only_undone_since(step)]
    for values, alike in groupby(steps, lambda step: services.restored_values(step.annotation, step.before or {})):
        history.apply(user, [step.annotation for step in alike], Action.RESTORED, values)
    return [step.annotation for step in steps]


def _hold_texts(manuscripts: QuerySet[Any, Any]) -> None:
    """Whatever changes annotations locks their manuscripts first and in this order, so that none can deadlock."""
    list(Manuscript.objects.filter(pk__in=manuscripts).order_by("pk").select_for_update(no_key=True).values_list("pk"))


def _only_undone_since(step: Change) -> bool:
    """Whether the annotation is again what this step made it, as when a later decision on it was undone first."""
    later = step.annotation.changes.filter(revision__gt=step.revision, before__isnull=False).order_by("revision")
    first = later.first()
    return first is not None and first.before == history.snapshot(step.annotation)
