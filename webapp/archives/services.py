"""Starting an export or an import as a job, and reaching its file."""

from datetime import timedelta
from typing import IO

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.http import Http404, StreamingHttpResponse
from django.utils import timezone

from nlp.messages import InputError, _
from webapp.accounts.models import User
from webapp.archives import pieces, stream
from webapp.archives.models import EXPORT, IMPORT, Archive, Piece
from webapp.jobs.models import Job, Queue, State
from webapp.jobs.services import submit
from webapp.projects.models import Project
from webapp.projects.policy import ROLES, Permission, require
from webapp.projects.services import lock
from webapp.views import attachment

KEPT = timedelta(days=1)


def own(user: User) -> QuerySet[Archive]:
    """An export may hold its maker's private notes, so no other owner has it, and its maker only while an owner."""
    managed = user.memberships.filter(role__in=ROLES[Permission.MANAGE]).values("project")
    mine = Archive.objects.filter(Q(job__project=None) | Q(job__project__in=managed), job__created_by=user)
    return mine.exclude(job__finished_at__lt=Now() - KEPT).select_related("job__project", "imported")


@transaction.atomic
def start_export(user: User, project: Project, with_private_notes: bool = False) -> Archive:
    """It takes the place of the user's earlier export of this project."""
    require(user, Permission.MANAGE, lock(project))
    Job.objects.filter(project=project, kind=EXPORT, created_by=user).delete()
    return Archive.objects.create(
        job=submit(user, project, EXPORT, Queue.IMPORTS),
        name=f"{project.name[:100]} {timezone.localdate()}{stream.EXTENSION}",
        with_private_notes=with_private_notes,
    )


@transaction.atomic
def start_import(user: User, name: str, file: IO[bytes]) -> Archive:
    stream.Reader(file)
    archive = Archive.objects.create(job=submit(user, None, IMPORT, Queue.IMPORTS), name=name.replace("\0", ""))
    pieces.keep(archive, file)
    return archive


def download(archive: Archive) -> StreamingHttpResponse:
    """Of an archive that `own` gave."""
    if not archive.is_export:
        raise Http404
    if not archive.job.is_done:
        raise InputError(_("The archive is not ready."))
    headers = {"Content-Disposition": attachment(archive.name), "Content-Length": str(archive.size)}
    return StreamingHttpResponse(pieces.read(archive), content_type="application/octet-stream", headers=headers)


def delete(archive: Archive) -> None:
    """Of an archive that `own` gave. Its job stops, and a project that it has made stays."""
    archive.job.delete()


def clear_out() -> None:
    """Each is a copy of a whole project, so none is kept for long."""
    Job.objects.filter(archive__isnull=False, finished_at__lt=Now() - KEPT).delete()
    Piece.objects.filter(archive__job__state__in=(State.FAILED, State.CANCELLED)).delete()
