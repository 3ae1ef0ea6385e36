"""The corpus, and the held-out books on which weights and probabilities are fitted."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nlp.authorship.guards import own_words
from nlp.authorship.overlap import Index, Indices, passages
from nlp.folders import read_authors
from nlp.text import Tokens
from nlp.works import Work, by_author

ROTATIONS = 5


def read(folder: Path) -> tuple[list[Work], set[str]]:
    """All the works, and the authors that `manifest.csv` marks `train`."""
    with (folder / "manifest.csv").open(encoding="utf-8", newline="") as file:
        return read_authors(folder), {row["author"] for row in csv.DictReader(file) if row["split"] == "train"}


@dataclass(frozen=True)
class Corpus:
    """The training authors' works, in order of their owners."""

    works: list[Work]
    texts: list[Tokens]
    owners: Indices
    questioned: list[Tokens]
    """The texts as the guards would leave them: without passages that the same author has in another book."""

    @classmethod
    def of(cls, works: Sequence[Work], authors: set[str]) -> "Corpus":
        groups = [group for author, group in by_author(works).items() if author.name in authors]
        ordered = [work for group in groups for work in group]
        texts = [own_words(work.tokens) for work in ordered]
        owners = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        index, questioned = Index(texts), []
        for number, tokens in enumerate(texts):
            positions, sources = index.matches(tokens)
            repeated = (sources != number) & (owners[sources] == owners[number])
            questioned.append(tokens.where(~passages(positions[repeated], len(tokens))))
        return cls(ordered, texts, owners, questioned)

    def split(self, fold: int, folds: int) -> tuple[Indices, Indices]:
        """The works of the authors to fit on, and of those to test on."""
        held = self.owners % folds == fold
        return np.flatnonzero(~held), np.flatnonzero(held)

    def passage(self, work: int, words: int, where: float) -> Tokens:
        tokens = self.questioned[work]
        first = int(where * max(len(tokens) - words, 0))
        return tokens.slice(first, first + words)


def rotations(owners: Indices) -> Iterator[Indices]:
    """Each time, one book of every author to question, while his others are known."""
    _authors, firsts, sizes = np.unique(owners, return_index=True, return_counts=True)
    return (firsts + turn % sizes for turn in range(ROTATIONS))
