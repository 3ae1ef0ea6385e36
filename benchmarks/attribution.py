"""Accuracy and time of attribution and verification, on books that the method has not seen.

python -m benchmarks.attribution --help. FOLDER holds a folder for each author, and manifest.csv with the columns
`author` and `split`.
"""

import csv
import hashlib
import json
import random
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean

import click
import numpy as np

from benchmarks.timing import CORPORA, best_times
from nlp import methods
from nlp.folders import read_author
from nlp.results import Section
from nlp.works import Work

Books = list[list[Work]]
"""For each author his works, the questioned one first."""


def read_books(folder: Path, split: str, seed: int) -> Books:
    def lot(work: Work) -> str:
        return hashlib.sha256(repr((seed, Path(work.id).stem)).encode()).hexdigest()

    with (folder / "manifest.csv").open(encoding="utf-8", newline="") as file:
        names = sorted({row["author"] for row in csv.DictReader(file) if row["split"] == split})
    return [sorted(read_author(folder / name), key=lot) for name in names]


def passages(work: Work, words: int, count: int) -> list[Work]:
    """Spread evenly from the work's start to its end."""
    tokens = work.load()
    firsts = np.linspace(0, len(tokens) - words, count).astype(int).tolist()
    cuts = (slice(*tokens.span(first, first + words)) for first in firsts)
    return [Work.from_text(tokens.text[cut], f"{work.id} at {cut.start}", work.author) for cut in cuts]


def run(method: str, questioned: Sequence[Work], known: Sequence[Work]) -> list[Section]:
    return methods.get(method).run({"questioned": questioned, "known": known}, explain=False).sections


def calibration_error(pairs: Iterable[tuple[float, bool]]) -> float:
    chances, right = np.array(list(pairs)).T
    return float(np.abs(np.bincount((10 * chances).astype(int), chances - right)).sum() / len(chances))


def ranking_figures(method: str, questioned: Sequence[Work], known: Sequence[Work]) -> dict[str, float]:
    answers = [
        (work.author.name, *section.shapes)
        for work, section in zip(questioned, run(method, questioned, known), strict=True)
    ]
    named = [verdict.answer == author for author, verdict, _ranking in answers if verdict.answer]
    firsts = [(ranking.entries[0].probability, ranking.entries[0].id == author) for author, _v, ranking in answers]
    figures = {
        "first": mean(right for _chance, right in firsts),
        "first five": mean(author in [rank.id for rank in ranking.entries[:5]] for author, _v, ranking in answers),
    }
    if named:
        figures |= {"named": len(named) / len(answers), "named rightly": mean(named)}
        figures["calibration error"] = calibration_error(firsts)
    return figures


