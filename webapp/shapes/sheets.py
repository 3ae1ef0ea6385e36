"""Rows as CSV or XLSX that Excel opens with the Arabic intact and with no cell run as a formula."""

import codecs
import csv
import io
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO

from django.http import FileResponse, HttpResponseBase, StreamingHttpResponse

from nlp.messages import InputError, _
from webapp.views import attachment

Row = Sequence[str | int | float | None]
EXTENSIONS = ("csv", "xlsx")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_MOST_FROZEN = 10
"""Rows. More would leave no room on the screen for those that scroll."""


@dataclass(frozen=True)
class Look:
    """Of a workbook."""

    tab: str = ""
    header: int = 0
    """The index of the row of headings."""
    is_right_to_left: bool = False


PLAIN = Look()


def sheet_response(rows: Iterable[Row], name: str, extension: str, look: Look = PLAIN) -> HttpResponseBase:
    response: HttpResponseBase
    if extension == "csv":
        response = StreamingHttpResponse(_csv(rows), content_type="text/csv; charset=utf-8")
    else:
        content_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
        response = FileResponse(_xlsx(rows, look), content_type=content_type)
    response["Content-Disposition"] = attachment(f"{name}.{extension}")
    return response


def _csv(rows: Iterable[Row]) -> Iterator[bytes]:
    # Without the mark, Excel reads UTF-8 as the system's code page.
    yield codecs.BOM_UTF8
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for row in rows:
        writer.writerow(
            [
                f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell
                for cell in row
            ]
        )
        if buffer.tell() > 2**16:
            yield buffer.getvalue().encode()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode()


def _tab(name: str) -> str:
    """Other programs allow names that Excel does not."""
    return re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", name)[:31].strip("' ")


def _xlsx(rows: Iterable[Row], look: Look) -> IO[bytes]:
    from xlsxwriter import Workbook

    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    with Workbook(file, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        sheet, bold = book.add_worksheet(_tab(look.tab)), book.add_format({"bold": True})
        if look.header < _MOST_FROZEN:
            sheet.freeze_panes(look.header + 1, 0)
        if look.is_right_to_left:
            sheet.right_to_left()
        sheet.set_column(0, 50, 20)
        for y, row in enumerate(rows):
            for x, cell in enumerate(row):
                write = sheet.write_string if isinstance(cell, str) else sheet.write_number
                # XlsxWriter reports by its return value that it dropped or cut a cell.
                if cell is not None and write(y, x, cell, bold if y == look.header else None):
                    raise InputError(_("This table is larger than a spreadsheet can hold. Download it as CSV."))
    file.seek(0)
    return file
