"""ZIP files, read within the limits."""

import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable

from nlp.formats import limits
from nlp.formats.characters import clean
from nlp.messages import InputError, _

DAMAGED = _("This file is damaged or incomplete. Save or download it again, and upload the new copy.")
PROTECTED = _("This file is protected by a password. Open it with the password and save a copy without one.")

_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, OverflowError)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_LISTED_MEMBER = b"PK\x01\x02"
_PARTS_A_DOCUMENT = 25
_CLUTTER = re.compile(
    r"(?:^|/)(?:\.(?!\.?/)|__MACOSX(?:/|$)|~\$|(?:thumbs\.db|desktop\.ini|(?:readme|licen[cs]e)(?:\.\w+)?)$)"
    r"|\.ya?ml$|text_questionnaire\.md$",
    re.IGNORECASE,
)


def is_clutter(path: str) -> bool:
    """Whether a path inside a folder or ZIP names no text: a system's own file, or OpenITI's README and `.yml`."""
    return bool(_CLUTTER.search(path))


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08"))


def in_natural_order(paths: Iterable[str]) -> list[str]:
    """`page_2` comes before `page_10`."""

    def key(path: str) -> list[str | int]:
        pieces = re.split(r"(\d{1,18})", path.casefold())
        return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]

    return sorted(paths, key=key)


class Archive:
    def __init__(self, data: bytes) -> None:
        too_many = InputError(
            _("This ZIP holds more than %(limit)s files. Divide it into smaller ones.", limit=limits.MAX_MEMBERS)
        )
        # zipfile reads the whole list before it can be counted. This count takes in the parts of Word files too.
        if data.count(_LISTED_MEMBER) > _PARTS_A_DOCUMENT * limits.MAX_MEMBERS:
            raise too_many
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except (*_FAULTS, NotImplementedError) as error:
            raise InputError(DAMAGED) from error
        if len(self._zip.infolist()) > limits.MAX_MEMBERS:
            raise too_many
        self._members: dict[str, zipfile.ZipInfo] = {}
        for member in self._zip.infolist():
            if member.filename and not member.filename.endswith(("/", "\\")):
                self._members[_path(member)] = member
        self.paths = in_natural_order(self._members)
        self._taken = self._tags = 0

    def __contains__(self, path: str) -> bool:
        return path in self._members

    def size(self, path: str) -> int:
        return self._members[path].file_size

    def read(self, path: str) -> bytes:
        """A member that is a document in itself."""
        if path not in self._members:
            raise InputError(DAMAGED)
        limits.check_size(self.size(path))
        return self._first_bytes(path, self.size(path) + 1)

    def read_part(self, path: str) -> bytes:
        """A member that is part of one document. The parts share the limits, however often each is asked for."""
        self._taken += self.size(path) if path in self._members else 0
        limits.check_size(self._taken)
        part = self.read(path)
        self._tags += part.count(b"<")
        limits.check_tags(self._tags)
        return part

    def peek(self, path: str) -> bytes:
        """Enough of a member to tell its format, or nothing if it cannot be read."""
        try:
            return self._first_bytes(path, 4096)
        except InputError:
            return b""

    def _first_bytes(self, path: str, count: int) -> bytes:
        member = self._members[path]
        if member.flag_bits & _ENCRYPTED:
            raise InputError(PROTECTED)
        # Python unpacks the other methods without a bound, so a member that understates its size could fill memory.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(_("This file is packed by an unusual method. Unpack it and make an ordinary ZIP."))
        try:
            with self._zip.open(member) as file:
                return file.read(count)
        except (*_FAULTS, NotImplementedError) as error:
            raise InputError(DAMAGED) from error


def _path(member: zipfile.ZipInfo) -> str:
    name = member.filename if member.flag_bits & _UTF8_NAME else _unflagged_name(member)
    # macOS stores the hamza apart from its seat.
    parts = unicodedata.normalize("NFC", clean(name.replace("Icon\r", ".Icon"))).replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", ".."))


def _unflagged_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and Arabic Windows writes the DOS code page 720."""
    extra = member.extra
    while len(extra) >= 4:
        end = 4 + int.from_bytes(extra[2:4], "little")
        if extra[:2] == b"up" and end > 9:  # Info-ZIP's Unicode path, which WinRAR and 7-Zip add.
            return extra[9:end].decode("utf-8", "replace")
        extra = extra[end:]
    raw = member.filename.encode("cp437", "replace")
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError:
        # Code page 720 has only box drawings where Windows-1256 has most of its letters.
        return raw.decode("cp1256" if re.search(b"[\xc1-\xdf]", raw) else "cp720")
