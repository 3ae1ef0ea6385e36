"""Filling a project's collection with its reports: from a sheet, from the library, or by cutting a manuscript."""

import hashlib
import re
from bisect import bisect_right
from collections.abc import Sequence

from nlp.formats.characters import one_line
from nlp.formats.document import Document
from nlp.hadith.isnad.cutting import cut
from nlp.hadith.table import MAX_CHARACTERS, Unread, read_rows
from nlp.messages import InputError, _
from nlp.sheets import read_sheet
from nlp.specs import Progress
from webapp.accounts.models import User
from webapp.database import copy_rows
from webapp.hadith import blobs, sheets, store
from webapp.hadith.models import Chapter, Collection, Kind, LeftOut, Report
from webapp.hadith.store import within
from webapp.texts import store as texts
from webapp.texts.models import Original
from webapp.texts.services import hold

_NUMBER_BEFORE = re.compile(r"(\d+)[^\w\n]*$")


def gather(user: User, collection: Collection, progress: Progress) -> None:
    """Call inside a transaction."""
    progress(_("Reading the reports"), 0)
    reports, unread = _READERS[Kind(collection.kind)](collection)
    sheets.check_size(len(reports))
    if not reports:
        raise InputError(
            _("No report could be read. %(problem)s", problem=unread[0].message)
            if unread
            else _("No report was found. A text is cut wherever a chain of narrators opens.")
            if collection.kind == Kind.CUT
            else _("There are no reports below the header.")
        )
    store.find_boundaries(reports, within(progress, 0.1, 0.5))
    if not collection.manuscript:
        _write_manuscript(user, collection, reports, within(progress, 0.5, 0.7))
    store.save_reports(collection, reports, within(progress, 0.7, 1))
    left_out = (LeftOut(collection=collection, file=each.file, row=each.row, reason=each.reason) for each in unread)
    LeftOut.objects.bulk_create(left_out, 2000)


def _from_sheet(collection: Collection) -> tuple[list[Report], list[Unread]]:
    sheet = collection.sheet
    cells = read_sheet(blobs.load(collection, "file"), sheet.name)
    layout = sheets.layout_of(cells, sheet.header, sheet.columns)
    rows, unread = read_rows(cells, layout, sheet.name)
    return sheets.reports_of(rows, layout, sheet.grade_source or sheet.name), unread


def _from_library(collection: Collection) -> tuple[list[Report], list[Unread]]:
    chapters: dict[int, Chapter] = {}
    reports = []
    for position, source in enumerate(Report.objects.filter(pk__in=collection.copied_ids).shown(), 1):
        report = Report(position=position, **{name: getattr(source, name) for name in store.CARRIED})
        report.number = f"{source.collection.slug}:{source.key}"
        report.book = source.collection.name
        if own := source.chapter:
            copy = Chapter(number=len(chapters) + 1, title=own.title, english=own.english, topic=own.topic)
            report.chapter = chapters.setdefault(own.pk, copy)
        reports.append(report)
    return reports, []


def _from_manuscript(collection: Collection) -> tuple[list[Report], list[Unread]]:
    version = hold(collection.text.pk).version
    text = "".join(texts.load_pieces(version))
    headings = list(version.headings.values_list("start", "end"))
    chapters = [Chapter(number=n, title=one_line(text[start:end])[:500]) for n, (start, end) in enumerate(headings, 1)]
    spans = cut(text)
    numbers = [_NUMBER_BEFORE.search(text, max(start - 20, 0), start) for start, _end in spans]
    # Where the edition numbers its reports, a count of our own among them would be taken for the edition's.
    is_numbered = 2 * sum(map(bool, numbers)) > len(spans)
    reports, unread, last = [], [], ""
    for position, ((start, end), found) in enumerate(zip(spans, numbers, strict=True), 1):
        above = bisect_right(headings, start, key=lambda heading: heading[0])
        if above < len(headings):
            end = start + len(text[start : min(end, headings[above][0])].rstrip())
        last = found[1] if found else last
        if end - start > MAX_CHARACTERS:
            reason = _("No new chain opens for more than %(limit)s characters.", limit=MAX_CHARACTERS)
            unread.append(Unread(collection.title, position, reason))
            continue
        number = str(position) if not is_numbered else last if found else f"{last}+"
        chapter = chapters[above - 1] if above else None
        reports.append(Report(position=position, number=number, text=text[start:end], start=start, chapter=chapter))
    return reports, unread


_READERS = {Kind.SHEET: _from_sheet, Kind.COPY: _from_library, Kind.CUT: _from_manuscript}


def _write_manuscript(user: User, collection: Collection, reports: Sequence[Report], progress: Progress) -> None:
    """Its text is the reports, one paragraph each."""
    assert collection.project
    start = 0
    for report in reports:
        report.start, start = start, start + len(report.text) + 1
    document = Document("\n".join(report.text for report in reports), "reports")
    manuscript = collection.project.manuscripts.create(title=collection.name, format=document.format)
    name, data = (
        (collection.sheet.name, blobs.load(collection, "file"))
        if collection.kind == Kind.SHEET
        else (f"{collection.name}.txt", document.text.encode())
    )
    digest = hashlib.sha256(data).hexdigest()
    copy_rows(Original, ("manuscript", "name", "sha256", "data"), [(manuscript.pk, name, digest, data)])
    blobs.drop(collection, "file")
    texts.save_document(user, manuscript, document, lambda done: progress(_("Storing the reports"), done))
    texts.settle_index()
    collection.manuscript = manuscript
    collection.save(update_fields=["manuscript"])
