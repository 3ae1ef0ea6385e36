"""Child processes that are restarted when they die and that never outlive their parent."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

_PR_SET_PDEATHSIG = 1
_SECONDS_BETWEEN_STARTS = 1


@dataclass
class Service:
    name: str
    command: list[str]
    stop_signal: signal.Signals = signal.SIGTERM
    options: dict[str, Any] = field(default_factory=dict)
    niceness: int = 0
    process: subprocess.Popen[bytes] | None = None
    started: float = 0

    def start(self) -> None:
        self.started = time.monotonic()
        # In a group of its own, a child does not see Ctrl-C, so the parent can stop them all in the right order.
        # Not in a session of its own: Linux shares the processor between sessions, whatever their niceness.
        self.process = subprocess.Popen(
            self.command,
            stdin=subprocess.DEVNULL,
            process_group=0,
            preexec_fn=self._prepare_child,
            **self.options,
        )

    def _prepare_child(self) -> None:
        os.nice(self.niceness)
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, self.stop_signal.value)

    @property
    def running(self) -> bool:
        return self.process is not None and self.process.poll() is None

    def keep_running(self) -> None:
        if not self.running and time.monotonic() - self.started > _SECONDS_BETWEEN_STARTS:
            # The log may lie on the very disk whose filling up stopped the process.
            with suppress(OSError):
                print(f"Starting the {self.name} again.", file=sys.stderr, flush=True)
            self._kill_group()
            self.start()

    def _kill_group(self) -> None:
        if self.process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()


def stop(services: list[Service], seconds: float) -> None:
    """Ask them all to stop, and kill those that have not when the time is up."""
    deadline = time.monotonic() + seconds
    for service in services:
        if service.process:
            service.process.send_signal(service.stop_signal)
    while any(service.running for service in services) and time.monotonic() < deadline:
        time.sleep(0.05)
    for service in services:
        service._kill_group()
