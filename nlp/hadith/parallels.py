"""The other versions of a report, found by the stems that two matns share, the rarer the weightier.

The score is the cosine of TF-IDF vectors. Rarity comes from the lexicon and not from the index, so two reports have
the same score whatever else is indexed, and indexes can be joined.

A report with too little matn for that is matched on its whole text, chain and all, and only with its near copies.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
from scipy import sparse

from nlp.hadith import lexicon, referring
from nlp.hadith.isnad.split import matn_batches
from nlp.hadith.matrices import at_least, count, from_arrays, to_arrays, unit_rows, with_values
from nlp.hadith.storage import Format
from nlp.hadith.words import Floats, Indices, Keys, Words, look_up
from nlp.messages import _
from nlp.specs import Progress
from nlp.text.fingerprints import fingerprints

FORMAT = Format("parallels", 1, _("index of parallels"))

PARALLEL = 0.55
"""The score from which two reports count as versions of one."""

SAME_WHOLE = 0.95
"""The same for whole texts. It is high because one chain carries many reports."""

_MOST_PARALLELS = 50
_CELLS = 5_000_000


@dataclass(frozen=True)
class Parallel:
    id: str
    score: float


@dataclass(frozen=True, eq=False)
class Bags:
    """Reports as rows of length one over stems."""

    stems: Keys
    weights: sparse.csr_array

    @classmethod
    def of(cls, words: Words) -> "Bags":
        stems, columns = np.unique(words.form_stems, return_inverse=True)
        rarity = lexicon.built_in().rarity(stems)
        telling = np.flatnonzero(rarity[columns] >= lexicon.COMMON)
        weights = words.form_counts @ count(telling, columns[telling], (len(columns), len(stems)))
        weights.data = (1 + np.log(weights.data)) * rarity[weights.indices]
        return cls(stems, unit_rows(weights))

    @classmethod
    def of_pairs(cls, words: Words) -> "Bags":
        """Pairs of neighbouring words in place of stems. They keep a chain's order, and match no matn's stems."""
        within = words.owners[1:] == words.owners[:-1]
        pairs, columns = np.unique(fingerprints(words.tokens.keys, 2)[within], return_inverse=True)
        return cls(pairs, unit_rows(count(words.owners[1:][within], columns, (len(words), len(pairs)))))

    @classmethod
    def join(cls, parts: Sequence["Bags"]) -> "Bags":
        if len(parts) == 1:
            return parts[0]
        if not parts:
            return cls(np.empty(0, np.uint64), sparse.csr_array((0, 0), dtype=np.float32))
        stems = np.unique(np.concatenate([part.stems for part in parts]))
        return cls(stems, sparse.vstack([part.over(stems) for part in parts], "csr"))

    def over(self, stems: Keys) -> sparse.csr_array:
        """The weights with another set of stems as their columns."""
        places = look_up(stems, self.stems)
        known = np.flatnonzero(places >= 0)
        return self.weights @ count(known, places[known], (len(self.stems), len(stems)))

    def presence(self, stems: Keys | None = None) -> sparse.csr_array:
        """One for each stem that a report has."""
        weights = self.weights if stems is None else self.over(stems)
        return with_values(weights, weights.data > 0)

    @cached_property
    def _postings(self) -> sparse.csr_array:
        return self.weights.T.tocsr()

    def similarities(self, asked: "Bags", least: float) -> Iterator[sparse.csr_array]:
        """For block after block of `asked`, the scores against these reports that reach `least`."""
        queries = asked.over(self.stems)
        step = max(_CELLS // max(self.weights.shape[0], 1), 1)
        for first in range(0, queries.shape[0], step):
            yield at_least(queries[first : first + step] @ self._postings, least)

    def nearest(self, asked: "Bags", limit: int, least: float) -> Iterator[tuple[Indices, Indices, Floats]]:
        """Block by block: rows of `asked`, rows of this and their scores, in order of the first and then best first."""
        first = 0
        # A matn of one telling word, such as "the like of it", is no parallel to every other such matn.
        enough, asked_enough = np.diff(self.weights.indptr) > 1, np.diff(asked.weights.indptr) > 1
        for block in self.similarities(asked, least):
            scores = block.tocoo()
            rows, columns = first + scores.row.astype(np.intp), scores.col.astype(np.intp)
            order = np.lexsort((columns, -scores.data, rows))
            order = order[(asked_enough[rows] & enough[columns])[order]]
            best = order[np.arange(len(order)) - np.searchsorted(rows[order], rows[order]) < limit]
            yield rows[best], columns[best], scores.data[best].clip(max=1)
            first += block.shape[0]

    def among_themselves(self, progress: Progress) -> sparse.csr_array:
        """For each report, the scores of its best parallels."""
        size = self.weights.shape[0]
        found = [(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0, np.float32))]
        for rows, columns, scores in self.nearest(self, _MOST_PARALLELS + 1, PARALLEL):
            progress(_("Finding parallels"), int(rows.max(initial=0)) / size)
            found.append((rows[rows != columns], columns[rows != columns], scores[rows != columns]))
        rows, columns, scores = map(np.concatenate, zip(*found, strict=True))
        return sparse.csr_array((scores, (rows, columns)), shape=(size, size))


def _bags(texts: Sequence[str], matn_starts: Sequence[int] | None, progress: Progress) -> tuple[Bags, list[bool]]:
    """Also, for each report, whether its row is of the whole text."""
    parts: list[Bags] = []
    is_whole: list[bool] = []
    for words, done in matn_batches(texts, matn_starts):
        progress(_("Reading the reports"), done)
        batch, matns = texts[len(is_whole) : len(is_whole) + len(words)], Bags.of(words)
        thin = referring.among(words, batch) | (np.diff(matns.weights.indptr) <= 1)
        both = Bags.join([matns, Bags.of_pairs(Words.of(list(compress(batch, thin))))])
        rows = np.where(thin, len(batch) + np.cumsum(thin) - 1, np.arange(len(batch)))
        parts.append(Bags(both.stems, both.weights[rows]))
        is_whole += thin.tolist()
    return Bags.join(parts), is_whole


@dataclass(frozen=True, eq=False)
class Index:
    """Texts are whole reports or matns. Without `matn_starts`, the built-in model finds where each matn starts."""

    ids: list[str]
    _bags: Bags

    @classmethod
    def build(
        cls,
        ids: Sequence[str],
        texts: Sequence[str],
        matn_starts: Sequence[int] | None = None,
        progress: Progress = lambda stage, done: None,
    ) -> "Index":
        if len(ids) != len(texts):
            raise ValueError("There must be one id for each text.")
        return cls(list(ids), _bags(texts, matn_starts, progress)[0])

    @classmethod
    def join(cls, indexes: Sequence["Index"]) -> "Index":
        """One index over several, such as the library's and a project's."""
        return cls([id for index in indexes for id in index.ids], Bags.join([index._bags for index in indexes]))

    def query(
        self,
        texts: Sequence[str],
        matn_starts: Sequence[int] | None = None,
        *,
        own_ids: Sequence[str] | None = None,
        limit: int = 20,
        least: float = PARALLEL,
        progress: Progress = lambda stage, done: None,
    ) -> list[list[Parallel]]:
        """For each text its parallels, best first. `own_ids` keeps an indexed report from being its own parallel."""
        asked, is_whole = _bags(texts, matn_starts, lambda stage, done: progress(stage, done / 2))
        found: list[list[Parallel]] = [[] for _text in texts]
        for rows, columns, scores in self._bags.nearest(asked, limit + 1, least):
            progress(_("Finding parallels"), (1 + int(rows.max(initial=0)) / len(texts)) / 2)
            for row, column, score in zip(rows.tolist(), columns.tolist(), scores.tolist(), strict=True):
                if is_whole[row] and score < SAME_WHOLE:
                    continue
                if len(found[row]) < limit and (own_ids is None or own_ids[row] != self.ids[column]):
                    found[row].append(Parallel(self.ids[column], score))
        return found

    def to_bytes(self) -> bytes:
        return FORMAT.pack({"stems": self._bags.stems, **to_arrays("weights", self._bags.weights)}, self.ids)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Index":
        arrays, ids = FORMAT.unpack(data)
        with FORMAT.reading():
            return cls(ids, Bags(arrays["stems"], from_arrays("weights", arrays, len(arrays["stems"]))))
