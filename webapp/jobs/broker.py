"""Telling the workers about a job."""

import logging

from django.conf import settings
from django.db import connection
from django.db.models.functions import Now

from webapp import environment
from webapp.celery import app
from webapp.jobs.models import Job

TASK = "tahqiq.perform"
logger = logging.getLogger(__name__)


def install_queues() -> None:
    """Put pgmq's functions into the database, unless they are there or another broker is in use."""
    from pgmq.install import install_pgmq_from_sql

    if environment.BROKER_URL:
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT to_regnamespace('pgmq')")
        if cursor.fetchone()[0] is None:
            install_pgmq_from_sql(dsn=settings.CELERY_BROKER_TRANSPORT_OPTIONS["conn_string"])


def send(job: Job) -> None:
    try:
        app.send_task(TASK, [job.pk], queue=job.queue)
    except Exception as error:  # each transport has errors of its own, and none may lose the user's job
        logger.warning("Job %s could not be sent, and will be sent again: %s", job.pk, error)
    else:
        Job.objects.filter(pk=job.pk).update(sent_at=Now())
