"""The inputs, cut from the corpora. The large ones are ten times the usual size."""

import csv
import math
import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from benchmarks.timing import CORPORA


@dataclass(frozen=True)
class Size:
    questioned_words: int
    authors: int
    """With up to three works each."""
    book_words: int
    reports: int
    table_rows: int


SIZES = {"small": Size(5_000, 3, 5_000, 200, 10), "large": Size(100_000, 100, 1_000_000, 20_000, 900)}
_NUMERALS = {
    **dict(zip(range(1, 10), "ابجدهوزحط", strict=True)),
    **dict(zip(range(10, 100, 10), "يكلمنسعفص", strict=True)),
    0: "",
}


def write(folder: Path, size: Size) -> None:
    """`known/` has a folder for each author."""
    folder.mkdir()
    ihya = _words_of(CORPORA / "ghazali" / "authentic")
    (folder / "questioned.txt").write_text(_lines(ihya[300_000:][: size.questioned_words]), "utf-8")
    (folder / "book.txt").write_text(_lines(ihya[: size.book_words]), "utf-8")
    (folder / "zij.txt").write_text(_lines(_words_of(CORPORA / "abjad" / "raw")[: size.book_words]), "utf-8")
    prolific = [path for path in sorted((CORPORA / "authors").glob("0*")) if len(list(path.iterdir())) >= 3]
    prolific = [path for path in prolific if "Ghazali" not in path.name]
    for author in random.Random(1).sample(prolific, size.authors):
        (folder / "known" / author.name).mkdir(parents=True)
        for work in sorted(author.iterdir())[:3]:
            (folder / "known" / author.name / work.name).write_bytes(work.read_bytes())
    with (folder / "reports.csv").open("w", encoding="utf-8", newline="") as file:
        rows = random.Random(1).sample(_reports(topics=max(size.reports // 100, 4)), size.reports)
        csv.writer(file).writerows([("id", "text", "topic"), *((n, *row) for n, row in enumerate(rows, 1))])
    sines = (round(60**3 * math.sin(math.pi / 2 * (row + 1) / size.table_rows)) for row in range(size.table_rows))
    lines = (" ".join(_numeral(place) for place in (sine // 3600, sine // 60 % 60, sine % 60)) for sine in sines)
    (folder / "table.csv").write_text("\n".join(lines), "utf-8")


def _words_of(folder: Path) -> list[str]:
    from nlp.folders import files_in, read_file

    return [word for path in files_in(folder) for word in read_file(path).text.split()]


def _lines(words: list[str]) -> str:
    return "\n".join(" ".join(words[first : first + 80]) for first in range(0, len(words), 80))


def _reports(topics: int) -> list[tuple[str, str]]:
    """Those of the commonest chapter titles, each with its title for a topic."""
    found = []
    for path in sorted((CORPORA / "hadith").rglob("Chapter*.csv")):
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = [row for row in csv.DictReader(file) if len(row["Arabic_Hadith"].split()) > 10]
        found += [(row["Arabic_Hadith"], row["Chapter_Arabic"].strip()) for row in rows if len(rows) >= 100]
    commonest = dict(Counter(title for _text, title in found).most_common(topics))
    return [report for report in found if report[1] in commonest]


def _numeral(value: int) -> str:
    return _NUMERALS[value // 10 * 10] + _NUMERALS[value % 10] or "0"
