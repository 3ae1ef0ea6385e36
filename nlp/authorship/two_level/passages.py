"""Works cut into passages of one length, which stand for the paper's articles, and measured."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from nlp.authorship.distances import Floats
from nlp.authorship.frequencies import Counts
from nlp.authorship.overlap import Indices, ranges
from nlp.authorship.two_level.features import measure
from nlp.messages import Message, _
from nlp.morphology.tags import Tags
from nlp.specs import Progress
from nlp.text import Tokens


@dataclass(frozen=True, eq=False)
class Passages:
    texts: Indices
    """For each passage, the position of its text."""
    terms: csr_array
    """How often each passage has each lemma."""
    features: Floats
    names: list[Message]

    def take(self, rows: Indices) -> "Passages":
        return Passages(self.texts[rows], self.terms[rows], self.features[rows], self.names)


def read(
    texts: Sequence[Tokens],
    quotas: Sequence[int],
    size: int,
    tag: Callable[[Tokens], Tags],
    punctuation: bool,
    progress: Progress,
) -> Passages:
    """Each text gives at most its quota of passages, evenly spread. At least one text must have words and a quota."""
    owners: list[int] = []
    counts: list[Counts] = []
    rows = []
    for number, (tokens, quota) in enumerate(zip(texts, quotas, strict=True)):
        progress(_("Measuring the passages"), number / len(texts))
        if not (len(tokens) and quota):
            continue
        count = max(round(len(tokens) / size), 1)
        edges = np.linspace(0, len(tokens), count + 1).astype(np.intp)
        chosen = (2 * np.arange(min(count, quota)) + 1) * count // (2 * min(count, quota))
        lengths = np.diff(edges)[chosen]
        keep = np.zeros(len(tokens), bool)
        keep[ranges(edges[chosen], lengths)] = True
        kept, firsts = tokens.where(keep), np.cumsum(lengths) - lengths
        tags = tag(kept)
        names, features = measure(kept, tags, firsts, punctuation)
        rows.append(features)
        counts += map(Counts.of, np.split(tags.lemmas, firsts[1:]))
        owners += [number] * len(firsts)
    columns = np.unique(np.concatenate([one.keys for one in counts]), return_inverse=True)[1]
    bounds = np.cumsum([0, *(len(one.keys) for one in counts)])
    terms = csr_array((np.concatenate([one.counts for one in counts]).astype(np.float64), columns, bounds))
    return Passages(np.array(owners), terms, np.concatenate(rows), names)
