"""Telling the workers that a job waits."""

import logging

from django.conf import settings
from django.db import connection

from webapp import environment
from webapp.celery import app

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


def wake(queue: str) -> None:
    """The message names no job: the worker that gets it takes the one whose turn it then is."""
    try:
        app.send_task(TASK, [queue], queue=queue)
    except Exception as error:  # each transport has errors of its own, and none may lose the user's job
        logger.warning("The broker cannot be reached, and will be tried again: %s", error)