def few_candidates(method: str, books: Books, words: int, count: int) -> dict[str, float]:
    """Groups of `count` authors, asked about their own unseen books and about those of the next group."""
    groups = [books[start :: len(books) // count][:count] for start in range(len(books) // count)]
    own, foreign = [], []
    for group, others in zip(groups, [*groups[1:], groups[0]], strict=True):
        questioned = [text for works in (*group, *others) for text in passages(works[0], words, 4)]
        sections = run(method, questioned, [work for works in group for work in works[1:]])
        answers = [(work.author.name, *section.shapes) for work, section in zip(questioned, sections, strict=True)]
        own += answers[: 4 * count]
        foreign += answers[4 * count :]
    return {
        "first": mean(ranking.entries[0].id == author for author, _verdict, ranking in own),
        "named": mean(bool(verdict.answer) for _author, verdict, _ranking in own),
        "named rightly": mean(verdict.answer == author for author, verdict, _ranking in own if verdict.answer),
        "none, wrongly": mean(not verdict.answer and verdict.tone != "open" for _author, verdict, _ranking in own),
        "author absent: none": mean(not v.answer and v.tone != "open" for _author, v, _ranking in foreign),
        "author absent: named": mean(bool(verdict.answer) for _author, verdict, _ranking in foreign),
    }


def mixed(method: str, books: Books, seed: int) -> dict[str, float]:
    """About 60 passages of 450 words by each author, split at random, so that one book stands on both sides."""
    questioned, known = [], []
    for works in books:
        texts = [text for work in works for text in passages(work, 450, min(60 // len(works), 27))]
        random.Random(seed).shuffle(texts)
        questioned += texts[:12]
        known += texts[12:]
    return ranking_figures(method, questioned, known)


def verification(method: str, books: Books, words: int) -> dict[str, float]:
    """Set TAHQIQ_ATLAS to an atlas without these authors, or the true author of a foreign passage is an impostor."""
    unseen, trials = [passages(works[0], words, 4) for works in books], []
    for number, works in enumerate(books):
        apart = [abs(other[0].author.died - works[0].author.died) for other in books]
        nearest = [other for other in np.argsort(apart, kind="stable").tolist() if other != number][:4]
        questioned = [*unseen[number], *(unseen[other][place] for place, other in enumerate(nearest))]
        trials += [(place < 4, section.shapes[0]) for place, section in enumerate(run(method, questioned, works[1:]))]
    own, foreign = (np.array([v.probability for same, v in trials if same == side]) for side in (True, False))
    decided = [(verdict.answer == "same") == same for same, verdict in trials if verdict.answer != "undecided"]
    return {
        "auc": float((np.sign(own[:, None] - foreign).mean() + 1) / 2),
        "brier": mean((verdict.probability - same) ** 2 for same, verdict in trials),
        "decided": len(decided) / len(trials),
        "decided rightly": mean(decided),
        "strangers accepted": mean(verdict.answer == "same" for same, verdict in trials if not same),
    }


def command_times(books: Books, words: int, baseline: str) -> dict[str, float]:
    """Whole commands, start-up included: one attribution of every passage, and one verification of eight."""
    with tempfile.TemporaryDirectory() as name:
        root, files = Path(name), []
        for number, works in enumerate(books):
            (root / "known" / str(number)).mkdir(parents=True)
            for work in works[1:]:
                (root / "known" / str(number) / work.title).write_bytes(Path(work.id).read_bytes())
            for text in passages(works[0], words, 4):
                files.append(root / f"{len(files)}.txt")
                files[-1].write_text(text.tokens.text, encoding="utf-8")
        jobs = {"attribute": [root / "known", *files], "verify": [root / "known" / "0", *files[:8]]}
        commands = {"tahqiq": [sys.executable, "-m", "webapp"], "baseline": shlex.split(baseline)}
        lines = {
            f"{job}, {who} (s)": [*command, job, "--known", *arguments, "--json"]
            for job, arguments in jobs.items()
            for who, command in commands.items()
        }
        tasks = {
            name: lambda line=line: subprocess.run(line, check=True, capture_output=True)
            for name, line in lines.items()
        }
        return best_times(tasks, rounds=2)


@click.command()
@click.argument("task", type=click.Choice(["books", "few", "atlas", "mixed", "verification", "time"]))
@click.argument("folder", type=click.Path(exists=True, path_type=Path), default=CORPORA / "authors")
@click.option("--method", help="Another method than the default.")
@click.option("--split", default="dev", help="Whose books to question.")
@click.option("--words", default=2000, help="The length of a questioned passage.")
@click.option("--candidates", default=5, help="For `few`.")
@click.option("--seed", default=0, help="Another choice of questioned books.")
@click.option("--baseline", default="", help="For `time`: a program with Tahqiq's command line.")
def main(
    task: str, folder: Path, method: str, split: str, words: int, candidates: int, seed: int, baseline: str
) -> None:
    books = read_books(folder, split, seed)
    method = method or methods.for_question("verify" if task == "verification" else "attribute")[0].id

    def unseen(count: int) -> list[Work]:
        return [text for works in books for text in passages(works[0], words, count)]

    figures = {
        "books": lambda: ranking_figures(method, unseen(4), [work for works in books for work in works[1:]]),
        "few": lambda: few_candidates(method, books, words, candidates),
        "atlas": lambda: ranking_figures(method, unseen(2), []),
        "mixed": lambda: mixed(method, books, seed),
        "verification": lambda: verification(method, books, words),
        "time": lambda: command_times(books, words, baseline),
    }[task]()
    print(json.dumps({name: round(value, 3) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
