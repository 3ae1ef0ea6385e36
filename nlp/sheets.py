"""Spreadsheets, CSV files and pasted cells as rows of text, and which of their columns is which."""

import csv
import datetime
import io
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from charset_normalizer import from_bytes

from nlp.messages import InputError, _
from nlp.text import normalise

MAX_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_ROWS = 200_000
MAX_COLUMNS = 500
MAX_CELLS = 20_000_000

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SEPARATORS = "\t,;|\u061b"
_ROWS_SAMPLED = 50
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\r?\n', re.IGNORECASE)

Cell = str | int | float
Names = Mapping[str, Sequence[str]]
"""For each field, the headings that stand for it, the best first."""


def read_sheet(data: bytes, name: str) -> list[list[str]]:
    """Every cell as text, in rows of one width. Entry i is the row that a spreadsheet numbers i + 1.

    A workbook gives its first visible sheet that has cells. For pasted text, pass it as UTF-8 with any name.
    """
    return [[_as_text(cell) for cell in row] for row in read_cells(data, name)]


def read_cells(data: bytes, name: str) -> list[list[Cell]]:
    """As `read_sheet`, but a workbook's numbers stay numbers, for a sheet that is to be written again."""
    if len(data) > MAX_BYTES:
        raise InputError(
            _("%(file)s is larger than %(size)s MB. Divide it into several files.", file=name, size=MAX_BYTES // 10**6)
        )
    rows: list[Sequence[Cell]] = [*(_workbook_rows if data.startswith((_ZIP, _OLE)) else _text_rows)(data, name)]
    while rows and not _filled(map(_as_text, rows[-1])):
        rows.pop()
    if not rows:
        raise InputError(_("%(file)s is empty.", file=name))
    width = max(map(len, rows))
    _check_size(len(rows), width, name)
    return [[*row, *[""] * (width - len(row))] for row in rows]


def _check_size(height: int, width: int, name: str) -> None:
    if height > MAX_ROWS or width > MAX_COLUMNS or height * width > MAX_CELLS:
        raise InputError(
            _(
                "%(file)s is too large: a sheet may have %(rows)s rows, %(columns)s columns and %(cells)s cells. "
                "Divide it into several files.",
                file=name,
                rows=MAX_ROWS,
                columns=MAX_COLUMNS,
                cells=MAX_CELLS,
            )
        )


def _filled(row: Iterable[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _workbook_rows(data: bytes, name: str) -> list[list[Cell]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        if data.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise InputError(_("%(file)s is too large to unpack. Divide it into several files.", file=name))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                if sheet.end:
                    _check_size(sheet.end[0] + 1, sheet.end[1] + 1, name)
                    return [[_as_cell(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            _(
                "%(file)s is not a spreadsheet, or is damaged or locked with a password. Save it as XLSX or CSV.",
                file=name,
            )
        ) from error
    return []


def _as_cell(cell: object) -> Cell:
    if isinstance(cell, bool) or not isinstance(cell, int | float):
        return _as_text(cell)
    return int(cell) if cell % 1 == 0 else cell


def _as_text(cell: object) -> str:
    match cell:
        case str():
            return cell
        case bool():
            return str(cell).upper()
        case float():
            # A spreadsheet shows fifteen digits, and no point after a whole number.
            return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
        case datetime.datetime():
            return cell.isoformat(" ").removesuffix(" 00:00:00")
        case _:
            return str(cell)


def _text_rows(data: bytes, name: str) -> list[list[str]]:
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
    rows: list[list[str]] = []
    try:
        rows.extend(islice(_parse(text, separator, strict=True), MAX_ROWS + 1))
    except csv.Error as error:
        # Lenient parsing would drop quotation marks, or swallow the rows after one that is never closed.
        if separator in "\t\0":
            # Pasted cells are quoted only when they must be, so here a quotation mark is part of the text.
            return [line.split(separator) for line in re.split(r"\r\n?|\n", text, maxsplit=MAX_ROWS + 1)]
        raise InputError(
            _(
                "%(file)s, row %(row)s: a quotation mark is not closed, or text follows it. "
                "Correct the row, or save the sheet as XLSX.",
                file=name,
                row=len(rows) + 1,
            )
        ) from error
    return rows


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
