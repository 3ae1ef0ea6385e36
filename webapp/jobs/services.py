"""Starting, cancelling and resuming jobs."""

import time
from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models.functions import Now

from nlp.messages import InputError, _
from webapp import environment
from webapp.accounts.models import User
from webapp.jobs import attempts, broker, parts
from webapp.jobs.heartbeat import Heartbeat
from webapp.jobs.models import ACTIVE, RESUMABLE, SILENCE, Job, State
from webapp.projects.models import Project
from webapp.projects.policy import Permission, require


def submit(user: User, project: Project | None, kind: str, queue: str, *, at_once: bool = False) -> Job:
    """Call inside the transaction that saves the job's inputs: the work starts when that commits.

    With `at_once`, this process does the work, which suits what takes less time than showing a progress bar.
    """
    _check_room(user)
    # Should this process die first, a worker takes the job after all.
    available_at = Now() + (SILENCE if at_once else timedelta())
    job = Job.objects.create(project=project, created_by=user, kind=kind, queue=queue, available_at=available_at)
    # Robust, because the job is saved by then: an error would have the user start it a second time.
    transaction.on_commit(lambda: attempts.perform(job.pk) if at_once else broker.wake(queue), robust=True)
    return job


def _check_room(user: User) -> None:
    if Job.objects.filter(created_by=user, whole=None, state__in=ACTIVE).count() >= environment.WAITING_JOBS:
        raise InputError(
            _(
                "You have %(limit)s jobs waiting already. Let some finish, or cancel them.",
                limit=environment.WAITING_JOBS,
            )
        )


def attend(job: Job) -> None:
    """For a command: be the job's worker, unless one of a running site takes it first, and wait for its end."""
    heartbeat = Heartbeat()
    heartbeat.start([])
    try:
        while job.is_active:
            if Job.objects.available().filter(pk=job.pk).exists():
                attempts.perform(job.pk, heartbeat.watch)
                heartbeat.watch(None)
            else:
                time.sleep(0.2)
            job.refresh_from_db()
    finally:
        heartbeat.stop()
        _stop(job)
    if not job.is_done:
        raise InputError(job.error or _("This job was cancelled."))


def cancel(user: User, job: Job) -> None:
    """Takes effect at once: whatever the worker still computes, it can no longer save."""
    if job.project:
        require(user, Permission.RUN if job.created_by == user else Permission.MANAGE, job.project)
    elif not (user.is_admin or job.created_by == user):
        raise PermissionDenied
    _stop(job)


def cancel_as_admin(user: User, job: Job) -> None:
    if not user.is_admin:
        raise PermissionDenied
    _stop(job)


def _stop(job: Job) -> None:
    Job.objects.filter(pk=job.whole_id or job.pk, state__in=ACTIVE).update(state=State.CANCELLED, finished_at=Now())
    parts.settle()


@transaction.atomic
def resume(user: User, job: Job) -> None:
    """Go on with an upload or a run that stopped short, from the last document or round that it saved."""
    if job.project is None:
        raise PermissionDenied
    needed = RESUMABLE.get(job.kind) if job.created_by == user else None
    require(user, needed or Permission.MANAGE, job.project)
    if not Job.objects.select_for_update(no_key=True).get(pk=job.pk).can_resume:
        raise InputError(_("This job cannot be taken up again."))
    _check_room(user)
    afresh = {"error": None, "finished_at": None, "interruptions": 0, "available_at": Now()}
    row = Job.objects.filter(pk=job.pk)
    if job.parts.exclude(state=State.DONE).update(state=State.QUEUED, stage=None, **afresh):
        row.update(state=State.RUNNING, heartbeat_at=None, **afresh)
    else:
        row.update(state=State.QUEUED, stage=None, **afresh)
    transaction.on_commit(lambda: broker.wake(job.queue))
