"""Starting and cancelling jobs."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models.functions import Now

from nlp.messages import InputError, _
from webapp import environment
from webapp.accounts.models import User
from webapp.jobs import attempts, broker, parts
from webapp.jobs.models import ACTIVE, Job, State
from webapp.projects.models import Project
from webapp.projects.policy import Permission, require


def submit(user: User, project: Project | None, kind: str, queue: str, *, at_once: bool = False) -> Job:
    """Call inside the transaction that saves the job's inputs: the work starts when that commits.

    With `at_once`, this process does the work, which suits what takes less time than showing a progress bar.
    """
    if Job.objects.filter(created_by=user, whole=None, state__in=ACTIVE).count() >= environment.WAITING_JOBS:
        raise InputError(
            _(
                "You have %(limit)s jobs waiting already. Let some finish, or cancel them.",
                limit=environment.WAITING_JOBS,
            )
        )
    job = Job.objects.create(project=project, created_by=user, kind=kind, queue=queue)
    transaction.on_commit(lambda: attempts.perform(job.pk) if at_once else broker.send(job))
    return job


def cancel(user: User, job: Job) -> None:
    """Takes effect at once: whatever the worker still computes, it can no longer save."""
    if job.project:
        require(user, Permission.RUN if job.created_by == user else Permission.MANAGE, job.project)
    elif not user.is_admin:
        raise PermissionDenied
    Job.objects.filter(pk=job.whole_id or job.pk, state__in=ACTIVE).update(state=State.CANCELLED, finished_at=Now())
    parts.settle()
