"""Installing the six books for the whole site. Installing again adds the chapters that are missing, and no more."""

import io
import zipfile
from collections import Counter
from collections.abc import Iterable
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from django.core.exceptions import PermissionDenied
from django.db import transaction

from nlp.formats.characters import one_line, western_digits
from nlp.hadith import corpus
from nlp.hadith.parallels import Index
from nlp.hadith.topics.knowledge import KnowledgeGraph
from nlp.hadith.topics.scheme import TOPICS
from nlp.messages import InputError, _
from nlp.sheets import MAX_BYTES
from nlp.specs import Progress
from webapp import environment
from webapp.accounts.models import User
from webapp.hadith import blobs, parallels, store
from webapp.hadith.models import Blob, Chapter, Collection, Installation, Kind, LeftOut, Report
from webapp.hadith.store import within
from webapp.jobs.attempts import Attempt
from webapp.jobs.models import ACTIVE, Queue
from webapp.jobs.services import attend, submit

_ROWS_A_CHAPTER = 200_001
_HIGHEST_CHAPTER = 10_000


def require_admin(user: User) -> None:
    if not user.is_admin:
        raise PermissionDenied


@transaction.atomic
def start_install(user: User, archive: bytes | None = None) -> Installation:
    """Without the corpus's ZIP, it is downloaded."""
    require_admin(user)
    # Any one row will do as a lock, so that two clicks cannot start two installations.
    User.objects.select_for_update(no_key=True).order_by("pk").first()
    if Installation.objects.filter(job__state__in=ACTIVE).exists():
        raise InputError(_("The six books are being installed already."))
    if archive is not None and not zipfile.is_zipfile(io.BytesIO(archive)):
        raise InputError(_("Give the LK Hadith Corpus as its folder or as a ZIP file."))
    Blob.objects.filter(installation__isnull=False, kind="file").delete()
    installation = Installation.objects.create(job=submit(user, None, "hadith-install", Queue.IMPORTS))
    if archive:
        blobs.keep(installation, "file", archive)
    return installation


def install(user: User, source: Path | None = None) -> Installation:
    """The same for the command line."""
    archive = None if source is None else source.read_bytes() if source.is_file() else packed_folder(source)
    attend(job := start_install(user, archive).job)
    return Installation.objects.get(pk=job.pk)


def as_archive(files: list[tuple[str, bytes]]) -> bytes:
    """An upload is the corpus's ZIP, or the files of its folder."""
    return files[0][1] if len(files) == 1 and "/" not in files[0][0] else _packed(files)


def packed_folder(folder: Path) -> bytes:
    return _packed((path.absolute().as_posix(), path.read_bytes()) for path in folder.rglob("Chapter*.csv"))


