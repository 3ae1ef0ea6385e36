"""Assigning ranges to people, and blind double annotation."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from uuid import uuid4

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Count, Max, Q
from django.db.models.functions import Now

from nlp.agreement import agreement
from nlp.messages import InputError, _
from webapp.accounts.models import User
from webapp.annotations import history, notices, review
from webapp.annotations.models import Action, Annotation, Assignee, Assignment, State
from webapp.projects.policy import Permission, permissions, require
from webapp.texts.models import Version
from webapp.texts.services import hold, hold_current
from webapp.texts.store import load_tokens


@transaction.atomic
def assign(
    user: User,
    version: Version,
    start: int,
    end: int,
    people: Sequence[User],
    is_blind: bool = False,
    instructions: str = "",
) -> Assignment:
    project = version.manuscript.project
    require(user, Permission.MANAGE, project)
    hold_current(version)
    if not 0 <= start < end <= version.length:
        raise InputError(_("The range must start before it ends, inside the text."))
    for person in people:
        if Permission.ANNOTATE not in permissions(person, project):
            raise InputError(_("%(person)s may not annotate in this project.", person=person.name))
    if not people or (is_blind and len(people) != 2):
        raise InputError(_("Choose at least one person, and for blind annotation exactly two."))
    running = version.assignments.filter(is_blind=True, opened_at=None, start__lt=end, end__gt=start)
    if is_blind and running.filter(assignees__user__in=people).exists():
        raise InputError(_("One of them is already annotating part of this range blind."))
    assignment = Assignment.objects.create(
        project=project,
        version=version,
        start=start,
        end=end,
        is_blind=is_blind,
        instructions=instructions,
        created_by=user,
    )
    Assignee.objects.bulk_create(Assignee(assignment=assignment, user=person) for person in people)
    if is_blind:
        # What the two have already proposed there is part of their work.
        begun = Annotation.objects.touching(version.pk, start, end).filter(created_by__in=people, state=State.PROPOSED)
        begun.filter(byline="", assignment=None).update(assignment=assignment, is_sealed=True)
    notices.tell_assignees(user, assignment, people)
    return assignment


def mark_finished(user: User, assignment: Assignment, is_finished: bool) -> None:
    require(user, Permission.ANNOTATE, assignment.project)
    if not assignment.assignees.filter(user=user).update(finished_at=Now() if is_finished else None):
        raise PermissionDenied


def withdraw(user: User, assignment: Assignment) -> None:
    """The annotations stay. A sealed assignment is opened first, by the same rule as ever."""
    require(user, Permission.MANAGE, assignment.project)
    with transaction.atomic():
        if assignment.is_sealed and assignment.annotations.live().exists():
            open_blind(user, assignment)
        assignment.annotations.update(is_sealed=False)
        assignment.delete()


@dataclass
class Progress:
    assignee: Assignee
    annotations: int | None = None
    reviewed: int | None = None
    reached: float | None = None
    """How far into the range the person's last annotation lies. All three are None where the work is sealed."""


def progress(user: User, assignment: Assignment) -> list[Progress]:
    """Of sealed work, the figures are for its maker and for reviewers who take no part in it."""
    assignees = list(assignment.assignees.all())
    takes_part = any(each.user_id == user.pk for each in assignees)
    sees_all = not assignment.is_sealed or (
        not takes_part and Permission.REVIEW in permissions(user, assignment.project)
    )
    inside = Annotation.objects.touching(assignment.version_id, assignment.start, assignment.end).live()
    counted = inside.filter(Q(is_sealed=False) | Q(assignment=assignment), is_private=False).values("created_by")
    totals = counted.annotate(count=Count("pk"), reviewed=Count("pk", filter=~Q(state=State.PROPOSED)), last=Max("end"))
    by_person = {row["created_by"]: (row["count"], row["reviewed"], row["last"]) for row in totals}
    rows = []
    for each in assignees:
        count, reviewed, last = by_person.get(each.user_id, (0, 0, assignment.start))
        reached = (
            1 if each.finished_at else min((last - assignment.start) / max(assignment.end - assignment.start, 1), 1)
        )
        rows.append(Progress(each, count, reviewed, reached) if sees_all or each.user_id == user.pk else Progress(each))
    return rows


