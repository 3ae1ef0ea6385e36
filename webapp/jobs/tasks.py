import logging
from typing import Any

from celery import signals
from django.db import Error as DatabaseError

from webapp.celery import app
from webapp.jobs import attempts
from webapp.jobs.broker import TASK
from webapp.jobs.heartbeat import Heartbeat
from webapp.jobs.models import Queue

logger = logging.getLogger(__name__)
heartbeat = Heartbeat()


@app.task(name=TASK)
def perform(queue: str) -> None:
    try:
        if attempt := attempts.claim_next(queue):
            heartbeat.watch(attempt)
            attempts.carry_out(attempt)
    except DatabaseError as error:
        logger.warning("No job can be taken without the database: %s", error)
    finally:
        heartbeat.watch(None)


@signals.worker_ready.connect
def start_heartbeat(**kwargs: Any) -> None:
    queues = list(app.amqp.queues.consume_from)
    heartbeat.start(queues)
    heartbeat.device = _torch_device() if Queue.GPU in queues else "cpu"


def _torch_device() -> str:
    import torch

    from nlp.device import best_device

    device = best_device()
    return f"cuda: {torch.cuda.get_device_name(device)}" if device.type == "cuda" else device.type


@signals.worker_shutdown.connect
def stop_heartbeat(**kwargs: Any) -> None:
    heartbeat.stop()
