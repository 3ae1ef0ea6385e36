"""The cells of an XLSX, XLSB, XLS or ODS file. `sheets` runs this in a confined process."""

import datetime
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from msgspec import Struct

from nlp.messages import InputError, _

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

Cell = str | int | float

_ROWS_A_PART = 500
_ARABIC = re.compile("[\u0621-\u064a]")


class Part(Struct):
    size: tuple[int, int]
    """The whole sheet's rows and columns."""
    rows: list[list[Cell]]
    tab: str = ""
    """The sheet's name, in the first part."""


def rows(data: bytes) -> Iterator[Part]:
    """Those of one sheet, from the cell A1. The first part has only the size and the name."""
    from python_calamine import CalamineWorkbook

    try:
        sheet = _chosen(CalamineWorkbook.from_filelike(io.BytesIO(data)))
        if sheet and sheet.start and sheet.end:
            size = sheet.end[0] + 1, sheet.end[1] + 1
            yield Part(size, [], sheet.name)
            # iter_rows gives the empty rows above the first cell, but not the empty columns before it.
            margin: list[Cell] = [""] * sheet.start[1]
            found = (margin + [_as_cell(cell) for cell in row] for row in sheet.iter_rows())
            while part := list(islice(found, _ROWS_A_PART)):
                yield Part(size, part)
    except (MemoryError, GeneratorExit):
        raise
    except BaseException as error:  # A panic in Rust is no Exception.
        if "limit exceeded" in str(error):  # calamine has one kind of error for this and for damage.
            raise MemoryError from error
        raise InputError(
            _("It is not a spreadsheet, or is damaged, locked by a password or too large. Save it as XLSX or CSV.")
        ) from error


def _chosen(workbook: "CalamineWorkbook") -> "CalamineSheet | None":
    """The first visible sheet with Arabic near its top, since notes may come before it; else the first with cells."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    first = None
    for about in workbook.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            if any(_ARABIC.search(str(row)) for row in sheet.to_python(nrows=_ROWS_A_PART)):
                return sheet
            first = first or (sheet if sheet.end else None)
    return first


def _as_cell(cell: object) -> Cell:
    if isinstance(cell, bool) or not isinstance(cell, int | float):
        return as_text(cell)
    return int(cell) if cell % 1 == 0 and abs(cell) < 2**63 else cell


def as_text(cell: object) -> str:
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
