"""Writing and reading many rows fast, and telling why a write failed."""

import errno
import json
import struct
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import psycopg
from django.db import connection
from django.db.models import Model, QuerySet
from numpy.typing import NDArray


def copy_rows(model: type[Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert by Postgres's binary COPY, which is several times as fast as `bulk_create`. Defaults are not applied.

    An array of integers is given as `integer_array` makes it.
    """
    columns: list[Any] = [model._meta.get_field(name) for name in fields]
    names = ", ".join(connection.ops.quote_name(column.column) for column in columns)
    table = connection.ops.quote_name(model._meta.db_table)
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY {table} ({names}) FROM STDIN (FORMAT BINARY)") as copy,
    ):
        types = [column.db_type(connection).partition("(")[0] for column in columns]
        copy.set_types(["bytea" if name == "integer[]" else name for name in types])
        for row in rows:
            copy.write_row(row)


def update_rows(model: type[Model], fields: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Each row holds the fields' values and then the primary key. It is many times as fast as `bulk_update`."""
    columns: list[Any] = [*map(model._meta.get_field, fields), model._meta.pk]
    *names, key = (connection.ops.quote_name(column.column) for column in columns)
    given = json.dumps([dict(zip((column.column for column in columns), row, strict=True)) for row in rows])
    table = connection.ops.quote_name(model._meta.db_table)
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {table} SET {', '.join(f'{name} = given.{name}' for name in names)} "
            f"FROM jsonb_populate_recordset(NULL::{table}, %s) given WHERE {table}.{key} = given.{key}",
            [given],
        )


def integer_array(values: NDArray[np.integer]) -> bytes:
    """Postgres's binary form: dimensions, null flag, element type, length and lower bound, then each size and value."""
    items = np.column_stack((np.full(len(values), 4), values)).astype(">i4")
    return struct.pack(">5i", 1, 0, psycopg.postgres.types["int4"].oid, len(values), 1) + items.tobytes()


def fetch_binary(rows: QuerySet[Any, Any]) -> list[tuple[Any, ...]]:
    """The rows of a `values_list`, without the hexadecimal detour that Django's connection takes for bytes."""
    sql, parameters = rows.query.sql_with_params()
    connection.ensure_connection()
    with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as cursor:
        return cursor.execute(sql, parameters, binary=True, prepare=False).fetchall()


def is_disk_full(error: BaseException | None) -> bool:
    """The database's disk, or the one that holds this process's temporary files."""
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return error is not None and isinstance(error.__cause__, psycopg.errors.DiskFull)
