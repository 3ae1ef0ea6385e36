"""Accuracy and speed of the hadith methods on the six books: `python -m benchmarks.hadith --help`."""

import csv
import os
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

import click
import numpy as np

from benchmarks.timing import CORPORA
from nlp.hadith import specs
from nlp.hadith.corpus import read_corpus
from nlp.hadith.isnad.cutting import cut
from nlp.hadith.isnad.split import split
from nlp.hadith.labelled import Labelled, read_labelled
from nlp.hadith.parallels import Index
from nlp.hadith.referring import refer
from nlp.hadith.topics import model, training
from nlp.text import normalise, tokenise

VARIANTS = {
    "forest": ("graph", {}),
    "tree": ("graph", {"classifier": "tree"}),
    "bayes": ("graph", {"classifier": "bayes"}),
    "bayes-entropy": ("graph", {"classifier": "bayes", "pivots": "entropy"}),
    "rules": ("rules", {}),
    "ensemble": ("ensemble", {}),
}


@click.group(chain=True)
@click.option("--corpus", type=click.Path(exists=True, path_type=Path), default=CORPORA / "hadith")
@click.pass_context
def benchmark(context: click.Context, corpus: Path) -> None:
    context.obj = read_labelled(corpus)


def show(name: str, **figures: float | np.floating) -> None:
    print(name, *(f"{key} {value:.3f}" for key, value in figures.items()), sep="  ", flush=True)


@benchmark.command()
@click.pass_obj
def isnad(reports: list[Labelled]) -> None:
    """The built-in splitter on al-Bukhari's test reports, and cutting on all test reports run together."""
    checked = [one.report for one in reports if one.test and one.split_checked and one.report.matn_start]
    wanted = np.array([len(tokenise(one.text[: one.matn_start])) for one in checked])
    for name, prepare in (("as printed", str), ("bare", normalise)):
        texts = [prepare(one.text) for one in checked]
        found = split(texts)
        misses = abs([len(tokenise(text[: one.matn_start])) for text, one in zip(texts, found, strict=True)] - wanted)
        stated = np.array([one.confidence for one in found])
        surer = (misses == 0)[stated >= np.median(stated)].mean()
        show(name, exact=(misses == 0).mean(), within_two=(misses <= 2).mean(), stated=stated.mean(), surer_half=surer)
    show("matn alone", left_whole=np.mean([not one.matn_start for one in split([one.matn for one in checked])]))
    for name, prepare, between in (("cut, a line each", str, "\n"), ("cut, bare and run on", normalise, " ")):
        texts = [prepare(one.report.text) for one in reports if one.test]
        words = tokenise(between.join(texts))
        starts = set(np.cumsum([0, *(len(tokenise(text)) for text in texts[:-1])]).tolist())
        cuts = set(np.searchsorted(words.starts, [start for start, _end in cut(words.text)]).tolist())
        show(name, precision=len(cuts & starts) / len(cuts), recall=len(cuts & starts) / len(starts))


@benchmark.command()
@click.option("--only", multiple=True, type=click.Choice(list(VARIANTS)))
@click.pass_obj
def methods(reports: list[Labelled], only: Sequence[str]) -> None:
    """Every trainer, with parallels kept on one side and under the paper's random split."""
    texts, topics = [one.report.matn for one in reports], [one.topic for one in reports]
    lessons, names = training.read_lessons(texts, topics, None, lambda stage, done: None)
    fitting = np.array([[name in (one.topic, *one.parallel_topics) for name in names] for one in reports])
    splits = {
        "apart": np.array([one.test for one in reports]),
        "random": np.random.default_rng(0).random(len(reports)) < 0.2,
    }
    for variant in only or VARIANTS:
        trainer = specs.get(VARIANTS[variant][0])
        learner, settings = import_module(trainer.module), trainer.settings(VARIANTS[variant][1])
        for name, test in splits.items():
            arrays = learner.fit(lessons.where(~test), settings, 0, lambda stage, done: None)
            ranked = np.argsort(-learner.Scorer(arrays, len(names)).scores(lessons.words.of_texts(test)), axis=1)[:, :3]
            fits, real = np.take_along_axis(fitting[test], ranked, 1), fitting[test].sum(1)
            # As in the paper: one topic is predicted for a report that has one, and two for the others.
            given = np.minimum(real, 2)
            right = (fits * (np.arange(3) < given[:, None])).sum(1)
            precision, recall = (right / given).mean(), (right / real).mean()
            own = (ranked == lessons.labels[test, None]).any(1).mean()
            show(f"{variant}, {name}", top1=fits[:, 0].mean(), own_top3=own, f=2 / (1 / precision + 1 / recall))


