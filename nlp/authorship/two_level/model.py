"""The two levels: TF-IDF cosines to each author's vocabulary, and an ensemble of trees over those and the features.

Departures from the paper:
- A training passage is scored against its author's other works only. Scored against a vocabulary that holds it, it
  would teach the second level to trust the first blindly.
- The trees see each cosine as its lead over the best rival's. A tree tests one number at a time, and so cannot itself
  find the largest of several.
"""

from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

from nlp.authorship.distances import Floats
from nlp.authorship.overlap import Indices
from nlp.authorship.two_level.passages import Passages
from nlp.messages import InputError, _

_PARTS_OF_A_LONE_WORK = 5
_NEAREST = 3


def folds(authors: Indices, families: Indices) -> Indices:
    """A fold is one work with its editions. An author's only work is cut into consecutive parts."""
    parts = np.zeros(len(authors), np.intp)
    for author in np.unique(authors):
        own = np.flatnonzero(authors == author)
        if len(set(families[own].tolist())) == 1:
            parts[own] = np.arange(len(own)) * _PARTS_OF_A_LONE_WORK // len(own)
    return np.unique(np.column_stack([authors, families, parts]), axis=0, return_inverse=True)[1].ravel()


class Vocabulary:
    """The first level. Like the paper (its section 2.1), it takes an author both as a whole and text by text."""

    def __init__(self, terms: csr_array, authors: Indices) -> None:
        # What only one passage has links it to no other, and would merely lengthen its vector.
        self._shared = np.flatnonzero(np.bincount(terms.indices) > 1)
        if not len(self._shared):
            raise _indistinct()
        self._weighting = TfidfTransformer(sublinear_tf=True).fit(terms[:, self._shared])
        self._vectors = self._weighted(terms)
        self._members = [np.flatnonzero(authors == author) for author in np.unique(authors)]

    def _weighted(self, terms: csr_array) -> csr_array:
        return csr_array(self._weighting.transform(terms[:, self._shared]))

    def cosines(self, terms: csr_array) -> tuple[Floats, Floats]:
        """For each passage and author: the cosine to his whole vocabulary, and the mean one to his nearest texts."""
        return self._cosines(self._weighted(terms), None)

    def out_of_fold(self, folds: Indices) -> tuple[Floats, Floats]:
        """The same for the training passages, each with its own fold taken out of its author's texts."""
        return self._cosines(self._vectors, folds)

    def _cosines(self, vectors: csr_array, folds: Indices | None) -> tuple[Floats, Floats]:
        whole, nearest, by_term = [], [], vectors.T.tocsr()
        for own in self._members:
            products = (self._vectors[own] @ by_term).toarray().T
            lengths = np.full(len(products), np.linalg.norm(self._vectors[own].sum(axis=0)))
            if folds is not None:
                others = folds[own, None] != folds[own]
                lengths[own] = np.sqrt(((others @ products[own]) * others).sum(axis=1))
                products[own] *= others
            whole.append(products.sum(axis=1) / lengths.clip(min=1e-12))
            nearest.append(np.sort(products, axis=1)[:, -_NEAREST:].mean(axis=1))
        return np.column_stack(whole), np.column_stack(nearest)


def _indistinct() -> InputError:
    return InputError(_("The classifier cannot tell the candidates' works apart at all. Choose other works."))


def _leads(cosines: Floats) -> Floats:
    second, best = np.sort(cosines, axis=1)[:, -2:].T[:, :, None]
    return (cosines - np.where(cosines == best, second, best)) / best.clip(min=1e-12)


class TwoLevel:
    def __init__(
        self, known: Passages, authors: Indices, families: Indices, ensemble: str, trees: int, seed: int
    ) -> None:
        """`authors` and `families` have an entry for each passage."""
        self.authors, classes = np.unique(authors, return_inverse=True)
        self._vocabulary = Vocabulary(known.terms, classes)
        rows = np.hstack([*map(_leads, self._vocabulary.out_of_fold(folds(classes, families))), known.features])
        # A tree that fits its data perfectly would end the boosting at once.
        tree = DecisionTreeClassifier(max_leaf_nodes=3 * len(self.authors), min_samples_leaf=3, max_features=13)
        self._ensemble: Any = (
            AdaBoostClassifier(tree, n_estimators=trees, learning_rate=0.3, random_state=seed)
            if ensemble == "adaboost"
            else BaggingClassifier(tree, n_estimators=trees, random_state=seed)
        )
        if not np.ptp(rows, axis=0).any():
            raise _indistinct()
        self._ensemble.fit(rows, classes, sample_weight=compute_sample_weight("balanced", classes))

    def judge(self, passages: Passages) -> tuple[Floats, Floats]:
        """For each passage and each of `authors`: the share of the trees' votes, and the cosine."""
        cosines, nearest = self._vocabulary.cosines(passages.terms)
        rows = np.hstack([_leads(cosines), _leads(nearest), passages.features])
        if isinstance(self._ensemble, BaggingClassifier):
            return self._ensemble.predict_proba(rows), cosines
        # AdaBoost's own `predict_proba` is a softmax of the votes, which gives every author nearly the same.
        votes = np.zeros_like(cosines)
        for tree, weight in zip(self._ensemble.estimators_, self._ensemble.estimator_weights_, strict=False):
            votes[np.arange(len(rows)), tree.predict(rows)] += weight
        return votes / votes.sum(axis=1, keepdims=True), cosines
