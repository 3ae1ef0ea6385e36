"""The archive's file: a gzip stream of JSON lines. The first lists the tables, and each of the others is a row.

Where a column holds bytes, the row has their count, and the bytes themselves follow its line.
"""

import gzip
import io
import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Annotated, Any

import msgspec

import nlp
from nlp.formats.limits import MAX_FILE_BYTES, MAX_UNPACKED_BYTES
from nlp.messages import InputError, Message, _

FORMAT = 1
"""Raised whenever an earlier release could not import the archive whole. See docs/keeping-data.md."""
EXTENSION = ".tahqiq"
MOST_ROWS = 20_000_000
LONGEST_ROW = 200_000_000
# Beyond what any upload may unpack to, an archive must be about as dense as real ones are.
_MOST_GROWTH = 20
_KIND = "Tahqiq project archive"
_CHUNK = 2**20
_LONGEST_HEADING = 2**16


class Section(msgspec.Struct, forbid_unknown_fields=True):
    table: str
    columns: list[str]
    rows: Annotated[int, msgspec.Meta(ge=0)]


class Heading(msgspec.Struct):
    """What the first line of every format has."""

    kind: str
    format: int
    release: Annotated[str, msgspec.Meta(max_length=40)]


class Contents(Heading):
    sections: list[Section]


def damaged(reason: Message | str) -> InputError:
    return InputError(
        _(
            "This archive is damaged, and nothing was imported (%(reason)s). Copy or export it again.",
            reason=reason if isinstance(reason, Message) else ascii(reason[:200])[1:-1],
        )
    )


def _check_rows(sections: Sequence[Section]) -> None:
    if sum(section.rows for section in sections) > MOST_ROWS:
        raise InputError(_("An archive may hold %(limit)s rows, and this one has more.", limit=MOST_ROWS))


def _check_part(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(_("One item of the project is larger than an archive's %(limit)s MB.", limit=limit // 10**6))


def _check_whole(unpacked: int, packed: int) -> None:
    limit = max(MAX_UNPACKED_BYTES, _MOST_GROWTH * packed)
    if unpacked > limit:
        raise InputError(_("This archive unpacks to more than its limit of %(limit)s MB.", limit=limit // 10**6))


class Writer:
    """It keeps the reader's limits, so that no archive is handed out that could not come in again."""

    def __init__(self, output: IO[bytes]) -> None:
        self._output = output

    def write(self, values: Any) -> None:
        attached = [value for value in values if isinstance(value, bytes)]
        line = msgspec.json.encode([len(value) if isinstance(value, bytes) else value for value in values])
        _check_part(len(line) + 1, LONGEST_ROW)
        self._output.write(line + b"\n")
        for data in attached:
            _check_part(len(data), MAX_FILE_BYTES)
            self._output.write(data)


@contextmanager
def writing(file: IO[bytes], sections: list[Section]) -> Iterator[Writer]:
    _check_rows(sections)
    # With no name and no time in it, the same project gives the same bytes.
    with io.BufferedWriter(gzip.GzipFile("", "wb", 2, file, mtime=0), _CHUNK) as output:
        output.write(msgspec.json.encode(Contents(_KIND, FORMAT, nlp.__version__, sections)) + b"\n")
        yield Writer(output)
        unpacked = output.tell()
    _check_whole(unpacked, file.tell())


class Reader:
    """Making one reads only the first line, so it is a quick way to refuse a file that is no archive."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._size = file, file.seek(0, os.SEEK_END)
        self.position = 0
        """How many bytes of rows have been read."""
        file.seek(0)
        self._input = gzip.GzipFile(fileobj=file, mode="rb")
        try:
            line = self._input.readline(_LONGEST_HEADING)
            heading = msgspec.json.decode(line, type=Heading)
        except EOFError:
            raise damaged(_("its end is missing")) from None
        except (gzip.BadGzipFile, zlib.error, ValueError, RecursionError):
            heading = None
        if heading is None or heading.kind != _KIND:
            raise InputError(_("This file is not a project's archive. Export one from the project's settings."))
        if heading.format > FORMAT:
            raise InputError(
                _(
                    "This archive was made by a newer Tahqiq (%(release)s) than this site's. Have the site upgraded.",
                    release=heading.release,
                )
            )
        try:
            self.sections = msgspec.json.decode(line, type=Contents).sections
        except ValueError as error:
            raise damaged(str(error)) from error
        _check_rows(self.sections)

    @property
    def done(self) -> float:
        return self._file.tell() / self._size

    def verify(self) -> Iterator[float]:
        """Reads it all for gzip's checksum and the limit on its size, and tells how far it has got."""
        start = self._input.tell()
        try:
            while self._input.read(_CHUNK):
                _check_whole(self._input.tell(), self._size)
                yield self.done
        except EOFError:
            raise damaged(_("its end is missing")) from None
        except (gzip.BadGzipFile, zlib.error):
            raise damaged(_("its checksum does not match")) from None
        self._input.seek(start)

    def line(self) -> bytes:
        line = self._input.readline(LONGEST_ROW + 1)
        _check_part(len(line), LONGEST_ROW)
        if not line.endswith(b"\n"):
            raise damaged(_("its end is missing"))
        self.position += len(line)
        return line

    def attached(self, size: int) -> bytes:
        _check_part(size, MAX_FILE_BYTES)
        data = self._input.read(size)
        if len(data) < size:
            raise damaged(_("its end is missing"))
        self.position += size
        return data

    def finish(self) -> None:
        if self._input.read(1):
            raise damaged(_("it goes on after its last row"))
