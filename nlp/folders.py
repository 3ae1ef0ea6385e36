"""Works from files and folders on disk."""

import re
from pathlib import Path

from nlp import files, formats
from nlp.formats.document import Document
from nlp.formats.limits import MAX_FILE_BYTES
from nlp.messages import InputError, _
from nlp.works import Author, Work

_DEATH_YEAR = re.compile(r"(\d{4})[A-Z]")


def death_year(name: str) -> int | None:
    """A name in OpenITI's form, such as `0505Ghazali`, begins with the year of death."""
    year = _DEATH_YEAR.match(name)
    return int(year[1]) if year else None


def read_file(path: Path) -> Document:
    data = files.read_bytes(path, MAX_FILE_BYTES)
    try:
        return formats.read(data, path.name)
    except InputError as error:
        raise InputError(_("%(file)s: %(problem)s", file=str(path), problem=error.message)) from error


def read_work(path: Path, author: Author | None = None) -> Work:
    return Work.from_text(read_file(path).text, path.name, author, id=str(path))


def read_author(folder: Path, atlas_id: str = "") -> list[Work]:
    """The works in one author's folder."""
    name = folder.resolve().name
    author = Author(name, death_year(name), atlas_id)
    return [read_work(path, author) for path in files_in(folder)]


def read_authors(folder: Path) -> list[Work]:
    """The works in a folder that holds a folder for each author."""
    folders = [path for path in sorted(folder.iterdir()) if path.is_dir() and not formats.is_clutter(path.name)]
    if not folders:
        raise InputError(
            _("%(folder)s must hold a folder for each author, with a file for each work.", folder=str(folder))
        )
    return [work for path in folders for work in read_author(path)]


def files_in(folder: Path) -> list[Path]:
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not formats.is_clutter(path.relative_to(folder).as_posix())
    ]
