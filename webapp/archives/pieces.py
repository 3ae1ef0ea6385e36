"""An archive's file in the database, a piece at a time."""

from collections.abc import Iterator
from functools import partial
from typing import IO

from webapp.archives.models import Archive, Piece
from webapp.database import copy_rows, fetch_binary

_SIZE = 2**22


def keep(archive: Archive, file: IO[bytes]) -> None:
    file.seek(0)
    copy_rows(Piece, ("archive", "data"), ((archive.pk, data) for data in iter(partial(file.read, _SIZE), b"")))
    archive.size = file.tell()
    archive.save(update_fields=["size"])


def read(archive: Archive) -> Iterator[bytes]:
    """Ends early if the archive is deleted meanwhile."""
    for pk in list(archive.pieces.order_by("pk").values_list("pk", flat=True)):
        for (data,) in fetch_binary(Piece.objects.filter(pk=pk).values_list("data")):
            yield data
