"""One try at a job. Only the current attempt of a running job can write, so a job has at most one result."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pkgutil import resolve_name

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from nlp.messages import InputError, Message, _
from webapp.database import is_disk_full
from webapp.jobs import parts
from webapp.jobs.handlers import HANDLERS
from webapp.jobs.models import SILENCE, Job, State, worker_name

MOST_INTERRUPTIONS = 3
logger = logging.getLogger(__name__)


class Superseded(Exception):
    """The job was cancelled, or given to another worker."""


@dataclass
class Attempt:
    job: Job
    stage: Message | None = None
    done: float = 0
    superseded_at: float | None = None

    def row(self) -> QuerySet[Job]:
        """The job, for as long as this attempt is the one that counts."""
        return Job.objects.filter(
            pk=self.job.pk, attempt=self.job.attempt, state=State.RUNNING, heartbeat_at__isnull=False
        )

    def progress(self, stage: Message, done: float) -> None:
        """Costs no query, so it can be called in any loop: the heartbeat carries it to the row."""
        if self.superseded_at is not None:
            raise Superseded
        self.stage, self.done = stage, done

    @contextmanager
    def saving(self) -> Iterator[None]:
        """A transaction that commits only if this attempt is still the current one when it ends."""
        with transaction.atomic():
            yield
            # Last, so that the row is not locked against Cancel and the heartbeat during a long save.
            if not self.row().update(heartbeat_at=Now(), interruptions=0):
                raise Superseded

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """Like `saving`, and the job's success commits together with what is saved."""
        with transaction.atomic():
            yield
            if not self.row().update(state=State.DONE, progress=1, finished_at=Now()):
                raise Superseded

    def fail(self, reason: Message) -> None:
        self.row().update(state=State.FAILED, error=reason, finished_at=Now())
        parts.settle()


def interrupt(jobs: QuerySet[Job]) -> None:
    """These running jobs were cut short. They wait for another attempt, unless they seem to be the cause."""
    jobs.filter(interruptions__gte=MOST_INTERRUPTIONS - 1).update(
        state=State.FAILED,
        finished_at=Now(),
        error=_(
            "The worker or the database stopped each of the %(tries)s times that this job was tried. If nobody "
            "stopped them, the likely cause is a lack of memory: try fewer or shorter texts.",
            tries=MOST_INTERRUPTIONS,
        ),
    )
    jobs.filter(interruptions__lt=MOST_INTERRUPTIONS - 1).update(
        state=State.QUEUED, stage=None, interruptions=F("interruptions") + 1
    )


def claim(job_id: int) -> Attempt | None:
    """None if another worker has it, or it was cancelled."""
    with transaction.atomic():
        waiting = Job.objects.filter(pk=job_id, state=State.QUEUED)
        job = waiting.select_for_update(no_key=True).first()
        if job is None:
            return None
        job.state, job.attempt = State.RUNNING, job.attempt + 1
        waiting.update(
            state=job.state,
            attempt=job.attempt,
            worker=worker_name(),
            progress=0,
            stage=None,
            started_at=Now(),
            heartbeat_at=Now(),
        )
    return Attempt(job)


def claim_next(queue: str) -> Attempt | None:
    while job_id := Job.objects.in_turn(queue).values_list("pk", flat=True).first():
        if attempt := claim(job_id):
            return attempt
    return None


def perform(job_id: int, watch: Callable[[Attempt], None] = lambda attempt: None) -> None:
    """In this process, whoever's turn it is."""
    if attempt := claim(job_id):
        watch(attempt)
        carry_out(attempt)


def carry_out(attempt: Attempt) -> None:
    try:
        resolve_name(HANDLERS[attempt.job.kind])(attempt)
    except Superseded:
        pass
    except Exception as error:
        # Without the database nothing can be recorded. The job then falls silent, and the sweeper takes it up.
        with suppress(OperationalError, InterfaceError):
            _record(attempt, error)


def _record(attempt: Attempt, error: Exception) -> None:
    job = attempt.job.pk
    if isinstance(error, InputError):
        attempt.fail(error.message)
    elif isinstance(error, MemoryError):
        attempt.fail(_("The worker ran out of memory. Try fewer or shorter texts."))
    elif is_disk_full(error):
        logger.warning("Job %s waits for room on the disk", job)
        stage = _("The server's disk is full. The job goes on when the site's admin has made room.")
        attempt.row().update(state=State.QUEUED, stage=stage, available_at=Now() + SILENCE)
    elif isinstance(error, OperationalError | InterfaceError):
        logger.warning("Job %s lost the database, and will be tried again: %s", job, error)
        interrupt(attempt.row())
    # Saving trips over the rows of a later attempt, or the lack of a deleted project's, before it is fenced off.
    elif attempt.row().exists():
        logger.error("Job %s failed", job, exc_info=error)
        attempt.fail(
            _("A fault in Tahqiq stopped this job. The server's log has the details under job %(job)s.", job=str(job))
        )
