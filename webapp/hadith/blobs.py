"""Uploaded files, indexes, models and graphs, kept in the database so that a worker needs no shared disk."""

from typing import Literal

from webapp.database import copy_rows, fetch_binary
from webapp.hadith.models import Blob, Collection, Installation, Training

Owner = Collection | Training | Installation
Kind = Literal["file", "index", "model", "graph"]


def keep(owner: Owner, kind: Kind, data: bytes) -> None:
    drop(owner, kind)
    copy_rows(Blob, (str(owner._meta.model_name), "kind", "data"), [(owner.pk, kind, data)])


def drop(owner: Owner, kind: Kind) -> None:
    owner.blobs.filter(kind=kind).delete()


def find(owner: Owner, kind: Kind) -> int | None:
    """A blob never changes, so its id can be a cache's key."""
    return owner.blobs.filter(kind=kind).values_list("pk", flat=True).first()


def read(pk: int | None) -> bytes:
    """Empty if there is none."""
    rows = fetch_binary(Blob.objects.filter(pk=pk or 0).values_list("data"))
    return rows[0][0] if rows else b""


def load(owner: Owner, kind: Kind) -> bytes:
    return read(find(owner, kind))