@transaction.atomic
def open_blind(user: User, assignment: Assignment) -> None:
    require(user, Permission.REVIEW, assignment.project)
    hold(assignment.version.manuscript_id)
    assignment.refresh_from_db()
    if not assignment.is_sealed:
        return
    unfinished = (each.user for each in assignment.assignees.filter(finished_at=None))
    # Someone who has left the project will never finish.
    is_going_on = any(Permission.ANNOTATE in permissions(each, assignment.project) for each in unfinished)
    if is_going_on and assignment.assignees.filter(user=user).exists():
        raise InputError(_("You are one of the two, so you can open it only when both have finished."))
    outside = [(0, assignment.start), (assignment.end, assignment.version.length)]
    tokens = load_tokens(assignment.version_id).without(span for span in outside if span[0] < span[1])
    one, other = ([(each.start, each.end, each.label_id) for each in side] for side in _sides(assignment))
    assignment.annotations.update(is_sealed=False)
    Assignment.objects.filter(pk=assignment.pk).update(opened_at=Now(), agreement=asdict(agreement(tokens, one, other)))


def _sides(assignment: Assignment) -> list[list[Annotation]]:
    work = (
        assignment.annotations.live()
        .filter(is_private=False, is_orphan=False)
        .select_related("label")
        .order_by("start", "end")
    )
    return [
        [each for each in work if each.created_by_id == assignee.user_id] for assignee in assignment.assignees.all()
    ]


@dataclass
class Difference:
    """Overlapping annotations on which the two do not agree."""

    start: int
    end: int
    sides: tuple[list[Annotation], list[Annotation]]

    @property
    def is_settled(self) -> bool:
        return all(each.state != State.PROPOSED for side in self.sides for each in side)


def compare(assignment: Assignment) -> tuple[list[list[Annotation]], list[Difference]]:
    """The annotations that both made alike, in groups, and the differences in the order of the text."""
    alike: dict[tuple[int, int, int], list[tuple[int, Annotation]]] = defaultdict(list)
    for side, annotations in enumerate(_sides(assignment)):
        for each in annotations:
            alike[each.start, each.end, each.label_id].append((side, each))
    agreed, differences = [], list[Difference]()
    for (start, end, _label), group in sorted(alike.items(), key=lambda item: item[0]):
        if len({side for side, _each in group}) == 2:
            agreed.append([each for _side, each in group])
            continue
        if not differences or differences[-1].end <= start:
            differences.append(Difference(start, end, ([], [])))
        differences[-1].end = max(differences[-1].end, end)
        for side, each in group:
            differences[-1].sides[side].append(each)
    return agreed, differences


@transaction.atomic
def settle(user: User, assignment: Assignment, start: int, winners: Sequence[int]) -> None:
    """In the difference that begins at `start`, accept the winning sides' annotations and reject the others."""
    _require_open(user, assignment)
    batch = uuid4()
    for difference in compare(assignment)[1]:
        if difference.start == start:
            for side, annotations in enumerate(difference.sides):
                for each in annotations:
                    review.decide(
                        user,
                        each,
                        each.revision,
                        State.ACCEPTED if side in winners else State.REJECTED,
                        request_id=batch,
                    )


@transaction.atomic
def accept_agreed(user: User, assignment: Assignment) -> int:
    """Of two equal annotations one is kept, so that exports count it once. One with a note or a thread always stays."""
    _require_open(user, assignment)
    groups = [group for group in compare(assignment)[0] if all(each.state == State.PROPOSED for each in group)]
    discussed = set(assignment.annotations.filter(comments__isnull=False).values_list("pk", flat=True))
    spare = []
    for group in groups:
        bare = [each for each in group if not each.note and each.pk not in discussed]
        spare += bare[1:] if len(bare) == len(group) else bare
    batch = uuid4()
    history.apply(user, spare, Action.DELETED, {"is_deleted": True}, batch, undoable=True)
    kept = Annotation.objects.filter(pk__in=[each.pk for group in groups for each in group])
    review.decide_all(user, assignment.project, kept, State.ACCEPTED, batch)
    return len(groups)


def _require_open(user: User, assignment: Assignment) -> None:
    require(user, Permission.REVIEW, assignment.project)
    hold(assignment.version.manuscript_id)
    if assignment.opened_at is None:
        raise InputError(_("Open the assignment first."))
