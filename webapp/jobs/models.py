import os
import socket
from datetime import timedelta

from django.db import models
from django.db.models import Func, OuterRef, Subquery
from django.db.models.functions import Now
from django.utils.translation import gettext_lazy as _

from webapp import environment
from webapp.accounts.models import User
from webapp.projects.models import Project
from webapp.projects.policy import Permission
from webapp.wording import MessageField

SILENCE = timedelta(seconds=environment.SILENT_SECONDS)


def worker_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


class Queue(models.TextChoices):
    CPU = "cpu"
    GPU = "gpu"
    # Apart, so that an upload never waits behind an analysis.
    IMPORTS = "imports"


class State(models.TextChoices):
    QUEUED = "queued", _("Waiting")
    RUNNING = "running", _("Running")
    DONE = "done", _("Finished")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


ACTIVE = (State.QUEUED, State.RUNNING)
# The kinds that save as they go, each with what its maker needs in order to go on with it.
RESUMABLE = {"upload": Permission.EDIT, "run": Permission.RUN}


class Jobs(models.QuerySet["Job"]):
    def available(self) -> "Jobs":
        return self.filter(state=State.QUEUED, available_at__lte=Now())

    def in_turn(self, queue: str) -> "Jobs":
        """Users take turns: first whoever holds the fewest workers, and among those whoever was served longest ago."""
        theirs = Job.objects.filter(created_by=OuterRef("created_by"), queue=queue)
        held = theirs.filter(state=State.RUNNING, heartbeat_at__isnull=False).values(count=Func("pk", function="COUNT"))
        served = theirs.exclude(started_at=None).order_by("-started_at").values("started_at")[:1]
        return (
            self.available().filter(queue=queue).order_by(Subquery(held), Subquery(served).asc(nulls_first=True), "pk")
        )


class Job(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="jobs")
    """None for work on behalf of the whole site."""
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    whole = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")
    """The job of which this one is a part; see `parts`."""
    number = models.PositiveSmallIntegerField(db_default=0)
    """Among the parts."""
    kind = models.CharField(max_length=40)
    """A key of `handlers.HANDLERS`."""
    queue = models.CharField(max_length=20, choices=Queue)
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED)
    attempt = models.PositiveIntegerField(default=0)
    interruptions = models.PositiveSmallIntegerField(db_default=0)
    """How many attempts in a row were cut short with nothing saved."""
    worker = models.CharField(max_length=300, blank=True, db_default="")
    """The name of the worker that made the latest attempt."""
    stage = MessageField()
    progress = models.FloatField(default=0)
    error = MessageField()
    created_at = models.DateTimeField(auto_now_add=True)
    available_at = models.DateTimeField(db_default=Now())
    """No worker takes the job before this."""
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    objects = Jobs.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["state"], condition=models.Q(state__in=ACTIVE), name="active_jobs"),
            models.Index(fields=["created_by", "queue", "started_at"], name="last_turn"),
        ]
        constraints = [models.UniqueConstraint(fields=["whole", "number"], name="one_job_a_part")]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE

    @property
    def is_done(self) -> bool:
        return self.state == State.DONE

    @property
    def can_resume(self) -> bool:
        return self.kind in RESUMABLE and self.state in (State.FAILED, State.CANCELLED) and not self.whole_id

    @property
    def seconds(self) -> float | None:
        return (self.finished_at - self.started_at).total_seconds() if self.finished_at and self.started_at else None


class Workers(models.QuerySet["Worker"]):
    def answering(self) -> "Workers":
        return self.filter(seen_at__gt=Now() - SILENCE)


class Worker(models.Model):
    """A worker's sign of life on one queue. A busy solo worker answers no ping, but its heartbeat goes on."""

    name = models.CharField(max_length=300)
    queue = models.CharField(max_length=20, choices=Queue)
    device = models.CharField(max_length=200, blank=True, db_default="")
    """What it computes on. Empty for the first minute of a GPU worker's life."""
    seen_at = models.DateTimeField()

    objects = Workers.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "queue"], name="one_row_a_worker_and_queue")]

    def __str__(self) -> str:
        return self.name
