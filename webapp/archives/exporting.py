"""From a project to an archive."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

import msgspec
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.db.models import QuerySet
from django.http import Http404

from nlp.messages import InputError, Message, _
from nlp.specs import Progress
from webapp.accounts.models import User
from webapp.archives import pieces, stream
from webapp.archives.references import Leaving
from webapp.archives.soundness import first_fault
from webapp.archives.tables import TABLES, Selection, Table
from webapp.hadith.store import within
from webapp.jobs.attempts import Attempt
from webapp.keeping.snapshot import snapshot
from webapp.projects.models import Project
from webapp.projects.policy import Permission, require

_WRITING = _("Writing the archive")


def perform(attempt: Attempt) -> None:
    job = attempt.job
    assert job.project
    with tempfile.TemporaryFile() as file:
        try:
            export_project(job.created_by, job.project, file, job.archive.with_private_notes, attempt.progress)
        except (Http404, PermissionDenied):
            raise InputError(_("Only an owner can export a project.")) from None
        attempt.progress(_("Storing the archive"), 1)
        with attempt.finishing():
            pieces.keep(job.archive, file)


def export_project(
    user: User,
    project: Project,
    file: IO[bytes],
    with_private_notes: bool = False,
    progress: Progress = lambda stage, done: None,
) -> None:
    """The project as it is at one moment. The private notes are the user's own: other people's never leave."""
    with snapshot():
        require(user, Permission.MANAGE, project)
        progress(_("Checking the texts"), 0)
        if fault := first_fault(project):
            raise _unfit(fault)
        selection, references = Selection(project, user if with_private_notes else None), Leaving()
        chosen = [(table, table.chosen(selection)) for table in TABLES]
        for table, rows in chosen:
            with _streamed(rows, [table.model._meta.pk]) as found:
                references.ids[table.model].extend(pk for (pk,) in found)
        sections = [stream.Section(each.name, list(each.columns), len(references.ids[each.model])) for each in TABLES]
        with stream.writing(file, sections) as writer:
            for number, (table, rows) in enumerate(chosen):
                share = within(progress, number / len(chosen), (number + 1) / len(chosen))
                _write(table, rows, references, writer, share)


def _write(table: Table, rows: QuerySet[Any], references: Leaving, writer: stream.Writer, progress: Progress) -> None:
    names, ids = list(table.columns), references.ids[table.model]
    shape: Any = tuple[tuple(map(table.type_of, names))]  # type: ignore[misc]
    with _streamed(rows, [table.field(name) for name in names]) as found:
        for index, values in enumerate(found):
            try:
                row = dict(zip(names, msgspec.convert(values, shape), strict=True))
                table.translate(row, references)
            except ValueError as error:
                raise _unfit(f"{table.model._meta.model_name} {ids[index]}: {error}") from error
            writer.write(row.values())
            progress(_WRITING, index / len(ids))


@contextmanager
def _streamed(rows: QuerySet[Any], fields: Sequence[Any]) -> Iterator[Iterator[tuple[Any, ...]]]:
    """By COPY, which holds one row in memory at a time, however large."""
    columns = rows.values_list(*(field.name for field in fields))
    # Otherwise Django raises an error for a query that it can see to be empty.
    sql, parameters = columns.query.get_compiler(connection=connection, elide_empty=False).as_sql()
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY ({sql}) TO STDOUT (FORMAT BINARY)", parameters) as copy,
    ):
        copy.set_types([field.db_type(connection).partition("(")[0] for field in fields])
        yield copy.rows()


def _unfit(fault: Message | str) -> InputError:
    return InputError(
        _(
            "The project cannot be exported, because part of it is damaged (%(reason)s). Delete that part, or ask the "
            "site's admin to run `tahqiq check`.",
            reason=fault,
        )
    )
