"""Files that a user names by their path."""

from pathlib import Path

from nlp.messages import InputError, _

MAX_MODEL_BYTES = 2_000_000_000
"""A trained model or an atlas."""

_STEP = 1 << 26


def read_bytes(path: Path, limit: int) -> bytes:
    """Or InputError, naming the file. A pipe has no size to ask for, so it is measured as it is read."""
    try:
        with path.open("rb") as file:
            parts: list[bytes] = []
            size = 0
            while max(size, path.stat().st_size) <= limit:
                if not (part := file.read(_STEP)):
                    return b"".join(parts)
                parts.append(part)
                size += len(part)
    except OSError as error:
        raise InputError(_("%(file)s: %(problem)s", file=str(path), problem=error.strerror or str(error))) from error
    raise InputError(_("%(file)s is larger than %(size)s MB.", file=str(path), size=limit // 10**6))
