"""Arrays and a description in one safetensors file that knows its format and notices damage."""

import hashlib
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from nlp.files import MAX_MODEL_BYTES, read_bytes
from nlp.messages import InputError, _

DATA = Path(__file__).parents[2] / "data" / "atlas"
FORMAT = 1

Arrays = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Contents:
    arrays: Arrays
    description: bytes
    """JSON."""
    digest: str
    """SHA-256 of the file."""


def _checksum(arrays: Arrays) -> int:
    total = 0
    for name, array in sorted(arrays.items()):
        total = zlib.crc32(array.data, zlib.crc32(f"{name}{array.dtype}{array.shape}".encode(), total))
    return total


def write(path: Path, kind: str, arrays: Arrays, description: bytes = b"{}") -> None:
    held = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    held["description"] = np.frombuffer(description, np.uint8)
    data = save(held | {f"tahqiq-{kind}": np.array([FORMAT, _checksum(held)], np.int64)})
    try:
        path.write_bytes(data)
    except OSError as error:
        raise InputError(_("%(file)s: %(problem)s", file=str(path), problem=error.strerror or str(error))) from error


def read(path: Path, kind: str) -> Contents:
    try:
        data = read_bytes(path, MAX_MODEL_BYTES)
    except InputError as error:
        raise InputError(_("The atlas cannot be read. %(problem)s", problem=error.message)) from error
    try:
        arrays = load(data)
        version, checksum = arrays.pop(f"tahqiq-{kind}").tolist()
    except (SafetensorError, KeyError, ValueError, TypeError) as error:
        raise InputError(
            _("%(file)s is not an atlas, or is cut short. Make one with “tahqiq atlas-build”.", file=str(path))
        ) from error
    if version != FORMAT:
        raise outdated(path)
    if checksum != _checksum(arrays) or "description" not in arrays:
        raise InputError(_("The atlas %(file)s is damaged. Copy it or build it again.", file=str(path)))
    return Contents(arrays, arrays.pop("description").tobytes(), hashlib.sha256(data).hexdigest())


def outdated(path: Path) -> InputError:
    return InputError(
        _(
            "The atlas %(file)s was made by another version of Tahqiq. Build it again with “tahqiq atlas-build”.",
            file=str(path),
        )
    )
