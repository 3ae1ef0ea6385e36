"""Finds the jobs that a crash left behind. Every worker sweeps, and sweeping twice does no harm."""

from datetime import timedelta
from pkgutil import resolve_name

from django.db.models.functions import Now

from nlp.messages import _
from webapp import environment
from webapp.jobs import attempts, parts
from webapp.jobs.handlers import TIDIERS
from webapp.jobs.models import SILENCE, Job, State, Worker


def sweep() -> None:
    running = Job.objects.filter(state=State.RUNNING)
    # A job that is silent was interrupted, however long ago, and is tried again below.
    alive = running.filter(heartbeat_at__gte=Now() - SILENCE)
    alive.filter(started_at__lt=Now() - timedelta(minutes=environment.JOB_MINUTES)).update(
        state=State.FAILED,
        finished_at=Now(),
        error=_("The job was stopped at this site's limit of %(limit)s minutes.", limit=environment.JOB_MINUTES),
    )
    attempts.interrupt(running.filter(heartbeat_at__lt=Now() - SILENCE))
    parts.settle()


def tidy() -> None:
    Worker.objects.filter(seen_at__lt=Now() - timedelta(days=1)).delete()
    for name in TIDIERS:
        resolve_name(name)()
