"""The six books with the labels and the split on which the built-in models are trained and measured."""

import csv
from dataclasses import dataclass
from pathlib import Path

from nlp.hadith.corpus import Report, read_corpus


@dataclass(frozen=True)
class Labelled:
    report: Report
    split_checked: bool
    topic: str
    parallel_topics: list[str]
    group: int
    test: bool


def read_labelled(folder: Path) -> list[Labelled]:
    """The folder holds the LK corpus and `labels.csv`, which the card of the built-in models describes."""
    reports = {
        (chapter.file, report.row - 2): (report, collection.split_checked)
        for collection in read_corpus(folder).collections
        for chapter in collection.chapters
        for report in chapter.reports
    }
    with (folder / "labels.csv").open(encoding="utf-8", newline="") as file:
        return [
            Labelled(
                *reports[place],
                topic=label["topic"],
                parallel_topics=label["parallel_topics"].split(),
                group=int(label["group"]),
                test=label["split"] == "test",
            )
            for label in csv.DictReader(file)
            if (place := (label["file"], int(label["row"]))) in reports
        ]
