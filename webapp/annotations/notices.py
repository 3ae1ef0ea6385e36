"""What is new for each member."""

import re
from collections.abc import Iterable, Sequence

from django.db.models import Q, QuerySet

from webapp.accounts.models import User
from webapp.annotations.models import Annotation, Assignment, Notice, Reason, seen_by
from webapp.projects.models import Project

# After a bulk decision, more would bury everything else.
MOST_FROM_ONE_CHANGE = 20


def addressed_to(user: User) -> QuerySet[Notice]:
    return Notice.objects.filter(Q(annotation=None) | seen_by(user, "annotation__"), user=user)


def inbox(user: User, project: Project) -> QuerySet[Notice]:
    return addressed_to(user).filter(project=project)


def tell_makers(actor: User, annotations: Sequence[Annotation], reason: Reason) -> None:
    by_maker: dict[int, list[Annotation]] = {}
    for each in annotations:
        if each.created_by_id and each.created_by_id != actor.pk:
            by_maker.setdefault(each.created_by_id, []).append(each)
    Notice.objects.bulk_create(
        Notice(project_id=each.project_id, user_id=maker, actor=actor, reason=reason, annotation=each)
        for maker, theirs in by_maker.items()
        for each in theirs[:MOST_FROM_ONE_CHANGE]
    )


def tell_mentioned(actor: User, annotation: Annotation, text: str, earlier: str = "") -> set[int]:
    """Only those whom the `earlier` wording did not already name."""
    named = mentioned(annotation.project_id, text) - mentioned(annotation.project_id, earlier)
    _tell(named, actor, Reason.MENTION, annotation)
    return named


def tell_thread(actor: User, annotation: Annotation, text: str) -> None:
    taking_part = {annotation.created_by_id, *annotation.comments.values_list("created_by", flat=True)}
    _tell(taking_part - tell_mentioned(actor, annotation, text), actor, Reason.REPLY, annotation)


def tell_assignees(actor: User, assignment: Assignment, users: Iterable[User]) -> None:
    Notice.objects.bulk_create(
        Notice(project=assignment.project, user=user, actor=actor, reason=Reason.ASSIGNED, assignment=assignment)
        for user in users
        if user != actor
    )


def _tell(users: Iterable[int | None], actor: User, reason: Reason, annotation: Annotation) -> None:
    Notice.objects.bulk_create(
        Notice(project_id=annotation.project_id, user_id=user, actor=actor, reason=reason, annotation=annotation)
        for user in users
        if user and user != actor.pk
    )


def mentioned(project_id: int, text: str) -> set[int]:
    """The members named after an @: by the whole name, or else by its first word."""
    if "@" not in text:
        return set()
    members = list(User.objects.filter(memberships__project=project_id).values_list("pk", "name"))
    found: set[int] = set()
    for at in re.finditer(r"(?<!\w)@", text):
        after = text[at.end() : at.end() + 101]
        for spell in (lambda name: name, lambda name: name.split()[0]):
            matching = {
                pk: len(spell(name))
                for pk, name in members
                if re.match(rf"{re.escape(spell(name))}(?!\w)", after, re.IGNORECASE)
            }
            if matching:
                found |= {pk for pk, length in matching.items() if length == max(matching.values())}
                break
    return found
