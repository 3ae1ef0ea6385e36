"""Putting a backup in the place of a site's data, even while the site runs.

Dropping, loading and migrating are one transaction. That is why pg_restore only writes out the SQL and this connection
carries it out: on a connection of its own, pg_restore would have to commit before the migrations could start.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from django.apps import apps
from django.contrib.auth.models import Permission
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.db import Error as DatabaseError
from django.db import OperationalError, connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import F, Func, Value
from django.db.models.functions import Greatest
from psycopg.errors import DeadlockDetected, LockNotAvailable

from nlp.messages import InputError, _
from webapp import environment
from webapp.hadith.models import Blob
from webapp.jobs.models import Job, State, Worker
from webapp.keeping import backups, dumps
from webapp.keeping.dumps import select
from webapp.keeping.files import written_whole
from webapp.local import folders
from webapp.projects.models import Invitation

_LOCK = int.from_bytes(b"restore")
_TRIES_TO_LOCK = 20
# A site that has only been started has rows in these.
_HOUSEKEEPING = {
    dumps.CACHE,
    *(model._meta.db_table for model in (ContentType, Permission, Session, Invitation, Worker)),
    MigrationRecorder.Migration._meta.db_table,
}
_HAS_DATA = _(
    "This site has data, and nothing was changed. To lose all of it and have the backup's in its place, add "
    "--replace. Take a backup first if you may want it again."
)


def restore(path: Path, replace: bool = False) -> backups.Manifest:
    pg_restore = dumps.program("pg_restore")
    with backups.opened(path) as backup, ExitStack() as after_commit:
        manifest = backup.manifest
        if manifest.schema != dumps.schema_name():
            raise InputError(
                _(
                    "This backup is of the schema “%(name)s”. Restore it where that is the default.",
                    name=manifest.schema,
                )
            )
        if manifest.secret_key and not environment.SECRET_KEY:
            folders.make_data_folder()
            key = after_commit.enter_context(written_whole(folders.DATA / "secret-key", overwrite=True))
            key.write(manifest.secret_key.encode())
            key.flush()
        try:
            _replace_tables(pg_restore, backup, replace)
        except DatabaseError as error:
            raise InputError(
                _("The backup could not be restored, and nothing was changed: %(reason)s", reason=str(error).strip())
            ) from error
    return manifest


@transaction.atomic
def _replace_tables(pg_restore: str, backup: backups.Backup, replace: bool) -> None:
    if not select("SELECT pg_try_advisory_xact_lock(%s)", _LOCK)[0][0]:
        raise InputError(_("Another restore is under way on this site."))
    old = sorted({*dumps.site_tables(), *set(backup.manifest.tables) & {*connection.introspection.table_names()}})
    # Asked before the lock, so that a refusal disturbs nobody, and again under it, when the answer cannot change.
    if not replace and _has_data(old):
        raise InputError(_HAS_DATA)
    _take_over(old)
    if not replace and _has_data(old):
        raise InputError(_HAS_DATA)
    last_ids = _last_ids()
    attempts = select("SELECT id, attempt FROM jobs_job WHERE state <> 'done'") if "jobs_job" in old else []
    if old:
        _execute(f"DROP TABLE {_listed(old)}")
    command = [pg_restore, "--no-owner", "--no-privileges", "--no-tablespaces", "--no-comments", "--file=-"]
    with dumps.output_of(command, backup.dump) as script:
        _carry_out(script)
    _execute("RESET search_path")
    # A table cannot be altered while the checks of an earlier migration's rows are still pending.
    _execute("SET CONSTRAINTS ALL IMMEDIATE")
    call_command("migrate", verbosity=0, skip_checks=True, stdout=sys.stderr)
    _continue_ids(last_ids)
    _requeue(dict(attempts))
    _execute(f"ANALYZE {_listed(dumps.site_tables())}")


def _has_data(tables: Sequence[str]) -> bool:
    return any(select(f"SELECT FROM {_listed([name])} LIMIT 1") for name in tables if name not in _HOUSEKEEPING)


def _take_over(tables: Sequence[str]) -> None:
    """From here on, no other connection has seen the old data, so none can act on it in the new.

    Web servers and workers connect again by themselves, and wait at their first query until this transaction ends.
    """
    if not tables:
        return
    _execute("SET LOCAL lock_timeout = '500ms'")
    for tries_left in reversed(range(_TRIES_TO_LOCK)):
        try:
            with transaction.atomic():
                _execute(f"LOCK {_listed(tables)}")
            break
        except OperationalError as error:
            if not tries_left or not isinstance(error.__cause__, LockNotAvailable | DeadlockDetected):
                raise
            _disconnect_others()
    _execute("SET LOCAL lock_timeout = 0")
    _disconnect_others()


def _disconnect_others() -> None:
    # Within a transaction, Postgres would go on showing the first list.
    _execute("SELECT pg_stat_clear_snapshot()")
    _execute("""
        SELECT pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE datname = current_database() AND usename = session_user AND backend_type = 'client backend'
            AND pid <> pg_backend_pid()""")


def _carry_out(script: IO[bytes]) -> None:
    """As psql would: a script is SQL, with each table's rows after its COPY."""
    statements: list[bytes] = []
    for line in script:
        if line.startswith(b"COPY ") and line.endswith(b" FROM stdin;\n"):
            _execute(b"".join(statements).decode())
            statements.clear()
            with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(line) as copy:
                for rows in _rows(script):
                    copy.write(rows)
        # The first two are meant for psql, and Postgres knows the third only from version 17.
        elif not line.startswith((b"\\restrict ", b"\\unrestrict ", b"SET transaction_timeout ")):
            statements.append(line)
    _execute(b"".join(statements).decode())


