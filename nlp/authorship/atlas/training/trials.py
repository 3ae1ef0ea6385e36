"""Mock runs on held-out authors, of many shapes, whose signals and true answers the probabilities are fitted to."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nlp.authorship.atlas.comparison import Comparison, atlas_group, known_group
from nlp.authorship.atlas.space import Space
from nlp.authorship.atlas.training.corpus import Corpus, rotations
from nlp.authorship.atlas.weights import Coded, Vectors
from nlp.authorship.atlas.wording import Wording
from nlp.authorship.overlap import Indices
from nlp.text import Tokens

QUESTIONED_WORDS = (130, 250, 500, 500, 1000, 2000, 2000, 5000, 16_000)
PROJECT_SIZES = (2, 3, 5, 10, 10, 15, 25)

Known = list[tuple[int, Tokens]]
"""Texts with their authors, in order of author."""


@dataclass(frozen=True)
class Trial:
    """One text against candidates, of whom the one at `truth` wrote it."""

    signals: Vectors
    truth: int
    years_apart: Indices
    """Between each candidate's death and the true author's."""
    wording: tuple[Vectors, Vectors] | None = None


class Trials:
    def __init__(self, corpus: Corpus, held: Indices, space: Space, rng: np.random.Generator) -> None:
        self._corpus, self._held, self._space, self._rng = corpus, held, space, rng
        self._owners = corpus.owners[held]
        self._died = {int(corpus.owners[n]): w.author.died or 0 for n, w in enumerate(corpus.works) if w.author}

    def across_books(self) -> Iterator[Trial]:
        """All the held-out authors, known by all their other books or by anything down to a few hundred words."""
        for turn, questioned in enumerate([*rotations(self._owners)] * 2):
            known: Known = []
            for author in np.unique(self._owners).tolist():
                others = np.setdiff1d(self._books(author), self._held[questioned])
                known += [(author, tokens) for tokens in self._as_uploaded(others, scant=turn >= 5)]
            yield from self._run(known, [text for work in self._held[questioned] for text in self._passages(work, 3)])

    def projects(self, count: int) -> Iterator[Trial]:
        """A few authors each. In half of them the questioned passages come from the same books as the known."""
        for number in range(count):
            authors = self._rng.permutation(np.unique(self._owners))[: self._rng.choice(PROJECT_SIZES)]
            known: Known = []
            questioned: Known = []
            words, parts = self._rng.choice((300, 450, 600, 1000, 3000)), self._rng.choice((6, 20, 50, 50))
            for author in np.sort(authors).tolist():
                first, *others = self._rng.permutation(self._books(author)).tolist()
                if number % 2 == 0:
                    cut = self._cut([first, *others], words)
                    asked = min(10, len(cut) // 2)
                    questioned += [(author, tokens) for tokens in cut[:asked]]
                    known += [(author, tokens) for tokens in cut[asked:][:parts]]
                else:
                    texts = self._cut(others, words)[:parts] if number % 6 == 1 else self._as_uploaded(others, False)
                    questioned += self._passages(first, 4)
                    known += [(author, tokens) for tokens in texts]
            yield from self._run(known, [questioned[n] for n in self._rng.permutation(len(questioned))[:60]], True)

    def _books(self, author: int) -> Indices:
        return self._held[self._owners == author]

    def _passages(self, work: int, count: int) -> Known:
        lengths = self._rng.choice(QUESTIONED_WORDS, count).tolist()
        return [(int(self._corpus.owners[work]), self._corpus.passage(work, n, self._rng.random())) for n in lengths]

    def _cut(self, works: list[int], words: int) -> list[Tokens]:
        """Passages that do not touch, shuffled."""
        texts = [self._corpus.questioned[work] for work in works]
        cut = [text.slice(at, at + words) for text in texts for at in range(0, len(text) - words + 1, words + 100)]
        return [cut[number] for number in self._rng.permutation(len(cut))]

    def _as_uploaded(self, works: Indices | list[int], scant: bool) -> list[Tokens]:
        texts = [self._corpus.texts[work] for work in self._rng.permutation(works)]
        if not scant:
            return texts
        if self._rng.random() < 0.4:  # The chapters of one book, as files: many works, and yet one book.
            words = self._rng.choice((500, 1500, 3000))
            return [texts[0].slice(at, at + words) for at in range(0, len(texts[0]) - words + 1, words)]
        words = int(np.exp(self._rng.uniform(np.log(200), np.log(15_000))))
        return [text.slice(0, words) for text in texts[: self._rng.integers(1, len(texts) + 1)]]

    def _run(self, known: Known, questioned: Known, with_wording: bool = False) -> Iterator[Trial]:
        space, texts = self._space, [tokens for _author, tokens in known]
        authors, owners = np.unique([author for author, _tokens in known], return_inverse=True)
        shelf = space.shelve(Coded.of(space.weights, texts), owners)
        group = known_group(shelf, np.arange(len(texts)), [set()] * len(authors))
        comparison = Comparison(space, [atlas_group(space.home_shelf, space.home, set()), group])
        wording = Wording(texts, owners) if with_wording else None
        died = np.array([self._died[author] for author in authors])
        measurements = comparison.measure([(tokens, {}) for _author, tokens in questioned])
        for (author, tokens), measured in zip(questioned, measurements, strict=True):
            yield Trial(
                measured.signals(group),
                int(np.searchsorted(authors, author)),
                np.abs(died - self._died[author]),
                wording.scores(tokens, frozenset()) if wording else None,
            )
