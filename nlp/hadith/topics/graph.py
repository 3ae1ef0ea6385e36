"""The method `graph`: a classifier on pivot terms that the knowledge graph has weighted (see `knowledge`).

The paper's Table 1 gives a term the weight that it has for the report's own category, which a new report does not
have. Here a term has its highest rank in any topic, and each topic has a column for the report's summed ranks in it.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from nlp.hadith.matrices import from_arrays, to_arrays, with_values
from nlp.hadith.parallels import Bags
from nlp.hadith.storage import Arrays
from nlp.hadith.topics.knowledge import choose_pivots, link, path_scores, term_ranks
from nlp.hadith.topics.lessons import Lessons
from nlp.hadith.words import Floats, Keys, Words
from nlp.messages import _
from nlp.specs import Progress

_TREES = 100
_BLOCK = 1000


def fit(lessons: Lessons, settings: Mapping[str, Any], seed: int, progress: Progress) -> Arrays:
    progress(_("Building the graph"), 0)
    pivots = choose_pivots(lessons, settings)
    links = link(lessons, pivots, settings["together"])
    ranks = term_ranks(path_scores(links, len(pivots), settings["hops"], settings["decay"]), settings["damping"])
    arrays: Arrays = {"stems": lessons.bags.stems[pivots], "ranks": ranks}
    table = _table(lessons.bags, arrays)
    if settings["classifier"] == "bayes":
        return arrays | _bayes(table, lessons)
    return arrays | _trees(table, lessons, settings["classifier"] == "forest", seed, progress)


def _table(bags: Bags, arrays: Arrays) -> sparse.csr_array:
    present, ranks = bags.presence(arrays["stems"]), arrays["ranks"]
    # Damping gives every topic that can be reached the same floor, which would drown their differences.
    sums = present @ (ranks - ranks.min(1, keepdims=True)) ** 2
    shares = sums / np.maximum(sums.sum(1, keepdims=True), 1e-30)
    weighted = with_values(present, ranks.max(1)[present.indices])
    return sparse.hstack([weighted, sparse.csr_array(shares * (shares >= 0.01))], "csr")


def _bayes(table: sparse.csr_array, lessons: Lessons) -> Arrays:
    """Multinomial naive Bayes."""
    sums = (table.T @ lessons.own).toarray() + 0.02
    return {"likelihoods": np.log(sums / sums.sum(0)), "priors": np.log(lessons.own.sum(0) + 1e-6)}


def _trees(table: sparse.csr_array, lessons: Lessons, forest: bool, seed: int, progress: Progress) -> Arrays:
    """Grown by scikit-learn and kept as plain arrays. They are grown one by one, since a tree holds much memory."""
    from sklearn.tree import DecisionTreeClassifier

    rng, reports = np.random.default_rng(seed), table.shape[0]
    columns = sparse.csc_array(table, dtype=np.float32)
    columns.indices, columns.indptr = columns.indices.astype(np.int32), columns.indptr.astype(np.int32)
    count, grown, leaves = _TREES if forest else 1, [], []
    for index in range(count):
        progress(_("Growing the trees"), index / count)
        learner = DecisionTreeClassifier(
            max_features="sqrt" if forest else None,
            min_samples_leaf=1 + min(reports // 1000, 1 if forest else 9),
            random_state=int(rng.integers(2**31)),
        )
        drawn = np.bincount(rng.integers(reports, size=reports), minlength=reports) if forest else None
        tree = learner.fit(columns, lessons.labels, drawn).tree_
        shares = sparse.csr_array(tree.value[:, 0] * (tree.children_left < 0)[:, None])
        parts = (shares.data, learner.classes_[shares.indices], shares.indptr)
        leaves.append(sparse.csr_array(parts, (tree.node_count, lessons.topics)))
        # A child is kept as its distance from the parent, so the trees can be laid end to end. A leaf has zeros.
        children = np.column_stack((tree.children_left, tree.children_right)) - np.arange(tree.node_count)[:, None]
        grown.append((children.clip(0).astype(np.uint32), tree.feature.astype(np.int16), tree.threshold.copy()))
    children, features, thresholds = map(np.concatenate, zip(*grown, strict=True))
    return {
        "roots": np.cumsum([0, *(tree.shape[0] for tree in leaves[:-1])]),
        "children": children,
        "features": features,
        "thresholds": thresholds.astype(np.float32),
        **to_arrays("leaves", sparse.vstack(leaves, "csr"), np.float16),
    }


class Scorer:
    def __init__(self, arrays: Arrays, topics: int) -> None:
        self._arrays = arrays
        self._leaves = from_arrays("leaves", arrays, topics) if "roots" in arrays else None

    def scores(self, words: Words) -> Floats:
        table = _table(Bags.of(words), self._arrays)
        if self._leaves is None:
            return table @ self._arrays["likelihoods"] + self._arrays["priors"]
        blocks = (self._reached(table[first : first + _BLOCK].toarray()) for first in range(0, len(words), _BLOCK))
        return np.log(np.vstack([(block @ self._leaves).toarray() for block in blocks]) + 0.002)

    def _reached(self, rows: Floats) -> sparse.csr_array:
        """For each row, an equal share in the leaf that it reaches in each tree."""
        roots, children, features, thresholds = (
            self._arrays[name] for name in ("roots", "children", "features", "thresholds")
        )
        nodes = np.tile(roots, len(rows))
        moving = np.arange(len(nodes))
        while len(moving := moving[children[nodes[moving]].all(1)]):
            at = nodes[moving]
            nodes[moving] += children[at, (rows[moving // len(roots), features[at]] > thresholds[at]).astype(np.intp)]
        parts = (np.full(len(nodes), 1 / len(roots), np.float32), (np.arange(len(nodes)) // len(roots), nodes))
        return sparse.csr_array(parts, (len(rows), len(children)))

    def knows(self, stems: Keys) -> NDArray[np.bool_]:
        return np.isin(stems, self._arrays["stems"])

    def word_scores(self, words: Words) -> Floats:
        ranks = self._arrays["ranks"]
        return Bags.of(words).presence(self._arrays["stems"]) @ (ranks - ranks.mean(1, keepdims=True))
