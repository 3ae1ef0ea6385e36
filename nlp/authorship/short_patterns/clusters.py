"""The paper's decision: two-means over the texts' shares in all rounds, tested by the silhouette and the anchors."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_samples

from nlp.messages import Message, _

Shares = NDArray[np.float64]
"""A row for each text and a column for each round."""


@dataclass(frozen=True)
class Clusters:
    centres: Shares
    """Of the known anchor's cluster and of the other."""
    silhouette: float
    failure: Message | None
    """Why no text may be placed."""

    @property
    def line(self) -> float:
        return float(self.centres.mean())

    def side(self, shares: NDArray[np.float64]) -> str | None:
        nearest = int(np.square(self.centres - shares).sum(axis=1).argmin())
        return None if self.failure else ("known", "alternative")[nearest]


def cluster(shares: Shares, known: int, alternative: int, threshold: float) -> Clusters:
    """`known` and `alternative` are the anchors' rows."""
    labels = np.zeros(len(shares), int)
    if len(np.unique(shares, axis=0)) > 1:
        labels = KMeans(2, n_init=20, random_state=0).fit_predict(shares)
    if labels[known] == labels[alternative]:
        failure = _("No text can be placed: both anchors fall into the same cluster.")
        return Clusters(shares[[known, alternative]], 0, failure)
    centres = np.array([shares[labels == labels[anchor]].mean(axis=0) for anchor in (known, alternative)])
    silhouette = _silhouette(shares, labels)
    if centres[0].mean() >= centres[1].mean():
        return Clusters(centres, silhouette, _("No text can be placed: each anchor is closer to the other's side."))
    if silhouette < threshold:
        failure = _(
            "No text can be placed: the texts do not fall clearly into two clusters. The silhouette is %(value)s, "
            "where %(least)s is needed.",
            value=round(silhouette, 3),
            least=threshold,
        )
        return Clusters(centres, silhouette, failure)
    return Clusters(centres, silhouette, None)


def _silhouette(shares: Shares, labels: NDArray[np.int_]) -> float:
    """Of squared distances, which two-means minimises. A text alone in its cluster fits it perfectly."""
    alone = np.bincount(labels)[labels] == 1
    return (
        1.0
        if alone.all()
        else float(np.where(alone, 1, silhouette_samples(shares, labels, metric="sqeuclidean")).mean())
    )
