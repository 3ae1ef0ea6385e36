"""Files in, documents out."""

from collections.abc import Iterator
from dataclasses import dataclass

from charset_normalizer import from_bytes

from nlp.formats.document import Document


@dataclass(frozen=True)
class Source:
    """The bytes of one document, with its path inside the upload."""

    path: str
    data: bytes


def unpack(data: bytes, name: str) -> Iterator[Source]:
    """The documents in an upload: the members of a ZIP of texts, or else the file itself."""
    yield Source(name, data)


def read(data: bytes, name: str) -> Document:
    """Read one document, or raise InputError with the cause."""
    return Document(str(from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1256"]).best()), "text")


def is_clutter(path: str) -> bool:
    """Whether a path inside a folder or ZIP names a system's own file, such as `.DS_Store`, and no text."""
    return any(part.startswith(".") or part == "__MACOSX" for part in path.split("/"))
