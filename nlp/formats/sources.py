"""Finds the documents in an upload."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from nlp.formats import detection, limits
from nlp.formats.archives import Archive, is_clutter, is_zip
from nlp.messages import InputError, Message, _

NO_TEXTS = _("This ZIP holds no texts. Check that the right folder was packed.")
_EXPORT_RECORDS = ("mets.xml", "metadata.xml", "doc.xml", "log.txt")
_SCANS = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".jp2")


@dataclass(frozen=True)
class Source:
    """The bytes of one document, with its path inside the upload."""

    path: str
    data: bytes
    problem: Message | None = None
    """Why the bytes could not be taken out of the upload. `data` is then empty."""


def unpack(data: bytes, name: str) -> Iterator[Source]:
    """The documents in an upload: the members of a ZIP of texts, or else the file itself. Never raises InputError."""
    return _Unpacker().sources(data, name, "", 1)


class _Unpacker:
    """Archives inside archives draw on the same allowance."""

    def __init__(self) -> None:
        self._bytes = self._members = 0

    def sources(self, data: bytes, name: str, prefix: str, depth: int) -> Iterator[Source]:
        try:
            archive = Archive(data) if is_zip(data) else None
            if archive is None or detection.package_kind(archive):
                yield Source(name, data)
                return
            if depth > limits.MAX_ARCHIVE_DEPTH:
                raise InputError(_("This ZIP lies inside too many other ZIPs. Unpack it and upload its files."))
            self._take(members=len(archive.paths))
            exports = detection.exports(archive)
            paths = loose_paths(archive, exports)
            if len(exports) == 1 and not paths:
                yield Source(name, data)
                return
            if not exports and not paths:
                raise InputError(NO_TEXTS)
            self._take(size=sum(map(archive.size, [*paths, *(page for pages in exports.values() for page in pages)])))
        except InputError as error:
            yield Source(name, b"", error.message)
            return
        for folder, pages in exports.items():
            yield _export(archive, f"{prefix}{folder}.zip" if folder else name, folder, pages)
        for path in paths:
            try:
                member = archive.read(path)
            except InputError as error:
                yield Source(prefix + path, b"", error.message)
            else:
                yield from self.sources(member, prefix + path, f"{prefix}{path.removesuffix('.zip')}/", depth + 1)

    def _take(self, members: int = 0, size: int = 0) -> None:
        if self._members + members > limits.MAX_MEMBERS or self._bytes + size > limits.MAX_UNPACKED_BYTES:
            raise InputError(
                _(
                    "This ZIP unpacks to more than %(size)s MB or %(files)s files. Divide it into smaller ones.",
                    size=limits.MAX_UNPACKED_BYTES // 1_000_000,
                    files=limits.MAX_MEMBERS,
                )
            )
        self._members += members
        self._bytes += size


def loose_paths(archive: Archive, exports: dict[str, list[str]]) -> list[str]:
    """The members that are documents in themselves: not an export's pages, nor its scans, records and copies."""
    pages = {page for paths in exports.values() for page in paths}
    stems = {(folder, PurePosixPath(page).stem) for folder, paths in exports.items() for page in paths}

    def belongs_to_export(path: str) -> bool:
        file = PurePosixPath(path)
        if path in pages or file.name.lower() in _EXPORT_RECORDS:
            return True
        folders = ["/".join(file.parts[:-up]) for up in (1, 2)]
        return any(
            folder in exports
            and (
                file.suffix.lower() in _SCANS
                or (folder, file.stem) in stems
                or detection.markup_kind(archive.peek(path)) in ("alto", "mets")
            )
            for folder in folders
        )

    return [path for path in archive.paths if not is_clutter(path) and not (exports and belongs_to_export(path))]


def _export(archive: Archive, name: str, folder: str, pages: list[str]) -> Source:
    """One export as a ZIP of its own. Its bytes depend on the content alone, so a second upload is noticed."""
    start = f"{folder}/" if folder else ""
    records = [start + record for record in ("METS.xml", "mets.xml", "metadata.xml") if start + record in archive]
    packed = io.BytesIO()
    try:
        limits.check_size(sum(map(archive.size, pages + records)))
        with zipfile.ZipFile(packed, "w") as target:
            for path in pages + records:
                target.writestr(zipfile.ZipInfo(path.removeprefix(start)), archive.read(path), zipfile.ZIP_DEFLATED, 1)
    except InputError as error:
        return Source(name, b"", error.message)
    return Source(name, packed.getvalue())
