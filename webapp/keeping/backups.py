"""A backup: a ZIP file with a manifest and one dump of the database. Making one, and making sure that one is whole."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO

import msgspec
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

import nlp
from nlp.messages import InputError, _
from webapp import environment
from webapp.jobs.models import Worker
from webapp.keeping import dumps
from webapp.keeping.files import written_whole
from webapp.keeping.snapshot import snapshot
from webapp.local import folders

FORMAT = 1
MANIFEST, DUMP = "tahqiq-backup.json", "database.dump"
CHUNK = 2**20


class Heading(msgspec.Struct):
    """What the manifest of every format has."""

    format: int
    release: str


class Manifest(Heading):
    made_at: datetime
    schema: str
    tables: list[str]
    migrations: list[tuple[str, str]]
    secret_key: str
    """Empty where the environment gives the key, and not the data folder."""


@dataclass
class Backup:
    manifest: Manifest
    dump: IO[bytes]
    """At the dump's first byte, for a program that reads on from there."""


def back_up(path: Path, overwrite: bool = False) -> None:
    pg_dump = dumps.program("pg_dump")
    with written_whole(path, overwrite) as file, zipfile.ZipFile(file, "w") as packed, snapshot():
        manifest = Manifest(
            format=FORMAT,
            release=nlp.__version__,
            made_at=timezone.now(),
            schema=dumps.schema_name(),
            tables=dumps.site_tables(),
            migrations=sorted(MigrationRecorder(connection).applied_migrations()),
            secret_key="" if environment.SECRET_KEY else folders.secret_key(),
        )
        if not manifest.migrations:
            raise InputError(_("There is no site here to back up. Check TAHQIQ_DATA and DATABASE_URL."))
        packed.writestr(MANIFEST, msgspec.json.encode(manifest))
        # The dump sees the very moment that the manifest describes.
        ((moment,),) = dumps.select("SELECT pg_export_snapshot()")
        server = connection.connection.info
        command = [pg_dump, "--format=custom", "--compress=zstd:1", "--no-password", f"--snapshot={moment}"]
        command += [f"--dbname={server.dsn}", *(f"--table={name}" for name in manifest.tables)]
        command += [f"--exclude-table-data={name}" for name in (dumps.CACHE, Worker._meta.db_table)]
        # The password is not in the command, where every user of the machine could read it.
        with (
            dumps.output_of(command, PGPASSWORD=server.password) as dump,
            packed.open(DUMP, "w", force_zip64=True) as member,
        ):
            shutil.copyfileobj(dump, member, CHUNK)


@contextmanager
def opened(path: Path) -> Iterator[Backup]:
    """Every byte has been checked by the time that this yields."""
    with ExitStack() as stack:
        try:
            # Unbuffered, so that the descriptor stands where the reading does.
            file = stack.enter_context(path.open("rb", buffering=0))
            backup = _read(file)
        except OSError as error:
            raise InputError(
                _("%(file)s could not be read (%(reason)s).", file=str(path), reason=error.strerror or str(error))
            ) from error
        yield backup


def _read(file: IO[bytes]) -> Backup:
    if MANIFEST.encode() not in file.read(100):
        raise InputError(_("This file is not a backup made by `tahqiq backup`."))
    if not zipfile.is_zipfile(file):
        raise InputError(_("This backup is cut short: its end is missing. Copy it again, or take another."))
    try:
        with zipfile.ZipFile(file) as packed:
            stated = packed.read(MANIFEST)
            heading = msgspec.json.decode(stated, type=Heading)
            if heading.format > FORMAT:
                raise _too_new(heading)
            manifest = msgspec.json.decode(stated, type=Manifest)
            if set(manifest.migrations) - set(MigrationLoader(None).disk_migrations):
                raise _too_new(heading)
            with packed.open(DUMP) as member:
                start = file.tell()
                # The checksum is compared on reaching the end.
                while member.read(CHUNK):
                    pass
    except (zipfile.BadZipFile, zlib.error, msgspec.DecodeError, KeyError, EOFError, RuntimeError) as error:
        raise InputError(
            _("This backup is damaged (%(reason)s). Copy it again, or take another.", reason=str(error))
        ) from error
    file.seek(start)
    return Backup(manifest, file)


def _too_new(heading: Heading) -> InputError:
    return InputError(
        _(
            "This backup was made by a newer Tahqiq (%(release)s) than this one. Upgrade this one first.",
            release=heading.release,
        )
    )
