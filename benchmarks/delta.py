"""Reading, counting and comparing 100 works, beside a bare `re.findall` and `Counter` loop over the same files.

python -m benchmarks.delta [FOLDER], where FOLDER holds a folder for each author.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from benchmarks.timing import CORPORA, best_times
from nlp import methods
from nlp.authorship.distances import distances, z_scores
from nlp.authorship.frequencies import Counts, commonest, frequency_table
from nlp.folders import read_work
from nlp.works import Author

WORKS = 100


def bare_loop(paths: list[Path]) -> None:
    for path in paths:
        Counter(re.findall("[\u0621-\u064a]+", path.read_text(encoding="utf-8")))


def read_count_compare(paths: list[Path]) -> None:
    counts = [Counts.of(read_work(path).tokens.keys) for path in paths]
    table = frequency_table(counts, commonest(counts, 500))
    scores = z_scores(table, table)
    distances(scores, scores, "cosine")


def guarded_attribution(paths: list[Path]) -> None:
    questioned, *known = (read_work(path, Author(path.parent.name)) for path in paths)
    methods.get("delta").run({"questioned": [questioned], "known": known}, explain=False)


def main(folder: Path) -> None:
    paths = sorted(folder.glob("*/*.txt"))[:WORKS]
    tasks = {task.__name__: task for task in (bare_loop, read_count_compare, guarded_attribution)}
    times = best_times({name: lambda task=task: task(paths) for name, task in tasks.items()})
    for name, seconds in times.items():
        print(f"{name:20} {seconds:.3f} s, {times['bare_loop'] / seconds:.2f} times as fast as the bare loop")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else CORPORA / "authors")
