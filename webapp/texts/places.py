"""What stands at given places: the words, and the volume and page. Each function costs one query for many places."""

from collections.abc import Sequence

from django.db import connection
from django.urls import reverse

from webapp.texts.models import Page, Passage, Version

Place = tuple[int, int, int]
"""A version's id, and a half-open range in it."""


def link(version_id: int, start: int, end: int) -> str:
    """A version never changes, so this address shows the same words for good."""
    return f"{reverse('version', args=[version_id])}?at={start}-{end}"


def passage_at(version: Version, offset: int) -> Passage:
    return version.passages.filter(start__lte=max(offset, 0)).latest("start")


def excerpts(places: Sequence[Place]) -> list[str]:
    """A range that reaches past either end of the text is cut there."""
    sql = """
        SELECT (
            SELECT string_agg(
                substr(b.text, greatest(wanted.start - p.start, 0) + 1, wanted.stop - greatest(wanted.start, p.start)),
                '' ORDER BY p.start)
            FROM texts_passage p JOIN texts_block b ON b.id = p.block_id
            WHERE p.version_id = wanted.version AND p.start < wanted.stop AND p.start >= (
                SELECT max(start) FROM texts_passage WHERE version_id = wanted.version AND start <= wanted.start))
        FROM unnest(%s::bigint[], %s::int[], %s::int[]) WITH ORDINALITY AS wanted(version, start, stop, position)
        ORDER BY position"""
    return [
        text or ""
        for (text,) in _rows(sql, [(version, max(start, 0), max(start, end, 0)) for version, start, end in places])
    ]


def pages_at(places: Sequence[Place]) -> list[Page | None]:
    """The page on which each range starts, where the text has pages."""
    sql = """
        SELECT page.volume, page.number
        FROM unnest(%s::bigint[], %s::int[], %s::int[]) WITH ORDINALITY AS wanted(version, start, stop, position)
        LEFT JOIN LATERAL (
            SELECT volume, number FROM texts_page WHERE version_id = wanted.version AND start <= wanted.start
            ORDER BY start DESC, id DESC LIMIT 1) page ON true
        ORDER BY position"""
    return [Page(volume=volume, number=number) if number else None for volume, number in _rows(sql, places)]


def _rows(sql: str, places: Sequence[Place]) -> list[tuple]:
    if not places:
        return []
    with connection.cursor() as cursor:
        cursor.execute(sql, [list(column) for column in zip(*places, strict=True)])
        return cursor.fetchall()