def _rows(script: IO[bytes]) -> Iterator[bytes]:
    """In pieces, since one row may hold a whole uploaded file."""
    waiting, starts_line = bytearray(), True
    while (piece := script.readline(backups.CHUNK)) and not (starts_line and piece == b"\\.\n"):
        waiting += piece
        starts_line = piece.endswith(b"\n")
        if len(waiting) >= backups.CHUNK:
            yield bytes(waiting)
            waiting.clear()
    yield bytes(waiting)


def _last_ids() -> dict[str, int]:
    used = "SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = current_schema() AND last_value > 0"
    return dict(select(used))


def _continue_ids(before: dict[str, int]) -> None:
    """No new row takes an id that the replaced data had, and that a worker, an open page or a citation still holds."""
    restored = _last_ids()
    for model in apps.get_models():
        if (field := model._meta.auto_field) is not None:
            ((sequence,),) = select("SELECT pg_get_serial_sequence(%s, %s)", model._meta.db_table, field.column)
            name = sequence.rpartition(".")[2]
            if before.get(name, 0) > restored.get(name, 0):
                select("SELECT setval(%s, %s)", sequence, before[name])
    # Web servers cache blobs by id, and in another site's backup the same id is another blob. Nothing refers to one.
    sequence = Func(Value(Blob._meta.db_table), Value("id"), function="pg_get_serial_sequence")
    Blob.objects.update(id=Func(sequence, function="nextval"))


def _requeue(attempts_before: dict[int, int]) -> None:
    """What was under way at the time of the backup starts again, under a number that no earlier attempt can have."""
    # One without a heartbeat is waiting for its parts.
    Job.objects.filter(state=State.RUNNING, heartbeat_at__isnull=False).update(state=State.QUEUED, stage=None)
    unfinished = Job.objects.filter(pk__in=attempts_before).exclude(state=State.DONE)
    for pk in unfinished.values_list("pk", flat=True):
        Job.objects.filter(pk=pk).update(attempt=Greatest(F("attempt"), attempts_before[pk]))


def _listed(tables: Sequence[str]) -> str:
    return ", ".join(map(connection.ops.quote_name, tables))


def _execute(sql: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql)
