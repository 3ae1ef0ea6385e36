"""Wall time, and the peak memory of the process that does the work. It reads Linux's /proc."""

import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from tests.site import Site


class Measure(NamedTuple):
    seconds: float
    megabytes: float


def on_site(site: Site, task: Callable[[], object]) -> Measure:
    """The memory is that of the web or worker process that used the most processor time."""
    parents = [pid for pid, command in site.children().items() if "postgres" not in command]
    forked = (Path(f"/proc/{pid}/task/{pid}/children").read_text().split() for pid in parents)
    pids = [*parents, *(int(pid) for children in forked for pid in children)]
    for pid in pids:
        _forget_peak(pid)
    before = {pid: _ticks(pid) for pid in pids}
    seconds = _timed(task)
    return Measure(seconds, _peak(max(pids, key=lambda pid: _ticks(pid) - before[pid])))


def of_command(arguments: list[Any]) -> Measure:
    """A new process, with its start-up."""
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "webapp", *arguments], stdout=subprocess.DEVNULL, stderr=errors
        )
        # Sampled, because the peak that `wait4` reports includes that of the parent.
        megabytes = 0.0
        while os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None:
            megabytes = max(megabytes, _peak(process.pid))
            time.sleep(0.005)
        seconds = time.perf_counter() - start
        errors.seek(0)
        assert process.wait() == 0, errors.read().decode()
    return Measure(seconds, megabytes)


def of_library(call: Callable[[Path], object], warming: Path, folder: Path) -> Measure:
    """In a new process that has made the call once before, so that imports and models are loaded."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_call, call, warming, folder).result()


def _call(call: Callable[[Path], object], warming: Path, folder: Path) -> Measure:
    call(warming)
    return Measure(_timed(lambda: call(folder)), _peak(os.getpid()))


def _timed(task: Callable[[], object]) -> float:
    start = time.perf_counter()
    task()
    return time.perf_counter() - start


def _forget_peak(pid: int) -> None:
    Path(f"/proc/{pid}/clear_refs").write_text("5")


def _peak(pid: int) -> float:
    """0 for a process that has just ended."""
    return sum(map(int, re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()))) / 1024


def _ticks(pid: int) -> int:
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]))
