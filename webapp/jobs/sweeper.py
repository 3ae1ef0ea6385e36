"""Finds the jobs that a crash left behind. Every worker sweeps, and sweeping twice does no harm."""

from datetime import timedelta

from django.db.models import Q
from django.db.models.functions import Now

from nlp.messages import _
from webapp import environment
from webapp.jobs import broker, parts
from webapp.jobs.models import SILENCE, Job, State, Worker

MOST_ATTEMPTS = 3


def sweep() -> None:
    running = Job.objects.filter(state=State.RUNNING)
    # A job that is silent was interrupted, however long ago, and is tried again below.
    alive = running.filter(heartbeat_at__gte=Now() - SILENCE)
    alive.filter(started_at__lt=Now() - timedelta(minutes=environment.JOB_MINUTES)).update(
        state=State.FAILED,
        finished_at=Now(),
        error=_("The job was stopped at this site's limit of %(limit)s minutes.", limit=environment.JOB_MINUTES),
    )
    silent = running.filter(heartbeat_at__lt=Now() - SILENCE)
    silent.filter(attempt__gte=MOST_ATTEMPTS).update(
        state=State.FAILED,
        finished_at=Now(),
        error=_(
            "The worker stopped each of the %(tries)s times that it tried this job, most likely for lack of memory. "
            "Try fewer or shorter texts.",
            tries=MOST_ATTEMPTS,
        ),
    )
    silent.filter(attempt__lt=MOST_ATTEMPTS).update(state=State.QUEUED, sent_at=None)
    parts.settle()
    # A worker may die between taking a message and claiming its job, so a job that is still waiting is sent again.
    unheard = Q(sent_at=None, created_at__lt=Now() - timedelta(seconds=2)) | Q(sent_at__lt=Now() - 3 * SILENCE)
    for job in Job.objects.filter(unheard, state=State.QUEUED, queue__in=Worker.objects.answering().values("queue")):
        broker.send(job)
    Worker.objects.filter(seen_at__lt=Now() - timedelta(days=1)).delete()
