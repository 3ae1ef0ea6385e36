"""Runs a parser in a process of its own, for libraries that take whatever memory or time a file asks of them.

A few bytes can make calamine or pdfminer allocate gigabytes, and a failed allocation in Rust ends the whole process.
"""

import os
import resource
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Generic, TypeVar

import msgspec

from nlp.messages import InputError, Message

LEAST_MEGABYTES, MOST_MEGABYTES = 800, 4000
MEMORY_A_BYTE = 25
"""What each byte of the file adds to the least allowance."""
SECONDS = 30
"""Of the processor's time for each part, so a busy machine or a long book causes no refusal."""

_PART, _REFUSAL = b"p", b"r"
_EXHAUSTED = (-signal.SIGABRT, -signal.SIGPROF, -signal.SIGSEGV)

T = TypeVar("T")


@dataclass(frozen=True)
class Parser(Generic[T]):
    function: str
    """`module:name` of a generator from a file's bytes to its parts. It may raise InputError."""
    part: type[T]

    def parts(self, data: bytes, exhausted: Message) -> Iterator[T]:
        """`exhausted` is the refusal of a file that takes more than its memory or its time."""
        megabytes = min(LEAST_MEGABYTES + MEMORY_A_BYTE * len(data) // 10**6, MOST_MEGABYTES)
        command = [sys.executable, "-P", "-m", __name__, self.function, str(megabytes), str(SECONDS)]
        path = os.pathsep.join(filter(None, [str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH")]))
        pipe = subprocess.PIPE
        with (
            tempfile.TemporaryFile() as errors,
            subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=errors, env=os.environ | {"PYTHONPATH": path}
            ) as child,
        ):
            assert child.stdin and child.stdout
            try:
                with suppress(BrokenPipeError), child.stdin:
                    child.stdin.write(data)
                while header := child.stdout.read(9):
                    size = int.from_bytes(header[1:])
                    if len(content := child.stdout.read(size)) < size:
                        break
                    if header.startswith(_REFUSAL):
                        raise InputError(msgspec.msgpack.decode(content, type=Message))
                    yield msgspec.msgpack.decode(content, type=self.part)
                if child.wait() in _EXHAUSTED:
                    raise InputError(exhausted)
                if child.returncode:
                    errors.seek(0)
                    raise RuntimeError(f"{self.function} ended with {child.returncode}: {errors.read()[-2000:]!r}")
            finally:
                child.kill()


def _serve(function: str, megabytes: int, seconds: float) -> None:
    def send(kind: bytes, value: object) -> None:
        content = msgspec.msgpack.encode(value)
        sys.stdout.buffer.writelines((kind, len(content).to_bytes(8), content))
        sys.stdout.buffer.flush()

    parse, data = resolve_name(function), sys.stdin.buffer.read()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # A lower limit may be in force already, and macOS takes none.
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_AS, (megabytes * 10**6,) * 2)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        for part in parse(data):
            send(_PART, part)
            signal.setitimer(signal.ITIMER_PROF, seconds)
    except InputError as error:
        send(_REFUSAL, error.message)
    except MemoryError:
        os.abort()


if __name__ == "__main__":
    _serve(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]))
