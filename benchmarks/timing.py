"""What the benchmarks share."""

import os
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path

CORPORA = Path(os.environ.get("TAHQIQ_CORPORA", Path(tempfile.gettempdir()) / "tahqiq-corpora"))


def best_times(tasks: Mapping[str, Callable[[], object]], rounds: int = 5) -> dict[str, float]:
    """The shortest wall time of each task. They take turns, so that a busy moment does not fall on one alone."""
    times: dict[str, list[float]] = {name: [] for name in tasks}
    for _ in range(rounds):
        for name, task in tasks.items():
            start = time.perf_counter()
            task()
            times[name].append(time.perf_counter() - start)
    return {name: min(taken) for name, taken in times.items()}
