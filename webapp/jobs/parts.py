"""A job that is carried out in numbered parts, each a job of its own. Meanwhile the whole holds no worker.

A transaction that writes both locks the whole before its parts.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Now

from webapp.jobs import broker
from webapp.jobs.models import ACTIVE, Job, State, Worker


def running(whole: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=whole.pk, state=State.RUNNING)


@contextmanager
def locked(whole: Job) -> Iterator[bool]:
    """A transaction in which no other part of this job ends. Tells whether the job is still wanted."""
    with transaction.atomic():
        yield running(whole).select_for_update(no_key=True).exists()


def hand_over(whole: Job) -> None:
    """Without a heartbeat, a running job belongs to no attempt and is never taken for silent."""
    running(whole).update(heartbeat_at=None)


def width(whole: Job) -> int:
    """How many parts may be under way: one for each worker. So another job waits for one part at most."""
    return max(Worker.objects.answering().filter(queue=whole.queue).count(), 1)


def start(whole: Job, numbers: Iterable[int]) -> None:
    for number in numbers:
        whole.parts.create(
            number=number, project=whole.project, created_by=whole.created_by, kind=whole.kind, queue=whole.queue
        )
        transaction.on_commit(partial(broker.wake, whole.queue))


def settle() -> None:
    """A job fails with its part, and the parts of a job that has ended are cancelled."""
    stopped = Job.objects.filter(whole=OuterRef("pk"), state=State.FAILED)
    Job.objects.filter(state=State.RUNNING, parts__state=State.FAILED).update(
        state=State.FAILED, error=Subquery(stopped.values("error")[:1]), finished_at=Now()
    )
    Job.objects.filter(state__in=ACTIVE, whole__state__in=(State.FAILED, State.CANCELLED)).update(
        state=State.CANCELLED, finished_at=Now()
    )
