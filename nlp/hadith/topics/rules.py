"""Association rules from one or two terms to a topic: the baseline of the knowledge-graph paper (see `knowledge`).

Each topic scores as its best rule that the report meets: by confidence (equation 10), and then by support.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from nlp.hadith.matrices import count
from nlp.hadith.parallels import Bags
from nlp.hadith.storage import Arrays
from nlp.hadith.topics.lessons import Lessons
from nlp.hadith.words import Floats, Keys, Words
from nlp.messages import _
from nlp.specs import Progress

_MOST_TERMS = 10_000
_MOST_RULES = 2_000_000
_BLOCK = 200


def fit(lessons: Lessons, settings: Mapping[str, Any], seed: int, progress: Progress) -> Arrays:
    present = lessons.bags.presence()
    reports = present.sum(0)
    terms = np.argsort(-reports, kind="stable")[: min(np.count_nonzero(reports >= settings["support"]), _MOST_TERMS)]
    terms = np.sort(terms)
    present = present[:, terms]
    # A term paired with itself is the rule of that term alone.
    overall = (present.T @ present).toarray()
    found = []
    for topic in range(lessons.topics):
        progress(_("Finding the rules"), topic / lessons.topics)
        own = present[lessons.labels == topic]
        pairs = sparse.triu(own.T @ own).tocoo()
        confidence = pairs.data / overall[pairs.row, pairs.col]
        good = (pairs.data >= settings["support"]) & (confidence >= settings["confidence"])
        merit = confidence[good] + 1e-3 * (1 - 1 / pairs.data[good])
        found.append((pairs.row[good], pairs.col[good], np.full(good.sum(), topic), merit))
    first, second, topics, merits = map(np.concatenate, zip(*found, strict=True))
    best = np.argsort(-merits, kind="stable")[:_MOST_RULES]
    return {
        "stems": lessons.bags.stems[terms],
        "terms": np.column_stack((first, second))[best].astype(np.uint16),
        "topics": topics[best].astype(np.uint16),
        "merits": merits[best].astype(np.float32),
        "shares_of_topics": lessons.own.mean(0).astype(np.float32),
    }


class Scorer:
    def __init__(self, arrays: Arrays, topics: int) -> None:
        self._arrays = arrays
        terms = arrays["terms"]
        self._needs = count(terms.ravel(), np.repeat(np.arange(len(terms)), 2), (len(arrays["stems"]), len(terms)))

    def scores(self, words: Words) -> Floats:
        # Where no rule applies, the commoner topic comes first.
        return 3 * np.log(self.word_scores(words) + 0.05 + 1e-4 * self._arrays["shares_of_topics"])

    def knows(self, stems: Keys) -> NDArray[np.bool_]:
        return np.isin(stems, self._arrays["stems"])

    def word_scores(self, words: Words) -> Floats:
        present = Bags.of(words).presence(self._arrays["stems"])
        best = np.zeros((len(words), len(self._arrays["shares_of_topics"])), np.float32)
        for first in range(0, len(words), _BLOCK):
            met = (present[first : first + _BLOCK] @ self._needs).tocoo()
            rows, rules = met.row[met.data == 2], met.col[met.data == 2]
            np.maximum.at(best, (first + rows, self._arrays["topics"][rules]), self._arrays["merits"][rules])
        return best
