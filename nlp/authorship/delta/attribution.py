"""Burrows's Delta and its variants. An author stands as near as his nearest work, as in stylo's `classify`.

Delta has distances and no probabilities, so it ranks the candidates and never gives a verdict.
"""

import numpy as np

from nlp.authorship.distances import contributions, distances, z_scores
from nlp.authorship.frequencies import Counts, commonest, frequency_table, spellings
from nlp.messages import _
from nlp.results import AnyShape, Column, Rank, Ranking, Result, Section, Table, Verdict, Word
from nlp.specs import Request

TELLING_WORDS = 20


def attribute(request: Request) -> Result:
    known, questioned, measure = request.inputs["known"], request.inputs["questioned"], request.parameters["measure"]
    works = [*known, *questioned]
    counts = []
    for index, work in enumerate(works):
        request.progress(_("Counting words"), 0.8 * index / len(works))
        counts.append(Counts.of(work.tokens.keys))
    vocabulary = commonest(counts[: len(known)], request.parameters["commonest"])
    table = frequency_table(counts, vocabulary)
    scores = z_scores(table, table[: len(known)])
    names = [work.author.name for work in known if work.author]
    words = spellings(vocabulary, [work.tokens for work in known]) if request.explain else []

    sections = []
    for row, apart in enumerate(distances(scores[len(known) :], scores[: len(known)], measure), len(known)):
        request.progress(_("Comparing the texts"), 0.8 + 0.2 * (row - len(known)) / len(questioned))
        nearest: dict[str, int] = {}
        for index in np.argsort(apart, kind="stable").tolist():
            nearest.setdefault(names[index], index)
        first, second = list(nearest.values())[:2]
        shapes: list[AnyShape] = [
            Verdict(
                sentence=_(
                    "Of these candidates, %(author)s stands closest to %(title)s.",
                    author=names[first],
                    title=works[row].title,
                ),
                trust=_(
                    "This is a ranking, not a proof: someone comes first even if the true author is not among them."
                ),
            ),
            Ranking(
                title=_("The candidates, closest first"),
                score_label=_("Distance"),
                entries=[Rank(name, name, float(apart[i]), detail=known[i].title) for name, i in nearest.items()],
            ),
        ]
        if request.explain:
            pull = contributions(scores[row], scores[second], measure) - contributions(
                scores[row], scores[first], measure
            )
            shapes.append(
                Table(
                    title=_("The words that weighed most"),
                    caption=_("Occurrences in 1,000 words."),
                    columns=[Column(_("Word")), Column(works[row].title), Column(names[first]), Column(names[second])],
                    rows=[
                        [Word(words[i]), *(1000 * table[[row, first, second], i]).tolist()]
                        for i in np.argsort(-pull)[:TELLING_WORDS]
                    ],
                )
            )
        sections.append(Section(shapes, works[row].title, works[row].id))
    return Result(sections)
