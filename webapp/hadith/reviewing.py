"""Reviewing a whole report at a time. Each decision is one on annotations, with their history and their undo.

An annotator does the same as a reviewer, and it is a proposal.
"""

from collections.abc import Sequence
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Q
from django.http import Http404

from nlp.hadith.isnad.split import OPENING_MARKS
from nlp.messages import InputError, _
from nlp.text import tokenise
from webapp.accounts.models import User
from webapp.annotations import history, review, services
from webapp.annotations.models import Action, Annotation, Annotations, Label, State
from webapp.hadith import marks, topics
from webapp.hadith.marks import Marks
from webapp.hadith.models import Collection, Report
from webapp.projects.models import Project
from webapp.projects.policy import Permission, permissions, require
from webapp.texts.services import hold

DOUBTS = {"": Q(), "topics": marks.IS_TOPIC, "boundaries": marks.IS_BOUNDARY}


class Changed(InputError):
    def __init__(self) -> None:
        super().__init__(_("Someone else changed this report in the meantime. Yours has not been saved."))


def waiting(collection: Collection, doubt: str = "") -> Annotations:
    return review.queue(marks.in_collection(collection).filter(DOUBTS[doubt]))


def report_at(collection: Collection, offset: int) -> Report | None:
    found = collection.reports.shown().filter(start__lte=offset).exclude(text="").order_by("-start").first()
    return found if found and offset < found.end else None


def next_report(collection: Collection, doubt: str, after: review.Cursor | None) -> tuple[Report, review.Cursor] | None:
    """Reports come in the order of their least certain suggestion, and each once."""
    queue = waiting(collection, doubt)
    while annotation := review.next_in(queue, after):
        after = (annotation.certainty, annotation.pk)
        if report := report_at(collection, annotation.start):
            own = [each.pk for each in marks.marks_of([report])[0].all]
            if queue.filter(pk__in=own).values_list("pk", flat=True).first() == annotation.pk:
                return report, after
    return None


def _held(user: User, report: Report, permission: Permission) -> tuple[Project, Marks]:
    """The report as it is now. Nobody else can change its annotations until the transaction ends."""
    project = report.collection.project
    if project is None:
        raise Http404
    require(user, permission, project)
    hold(report.collection.text.pk)
    fresh = Report.objects.shown().get(pk=report.pk)
    if not fresh.text:
        raise InputError(_("This report's words have been deleted from the text."))
    return project, marks.marks_of([fresh])[0]


@transaction.atomic
def move_boundary(user: User, report: Report, at: int, length: int) -> None:
    """The matn starts with the word at this place. `length` is that of the text that the user saw."""
    project, now = _held(user, report, Permission.ANNOTATE)
    text = now.report.text
    if length != len(text):
        raise Changed
    words = tokenise(text).with_waw_attached()
    before = int(words.ends.searchsorted(at, "right"))
    if before in (0, len(words)):
        at = len(text) if before else 0
    else:
        at = len(text[: words.starts[before]].rstrip(OPENING_MARKS))
    if Permission.REVIEW in permissions(user, project):
        _accept_boundary(user, project, now, at, uuid4())
        return
    label, place = _boundary(project, now.report, at)
    if own := next((each for each in now.boundaries if each.created_by == user and each.state == State.PROPOSED), None):
        services.change(user, _locked(own), Action.EDITED, place, None)
    else:
        services.add(user, [_new(user, now.report, label, **place)])


@transaction.atomic
def propose(user: User, report: Report, names: Sequence[str]) -> int:
    """Put up for review those of the topics that the report does not have yet."""
    project, now = _held(user, report, Permission.ANNOTATE)
    labels = _labels(project, names) - {each.label for each in now.topics if each.state != State.REJECTED}
    services.add(user, [_new(user, now.report, label) for label in labels])
    return len(labels)


@transaction.atomic
def confirm(user: User, report: Report, matn_start: int, stamp: str, names: Sequence[str]) -> None:
    """Accept the boundary and these topics, and reject the other topics. The first two say what the user saw."""
    project, now = _held(user, report, Permission.REVIEW)
    if (matn_start, stamp) != (now.matn_start, now.stamp):
        raise Changed
    batch, labels = uuid4(), _labels(project, names)
    _accept_boundary(user, project, now, matn_start, batch)
    for annotation in now.topics:
        _decide(user, annotation, State.ACCEPTED if annotation.label in labels else State.REJECTED, batch)
    for label in sorted(labels - {each.label for each in now.topics}, key=lambda label: label.pk):
        _decide(user, _undecided(user, now.report, label, batch), State.ACCEPTED, batch)


def _labels(project: Project, names: Sequence[str]) -> set[Label]:
    return {topics.claim_label(project, topics.label_name(name)) for name in map(topics.tidy, names) if name}


def _boundary(project: Project, report: Report, matn_start: int) -> tuple[Label, dict[str, Any]]:
    name, (start, end) = marks.boundary_at(report, matn_start)
    label = topics.claim_label(project, name)
    return label, {"label_id": label.pk, "start": start, "end": end, "quote": report.text[: end - start]}


def _accept_boundary(user: User, project: Project, now: Marks, matn_start: int, batch: UUID) -> None:
    label, place = _boundary(project, now.report, matn_start)
    chosen = now.boundary or _undecided(user, now.report, label, batch)
    _decide(user, chosen, State.ACCEPTED, batch, **place)
    for rival in now.boundaries:
        if rival != chosen:
            _decide(user, rival, State.REJECTED, batch)


def _new(user: User, report: Report, label: Label, **values: Any) -> Annotation:
    """Unsaved, and on the whole report unless `values` say otherwise."""
    whole = {"label_id": label.pk, "start": report.start, "end": report.end, "quote": report.text}
    version = report.collection.text.version
    return Annotation(project_id=label.project_id, version=version, created_by=user, **whole | values)


def _undecided(user: User, report: Report, label: Label, batch: UUID) -> Annotation:
    """Deleted until it is decided on, so that undoing the decision takes it away again."""
    annotation = _new(user, report, label, is_deleted=True)
    services.add(user, [annotation], batch)
    if annotation.is_sealed:
        raise InputError(_("You are annotating this text blind, so you cannot review it until that is opened."))
    return annotation


def _locked(annotation: Annotation) -> Annotation:
    return Annotation.objects.select_for_update().get(pk=annotation.pk)


def _decide(user: User, annotation: Annotation, state: State, batch: UUID, **place: Any) -> None:
    annotation = _locked(annotation)
    values = {"state": state, "is_deleted": False, **place}
    if any(getattr(annotation, name) != value for name, value in values.items()):
        values["decided_by"] = user.name
        history.apply(user, [annotation], review.DECISIONS[state], values, batch, undoable=True)
