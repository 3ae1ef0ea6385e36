"""Reviewing a whole report at a time. Each decision is one on annotations, with their history and their undo."""

from collections.abc import Sequence
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Q
from django.http import Http404

from nlp.messages import InputError, _
from nlp.text import tokenise
from webapp.accounts.models import User
from webapp.annotations import history, review, services
from webapp.annotations.models import Annotation, Annotations, Label, State
from webapp.hadith import marks, topics
from webapp.hadith.marks import Marks
from webapp.hadith.models import Collection, Report
from webapp.projects.models import Project
from webapp.projects.policy import Permission, require
from webapp.texts.services import hold

DOUBTS = {"": Q(), "topics": marks.IS_TOPIC, "boundaries": marks.IS_BOUNDARY}
CHANGED = _("Someone else changed this report in the meantime. Here it is as it stands now; yours has not been saved.")
_OPENING_MARKS = '"«“([{﴿'


class Changed(InputError):
    def __init__(self) -> None:
        super().__init__(CHANGED)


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


def _held(user: User, report: Report) -> tuple[Project, Marks]:
    """The report as it is now. Nobody else can change its annotations until the transaction ends."""
    project = report.collection.project
    if project is None:
        raise Http404
    require(user, Permission.REVIEW, project)
    hold(report.collection.text.pk)
    fresh = Report.objects.shown().get(pk=report.pk)
    if not fresh.text:
        raise InputError(_("This report's words have been deleted from the text."))
    return project, marks.marks_of([fresh])[0]


@transaction.atomic
def move_boundary(user: User, report: Report, at: int, length: int) -> None:
    """The matn starts with the word at this place. `length` is that of the text that the user saw."""
    project, now = _held(user, report)
    text = now.report.text
    if length != len(text):
        raise Changed
    words = tokenise(text).with_waw_attached()
    before = int(words.ends.searchsorted(at, "right"))
    if before in (0, len(words)):
        at = len(text) if before else 0
    else:
        at = len(text[: words.starts[before]].rstrip(_OPENING_MARKS))
    _accept_boundary(user, project, now, at, uuid4())


@transaction.atomic
def confirm(user: User, report: Report, matn_start: int, stamp: str, names: Sequence[str]) -> None:
    """Accept the boundary and these topics, and reject the other topics. The first two say what the user saw."""
    project, now = _held(user, report)
    if (matn_start, stamp) != (now.matn_start, now.stamp):
        raise Changed
    batch = uuid4()
    labels = {topics.claim_label(project, topics.label_name(name)) for name in map(topics.tidy, names) if name}
    _accept_boundary(user, project, now, matn_start, batch)
    for annotation in now.topics:
        _decide(user, annotation, State.ACCEPTED if annotation.label in labels else State.REJECTED, batch)
    for label in sorted(labels - {each.label for each in now.topics}, key=lambda label: label.pk):
        _decide(user, _new(user, now.report, label, batch), State.ACCEPTED, batch)


def _accept_boundary(user: User, project: Project, now: Marks, matn_start: int, batch: UUID) -> None:
    report = now.report
    name, (start, end) = marks.boundary_at(report, matn_start)
    label = topics.claim_label(project, name)
    place = {"label_id": label.pk, "start": start, "end": end, "quote": report.text[: end - start]}
    _decide(user, now.boundary or _new(user, report, label, batch), State.ACCEPTED, batch, place)


def _new(user: User, report: Report, label: Label, batch: UUID) -> Annotation:
    """Deleted until it is decided on, so that undoing the decision takes it away again."""
    annotation = Annotation(
        project_id=label.project_id,
        version=report.collection.text.version,
        start=report.start,
        end=report.end,
        quote=report.text,
        label=label,
        created_by=user,
        is_deleted=True,
    )
    services.add(user, [annotation], batch)
    if annotation.is_sealed:
        raise InputError(_("You are annotating this text blind, so you cannot review it until that is opened."))
    return annotation


def _decide(user: User, annotation: Annotation, state: State, batch: UUID, place: dict | None = None) -> None:
    annotation = Annotation.objects.select_for_update().get(pk=annotation.pk)
    values = {"state": state, "is_deleted": False, **(place or {})}
    if any(getattr(annotation, name) != value for name, value in values.items()):
        values["decided_by"] = user.name
        history.apply(user, [annotation], review.DECISIONS[state], values, batch, undoable=True)
