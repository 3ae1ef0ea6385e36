"""Models and indexes as bytes: safetensors, with a note that says what the arrays are and in which format."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from nlp.messages import InputError, Message, _

DATA = Path(__file__).parents[1] / "data" / "hadith"

Arrays = dict[str, NDArray[Any]]


class _Note(msgspec.Struct):
    kind: str
    version: int
    digest: str
    about: Any


@dataclass(frozen=True)
class Format:
    kind: str
    version: int
    """Raised whenever older bytes would be read wrongly."""
    name: Message

    def pack(self, arrays: Mapping[str, NDArray[Any]], about: Any = None) -> bytes:
        packed = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        note = msgspec.json.encode(_Note(self.kind, self.version, _digest(packed, about), about))
        # The note is an array because safetensors returns its own metadata only from a path, not from bytes.
        return save(packed | {"note": np.frombuffer(note, np.uint8)})

    def unpack(self, data: bytes) -> tuple[Arrays, Any]:
        with self.reading():
            arrays = load(data)
            note = msgspec.json.decode(arrays.pop("note").tobytes(), type=_Note)
        if note.kind != self.kind or note.digest != _digest(arrays, note.about):
            raise self._refusal()
        if note.version != self.version:
            raise self.outdated()
        return arrays, note.about

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Around code that takes arrays from a file, which may not be what they claim to be."""
        try:
            yield
        except InputError:
            raise
        except (SafetensorError, msgspec.MsgspecError, LookupError, TypeError, ValueError) as error:
            raise self._refusal() from error

    def outdated(self) -> InputError:
        return InputError(
            _("This %(kind)s was made by another version of Tahqiq. Make it again with this one.", kind=self.name)
        )

    def _refusal(self) -> InputError:
        return InputError(_("This file is no %(kind)s made by Tahqiq, or it is damaged.", kind=self.name))


def _digest(arrays: Arrays, about: Any) -> str:
    digest = hashlib.sha256(msgspec.json.encode(about))
    for name in sorted(arrays):
        digest.update(f"{name}{arrays[name].shape}{arrays[name].dtype}".encode())
        digest.update(arrays[name].tobytes())
    return digest.hexdigest()


def built_in_path(name: str) -> Path:
    return DATA / f"{name}.safetensors"


@cache
def built_in_hash(name: str) -> str:
    """Of `isnad`, `lexicon` or `topics`, for a run's record."""
    return hashlib.sha256(built_in_path(name).read_bytes()).hexdigest()
