"""Accuracy and speed of the two-level method on the paper's ten authors: `python -m benchmarks.two_level`."""

import random
import time

from benchmarks.explore import passages, works_by_author
from nlp import methods
from nlp.results import Ranking
from nlp.works import Work

Trial = tuple[list[Work], list[Work]]
"""Questioned passages, with their true authors, and known works."""


def mixed(seed: int) -> Trial:
    """As in the paper: about sixty short texts an author, with texts of one book on both sides."""
    questioned, known = [], []
    for works in works_by_author("paper").values():
        texts = [text for work in works for text in passages(work, 450, min(60 // len(works), work.words // 460))]
        random.Random(seed).shuffle(texts)
        questioned += texts[:12]
        known += texts[12:]
    return questioned, known


def unseen(turn: int) -> Trial:
    """Four passages of 2,000 words from one book of each author, against his other books."""
    questioned, known = [], []
    for works in works_by_author("paper").values():
        asked = works[turn % len(works)]
        questioned += passages(asked, 2000, 4)
        known += [work for work in works if work is not asked]
    return questioned, known


def accuracy(trials: list[Trial], method: str, **parameters: str) -> str:
    right, start = [], time.process_time()
    for questioned, known in trials:
        result = methods.get(method).run({"questioned": questioned, "known": known}, parameters, explain=False)
        for work, section in zip(questioned, result.sections, strict=True):
            first = [
                shape.entries[0].id for shape in section.shapes if isinstance(shape, Ranking) and shape.entries[0].score
            ]
            right.append(bool(work.author and first == [work.author.name]))
    return f"{sum(right) / len(right):.3f} of {len(right)}, {(time.process_time() - start) / len(trials):.1f} s a run"


if __name__ == "__main__":
    for protocol in (mixed, unseen):
        trials = [protocol(number) for number in range(3)]
        for ensemble in ("adaboost", "bagging"):
            print(f"{protocol.__name__}, {ensemble}: {accuracy(trials, 'two-level', ensemble=ensemble)}")
        print(f"{protocol.__name__}, Delta: {accuracy(trials, 'delta')}")
