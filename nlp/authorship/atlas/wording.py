"""What tells this run's candidates apart, learned from their own works alone.

The style weights discount a book's subject. Where the text comes from the same book as known parts, the subject and
its rare words are the best evidence there is. So a ridge regression on TF-IDF of all words and word pairs gives a
second opinion, and a fitted network decides how far to heed it.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from nlp.authorship.atlas.features import slots
from nlp.authorship.atlas.weights import Vectors
from nlp.authorship.overlap import Indices
from nlp.text import Tokens
from nlp.text.tokens import mix

SHARPNESS = 20
"""Puts the regression's answers on the scale of the evidence from style."""
LEAST_SHARE = 0.2
"""Below this the text is from another book. Wording then adds no accuracy, and only lets the subject back in."""
_RIDGE = 0.1
_COLUMNS = 1 << 20
_STEP = np.uint64(0x9E3779B97F4A7C15)


Row = tuple[NDArray[np.int32], Vectors]


def _counts(tokens: Tokens) -> Row:
    words = mix(tokens.keys)
    columns, counts = np.unique(
        slots(np.r_[words, words[:-1] * _STEP + words[1:]]).astype(np.int32), return_counts=True
    )
    return columns, 1 + np.log(counts, dtype=np.float32)


class Wording:
    def __init__(self, texts: Sequence[Tokens], owners: Indices) -> None:
        rows = [_counts(tokens) for tokens in texts]
        holders = np.bincount(np.concatenate([columns for columns, _levels in rows]), minlength=_COLUMNS)
        self._rarity = (np.log((1 + len(texts)) / (1 + holders), dtype=np.float32) + 1) * (holders > 1)
        works = self._matrix(rows)
        self._by_feature = works.T.tocsr()
        self._firsts = np.flatnonzero(np.diff(owners, prepend=-1))
        self._members = owners[:, None] == np.arange(len(self._firsts))
        cosines = (works @ self._by_feature).toarray()
        self._inverse = np.linalg.inv(cosines + _RIDGE * np.eye(len(texts)))
        np.fill_diagonal(cosines, 0)
        self._usual_closest = np.float32(max(np.median(cosines.max(axis=1)), 1e-3))
        self._shares = self._inverse @ self._members

    def _matrix(self, rows: Sequence[Row]) -> csr_array:
        kept = [self._rarity[columns] > 0 for columns, _levels in rows]
        rows = [(columns[shared], levels[shared]) for (columns, levels), shared in zip(rows, kept, strict=True)]
        values = [levels * self._rarity[columns] for columns, levels in rows]
        values = [row / max(np.linalg.norm(row), np.float32(1e-9)) for row in values]
        starts = np.cumsum([0, *map(len, values)], dtype=np.int32)
        return csr_array(
            (np.concatenate(values), np.concatenate([row[0] for row in rows]), starts), (len(rows), _COLUMNS)
        )

    def scores(self, tokens: Tokens, left_out: frozenset[int]) -> tuple[Vectors, Vectors]:
        """For each author, the regression's answer, and how close his closest work is beside the known works' own."""
        cosines = (self._matrix([_counts(tokens)]) @ self._by_feature).toarray()[0]
        shares, out = self._shares, list(left_out)
        if out:  # The answer of a regression that never had these works, without fitting it again.
            shares = shares - self._inverse[:, out] @ np.linalg.solve(self._inverse[np.ix_(out, out)], shares[out])
            cosines[out] = 0
        return cosines @ shares, np.divide(np.maximum.reduceat(cosines, self._firsts), self._usual_closest)


def signals(answers: Vectors, cosines: Vectors, style: Vectors) -> Vectors:
    """Whether the text looks like part of a known book. `style` is the candidates' `Measurement.signals`."""
    best, cosines = answers.argmax(), np.log(cosines + 1e-3)
    words, known_words, works = style[best, -3:]
    lead, closest = answers[best] - np.partition(answers, -2)[-2], cosines[best] - np.delete(cosines, best).mean()
    lengths = [words, known_words - works, works, np.log(len(answers))]
    return np.array([[answers[best], lead, closest, cosines.max(), style[best, 0], *lengths]], np.float32)
