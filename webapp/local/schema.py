"""Reaching the database and bringing it up to date, safely beside other processes that do the same."""

import math
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import django
from django.core.management import call_command
from django.db import OperationalError, connection

from nlp.messages import InputError, Message, _

# Advisory locks are named by numbers, and this one spells ours.
_LOCK = int.from_bytes(b"tahqiq")
_SECONDS_BETWEEN_TRIES = 0.5


def set_up_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    django.setup()


def connect(patience: float = 0) -> None:
    """Sets Django up, and waits `patience` seconds for a database that does not answer."""
    set_up_django()
    _wait(_silence, patience)


def migrate() -> None:
    from webapp.jobs.broker import install_queues

    with _alone():
        call_command("migrate", verbosity=0, skip_checks=True)
        call_command("createcachetable", verbosity=0)
        install_queues()


def wait_until_migrated() -> None:
    """For a worker, which must not change the tables under web servers that may be older than it."""
    _wait(_unreadiness, math.inf)


def _silence() -> Message | None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        return _("The database does not answer. Check DATABASE_URL. Postgres said: %(reason)s", reason=str(error))
    return None


def _unreadiness() -> Message | None:
    from django.db.migrations.loader import MigrationLoader

    from webapp.jobs.broker import install_queues

    if silence := _silence():
        return silence
    with _alone():
        loader = MigrationLoader(connection)
        applied, known = set(loader.applied_migrations), set(loader.disk_migrations)
        if applied - known:
            raise InputError(_("The site runs a newer version of Tahqiq than this machine has. Upgrade it here too."))
        if known - applied:
            return _("The database is not up to date. `tahqiq migrate` or `tahqiq web` brings it up to date.")
        install_queues()
    return None


def _wait(obstacle: Callable[[], Message | None], patience: float) -> None:
    deadline, told = time.monotonic() + patience, None
    while found := obstacle():
        if time.monotonic() >= deadline:
            raise InputError(found)
        if found != told:
            print(f"Waiting. {found}", file=sys.stderr, flush=True)
        told = found
        time.sleep(_SECONDS_BETWEEN_TRIES)


@contextmanager
def _alone() -> Iterator[None]:
    """The lock ends with the connection, so a process that is killed leaves none behind."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [_LOCK])
        yield
    finally:
        connection.close()
