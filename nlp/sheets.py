"""Spreadsheets, CSV files and pasted cells as rows of text, and which of their columns is which."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter

from charset_normalizer import from_bytes

from nlp.confined import Parser
from nlp.messages import InputError, Message, _
from nlp.text import normalise
from nlp.workbooks import Cell, Part, as_text

MAX_BYTES = 200_000_000
"""Of the file, and the characters in all its cells."""
MAX_ROWS = 200_000
MAX_COLUMNS = 500
MAX_CELLS = 20_000_000
MAX_CELL_CHARACTERS = 1_000_000

_WORKBOOK = Parser("nlp.workbooks:rows", Part)
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SEPARATORS = "\t,;|\u061b"
_ROWS_SAMPLED = 50
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?\r?\n', re.IGNORECASE)

Names = Mapping[str, Sequence[str]]
"""For each field, the headings that stand for it, the best first."""


def read_sheet(data: bytes, name: str) -> list[list[str]]:
    """Every cell as text, in rows of one width. Entry i is the row that a spreadsheet numbers i + 1.

    A workbook gives its first visible sheet that has Arabic. For pasted text, pass it as UTF-8 with any name.
    """
    return [[as_text(cell) for cell in row] for row in read_tab(data, name)[1]]


def read_tab(data: bytes, name: str) -> tuple[str, list[list[Cell]]]:
    """For a sheet that is to be written again: its name in the workbook, and cells whose numbers stay numbers."""
    if len(data) > MAX_BYTES:
        raise InputError(_too_heavy(name))
    if data.startswith((_ZIP, _OLE)):
        parts = _workbook_parts(data, name)
        first = next(parts, Part((0, 0), []))
        return first.tab, _within_limits((row for part in parts for row in part.rows), name)
    return "", _text_rows(data, name)


def _within_limits(found: Iterable[Sequence[Cell]], name: str) -> list[list[Cell]]:
    """Blank cells past the limits do not count: a spreadsheet writes every row and column that was ever formatted."""
    rows: list[Sequence[Cell]] = []
    width = characters = 0
    for number, row in filter(itemgetter(1), enumerate(found, 1)):
        texts = [cell if isinstance(cell, str) else "0" for cell in row]
        if not (joined := "".join(texts)).strip():
            continue
        width, characters = max(width, min(len(row), MAX_COLUMNS)), characters + len(joined)
        if not _fits(number, width) or "".join(texts[MAX_COLUMNS:]).strip():
            raise InputError(_too_large(name))
        if characters > MAX_BYTES:
            raise InputError(_too_heavy(name))
        if max(map(len, texts)) > MAX_CELL_CHARACTERS:
            raise InputError(
                _(
                    "%(file)s, row %(row)s: a cell has more than %(limit)s characters. Divide its text among rows.",
                    file=name,
                    row=str(number),
                    limit=MAX_CELL_CHARACTERS,
                )
            )
        rows += [*[()] * (number - 1 - len(rows)), row[:MAX_COLUMNS]]
    if not rows:
        raise InputError(_("%(file)s is empty.", file=name))
    return [[*row, *[""] * (width - len(row))] for row in rows]


def _fits(height: int, width: int) -> bool:
    return height <= MAX_ROWS and width <= MAX_COLUMNS and height * width <= MAX_CELLS


def _too_heavy(name: str) -> Message:
    return _("%(file)s is larger than %(size)s MB. Divide it into several files.", file=name, size=MAX_BYTES // 10**6)


def _too_large(name: str) -> Message:
    return _(
        "%(file)s is too large: a sheet may have %(rows)s rows, %(columns)s columns and %(cells)s cells. "
        "Divide it into several files, or delete any stray cell far outside the table.",
        file=name,
        rows=MAX_ROWS,
        columns=MAX_COLUMNS,
        cells=MAX_CELLS,
    )


def _filled(row: Iterable[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _workbook_parts(data: bytes, name: str) -> Iterator[Part]:
    too_large = _too_large(name)
    try:
        for part in _WORKBOOK.parts(data, too_large):
            if not _fits(*part.size):
                raise InputError(too_large)
            yield part
    except InputError as error:
        if error.message is too_large:
            raise
        raise InputError(_("%(file)s: %(problem)s", file=name, problem=error.message)) from error


def _text_rows(data: bytes, name: str) -> list[list[Cell]]:
    # Codes and numbers among Arabic words look like noise to the library, which then passes over valid UTF-8.
    readings = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1256"], threshold=10)
    decoded = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    if decoded is None or "\0" in (text := str(decoded).lstrip("\ufeff")):
        raise InputError(_("%(file)s is not a table that can be read. Save it as XLSX or as CSV in UTF-8.", file=name))
    csv.field_size_limit(MAX_BYTES)
    if declared := _SEPARATOR_LINE.match(text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = _separator(text)
    # One row is parsed whole, so an endless one must be refused beforehand.
    if text.count(separator) + max(map(text.count, "\r\n")) > MAX_CELLS:
        raise InputError(_too_large(name))
    try:
        return _within_limits(_parse(text, separator, strict=True), name)
    except csv.Error as error:
        # Lenient parsing would drop quotation marks, or swallow the rows after one that is never closed.
        if separator in "\t\0":
            # Pasted cells are quoted only when they must be, so here a quotation mark is part of the text.
            return _within_limits((line.rstrip("\n").split(separator) for line in io.StringIO(text, None)), name)
        raise InputError(
            _(
                "%(file)s, row %(row)s: a quotation mark is not closed, or text follows it. "
                "Correct the row, or save the sheet as XLSX.",
                file=name,
                row=_sound_rows(text, separator) + 1,
            )
        ) from error


def _sound_rows(text: str, separator: str) -> int:
    count = 0
    with suppress(csv.Error):
        for _row in _parse(text, separator, strict=True):
            count += 1
    return count


def _parse(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=strict)


def _separator(text: str) -> str:
    """The one that cuts most of the first rows into equally many cells; NUL, which no text holds, for one column.

    `csv.Sniffer` is misled by a title above the header and by commas in long cells.
    """
    best, chosen = (0.0, False), "\0"
    for separator in _SEPARATORS:
        rows = [row for row in islice(_parse(text[:1_000_000], separator), _ROWS_SAMPLED) if _filled(row)]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            continue
        width, count = widths.most_common(1)[0]
        first = next(row for row in rows if len(row) == width)
        # Punctuation within sentences is followed by a space, and a header has few words.
        tidy = all(len(cell.split()) <= 6 for cell in first) or not any(cell[:1] == " " for cell in first[1:])
        fit = (count / len(rows), separator == "\t")
        if fit > best and (separator == "\t" or (tidy and (count > 1 or len(rows) == 1))):
            best, chosen = fit, separator
    return chosen


@dataclass(frozen=True)
class Layout:
    """Where a sheet's header is, and which column seems to hold which field."""

    header: int | None
    """Index of the header among the rows; None when no row names a field."""
    headings: list[str]
    """One for each column; empty strings where there is no header."""
    columns: dict[str, int]
    """The index of the column for each field that was found."""

    def body(self, rows: Sequence[list[str]]) -> list[tuple[int, list[str]]]:
        """The rows below the header that are not blank, each with the number that a spreadsheet shows for it."""
        first = 0 if self.header is None else self.header + 1
        return [(number, row) for number, row in enumerate(rows[first:], first + 1) if _filled(row)]


def find_layout(rows: Sequence[list[str]], names: Names) -> Layout:
    """The header is the first of the top rows that names the most fields, so a title may stand above it.

    Headings match whatever their letter case, spacing, vowel marks, hamzas and Arabic article.
    """
    wanted = {field: [_heading_key(name) for name in known] for field, known in names.items()}
    best = Layout(None, [""] * len(rows[0]) if rows else [], {})
    for index, row in enumerate(rows[:_ROWS_SAMPLED]):
        keys = [_heading_key(cell) if len(cell) < 80 else "" for cell in row]
        columns: dict[str, int] = {}
        for field, known in wanted.items():
            for column in (keys.index(key) for key in known if key in keys):
                if column not in columns.values():
                    columns.setdefault(field, column)
        if len(columns) > len(best.columns):
            best = Layout(index, [cell.strip() for cell in row], columns)
    return best


def _heading_key(heading: str) -> str:
    arabic = "".join(word.removeprefix("ال") for word in normalise(heading).split())
    return arabic + re.sub("[^a-z0-9#]", "", unicodedata.normalize("NFKC", heading).casefold())
