"""The site's tables, and Postgres's own programs for dumping them."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from django.apps import apps
from django.conf import settings
from django.db import connection

from nlp.messages import InputError, _
from webapp.local import folders
from webapp.local.programs import install_postgres

CACHE = str(settings.CACHES["default"]["LOCATION"])


def site_tables() -> list[str]:
    """By their apps' names, so that other releases' tables count and another program's do not."""
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    return [name for name in connection.introspection.table_names() if name.startswith(prefixes) or name == CACHE]


def select(sql: str, *parameters: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters or None)
        return list(cursor.fetchall())


def schema_name() -> str:
    return str(select("SELECT current_schema()")[0][0])


def program(name: str) -> str:
    own = folders.PROGRAMS / "bin" / name
    if not own.exists() and (found := shutil.which(name)):
        return found
    install_postgres()
    return str(own)


@contextmanager
def output_of(command: list[str], given: IO[bytes] | None = None, **variables: str) -> Iterator[IO[bytes]]:
    """Read it to its end. If the program then turns out to have failed, this raises what it said."""
    with (
        tempfile.TemporaryFile() as complaints,
        subprocess.Popen(
            command,
            stdin=given or subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=complaints,
            env=os.environ | variables,
        ) as process,
    ):
        assert process.stdout
        try:
            yield process.stdout
        except BaseException:
            process.kill()
            raise
        if process.wait():
            complaints.seek(0)
            said = complaints.read(2000).decode(errors="replace").strip() or str(process.returncode)
            raise InputError(_("Postgres's program failed, and nothing was changed. It said: %(reason)s", reason=said))
