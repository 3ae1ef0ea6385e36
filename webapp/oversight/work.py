"""The site's jobs as an admin sees them: whose and of what kind, but not what they are about."""

from typing import Any

from django.db.models import Count, Min, Q, QuerySet
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from nlp.messages import Message
from webapp.jobs.models import ACTIVE, Job, Queue, State, Worker

KINDS = {
    "run": _("Analysis"),
    "training": _("Training a model"),
    "abjad-table": _("Table of numerals"),
    "publication": _("Publication"),
    "upload": _("Upload"),
    "example": _("Loading the example"),
    "hadith-install": _("Installing the hadith library"),
    "hadith-collection": _("Sorting hadith"),
    "hadith-training": _("Training a model"),
    "project-export": _("Exporting a project"),
    "project-import": _("Importing a project"),
}
PURPOSES = {
    Queue.CPU: _("Most analyses"),
    Queue.GPU: _("Neural networks, on a GPU if the worker has one"),
    Queue.IMPORTS: _("Uploads"),
}
WITHHELD = "[…]"
_WAITING = Q(state=State.QUEUED)
# A job in parts is running too, but only its parts hold workers.
_HOLDING = Q(state=State.RUNNING, heartbeat_at__isnull=False)


def listed() -> QuerySet[Job]:
    return Job.objects.filter(whole=None).select_related("created_by", "project")


def queues() -> list[dict[str, Any]]:
    counted = (
        Job.objects.filter(state__in=ACTIVE)
        .values("queue")
        .annotate(
            waiting=Count("pk", _WAITING), running=Count("pk", _HOLDING), oldest=Min("created_at", filter=_WAITING)
        )
    )
    jobs = {row["queue"]: row for row in counted}
    served = dict(Worker.objects.answering().values_list("queue").annotate(Count("pk")))
    return [
        {"queue": queue, "purpose": PURPOSES[queue], "workers": served.get(queue, 0), **jobs.get(queue, {})}
        for queue in Queue
    ]


def workers() -> list[dict[str, Any]]:
    """Each with the number under which its job is listed."""
    held = Job.objects.filter(_HOLDING).values_list("worker", "whole", "pk")
    jobs = {worker: whole or pk for worker, whole, pk in held}
    rows = Worker.objects.answering().order_by("queue", "name").values("name", "queue", "device")
    return [{**row, "job": jobs.get(row["name"])} for row in rows]


def discreet_reason(job: Job) -> Message | str:
    """Why it failed. The sentence is Tahqiq's own, but the words put into it may be titles, names or quotations."""

    def withhold(value: Any) -> Any:
        if isinstance(value, Message):
            return replace(value, values={name: withhold(each) for name, each in value.values.items()})
        # A fault's sentence gives the job's number, by which the admin finds it in the log.
        return WITHHELD if isinstance(value, str) and value != str(job.pk) else value

    return withhold(job.error or "")
