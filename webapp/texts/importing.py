"""From uploaded files to manuscripts. Each document commits with its outcome, so a retry goes on from there."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any

from django.db import transaction

from nlp import formats
from nlp.formats.document import Document
from nlp.messages import InputError, _
from webapp.accounts.models import User
from webapp.database import copy_rows, fetch_binary
from webapp.jobs.attempts import Attempt
from webapp.jobs.models import Queue
from webapp.jobs.services import submit
from webapp.projects.models import Project
from webapp.projects.policy import Permission, require
from webapp.texts import store
from webapp.texts.authors import author_named
from webapp.texts.models import Ascription, Manuscript, Original, Upload, WaitingFile
from webapp.texts.naming import Layout, title_of

# Up to this size, plain text is imported in less time than a progress bar takes to appear.
AT_ONCE_BYTES = 300_000
_SLOW_FOR_THEIR_SIZE = (b"PK", b"%PDF")


@transaction.atomic
def start_upload(
    user: User, project: Project, files: Iterable[tuple[str, bytes]], details: Mapping[str, str]
) -> Upload:
    """`files` are paths with their bytes. `details` may give a title, an author and an ascription."""
    require(user, Permission.EDIT, project)
    files = [(path, data) for path, data in files if not formats.is_clutter(path)]
    if not files:
        raise InputError(_("Choose at least one file, or paste a text."))
    is_small = sum(len(data) for _path, data in files) <= AT_ONCE_BYTES
    at_once = is_small and not any(data.startswith(_SLOW_FOR_THEIR_SIZE) for _path, data in files)
    job = submit(user, project, "upload", Queue.IMPORTS, at_once=at_once)
    upload = Upload.objects.create(job=job, details=dict(details))
    keep_waiting(upload, files)
    return upload


def keep_waiting(upload: Upload, files: Iterable[tuple[str, bytes]]) -> None:
    rows = ((upload.pk, path.replace("\0", ""), data) for path, data in files)
    copy_rows(WaitingFile, ("upload", "path", "data"), rows)


def perform(attempt: Attempt) -> None:
    upload = attempt.job.upload
    attempt.progress(_("Opening the files"), 0)
    # Which folders name authors depends on all the paths, so the files are unpacked once to list them.
    layout = Layout([source.path for source in sources(upload)])
    import_sources(attempt, sources(upload), layout)


def sources(upload: Upload) -> Iterator[formats.Source]:
    for pk, path in upload.waiting.order_by("pk").values_list("pk", "path"):
        ((data,),) = fetch_binary(WaitingFile.objects.filter(pk=pk).values_list("data"))
        try:
            yield from formats.unpack(data, path)
        except InputError as error:
            yield formats.Source(path, b"", error.message)


def import_sources(attempt: Attempt, documents: Iterable[formats.Source], layout: Layout) -> None:
    upload = attempt.job.upload
    finished = upload.outcomes.count()
    for number, source in enumerate(documents):
        if number < finished:
            continue
        stage = _("Reading %(file)s", file=PurePosixPath(source.path).name)

        def progress(done: float, number: int = number, stage: Any = stage) -> None:
            attempt.progress(stage, (number + done) / layout.count)

        progress(0)
        with attempt.saving():
            outcome: dict[str, Any]
            try:
                outcome = _import(upload, source, layout, progress)
            except InputError as error:
                outcome = {"problem": error.message}
            upload.outcomes.create(number=number, path=source.path.replace("\0", ""), **outcome)
    attempt.progress(_("Indexing for search"), 1)
    store.settle_index()
    with attempt.finishing():
        upload.waiting.all().delete()


def _import(
    upload: Upload, source: formats.Source, layout: Layout, progress: Callable[[float], None]
) -> dict[str, Any]:
    if source.problem:
        raise InputError(source.problem)
    project = upload.job.project
    assert project
    digest = hashlib.sha256(source.data).hexdigest()
    document = formats.read(source.data, PurePosixPath(source.path).name)
    # By text, not by bytes: the same file saved in another encoding is the same text.
    twin = project.manuscripts.live().filter(versions__sha256=store.text_hash(document.text)).first()
    if twin:
        return {"manuscript": twin, "is_duplicate": True}
    manuscript = _describe(project, source.path, document, upload.details, layout)
    name = PurePosixPath(source.path.replace("\0", "")).name
    copy_rows(Original, ("manuscript", "name", "sha256", "data"), [(manuscript.pk, name, digest, source.data)])
    store.save_document(upload.job.created_by, manuscript, document, progress)
    return {"manuscript": manuscript}


def _describe(
    project: Project, path: str, document: Document, details: Mapping[str, str], layout: Layout
) -> Manuscript:
    """What the form says goes first, then the folder that the file was put in, then the file itself."""
    stated = document.metadata
    folder, folder_ascription = layout.folder_of(path)
    if details.get("author"):
        author = author_named(project, details["author"])
    elif folder and folder != stated.author_key:
        author = author_named(project, folder)
    elif stated.author or stated.author_key:
        author = author_named(project, stated.author or stated.author_key, stated.author_key, stated.died)
    else:
        author = None
    ascription = folder_ascription or details.get("ascription") or Ascription.SECURE
    if author is None and ascription == Ascription.SECURE:
        ascription = Ascription.UNKNOWN
    return project.manuscripts.create(
        title=(details.get("title") or stated.title or title_of(path))[:500],
        author=None if ascription == Ascription.UNKNOWN else author,
        ascription=ascription,
        shelfmark=stated.shelfmark[:500],
        date=stated.date[:500],
        edition=stated.edition[:500],
        format=document.format,
    )
