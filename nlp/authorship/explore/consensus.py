"""Bootstrap consensus tree and network (Eder 2017, Digital Scholarship in the Humanities 32).

stylo varies only the length of the word list, so its rounds share most of their words and agree too readily. Here each
round also draws its words at random, with replacement. The groups are those of rooted trees.
"""

from collections import Counter

import numpy as np

from nlp.authorship.distances import Floats, distances
from nlp.authorship.explore.overview import ward
from nlp.authorship.explore.samples import sample
from nlp.messages import _, ngettext
from nlp.results import AnyShape, Branch, Edge, Graph, Result, Section, Tree, Verdict
from nlp.reuse import quran
from nlp.specs import Request

NETWORK_SIZE = 100
_FAINTEST_LINK = 0.15


def consensus(request: Request) -> Result:
    sampled, rounds = sample(request), request.parameters["rounds"]
    count, features = sampled.scores.shape
    rng = np.random.default_rng(request.seed)
    groups: Counter[int] = Counter()
    links = np.zeros((count, count))
    for number, length in enumerate(np.linspace(max(features / 10, 2), features, rounds).astype(int).tolist()):
        request.progress(_("Growing trees"), 0.5 + 0.5 * number / rounds)
        scores = sampled.scores[:, np.sort(rng.integers(length, size=length))]
        apart = distances(scores, scores, request.parameters["measure"])
        groups.update(_groups(ward(apart)))
        np.fill_diagonal(apart, np.inf)
        for neighbours, weight in zip(apart.argsort(axis=1).T[: count - 1], (3, 2, 1), strict=False):
            links[range(count), neighbours] += weight

    least = request.parameters["agreement"]
    kept = {group: votes / rounds for group, votes in groups.items() if 100 * votes > least * rounds}
    sentence = ngettext(
        "One grouping of texts holds in more than %(least)s%% of the trials.",
        "%(count)s groupings of texts hold in more than %(least)s%% of the trials.",
        len(kept),
        least=least,
    )
    shapes: list[AnyShape] = [
        Verdict(
            sentence=sentence if kept else _("No grouping holds in more than %(least)s%% of the trials.", least=least),
            trust=_(
                "A grouping that holds does not depend on the choice of words. It may still come from a shared "
                "subject or genre, and not from a shared author."
            ),
            notes=sampled.notes,
        ),
        Tree(
            title=_("Consensus tree"),
            caption=_(
                "The tree was grown %(rounds)s times from different words. Each branch shows the share of trials in "
                "which its texts stood together. The lengths of the branches mean nothing.",
                rounds=rounds,
            ),
            leaves=sampled.nodes(),
            branches=branches(kept, count),
        ),
    ]
    if count <= NETWORK_SIZE:
        weights = np.triu(links + links.T) / (6 * rounds)
        shapes.append(
            Graph(
                title=_("Consensus network"),
                caption=_("The more often two texts were among each other's three nearest, the stronger their link."),
                nodes=sampled.nodes(),
                edges=[Edge(i, j, float(weights[i, j])) for i, j in np.argwhere(weights >= _FAINTEST_LINK).tolist()],
                weight_label=_("Strength"),
            )
        )
    return Result([Section(shapes)], quran.model())


def _groups(links: Floats) -> list[int]:
    """A tree's groups, the whole aside, each as a number with a bit for each leaf."""
    members = [1 << leaf for leaf in range(len(links) + 1)]
    for one, other in links[:-1, :2].astype(int).tolist():
        members.append(members[one] | members[other])
    return members[len(links) + 1 :]


def branches(groups: dict[int, float], leaves: int) -> list[Branch]:
    """Groups that each hold in most trees are nested or apart, so they make one tree."""
    loose = {1 << leaf: (leaf, 0.0) for leaf in range(leaves)}
    found: list[Branch] = []
    for group in [*sorted(groups, key=lambda group: (group.bit_count(), group)), (1 << leaves) - 1]:
        children = [loose.pop(member) for member in list(loose) if member & group]
        height = 1 + max(height for _node, height in children)
        loose[group] = leaves + len(found), height
        found.append(Branch([node for node, _height in children], height, groups.get(group)))
    return found