@benchmark.command()
@click.option("--trained", "path", type=click.Path(path_type=Path), help="A model of the train reports, to save time.")
@click.pass_obj
def topics(reports: list[Labelled], path: Path | None) -> None:
    """The default trainer with its calibration, asked with matns, with whole reports, and with each matn alone."""
    known, asked = [one for one in reports if not one.test], [one for one in reports if one.test]
    if path:
        trained = model.TopicModel.from_bytes(path.read_bytes())
    else:
        trained = training.train([one.report.matn for one in known], [one.topic for one in known]).model
    for part, together in (("matn", True), ("text", True), ("matn", False)):
        found = trained.categorise([getattr(one.report, part) for one in asked], explain=False, together=together)
        pairs = list(zip(asked, found, strict=True))
        fits = np.array([best[0].topic in (one.topic, *one.parallel_topics) for one, best in pairs])
        stated = np.array([best[0].probability for best in found])
        show(
            f"{part}, together: {together}",
            top1=fits.mean(),
            own_top3=np.mean([one.topic in [topic.topic for topic in best] for one, best in pairs]),
            surer_half=fits[stated >= np.median(stated)].mean(),
            calibration_error=np.abs(np.bincount((stated * 10).astype(int), stated - fits)).sum() / len(fits),
        )


@benchmark.command()
@click.pass_context
def referring(context: click.Context) -> None:
    """Reports without a wording of their own: how many there are, and whether their whole text finds them."""
    assert context.parent
    books = read_corpus(context.parent.params["corpus"]).collections
    filed = [(one.text, chapter.topic) for book in books for chapter in book.chapters for one in chapter.reports]
    texts = [text for text, _topic in filed]
    starts = [one.matn_start for one in split(texts)]
    index = Index.build([str(place) for place in range(len(texts))], texts, starts)
    places = np.flatnonzero(refer(texts, starts))
    for name, prepare in (("as printed", str), ("bare", normalise)):
        found = index.query([prepare(texts[place]) for place in places])
        matches = [(place, {int(one.id) for one in own}) for place, own in zip(places, found, strict=True)]
        itself = np.mean([place in own for place, own in matches])
        astray = np.mean([any(filed[other][1] != filed[place][1] for other in own) for place, own in matches])
        show(f"{len(places)} of {len(texts)}, {name}", finds_itself=itself, also_under_another_topic=astray)


def _cpu(task: Callable[[], object], rounds: int = 3) -> float:
    """The least CPU time, of this process and those it starts, which other work on the machine does not inflate."""
    taken = []
    for _round in range(rounds):
        before = time.process_time() + sum(os.times()[2:4])
        task()
        taken.append(time.process_time() + sum(os.times()[2:4]) - before)
    return min(taken)


@benchmark.command()
@click.pass_obj
def parallels(reports: list[Labelled]) -> None:
    """2,000 whole reports against all, timed beside categorising them, and compared with the corpus's groups."""
    ids = [str(index) for index in range(len(reports))]
    stored = Index.build(ids, [one.report.text for one in reports]).to_bytes()
    asked = np.random.default_rng(0).choice(len(reports), 2000, replace=False).tolist()
    texts, own = [reports[index].report.text for index in asked], [ids[index] for index in asked]
    finding = _cpu(lambda: Index.from_bytes(stored).query(texts, own_ids=own))
    categorising = _cpu(lambda: model.built_in().categorise(texts, explain=False))
    show("seconds", parallels=finding, topics=categorising, ratio=finding / categorising, megabytes=len(stored) / 1e6)
    groups = np.array([one.group for one in reports])
    found = Index.from_bytes(stored).query(texts, own_ids=own)
    same = [[groups[int(one.id)] == groups[index] for one in row] for index, row in zip(asked, found, strict=True)]
    grouped = np.bincount(groups)[groups[asked]] > 1
    show("groups", precision=np.concatenate(same).mean(), found=np.array([any(row) for row in same])[grouped].mean())


@benchmark.command()
@click.argument("baseline")
@click.pass_obj
def speed(reports: list[Labelled], baseline: str) -> None:
    """The commands beside BASELINE, a command that takes the same arguments."""
    with tempfile.TemporaryDirectory() as folder:
        for name, test in (("train.csv", False), ("test.csv", True)):
            with Path(folder, name).open("w", encoding="utf-8", newline="") as file:
                rows = [(index, one.report.matn, one.topic) for index, one in enumerate(reports) if one.test == test]
                csv.writer(file).writerows([("id", "text", "topic"), *rows])

        def timed(command: list[str], rounds: int) -> float:
            return _cpu(lambda: subprocess.run(command, check=True, capture_output=True), rounds)

        for name, command in (("tahqiq", [sys.executable, "-m", "webapp"]), ("baseline", shlex.split(baseline))):
            training_time = timed([*command, "hadith-train", f"{folder}/train.csv", "--out", f"{folder}/model"], 1)
            asking = timed([*command, "hadith", "--model", f"{folder}/model", f"{folder}/test.csv", "--json"], 2)
            peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6
            show(name, training=training_time, categorising=asking, most_gigabytes_so_far=peak)


if __name__ == "__main__":
    benchmark()
