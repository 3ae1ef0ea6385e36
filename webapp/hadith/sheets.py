"""A user's sheet, from the upload to the choice of its columns."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from django.db import transaction

from nlp.formats.characters import clean, one_line
from nlp.hadith.isnad.cutting import cut
from nlp.hadith.table import Row, propose_layout
from nlp.messages import InputError, _
from nlp.sheets import Layout, read_sheet
from nlp.text import tokenise
from webapp.accounts.models import User
from webapp.hadith import blobs
from webapp.hadith.models import MOST_REPORTS, Chapter, Collection, Kind, Report, Sheet
from webapp.projects.models import Project
from webapp.projects.policy import Permission, require

SAMPLE_ROWS = 60
LONGEST_BOOK = 200
_SAMPLE_CHARACTERS = 2000


def check_size(count: int) -> None:
    if count > MOST_REPORTS:
        raise InputError(_("A collection may hold %(limit)s reports. Divide it into several.", limit=MOST_REPORTS))


@transaction.atomic
def receive(user: User, project: Project, name: str, data: bytes) -> Collection:
    """Keep the file as it came, with a guess at its columns. Nothing is read until they are confirmed."""
    require(user, Permission.EDIT, project)
    path = PurePosixPath(one_line(name))
    rows = read_sheet(data, path.name)
    layout = propose_layout(rows)
    check_size(len(layout.body(rows)))
    collection = project.collections.create(kind=Kind.SHEET, name=path.stem[:500] or "-")
    Sheet.objects.create(
        collection=collection,
        name=path.name,
        sample=[[clean(cell[:_SAMPLE_CHARACTERS]) for cell in row] for row in rows[:SAMPLE_ROWS]],
        height=len(rows),
        header=layout.header,
        columns=layout.columns,
    )
    blobs.keep(collection, "file", data)
    return collection


def pasted_sheet(text: str, *, is_running: bool) -> bytes:
    """Cells pasted from a spreadsheet stay as they are. Other text becomes a sheet with a report in each row."""
    text = clean(text).strip("\n")
    lines = [line for line in text.split("\n") if line.strip()]
    if not is_running and 2 * sum("\t" in line.strip() for line in lines) > len(lines):
        return text.encode()
    rows: list[Sequence[str]]
    if is_running:
        spans = cut(text)
        if not spans:
            raise InputError(_("No chain of narrators opens in this text. Put each report on a line of its own."))
        # Numbers, headings and prefaces are kept beside the report that follows them.
        ends = [0, *(end for _start, end in spans)]
        rows = [(text[start:end], text[last:start].strip()) for last, (start, end) in zip(ends, spans, strict=False)]
        rows = [("text", "before"), *rows, ("", text[ends[-1] :].strip())]
    else:
        paragraphs = re.split(r"\n\s*\n", text)
        rows = [("text",), *((each.strip(),) for each in (paragraphs if len(paragraphs) > 1 else lines))]
    file = io.StringIO()
    # Declared, so that commas in a single column are not taken for separators.
    file.write("sep=,\r\n")
    csv.writer(file).writerows(rows)
    return file.getvalue().encode()


def layout_of(rows: Sequence[list[str]], header: int | None, columns: Mapping[str, int]) -> Layout:
    headings = [""] * len(rows[0]) if header is None else [cell.strip() for cell in rows[header]]
    return Layout(header, headings, dict(columns))


def reports_of(rows: Sequence[Row], layout: Layout, grade_source: str) -> list[Report]:
    """Unsaved. A report has no `matn_start` yet unless the sheet gives its isnad."""
    used = set(layout.columns.values())
    chapters: dict[str, Chapter] = {}
    reports = []
    for row in rows:
        fields = {field: one_line(value) for field, value in row.fields.items()}
        report = Report(
            position=row.number,
            number=one_line(row.id) or str(row.number),
            text=one_line(row.text),
            book=(fields["collection"][:LONGEST_BOOK].strip() or "—") if "collection" in fields else "",
            english=fields.get("english", ""),
            own_topic=fields.get("topic", ""),
            cells=[
                [clean(layout.headings[column]) or column_letter(column), clean(cell)]
                for column, cell in enumerate(row.cells)
                if column not in used and cell.strip()
            ],
        )
        if fields.get("grade"):
            report.grade, report.grade_source = fields["grade"], fields.get("grade_source") or grade_source
        if title := fields.get("chapter"):
            report.chapter = chapters.setdefault(title, Chapter(number=len(chapters) + 1, title=title))
        reports.append(report)
    if "isnad" in layout.columns:
        _take_isnads(reports, [one_line(row.fields["isnad"]) for row in rows])
    return reports


def _take_isnads(reports: Sequence[Report], isnads: Sequence[str]) -> None:
    """The text column holds either whole reports, which then begin with their isnads, or the matns alone."""
    given = [
        (report, isnad, tokenise(isnad).with_waw_attached()) for report, isnad in zip(reports, isnads, strict=True)
    ]
    given = [each for each in given if len(each[2])]
    apart = []
    for report, isnad, chain in given:
        words = tokenise(report.text).with_waw_attached()
        if not words.letters.startswith(chain.letters):
            apart.append((report, isnad))
        else:
            report.matn_start = int(words.starts[len(chain)]) if len(words) > len(chain) else len(report.text)
    if 2 * len(apart) > len(given):
        for report, isnad in apart:
            report.text, report.matn_start = f"{isnad} {report.text}", len(isnad) + 1


def column_letter(column: int) -> str:
    rest, last = divmod(column, 26)
    return (column_letter(rest - 1) if rest else "") + chr(ord("A") + last)
