"""Rows as CSV or XLSX that Excel opens with the Arabic intact and with no cell run as a formula."""

import codecs
import csv
import io
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from django.http import FileResponse, HttpResponseBase, StreamingHttpResponse

from nlp.messages import InputError, _
from webapp.views import attachment

Row = Sequence[str | int | float | None]
EXTENSIONS = ("csv", "xlsx")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def sheet_response(rows: Iterable[Row], name: str, extension: str) -> HttpResponseBase:
    """The first row is the header."""
    response: HttpResponseBase
    if extension == "csv":
        response = StreamingHttpResponse(_csv(rows), content_type="text/csv; charset=utf-8")
    else:
        content_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
        response = FileResponse(_xlsx(rows), content_type=content_type)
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


def _xlsx(rows: Iterable[Row]) -> IO[bytes]:
    from xlsxwriter import Workbook

    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    with Workbook(file, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, 30, 20)
        for y, row in enumerate(rows):
            for x, cell in enumerate(row):
                write = sheet.write_string if isinstance(cell, str) else sheet.write_number
                # XlsxWriter reports by its return value that it dropped or cut a cell.
                if cell is not None and write(y, x, cell, None if y else bold):
                    raise InputError(_("This table is larger than a spreadsheet can hold. Download it as CSV."))
    file.seek(0)
    return file
