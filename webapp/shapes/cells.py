"""A table's cells, for a page and for a spreadsheet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext

from nlp.abjad.notation import parse
from nlp.results import Cell, Column, Math, Place, Table, Word
from nlp.tables import format_number
from webapp.shapes.sheets import Row
from webapp.wording import say, say_html


class Links(Protocol):
    """Where a result's words and places lead. An empty string is no link."""

    def word(self, word: Word) -> str: ...
    def place(self, place: Place) -> str: ...
    def pages(self, wanted: Sequence[Place]) -> list[str]: ...


@dataclass
class ShownCell:
    html: SafeString
    kind: str = ""


def shown_rows(table: Table, rows: Sequence[Sequence[Cell]], links: Links) -> list[list[ShownCell]]:
    pages = _pages(rows, links)
    return [
        [_shown(cell, column, links, pages) for cell, column in zip(row, table.columns, strict=True)] for row in rows
    ]


def column_kinds(table: Table) -> list[str]:
    """A heading is aligned as its numbers are."""
    sample = table.rows[:20]
    return [
        "number" if any(isinstance(row[index], int | float) for row in sample) else ""
        for index in range(len(table.columns))
    ]


def _pages(rows: Sequence[Sequence[Cell]], links: Links) -> dict[Place, str]:
    places = [cell for row in rows for cell in row if isinstance(cell, Place)]
    return dict(zip(places, links.pages(places), strict=True))


def _shown(cell: Cell, column: Column, links: Links, pages: dict[Place, str]) -> ShownCell:
    match cell:
        case None:
            return ShownCell(SafeString())
        case int() | float():
            return ShownCell(format_html("{}", format_number(cell, column)), "number")
        case Word():
            return ShownCell(
                _linked(format_html('<bdi lang="ar" class="arabic">{}</bdi>', cell.text), links.word(cell))
            )
        case Math():
            formula = parse(cell.text)
            return ShownCell(mark_safe(formula.mathml) if formula else say_html(cell.text), "unbroken")
        case Place():
            where = _linked(say_html(pages[cell] or gettext("Open")), links.place(cell))
            if not cell.label:
                return ShownCell(where)
            wording = format_html('<span lang="ar" dir="rtl" class="arabic">{}</span>', _marked(cell))
            return ShownCell(format_html("{} <small>{}</small>", wording, where), "wording")
        case _:
            return ShownCell(say_html(cell))


def _linked(html: SafeString, address: str) -> SafeString:
    return format_html('<a href="{}">{}</a>', address, html) if address else html


def _marked(place: Place) -> SafeString:
    ends = [0, *(end for _start, end in place.marks)]
    parts = (
        (place.label[before:start], place.label[start:end])
        for before, (start, end) in zip(ends, place.marks, strict=False)
    )
    return format_html("{}{}", format_html_join("", "{}<mark>{}</mark>", parts), place.label[ends[-1] :])


def exported_rows(table: Table, links: Links) -> Iterator[Row]:
    """A column of places becomes four: the wording, its page, and its range in the text."""
    pages = _pages(table.rows, links)
    is_place = [any(isinstance(row[index], Place) for row in table.rows) for index in range(len(table.columns))]
    parts = ("", gettext("page"), gettext("start"), gettext("end"))
    yield [
        f"{say(column.label)}: {part}" if part else say(column.label)
        for column, spread in zip(table.columns, is_place, strict=True)
        for part in (parts if spread else parts[:1])
    ]
    for row in table.rows:
        values: list[str | int | float | None] = []
        for cell, spread in zip(row, is_place, strict=True):
            if isinstance(cell, Place):
                values += [cell.label, pages[cell], cell.start, cell.end]
            else:
                plain = (
                    cell.text
                    if isinstance(cell, Word | Math)
                    else cell
                    if cell is None or isinstance(cell, int | float)
                    else say(cell)
                )
                values += [plain, None, None, None] if spread else [plain]
        yield values
