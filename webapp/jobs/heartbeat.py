"""The thread beside a worker's job: it reports life and progress, notices a cancellation, and sweeps."""

import logging
import os
import threading
import time
from contextlib import suppress

from django.db import Error as DatabaseError
from django.db import connection
from django.db.models.functions import Now

from webapp.jobs import broker
from webapp.jobs.attempts import Attempt
from webapp.jobs.models import Job, Worker, worker_name
from webapp.jobs.sweeper import sweep, tidy

BEAT_SECONDS = 0.25
SWEEP_SECONDS = 2
TIDY_SECONDS = 600
GRACE_SECONDS = 5
logger = logging.getLogger(__name__)


class Heartbeat:
    def __init__(self) -> None:
        self.attempt: Attempt | None = None
        self.device = ""
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self, queues: list[str]) -> None:
        self._thread = threading.Thread(target=self._run, args=[queues], name="heartbeat", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread:
            self._thread.join(2)

    def watch(self, attempt: Attempt | None) -> None:
        self.attempt = attempt

    def _run(self, queues: list[str]) -> None:
        sweep_at, tidy_at = 0.0, time.monotonic() + TIDY_SECONDS
        while not self._stopping.is_set():
            try:
                if attempt := self.attempt:
                    self._report(attempt)
                if time.monotonic() > sweep_at:
                    sweep_at = time.monotonic() + SWEEP_SECONDS
                    self._look_round(queues)
                if time.monotonic() > tidy_at and self.attempt is None:
                    tidy_at = time.monotonic() + TIDY_SECONDS
                    tidy()
            except DatabaseError as error:
                logger.warning("The heartbeat cannot reach the database: %s", error)
                connection.close()
                self._stopping.wait(1)
                # The other workers' jobs were silent for the same reason. They must get the time to say so.
                sweep_at = time.monotonic() + SWEEP_SECONDS
            except Exception:
                logger.exception("The heartbeat met a fault, and goes on")
            self._stopping.wait(BEAT_SECONDS)
        with suppress(DatabaseError):
            Worker.objects.filter(name=worker_name()).delete()

    def _look_round(self, queues: list[str]) -> None:
        rows = [Worker(name=worker_name(), queue=queue, device=self.device, seen_at=Now()) for queue in queues]
        Worker.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["name", "queue"], update_fields=["device", "seen_at"]
        )
        sweep()
        # A job that waits beside an idle worker has lost its message: to a crash, a broker's restart or a busy worker.
        if self.attempt is None:
            for queue in set(Job.objects.available().filter(queue__in=queues).values_list("queue", flat=True)):
                broker.wake(queue)

    def _report(self, attempt: Attempt) -> None:
        if attempt.superseded_at is None:
            if not attempt.row().update(heartbeat_at=Now(), stage=attempt.stage, progress=attempt.done):
                attempt.superseded_at = time.monotonic()
        elif time.monotonic() - attempt.superseded_at > GRACE_SECONDS:
            # A library's `fit` cannot be asked to stop. The launcher starts another worker.
            logger.warning("Job %s was stopped and does not yield, so this worker exits", attempt.job.pk)
            os._exit(1)
