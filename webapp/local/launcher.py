"""Starts a site's processes and keeps them running: all on one machine, or the web server and the workers apart."""

import fcntl
import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TextIO

from django.db import connection

from nlp.messages import InputError, _
from webapp import environment
from webapp.local import folders, postgres, schema, services
from webapp.local.processes import Service, stop

# How long to wait for a database that is started at the same moment, in seconds.
PATIENCE = 120
# What Django's own check asks for.
SHORTEST_KEY = 50


def serve() -> None:
    with ExitStack() as stack:
        stack.enter_context(_lock_data_folder())
        listener = stack.enter_context(services.listen())
        stopping = _stop_signals()
        if not environment.SECRET_KEY:
            # Now, since a disk that is full later could not take it.
            folders.secret_key()
        database = [] if environment.DATABASE_URL else [stack.enter_context(postgres.running())]
        schema.connect()
        schema.migrate()

        from webapp.jobs.models import Queue

        lines = [f"Tahqiq is running at {environment.URL}/", f"Its data folder is {folders.DATA}. Ctrl-C stops it."]
        if invitation := owner_invitation():
            lines += ["", invitation]
        own = [services.web_server(listener), *map(services.worker, Queue.values)]
        _supervise(own, "\n".join(lines), stopping, database)
    print("Tahqiq has stopped.")


def web(host: str, processes: int) -> None:
    if len(environment.SECRET_KEY) < SHORTEST_KEY:
        # A key that each machine or container made for itself would sign users out at every other request.
        raise InputError(
            _(
                "Set TAHQIQ_SECRET_KEY to %(length)s or more random characters, the same for all of this site's web "
                "servers. `openssl rand -hex 32` makes such a key.",
                length=SHORTEST_KEY,
            )
        )
    with services.listen(host) as listener:
        schema.connect(PATIENCE)
        schema.migrate()

        from webapp.accounts.models import User

        lines = [f"Tahqiq is running at {environment.URL}/, and listens on port {environment.PORT} of {host}."]
        if not User.objects.admins().exists():
            # A link printed here would be replaced by that of the next web server to start.
            lines.append("It has no account yet. `tahqiq migrate` prints the link that makes the owner's.")
        _supervise([services.web_server(listener, processes)], "\n".join(lines), _stop_signals())


def work(queues: Sequence[str]) -> None:
    schema.wait_until_migrated()
    _supervise(list(map(services.worker, queues)), f"Tahqiq is working on: {', '.join(queues)}.", _stop_signals())


@contextmanager
def site_database(*, migrate: bool = True, patience: float = 0) -> Iterator[None]:
    """Django, ready for a command: on the running site's database, or else on one started for the while."""
    with ExitStack() as stack:
        if not environment.DATABASE_URL and not postgres.answers():
            stack.enter_context(_lock_data_folder())
            stack.enter_context(postgres.running())
        schema.connect(patience)
        if migrate:
            schema.migrate()
        yield


def owner_invitation() -> str | None:
    from webapp.projects.invitations import first_account_path

    path = first_account_path()
    return path and f"Create the owner's account with this one-time link:\n  {environment.URL}{path}"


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


def _stop_signals() -> threading.Event:
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *args: stopping.set())
    return stopping


def _supervise(own: list[Service], greeting: str, stopping: threading.Event, running: Sequence[Service] = ()) -> None:
    """Starts and stops `own`. In between it restarts any of them, or of those `running` already, that dies."""
    connection.close()
    try:
        for service in own:
            service.start()
        print(greeting, flush=True)
        while not stopping.wait(0.2):
            for service in (*running, *own):
                service.keep_running()
    finally:
        # A job that is cut short is taken up again at the next start, so there is no need to wait for it.
        stop(own, 3)
