import logging
import threading
from typing import Any

from celery import signals
from django.db import Error as DatabaseError

from webapp.celery import app
from webapp.jobs import attempts
from webapp.jobs.broker import TASK
from webapp.jobs.heartbeat import Heartbeat
from webapp.jobs.models import Queue

DEVICE_SECONDS = 60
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
    if Queue.GPU in queues:
        # Later, since importing torch takes seconds that the site needs for starting.
        timer = threading.Timer(DEVICE_SECONDS, _note_device)
        timer.daemon = True
        timer.start()
    else:
        heartbeat.device = "cpu"


def _note_device() -> None:
    import torch

    from nlp.device import best_device

    device = best_device()
    heartbeat.device = f"cuda: {torch.cuda.get_device_name(device)}" if device.type == "cuda" else device.type


@signals.worker_shutdown.connect
def stop_heartbeat(**kwargs: Any) -> None:
    heartbeat.stop()
