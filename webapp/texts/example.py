"""The al-Ghazali example: works that are surely his beside those whose ascription scholars dispute.

The texts are OpenITI's (Romanov, Savant, Miller and others; CC BY-NC-SA). They are fetched, not shipped.
"""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from urllib.request import urlopen

from django.db import transaction
from django.utils.translation import gettext

from nlp.folders import files_in
from nlp.formats import Source
from nlp.messages import InputError, _
from webapp import environment
from webapp.accounts.models import User
from webapp.jobs.attempts import Attempt
from webapp.jobs.models import Queue
from webapp.jobs.services import attend, submit
from webapp.projects.models import Project
from webapp.projects.policy import Permission, require
from webapp.projects.services import create_project
from webapp.texts import importing
from webapp.texts.authors import author_named
from webapp.texts.models import Ascription, Upload
from webapp.texts.naming import Folder

COMMIT = "6290621b58e063ed1aa47ffd0a6fc1630191e7cb"
AUTHOR = "0505Ghazali"
WORKS = {
    "0505Ghazali.Fadaih.JK000345-ara1": Ascription.SECURE,
    "0505Ghazali.Iqtisad.Shamela0009217-ara1": Ascription.SECURE,
    "0505Ghazali.Mankhul.Shamela0003960-ara1": Ascription.SECURE,
    "0505Ghazali.Munqidh.Shamela0009246-ara1": Ascription.SECURE,
    "0505Ghazali.Mustasfa.Shamela0005459-ara1": Ascription.SECURE,
    "0505Ghazali.Tahafut.Shamela0011055-ara1": Ascription.SECURE,
    "0505Ghazali.KimiyaSacada.Shamela0009261-ara1": Ascription.DISPUTED,
    "0505Ghazali.MacarijQuds.JK000061-ara1": Ascription.DISPUTED,
    "0505Ghazali.MishkatAnwar.JK009401-ara1": Ascription.DISPUTED,
    "0505Ghazali.SirrCalamin.JK009402-ara1": Ascription.DISPUTED,
}
NOT_THERE = _("None of the example's files is there. Their names look like %(name)s.", name=next(iter(WORKS)))
_LARGEST_FILE = 20_000_000


@transaction.atomic
def start_example(user: User, files: Iterable[tuple[str, bytes]] = (), project: Project | None = None) -> Upload:
    """Without files, they are downloaded. Without a project, one is made."""
    project = project or create_project(
        user,
        gettext("Al-Ghazali and pseudo-Ghazali"),
        gettext(
            "Six works that are surely al-Ghazali's, and four whose ascription is disputed in whole or in part. "
            "The texts are OpenITI's (Romanov, Savant, Miller and others), under CC BY-NC-SA."
        ),
    )
    require(user, Permission.EDIT, project)
    author_named(project, gettext("al-Ghazali"), AUTHOR)
    upload = Upload.objects.create(job=submit(user, project, "example", Queue.IMPORTS))
    importing.keep_waiting(upload, files)
    return upload


def load_example(user: User, source: Path | None = None) -> Upload:
    """The same without a worker, for the command line. A failure leaves no project behind."""
    paths = (
        []
        if source is None
        else [source]
        if source.is_file()
        else [path for path in files_in(source) if is_example(path.name)]
    )
    if source and not paths:
        raise InputError(NOT_THERE)
    upload = start_example(user, [(path.name, path.read_bytes()) for path in paths])
    try:
        attend(upload.job)
    except InputError:
        Project.objects.filter(jobs=upload.job).delete()
        raise
    return upload


def is_example(path: str) -> bool:
    return _work(path) in WORKS


def _work(path: str) -> str:
    # OpenITI adds an extension to a file as its annotation proceeds.
    return ".".join(PurePosixPath(path).name.split(".")[:3]) if not path.endswith(".yml") else ""


def perform(attempt: Attempt) -> None:
    upload = attempt.job.upload
    if upload.waiting.exists():
        found = {
            _work(source.path): source.data for _path, source in importing.sources(upload) if is_example(source.path)
        }
        if not found:
            raise InputError(NOT_THERE)
    else:
        found = _download(attempt)
    missing = _("This file of the example was not among those given.")
    documents = [
        (Source(name, found.get(name, b""), None if name in found else missing), Folder(ascription=ascription))
        for name, ascription in WORKS.items()
    ]
    importing.import_documents(attempt, documents, len(documents))


def _download(attempt: Attempt) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    attempt.progress(_("Fetching the texts from OpenITI"), 0)
    try:
        with ThreadPoolExecutor(4) as pool:
            for name, data in zip(WORKS, pool.map(_fetch, WORKS), strict=True):
                attempt.progress(_("Fetching the texts from OpenITI"), len(found) / len(WORKS))
                found[name] = data
    except (OSError, HTTPException) as error:
        raise InputError(
            _(
                "The texts could not be fetched from OpenITI (%(reason)s); this server may be offline. "
                "You can upload the files instead, or give their folder to `tahqiq example --from`.",
                reason=str(getattr(error, "reason", error)),
            )
        ) from error
    return found


def _fetch(name: str) -> bytes:
    book = name.rpartition(".")[0]
    with urlopen(f"{environment.OPENITI_URL}/0525AH/{COMMIT}/data/{AUTHOR}/{book}/{name}", timeout=20) as response:
        return bytes(response.read(_LARGEST_FILE))
