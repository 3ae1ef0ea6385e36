"""Speed and accuracy of the methods for exploring style: `python -m benchmarks.explore [TASK...]`."""

import csv
import random
import re
import sys
from collections import Counter
from functools import cache

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from benchmarks.timing import CORPORA, best_times
from nlp import methods
from nlp.authorship.atlas import store
from nlp.authorship.explore import imposters
from nlp.authorship.guards import own_words
from nlp.results import Series
from nlp.tables import as_table
from nlp.works import Work


@cache
def works_by_author(split: str) -> dict[str, list[Work]]:
    works: dict[str, list[Work]] = {}
    with (CORPORA / "authors" / "manifest.csv").open(encoding="utf-8") as manifest:
        for row in csv.DictReader(manifest):
            if row["split"] == split:
                path = CORPORA / "authors" / row["author"] / f"{row['work']}.txt"
                work = Work.from_text(path.read_text(encoding="utf-8"), row["work"], row["author"], str(path))
                works.setdefault(row["author"], []).append(work)
    return works


def passages(work: Work, words: int, count: int) -> list[Work]:
    """Evenly spread passages of a work, as works of its author."""
    tokens = work.tokens
    firsts = np.linspace(0, len(tokens) - words, count).astype(int).tolist()
    texts = {f"{work.id} {first}": tokens.text[slice(*tokens.span(first, first + words))] for first in firsts}
    return [Work.from_text(text, name, work.author) for name, text in texts.items()]


def speed() -> None:
    works = [work for own in works_by_author("dev").values() for work in own][:100]

    def run(method: str) -> object:
        fresh = [Work.from_text(work.tokens.text, work.title, work.author, work.id) for work in works]
        return as_table(methods.get(method).run({"texts": fresh}).sections[0].shapes[0]).rows[0][0]

    times = best_times(
        {
            "a bare re.findall and Counter loop": lambda: [Counter(re.findall(r"\w+", w.tokens.text)) for w in works],
            "overview": lambda: run("overview"),
            "consensus": lambda: run("consensus"),
        },
        rounds=3,
    )
    print(f"100 works, {sum(work.words for work in works):,} words, from their text")
    for name, seconds in times.items():
        print(f"  {name}: {seconds:.2f} s, {seconds / next(iter(times.values())):.1f} times the first")
    print(f"  {run('overview')}")


def rolling() -> None:
    """A text is spliced from unseen books of two candidates. Windows that straddle the join are not counted."""
    rng, authors = random.Random(0), works_by_author("dev")
    for candidates in (2, 5):
        right = []
        for _ in range(60):
            chosen = [rng.sample(authors[name], len(authors[name])) for name in rng.sample(list(authors), candidates)]
            halves = [passages(works[0], min(6000, len(works[0].tokens)), 1)[0] for works in chosen[:2]]
            text = Work.from_text("\n".join(half.tokens.text for half in halves), "spliced")
            known = [work for works in chosen for work in works[1:]]
            shapes = methods.get("rolling").run({"questioned": [text], "known": known}).sections[0].shapes
            series = next(shape for shape in shapes if isinstance(shape, Series))
            nearest, join = np.array([line.values for line in series.lines]).argmin(axis=0), len(halves[0].tokens.text)
            for place, line in zip(series.places, nearest.tolist(), strict=True):
                if not place.start < join < place.end and (author := halves[place.start >= join].author):
                    right.append(series.lines[line].label == author.name)
        print(f"Rolling, {candidates} candidates: {np.mean(right):.3f} of {len(right):,} windows")


def imposters_scores(split: str, words: int) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """For each author, two passages from an unseen book of his, and one from each of the two nearest to him in date.

    Neither he nor a passage's true author is among the impostors.
    """
    atlas, authors = store.built_in(), works_by_author(split)
    court, unseen = imposters.Court(atlas), {}
    for name, works in authors.items():
        if len(works) > 1 and len(works[0].tokens) >= words:
            unseen[name] = court.measure([own_words(one.tokens) for one in passages(works[0], words, 2)])
    scores, truths = [], []
    for name in unseen:
        own = np.vstack([court.pieces(own_words(work.tokens)) for work in authors[name][1:]])
        others = sorted(unseen.keys() - {name}, key=lambda other: (abs(int(other[:4]) - int(name[:4])), other))
        for writer, text in [*((name, text) for text in unseen[name]), *((o, unseen[o][0]) for o in others[:2])]:
            allowed = ~np.isin(atlas.owners, [atlas.numbers[name], atlas.numbers[writer]])
            scores.append(np.mean(court.winners(text, own, allowed, 0) < 0))
            truths.append(writer == name)
    return np.array(scores), np.array(truths)


def fit_imposters() -> None:
    """What the constants in `imposters` were chosen from."""
    scores, truths = map(np.concatenate, zip(*(imposters_scores("train", n) for n in (500, 5000)), strict=True))
    line = LogisticRegression().fit(np.sqrt(scores)[:, None], truths)
    print(f"Imposters, training authors: ODDS = ({line.intercept_[0]:.2f}, {line.coef_[0, 0]:.2f})")
    for bound in (0.6, 0.7, 0.8, 0.9, 0.95):
        print(f"  >= {bound}: {np.mean(scores >= bound):.2f} of all, {truths[scores >= bound].mean():.3f} same")
    for bound in (0, 0.05):
        print(
            f"  <= {bound}: {np.mean(scores <= bound):.2f} of all, {1 - truths[scores <= bound].mean():.3f} different"
        )


def imposters_accuracy() -> None:
    scores, truths = imposters_scores("dev", 2000)
    answers = np.array([imposters.answer(score) for score in scores])
    decided, errors = answers != "undecided", [imposters.probability(score) for score in scores] - truths.astype(float)
    print(
        f"Imposters, {len(scores)} trials: AUC {roc_auc_score(truths, scores):.3f}, Brier {np.mean(errors**2):.3f}, "
        f"verdicts on {decided.mean():.3f}, {np.mean((answers == 'same')[decided] == truths[decided]):.3f} right, "
        f"false same {np.mean(answers[~truths] == 'same'):.3f}"
    )


if __name__ == "__main__":
    for task in (speed, rolling, fit_imposters, imposters_accuracy):
        if task.__name__ in sys.argv[1:] or not sys.argv[1:]:
            task()
