"""Starting, repeating and removing a project's collections."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.http import Http404

from nlp.messages import InputError, _
from webapp.accounts.models import User
from webapp.annotations.models import Annotation, Change
from webapp.hadith import marks, sheets
from webapp.hadith.models import Collection, Kind, Report, Sheet, Training
from webapp.jobs.models import Queue
from webapp.jobs.services import submit
from webapp.projects.models import Project
from webapp.projects.policy import Permission, require
from webapp.texts import services as texts
from webapp.texts.models import Manuscript


@transaction.atomic
def read_sheet_as(
    user: User,
    collection: Collection,
    name: str,
    header: int | None,
    columns: Mapping[str, int],
    grade_source: str = "",
    training: Training | None = None,
) -> None:
    collection = _held(user, collection, Permission.EDIT)
    if collection.size:
        raise InputError(_("This sheet has been read already. To choose other columns, upload it again."))
    Sheet.objects.filter(pk=collection.pk).update(header=header, columns=columns, grade_source=grade_source)
    collection.name = name
    _start(user, collection, training)


@transaction.atomic
def cut_manuscript(user: User, manuscript: Manuscript) -> Collection:
    require(user, Permission.EDIT, manuscript.project)
    if Collection.objects.filter(manuscript=texts.hold(manuscript.pk)).exists():
        raise InputError(_("%(title)s is a collection of reports already.", title=manuscript.title))
    collection = manuscript.project.collections.create(kind=Kind.CUT, name=manuscript.title, manuscript=manuscript)
    _start(user, collection, None)
    return collection


@transaction.atomic
def copy_from_library(user: User, project: Project, ids: Sequence[int], name: str) -> Collection:
    require(user, Permission.EDIT, project)
    found = list(Report.objects.filter(collection__project=None, pk__in=ids).values_list("pk", flat=True))
    if not found:
        raise InputError(_("Tick at least one report first."))
    sheets.check_size(len(found))
    collection = project.collections.create(kind=Kind.COPY, name=name, copied_ids=found)
    _start(user, collection, None)
    return collection


@transaction.atomic
def run_again(user: User, collection: Collection, training: Training | None = None) -> None:
    """Suggest topics and look for parallels afresh. What people have decided stays."""
    collection = _held(user, collection, Permission.RUN if collection.size else Permission.EDIT)
    _start(user, collection, training)


@transaction.atomic
def remove(user: User, collection: Collection) -> None:
    """A collection that is a text of its own goes to the trash. A text that was cut stays, with people's work on it."""
    collection = _held(user, collection, Permission.EDIT)
    if collection.manuscript and collection.kind != Kind.CUT:
        texts.trash(user, collection.manuscript.project, [collection.manuscript.pk])
        return
    if collection.manuscript:
        touched = Exists(Change.objects.filter(annotation=OuterRef("pk")))
        own = Annotation.objects.filter(version__manuscript=collection.manuscript, method__in=marks.METHODS)
        own.exclude(touched).delete()
    collection.delete()


def _held(user: User, collection: Collection, permission: Permission) -> Collection:
    if not collection.project:
        raise Http404
    require(user, permission, collection.project)
    busy = InputError(_("This collection is being worked on. Wait for that to finish, or cancel it."))
    # Asked before the lock too, which a worker holds for as long as it saves.
    if collection.job and collection.job.is_active:
        raise busy
    fresh = Collection.objects.select_for_update(no_key=True).filter(pk=collection.pk).first()
    if fresh is None:
        raise Http404
    if fresh.job and fresh.job.is_active:
        raise busy
    return fresh


def _start(user: User, collection: Collection, training: Training | None) -> None:
    if training and (training.project_id != collection.project_id or not training.job.is_done):
        raise Http404
    collection.training = training
    collection.job = submit(user, collection.project, "hadith-collection", Queue.IMPORTS)
    collection.save(update_fields=["name", "training", "job"])
