"""From uploaded files to manuscripts. Each document commits with its outcome, so a retry goes on from there."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import timedelta
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

from django.db import transaction
from django.db.models.functions import Now

from nlp import formats
from nlp.formats.document import Metadata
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
from webapp.texts.models import Ascription, Author, Original, Upload, WaitingFile
from webapp.texts.naming import Folder, read_folders, title_of

# Up to this size, plain text is imported in less time than a progress bar takes to appear.
AT_ONCE_BYTES = 300_000
KEPT_UNREAD = timedelta(days=30)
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
    if not upload.waiting.exists():
        raise InputError(_("The files of this upload are no longer kept. Upload them again."))
    attempt.progress(_("Opening the files"), 0)
    # Which folders name authors depends on all the paths, so the files are unpacked once to list them.
    groups: dict[str, list[str]] = defaultdict(list)
    for path, source in sources(upload):
        groups["" if source.path == path else path].append(source.path)
    folders = {path: folder for paths in groups.values() for path, folder in read_folders(paths).items()}
    documents = ((source, folders[source.path]) for _path, source in sources(upload))
    import_documents(attempt, documents, sum(map(len, groups.values())))


def clear_out() -> None:
    """An upload that failed or was cancelled can be taken up again for a while. After that its files go."""
    WaitingFile.objects.filter(upload__job__finished_at__lt=Now() - KEPT_UNREAD).delete()


def sources(upload: Upload) -> Iterator[tuple[str, formats.Source]]:
    """Each document, with the path of the uploaded file that it is or is in."""
    for pk, path in upload.waiting.order_by("pk").values_list("pk", "path"):
        ((data,),) = fetch_binary(WaitingFile.objects.filter(pk=pk).values_list("data"))
        yield from ((path, source) for source in formats.unpack(data, path))


def import_documents(attempt: Attempt, documents: Iterable[tuple[formats.Source, Folder]], count: int) -> None:
    upload = attempt.job.upload
    for number, (source, folder) in islice(enumerate(documents), upload.outcomes.count(), None):
        path = PurePosixPath(source.path.replace("\0", ""))

        def progress(done: float, number: int = number, name: str = path.name) -> None:
            attempt.progress(_("Reading %(file)s", file=name), (number + done) / count)

        progress(0)
        with attempt.saving():
            outcome: dict[str, Any]
            try:
                outcome = _import(upload, source, path.name, folder, progress)
            except InputError as error:
                outcome = {"problem": error.message}
            upload.outcomes.create(number=number, path=str(path), **outcome)
    attempt.progress(_("Indexing for search"), 1)
    store.settle_index()
    with attempt.finishing():
        upload.waiting.all().delete()


def _import(
    upload: Upload, source: formats.Source, name: str, folder: Folder, progress: Callable[[float], None]
) -> dict[str, Any]:
    if source.problem:
        raise InputError(source.problem)
    project = upload.job.project
    assert project
    document = formats.read(source.data, name)
    # By text, not by bytes: the same file saved in another encoding is the same text.
    twin = project.manuscripts.live().filter(versions__sha256=store.text_hash(document.text)).first()
    if twin:
        return {"manuscript": twin, "is_duplicate": True}
    stated, details = document.metadata, upload.details
    ascription = folder.ascription or details.get("ascription") or Ascription.SECURE
    author = None if ascription == Ascription.UNKNOWN else _author(project, details.get("author", ""), folder, stated)
    manuscript = project.manuscripts.create(
        title=(details.get("title") or stated.title or title_of(name))[:500],
        author=author,
        ascription=Ascription.UNKNOWN if author is None and ascription == Ascription.SECURE else ascription,
        shelfmark=stated.shelfmark[:500],
        date=stated.date[:500],
        edition=stated.edition[:500],
        format=document.format,
    )
    digest = hashlib.sha256(source.data).hexdigest()
    copy_rows(Original, ("manuscript", "name", "sha256", "data"), [(manuscript.pk, name, digest, source.data)])
    store.save_document(upload.job.created_by, manuscript, document, progress)
    return {"manuscript": manuscript}


def _author(project: Project, typed: str, folder: Folder, stated: Metadata) -> Author | None:
    """What the form says goes first, then the folder that the file was put in, then the file itself."""
    named = stated.author or stated.author_key
    if typed:
        return author_named(project, typed)
    if named and (folder.is_alone or folder.author in ("", stated.author_key)):
        return author_named(project, named, stated.author_key or named, stated.died)
    return author_named(project, folder.author, folder.author) if folder.author.strip() else None
