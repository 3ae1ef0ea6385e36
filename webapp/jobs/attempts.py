"""One try at a job. Only the current attempt of a running job can write, so a job has at most one result."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pkgutil import resolve_name

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from nlp.messages import InputError, Message, _
from webapp.jobs import parts
from webapp.jobs.handlers import HANDLERS
from webapp.jobs.models import Job, State

logger = logging.getLogger(__name__)


class Superseded(Exception):
    """The job was cancelled, or given to another worker."""


@dataclass
class Attempt:
    job: Job
    stage: Message | None = None
    done: float = 0
    started: float = field(default_factory=time.monotonic)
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
            if not self.row().update(heartbeat_at=Now()):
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


def claim(job_id: int) -> Attempt | None:
    """None for a message that came twice, or after the job was cancelled."""
    with transaction.atomic():
        job = Job.objects.select_for_update().filter(pk=job_id, state=State.QUEUED).first()
        if job is None:
            return None
        job.state, job.attempt = State.RUNNING, job.attempt + 1
        Job.objects.filter(pk=job_id).update(
            state=job.state, attempt=job.attempt, progress=0, stage=None, started_at=Now(), heartbeat_at=Now()
        )
    return Attempt(job)


def perform(job_id: int, watch: Callable[[Attempt], None] = lambda attempt: None) -> None:
    attempt = claim(job_id)
    if attempt is None:
        return
    watch(attempt)
    try:
        resolve_name(HANDLERS[attempt.job.kind])(attempt)
    except Superseded:
        pass
    except InputError as error:
        attempt.fail(error.message)
    except (OperationalError, InterfaceError):
        logger.exception("Job %s lost the database, and will be tried again", job_id)
    except MemoryError:
        attempt.fail(_("The worker ran out of memory. Try fewer or shorter texts."))
    except Exception:
        # Saving trips over the rows of a later attempt, or the lack of a deleted project's, before it is fenced off.
        if attempt.row().exists():
            logger.exception("Job %s failed", job_id)
        attempt.fail(
            _(
                "A fault in Tahqiq stopped this job. The server's log has the details under job %(job)s.",
                job=str(job_id),
            )
        )
