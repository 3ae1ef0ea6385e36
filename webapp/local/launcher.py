"""`tahqiq serve`: the database, the workers and the web server, started and stopped together."""

import fcntl
import os
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TextIO

import django
from django.core.management import call_command
from django.db import OperationalError, connection

from nlp.messages import InputError, _
from webapp import environment
from webapp.local import folders, postgres
from webapp.local.processes import Service, stop


def serve() -> None:
    stopping = threading.Event()
    with ExitStack() as stack:
        stack.enter_context(_lock_data_folder())
        listener = stack.enter_context(_listen())
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *args: stopping.set())
        database = [] if environment.DATABASE_URL else [stack.enter_context(postgres.running())]
        _prepare_database()
        greeting = _greeting()

        from webapp.jobs.models import Queue

        services = [_web_server(listener), *map(_worker, Queue.values)]
        # A job that is cut short is taken up again at the next start, so there is no need to wait for it.
        stack.callback(stop, services, 3)
        for service in services:
            service.start()
        print(greeting, flush=True)
        while not stopping.wait(0.2):
            for service in (*database, *services):
                service.keep_running()
    print("Tahqiq has stopped.")


@contextmanager
def site_database() -> Iterator[None]:
    """Django, ready for a command: on the running site's database, or else on one started for the while."""
    with ExitStack() as stack:
        if not environment.DATABASE_URL and not postgres.answers():
            stack.enter_context(_lock_data_folder())
            stack.enter_context(postgres.running())
        _prepare_database()
        yield


def _lock_data_folder() -> TextIO:
    folders.make_data_folder()
    lock = (folders.DATA / "serve.lock").open("w")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        raise InputError(
            _(
                "Tahqiq is already running on the data in %(folder)s. Use that site, or stop it first. "
                "For a second site, set TAHQIQ_DATA and TAHQIQ_PORT.",
                folder=str(folders.DATA),
            )
        ) from None
    return lock


def _listen() -> socket.socket:
    """The launcher holds the port, so a taken one is noticed first and a restarted web server drops no request."""
    try:
        return socket.create_server(("127.0.0.1", environment.PORT))
    except OSError as error:
        raise InputError(
            _(
                "Port %(port)s cannot be used (%(reason)s). Stop the program that holds it, or choose another "
                "port, as in: TAHQIQ_PORT=%(other)s ./run",
                port=str(environment.PORT),
                reason=os.strerror(error.errno or 0),
                other="8001" if environment.PORT != 8001 else "8002",
            )
        ) from None


def _prepare_database() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    django.setup()

    from webapp.jobs.broker import install_queues

    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise InputError(
            _("The database does not answer. Check DATABASE_URL. Postgres said: %(reason)s", reason=str(error))
        ) from None
    call_command("migrate", verbosity=0, skip_checks=True)
    call_command("createcachetable", verbosity=0)
    install_queues()


def _greeting() -> str:
    from webapp.projects.invitations import first_account_path

    lines = [f"Tahqiq is running at {environment.URL}/", f"Its data folder is {folders.DATA}. Ctrl-C stops it."]
    if path := first_account_path():
        lines.append(f"\nCreate the owner's account with this one-time link:\n  {environment.URL}{path}")
    connection.close()
    return "\n".join(lines)


def _web_server(listener: socket.socket) -> Service:
    options = ["--workers=2", "--threads=6", "--timeout=120", "--log-level=warning", "--no-control-socket"]
    # An Arabic letter takes six bytes in an address.
    options.append("--limit-request-line=8190")
    command = [sys.executable, "-P", "-m", "gunicorn", f"--bind=fd://{listener.fileno()}", *options]
    # Naming the configuration keeps gunicorn from running a gunicorn.conf.py that lies in the working folder.
    command += ["--config=python:webapp.local", "webapp.wsgi"]
    # SIGINT does not wait for browsers' idle connections.
    return Service("web server", command, signal.SIGINT, {"pass_fds": [listener.fileno()]})


def _worker(queue: str) -> Service:
    # Solo, because a child forked after torch has computed hangs.
    options = ["--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=warning"]
    command = [sys.executable, "-P", "-m", "celery", "--quiet", "--app=webapp.celery", "worker", f"--queues={queue}"]
    # Celery warns of root because of pickled messages, and ours are JSON.
    quiet = {"C_FORCE_ROOT": "1", "PYTHONWARNINGS": "ignore:You're running the worker with superuser"}
    return Service(f"{queue} worker", [*command, *options], options={"env": quiet | os.environ})
