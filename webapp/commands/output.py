"""Results and progress in a terminal."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from nlp.messages import Message
from nlp.results import Cell, Column, Math, Place, Ranking, Result, Verdict, Word, as_plain
from nlp.specs import Progress
from nlp.tables import as_table, format_number

ROWS_SHOWN = 40
RANKS_SHOWN = 10
COLUMNS_SHOWN = 12


@contextmanager
def progress_on_stderr() -> Iterator[Progress]:
    """In a terminal, one line that is rewritten; in a log, one line a stage."""
    last = ""

    def report(stage: Message, done: float) -> None:
        nonlocal last
        if sys.stderr.isatty():
            print(f"\r\x1b[K{done:4.0%} {stage}", end="", file=sys.stderr, flush=True)
        elif stage.template != last:
            print(stage, file=sys.stderr)
        last = stage.template

    try:
        yield report
    finally:
        if sys.stderr.isatty():
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def print_json(lines: Iterable[Any]) -> None:
    for line in lines:
        print(json.dumps(as_plain(line), ensure_ascii=False))


def print_result(result: Result) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    console = Console(markup=False, highlight=False, emoji=False)
    for section in result.sections:
        if section.title:
            console.print(f"\n{section.title}", style="bold underline")
        for shape in section.shapes:
            if isinstance(shape, Verdict):
                console.print(str(shape.sentence), style="bold")
                console.print("\n".join(map(str, [shape.trust, *shape.notes])))
                continue
            table = as_table(shape)
            columns = table.columns[:COLUMNS_SHOWN]
            rows = table.rows[: RANKS_SHOWN if isinstance(shape, Ranking) else ROWS_SHOWN]
            console.print(f"\n{table.title}", style="bold")
            shown = Table(*(str(column.label) for column in columns), box=box.SIMPLE_HEAD, show_edge=False)
            for row in rows:
                shown.add_row(*map(_cell, row, columns))
            console.print(shown)
            if len(rows) < len(table.rows) or len(columns) < len(table.columns):
                console.print(
                    f"Cut short from {len(table.rows):,} rows and {len(table.columns):,} columns.", style="dim"
                )
            console.print(str(table.caption), style="dim")


def _cell(cell: Cell, column: Column) -> str:
    match cell:
        case None:
            return ""
        case Word() | Math():
            return cell.text
        case Place():
            return f"[{cell.start}, {cell.end}) {cell.label}"
        case int() | float():
            return format_number(cell, column)
        case _:
            return str(cell)
