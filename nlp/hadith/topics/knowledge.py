"""The knowledge graph: pivot terms and topics, linked by the reports in which they occur together.

From "Predicting Semantic Categories in Text Based on Knowledge Graph Combined with Machine Learning Techniques".
We depart from it in two places:

- Its entropy (equation 2) is over reports, which is lowest for words that occur once. Ours is over topics.
- Its term rank (equation 6) is applied once. Repeated until stable, it gives all of a term's topics the same rank.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from nlp.hadith import specs
from nlp.hadith.matrices import from_arrays, to_arrays, with_values
from nlp.hadith.storage import Arrays, Format
from nlp.hadith.topics.lessons import Lessons
from nlp.hadith.words import Floats, Indices, Keys, Words, look_up
from nlp.messages import InputError, _
from nlp.results import Edge, Graph, Label, Node
from nlp.specs import Progress, Value

FORMAT = Format("knowledge graph", 1, _("knowledge graph"))

TOPIC = _("Topic")
"""The group of the nodes that are no terms."""

_FEWEST_PIVOTS, _MOST_PIVOTS = 200, 10_000
_FEWEST_FOR_ENTROPY = 5


def choose_pivots(lessons: Lessons, settings: Mapping[str, Any]) -> Indices:
    """Places among the stems of `lessons.bags`, in order."""
    present = lessons.bags.presence()
    reports = present.sum(0)
    terms = np.flatnonzero(reports)
    if settings["pivots"] == "tfidf":
        uses = np.bincount(look_up(lessons.bags.stems, lessons.words.stems) + 1, minlength=len(reports) + 1)[1:]
        merit = uses[terms] * np.log(present.shape[0] / reports[terms])
    else:
        spread = (present.T @ lessons.own).tocsr()[terms]
        shares = spread.data / np.repeat(reports[terms], np.diff(spread.indptr))
        entropy = with_values(spread, -shares * np.log(shares)).sum(1)
        merit = -entropy - 100 * np.maximum(_FEWEST_FOR_ENTROPY - reports[terms], 0)
    wanted = np.clip(round(settings["pivot_share"] * len(terms)), _FEWEST_PIVOTS, _MOST_PIVOTS)
    return np.sort(terms[np.argsort(-merit, kind="stable")[:wanted]])


def link(lessons: Lessons, pivots: Indices, together: int) -> sparse.csr_array:
    """How many reports each two nodes share. The nodes are the pivot terms and then the topics."""
    members = sparse.hstack([lessons.bags.presence()[:, pivots], lessons.own], "csr")
    shared = (members.T @ members).tocsr()
    rows = np.repeat(np.arange(shared.shape[0]), np.diff(shared.indptr))
    return with_values(shared, shared.data * ((shared.data >= together) & (shared.indices != rows)))


def path_scores(links: sparse.csr_array, terms: int, hops: int, decay: float) -> Floats:
    """For each term and topic, the summed scores of the paths through terms that join them (equations 3 to 5)."""
    steps = with_values(links, decay * links.data / np.repeat(links.sum(1), np.diff(links.indptr)))[:terms]
    total = reached = steps[:, terms:].toarray()
    for _hop in range(hops - 1):
        reached = steps[:, :terms] @ reached
        total = total + reached
    return total


def term_ranks(scores: Floats, damping: float) -> Floats:
    """Equation 6: one for a term that leads to a single topic, less the more it divides itself; zero for no path."""
    shares = scores / np.maximum(scores.sum(1, keepdims=True), 1e-30)
    return ((damping * shares + 1 - damping) * (scores > 0)).astype(np.float32)


@dataclass(frozen=True, eq=False)
class KnowledgeGraph:
    """The graph of any labelled reports, for exploring."""

    stems: Keys
    terms: list[str]
    """For each stem, its commonest spelling."""
    topics: list[str]
    links: sparse.csr_array

    @classmethod
    def build(
        cls,
        texts: Sequence[str],
        topics: Sequence[str],
        matn_starts: Sequence[int] | None = None,
        *,
        parameters: Mapping[str, Value] | None = None,
        progress: Progress = lambda stage, done: None,
    ) -> "KnowledgeGraph":
        """With the settings of the trainer `graph`, this is the graph from which its model learns."""
        from nlp.hadith.topics.training import read_lessons

        settings = specs.GRAPH.settings(parameters or {})
        lessons, names = read_lessons(texts, topics, matn_starts, progress)
        pivots = choose_pivots(lessons, settings)
        stems = lessons.bags.stems[pivots]
        return cls(
            stems, _spellings(lessons.words, stems, texts), names, link(lessons, pivots, int(settings["together"]))
        )

    def to_bytes(self) -> bytes:
        arrays: Arrays = {"stems": self.stems, **to_arrays("links", self.links)}
        return FORMAT.pack(arrays, [self.terms, self.topics])

    @classmethod
    def from_bytes(cls, data: bytes) -> "KnowledgeGraph":
        arrays, about = FORMAT.unpack(data)
        with FORMAT.reading():
            terms, topics = about
            return cls(arrays["stems"], terms, topics, from_arrays("links", arrays, len(terms) + len(topics)))

    def around_topic(self, topic: str, size: int = 20, labels: Mapping[str, Label] | None = None) -> Graph:
        """`labels` gives topics other names to show than their ids."""
        if topic not in self.topics:
            raise InputError(_("The graph has no topic “%(topic)s”.", topic=topic))
        return self._around(len(self.terms) + self.topics.index(topic), size, labels or {})

    def around_term(self, word: str, size: int = 20, labels: Mapping[str, Label] | None = None) -> Graph:
        """Any form of the word will do."""
        places = look_up(self.stems, Words.of([word]).stems)
        if len(places) != 1 or places[0] < 0:
            raise InputError(_("“%(word)s” is not among the graph's terms. Try one commoner word.", word=word))
        return self._around(int(places[0]), size, labels or {})

    def _around(self, centre: int, size: int, labels: Mapping[str, Label]) -> Graph:
        names: list[Label] = [*self.terms, *(labels.get(topic, topic) for topic in self.topics)]
        totals = np.sqrt(np.maximum(self.links.sum(1), 1))
        # Dividing by each node's weight keeps the words that go with everything from crowding out the telling ones.
        closeness = self.links[[centre]].toarray()[0] / totals
        near = np.argsort(-closeness, kind="stable")[: np.count_nonzero(closeness)]
        topics = near[near >= len(self.terms)][: max(size // 5, 1)]
        nodes = np.concatenate(([centre], topics, near[near < len(self.terms)][: size - len(topics)]))
        shared = self.links[nodes][:, nodes].toarray()
        pairs = {(0, other) for other in range(1, len(nodes))}
        for one in range(1, len(nodes)):
            other = 1 + int((shared[one, 1:] / totals[nodes[1:]]).argmax())
            if shared[one, other]:
                pairs.add((min(one, other), max(one, other)))
        return Graph(
            title=_("Around “%(name)s”", name=names[centre]),
            caption=_("The nearest terms and topics, each also linked to its own nearest among them."),
            nodes=[
                Node(names[node], _("Term") if node < len(self.terms) else TOPIC, node == centre)
                for node in nodes.tolist()
            ],
            edges=[Edge(one, other, float(shared[one, other])) for one, other in sorted(pairs)],
            weight_label=_("Reports in common"),
        )


def _spellings(words: Words, stems: Keys, texts: Sequence[str]) -> list[str]:
    commonest_last = np.argsort(np.bincount(words.kinds), kind="stable")
    form = dict(zip(words.form_stems[commonest_last].tolist(), commonest_last.tolist(), strict=True))
    example = np.empty(len(words.forms), np.intp)
    example[words.kinds] = np.arange(len(words.kinds))
    return [words.spelling(int(example[form[stem]]), texts) for stem in stems.tolist()]
