from datetime import timedelta

from django.db import models
from django.db.models.functions import Now
from django.utils.translation import gettext_lazy as _

from webapp import environment
from webapp.accounts.models import User
from webapp.projects.models import Project
from webapp.wording import MessageField

SILENCE = timedelta(seconds=environment.SILENT_SECONDS)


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
    attempt = models.PositiveSmallIntegerField(default=0)
    stage = MessageField()
    progress = models.FloatField(default=0)
    error = MessageField()
    created_at = models.DateTimeField(auto_now_add=True)
    sent_at = models.DateTimeField(null=True)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["state"], condition=models.Q(state__in=ACTIVE), name="active_jobs")]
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
    def seconds(self) -> float | None:
        return (self.finished_at - self.started_at).total_seconds() if self.finished_at and self.started_at else None


class Workers(models.QuerySet["Worker"]):
    def answering(self) -> "Workers":
        return self.filter(seen_at__gt=Now() - SILENCE)


class Worker(models.Model):
    """A worker's sign of life on one queue. A busy solo worker answers no ping, but its heartbeat goes on."""

    name = models.CharField(max_length=300)
    queue = models.CharField(max_length=20, choices=Queue)
    seen_at = models.DateTimeField()

    objects = Workers.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "queue"], name="one_row_a_worker_and_queue")]

    def __str__(self) -> str:
        return self.name
