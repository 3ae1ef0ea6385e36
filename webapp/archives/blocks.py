"""Blocks travel without their tokens, which this site's own tokeniser makes again.

A block's tokens run on into the next block, and only the passages say which that is. So the blocks wait for them.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db import connection

from webapp.database import copy_rows
from webapp.texts.models import Block
from webapp.texts.store import BLOCK_FIELDS, block_tokens

_AT_ONCE = 300
_WAITING_FIELDS = ("id", "manuscript", "number", "is_current", "text")


def make_room() -> None:
    connection.cursor().execute("""
        CREATE TEMPORARY TABLE waiting_block
        (id bigint PRIMARY KEY, manuscript bigint, number integer, is_current boolean, text text)""")


def keep_waiting(rows: Iterable[dict[str, Any]]) -> None:
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy("COPY waiting_block FROM STDIN (FORMAT BINARY)") as copy,
    ):
        copy.set_types(["bigint", "bigint", "integer", "boolean", "text"])
        for row in rows:
            copy.write_row([row[name] for name in _WAITING_FIELDS])


def store(ids: Sequence[int]) -> Iterator[float]:
    """Once the passages are there. Tells how far it has got."""
    sql = """
        SELECT block.*, coalesce((SELECT text FROM waiting_block WHERE id = (
            SELECT block_id FROM texts_passage WHERE number = block.number + 1 AND version_id = (
                SELECT version_id FROM texts_passage WHERE block_id = block.id LIMIT 1))), '')
        FROM waiting_block block WHERE id BETWEEN %s AND %s ORDER BY id"""
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE waiting_block; ANALYZE (SKIP_LOCKED) texts_passage")
        for first in range(0, len(ids), _AT_ONCE):
            yield first / len(ids)
            cursor.execute(sql, [ids[first], ids[min(first + _AT_ONCE, len(ids)) - 1]])
            rows = ((*row, text, *block_tokens(text, following)) for *row, text, following in cursor.fetchall())
            copy_rows(Block, ("id", *BLOCK_FIELDS), rows)
        cursor.execute("DROP TABLE waiting_block")
