"""From an archive, which anyone may have written, to a new project. It is one transaction."""

import tempfile
from collections.abc import Callable, Iterator
from typing import IO, Annotated, Any

import msgspec
from django.db import DataError, IntegrityError, OperationalError, connection, transaction
from django.db.models import JSONField, OuterRef, Subquery
from psycopg.errors import ProgramLimitExceeded

from nlp.messages import InputError, _
from nlp.specs import Progress
from webapp.accounts.models import User
from webapp.archives import blocks, pieces, stream
from webapp.archives.references import Arriving
from webapp.archives.soundness import first_fault
from webapp.archives.stream import damaged
from webapp.archives.tables import REFERRED_TO_EARLY, TABLES, Row, Table
from webapp.database import copy_rows
from webapp.hadith.store import settle, within
from webapp.jobs.attempts import Attempt
from webapp.projects.models import Membership, Project, Role
from webapp.texts.models import Block, Version
from webapp.texts.store import settle_index

_ROWS_AT_ONCE = 2000
_BYTES_AT_ONCE = 2**23
_SIZE = Annotated[int, msgspec.Meta(ge=0)]


def perform(attempt: Attempt) -> None:
    archive = attempt.job.archive
    with tempfile.TemporaryFile() as file:
        file.writelines(pieces.read(archive))
        try:
            with attempt.finishing():
                archive.imported = import_project(attempt.job.created_by, file, attempt.progress)
                archive.save(update_fields=["imported"])
                archive.pieces.all().delete()
        except InputError:
            with attempt.saving():
                archive.pieces.all().delete()
            raise


def import_project(user: User, file: IO[bytes], progress: Progress = lambda stage, done: None) -> Project:
    """The user becomes the owner and only member."""
    reader = stream.Reader(file)
    plan = _plan(reader.sections)
    for done in reader.verify():
        progress(_("Checking the archive"), 0.05 * done)
    try:
        with transaction.atomic():
            return _load(Arriving(user), reader, plan, within(progress, 0.05, 1))
    except (IntegrityError, DataError, OperationalError) as error:
        if isinstance(error, OperationalError) and not isinstance(error.__cause__, ProgramLimitExceeded):
            raise
        # The lines after the first quote the row.
        raise damaged(str(error).partition("\n")[0]) from error


def _plan(sections: list[stream.Section]) -> list[tuple[Table, stream.Section]]:
    """An earlier release's archive may lack tables and columns, which then stay empty or take their defaults."""
    unseen, plan = {table.name: table for table in TABLES}, []
    for section in sections:
        table, names = unseen.pop(section.table, None), set(section.columns)
        if table is None or not 0 < len(names) == len(section.columns) or names - table.columns.keys():
            raise damaged(_("its table “%(name)s” is not one of Tahqiq's", name=ascii(section.table[:40])[1:-1]))
        plan.append((table, section))
    if not plan or plan[0][0].model is not Project or plan[0][1].rows != 1:
        raise damaged(_("it does not start with one project"))
    return plan


def _load(
    references: Arriving, reader: stream.Reader, plan: list[tuple[Table, stream.Section]], progress: Progress
) -> Project:
    blocks.make_room()
    for table, section in plan:
        if table.model in REFERRED_TO_EARLY:
            _take_ids(table, references, section.rows)
    stored = dict.fromkeys((table.name for table, _section in plan), 0)
    for table, section in plan:
        for rows in _batches(table, section, reader, references):
            _store(table, rows)
            stored[table.name] += len(rows)
            progress(_("Reading the archive"), 0.6 * reader.done)
    reader.finish()
    for done in blocks.store(references.ids[Block]):
        progress(_("Indexing for search"), 0.6 + 0.3 * done)
    progress(_("Checking the texts"), 0.9)
    project = Project.objects.get(pk=references.ids[Project][0])
    newest = Version.objects.filter(manuscript=OuterRef("pk")).order_by("-number").values("pk")[:1]
    project.manuscripts.update(current=Subquery(newest))
    Membership.objects.create(project=project, user=references.user, role=Role.OWNER)
    # Now rather than at the commit, so that a breach is told as the archive's fault.
    connection.check_constraints()
    settle_index()
    settle()
    for table, _section in plan:
        # A row with no way to the project would stay when that is deleted.
        if table.paths and table.in_project(project).count() != stored[table.name]:
            raise damaged(_("a row of its table “%(name)s” belongs to nothing", name=table.name))
    if fault := first_fault(project):
        raise damaged(fault)
    return project


def _batches(table: Table, section: stream.Section, reader: stream.Reader, references: Arriving) -> Iterator[list[Row]]:
    names, ids, key = section.columns, references.ids[table.model], table.model._meta.pk
    attached = [name for name in names if table.columns[name].type is bytes]
    shape: Any = tuple[tuple(_SIZE if name in attached else table.type_of(name) for name in names)]  # type: ignore[misc]
    decode, defaults = msgspec.json.Decoder(shape).decode, _defaults(table, names, references)
    rows: list[Row] = []
    full_at = reader.position + _BYTES_AT_ONCE
    for index in range(section.rows):
        if index == len(ids) and not key.is_relation:
            # As the rows come, so that a count that is only claimed uses up no ids.
            _take_ids(table, references, min(_ROWS_AT_ONCE, section.rows - index))
        try:
            row = dict(zip(names, decode(reader.line()), strict=True))
            row.update({name: reader.attached(row[name]) for name in attached})
            row = {name: default() for name, default in defaults.items()} | row
            table.translate(row, references)
            if key.is_relation:
                ids.append(row[key.name])
            else:
                row[key.name] = ids[index]
            if table.arrive(row, references) is not False:
                rows.append(row)
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise damaged(f"{table.name} {index + 1}: {error}") from error
        if len(rows) >= _ROWS_AT_ONCE or reader.position >= full_at:
            yield rows
            rows, full_at = [], reader.position + _BYTES_AT_ONCE
    yield rows


def _defaults(table: Table, given: list[str], references: Arriving) -> dict[str, Callable[[], Any]]:
    """For the fields that the archive does not give, and that Postgres does not fill in."""
    return {
        field.name: (lambda: references.ids[Project][0]) if field.related_model is Project else field.get_default
        for field in table.model._meta.concrete_fields
        if field.name not in given and not (field.primary_key or field.generated or field.has_db_default())
    }


def _take_ids(table: Table, references: Arriving, count: int) -> None:
    meta, ids = table.model._meta, references.ids[table.model]
    sql = "SELECT nextval(name) FROM CAST(pg_get_serial_sequence(%s, %s) AS regclass) name, generate_series(1, %s)"
    with connection.cursor() as cursor:
        for left in range(count, 0, -_ROWS_AT_ONCE):
            cursor.execute(sql, [meta.db_table, meta.pk.column, min(left, _ROWS_AT_ONCE)])
            ids.extend(pk for (pk,) in cursor.fetchall())


def _store(table: Table, rows: list[Row]) -> None:
    if table.model is Block:
        blocks.keep_waiting(rows)
    elif rows:
        names = list(rows[0])
        for name in (name for name in names if isinstance(table.field(name), JSONField)):
            for row in rows:
                row[name] = msgspec.to_builtins(row[name])
        copy_rows(table.model, names, ([row[name] for name in names] for row in rows))
