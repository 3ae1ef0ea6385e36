from typing import Any

from celery import signals

from webapp.celery import app
from webapp.jobs import attempts
from webapp.jobs.broker import TASK
from webapp.jobs.heartbeat import Heartbeat

heartbeat = Heartbeat()


@app.task(name=TASK)
def perform(job_id: int) -> None:
    try:
        attempts.perform(job_id, heartbeat.watch)
    finally:
        heartbeat.watch(None)


@signals.worker_ready.connect
def start_heartbeat(**kwargs: Any) -> None:
    heartbeat.start(list(app.amqp.queues.consume_from))


@signals.worker_shutdown.connect
def stop_heartbeat(**kwargs: Any) -> None:
    heartbeat.stop()
