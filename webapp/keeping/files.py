"""Writing a file whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from nlp.messages import InputError, _


@contextmanager
def written_whole(path: Path, overwrite: bool = False) -> Iterator[IO[bytes]]:
    """The file gets its name once all of it is on the disk. Only its owner can read it."""
    _check_free(path, overwrite)
    try:
        handle, name = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name[:100]}.", suffix=".unfinished")
        unfinished = Path(name)
        try:
            with open(handle, "wb") as file:  # noqa: PTH123 - a descriptor, not a path
                yield file
                file.flush()
                os.fsync(handle)
            _name(unfinished, path, overwrite)
        finally:
            unfinished.unlink(missing_ok=True)
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    except OSError as error:
        raise InputError(
            _("%(file)s could not be written (%(reason)s).", file=str(path), reason=error.strerror or str(error))
        ) from error


def _name(unfinished: Path, path: Path, overwrite: bool) -> None:
    try:
        # Unlike a renaming, this fails if the name has been taken meanwhile.
        os.link(unfinished, path)
    except OSError:
        # It also fails where there are no links, as on a memory stick.
        _check_free(path, overwrite)
        unfinished.replace(path)


def _check_free(path: Path, overwrite: bool) -> None:
    if os.path.lexists(path) and not overwrite:
        raise InputError(_("%(file)s exists already. Choose another name, or add --overwrite.", file=str(path)))
    if path.exists() and not path.is_file():
        raise InputError(_("%(file)s is not an ordinary file. Choose another name.", file=str(path)))