def _packed(files: Iterable[tuple[str, bytes]]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, data in files:
            archive.writestr(path, data)
    return packed.getvalue()


def latest() -> Installation | None:
    """The one that made the library what it is."""
    return Installation.objects.filter(job__state="done").order_by("pk").last()


def perform(attempt: Attempt) -> None:
    installation, progress = attempt.job.installation, attempt.progress
    archive = blobs.load(installation, "file") or _download(within(progress, 0, 0.05))
    read = corpus.read_corpus(archive, within(progress, 0.05, 0.2))
    if not read.collections:
        raise InputError(_("No report could be read. %(problem)s", problem=read.unread[0].message))
    # One transaction, so that nobody sees a library without its parallels.
    with attempt.finishing():
        share = 0.35 / len(read.collections)
        for done, book in enumerate(read.collections):
            installation.added += _add_book(book, within(progress, 0.2 + done * share, 0.2 + (done + 1) * share))
        installation.save(update_fields=["added"])
        LeftOut.objects.bulk_create(
            LeftOut(installation=installation, file=each.file, row=each.row, reason=each.reason) for each in read.unread
        )
        _relate(installation, within(progress, 0.55, 1))
        blobs.drop(installation, "file")
        store.settle()


def _download(progress: Progress) -> bytes:
    stage = _("Fetching the six books")
    progress(stage, 0)
    data = bytearray()
    try:
        with urlopen(environment.HADITH_URL or corpus.ZIP_URL, timeout=20) as response:
            while len(data) <= MAX_BYTES and (part := response.read(2**18)):
                data += part
                progress(stage, len(data) / (len(data) + (response.length or 2**23)))
    except (OSError, HTTPException) as error:
        raise InputError(
            _(
                "The six books could not be fetched (%(reason)s); this server may be offline. "
                "Upload the corpus's ZIP file instead, or give it to `tahqiq hadith-install --from`.",
                reason=str(getattr(error, "reason", error)),
            )
        ) from error
    if not zipfile.is_zipfile(io.BytesIO(data)):
        raise InputError(_("What was fetched is not a whole ZIP file. Try again, or upload the corpus's ZIP file."))
    return bytes(data)


def _add_book(book: corpus.Collection, progress: Progress) -> int:
    details = {"kind": Kind.BOOK, "name": book.english, "arabic": book.arabic}
    collection = Collection.objects.get_or_create(project=None, slug=book.id, defaults=details)[0]
    there = set(collection.chapters.values_list("number", flat=True))
    uses = Counter(map(address_part, collection.reports.values_list("number", flat=True)))
    reports = []
    for source in book.chapters:
        if (number := int(source.number)) in there or number > _HIGHEST_CHAPTER:
            continue
        topic = TOPICS[source.topic].english if source.topic else ""
        chapter = Chapter(number=number, title=source.arabic, english=source.english, topic=topic)
        for each in source.reports:
            uses[key := address_part(each.number)] += 1
            report = _report(each, book.split_checked)
            report.chapter, report.position = chapter, number * _ROWS_A_CHAPTER + each.row
            report.key = key if uses[key] == 1 else f"{key}.{uses[key]}"
            reports.append(report)
    store.find_boundaries(reports, within(progress, 0, 0.5))
    store.save_reports(collection, reports, within(progress, 0.5, 1))
    return len(reports)


def address_part(number: str, kept: str = "") -> str:
    return "".join(each if each.isalnum() or each in kept else "-" for each in western_digits(number[:40])) or "0"


def _report(source: corpus.Report, is_split_checked: bool) -> Report:
    report = Report(
        number=source.number,
        text=one_line(source.text),
        english=source.english,
        section=source.section_arabic,
        section_english=source.section_english,
    )
    if is_split_checked and source.matn_start is not None:
        report.matn_start = len(report.text) - len(one_line(source.text[source.matn_start :]))
    if source.grade:
        report.grade = " · ".join(filter(None, (source.grade.english, source.grade.arabic)))
        report.grade_source = source.grade.source
    return report


def _relate(installation: Installation, progress: Progress) -> None:
    """The index of each book, the parallels among them all, and the graph of their terms and topics."""
    books, indexes = list(Collection.objects.books()), []
    everything, topics = parallels.Matns([], [], []), []
    for done, book in enumerate(books):
        rows = book.reports.order_by("position").values_list("pk", "text", "matn_start", "chapter__topic")
        ids, texts, starts, own_topics = map(list, zip(*rows, strict=True)) if book.size else ([], [], [], [])
        share = within(progress, 0.15 * done / len(books), 0.15 * (done + 1) / len(books))
        indexes.append(parallels.Matns(ids, texts, starts).index(share))
        blobs.keep(book, "index", indexes[-1].to_bytes())
        everything.ids += ids
        everything.texts += texts
        everything.starts += starts
        topics += own_topics
    links = everything.links(Index.join(indexes), within(progress, 0.15, 0.55))
    parallels.save_links(Report.objects.filter(collection__project=None), links)
    Blob.objects.filter(installation__isnull=False, kind="graph").delete()
    filed = [row for row in zip(everything.texts, topics, everything.starts, strict=True) if row[1]]
    if len({topic for _text, topic, _start in filed}) > 1:
        stage = _("Linking terms and topics")
        texts, topics, starts = map(list, zip(*filed, strict=True))
        graph = KnowledgeGraph.build(
            texts, topics, starts, progress=lambda _stage, done: progress(stage, 0.55 + 0.45 * done)
        )
        blobs.keep(installation, "graph", graph.to_bytes())
