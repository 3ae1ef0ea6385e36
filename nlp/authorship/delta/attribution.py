"""Burrows's Delta and its variants. An author stands as near as his nearest work, as in stylo's `classify`.

We depart from stylo in setting the Qur'an and shared passages aside first. Delta has distances and no probabilities,
so it ranks the candidates and never gives a verdict.
"""

from collections.abc import Iterator

import numpy as np

from nlp.authorship.delta.known import Known, from_atlas, from_project
from nlp.authorship.distances import Floats, contributions, distances
from nlp.authorship.frequencies import Counts
from nlp.authorship.guards import FEWEST_WORDS, Guarded, Questioned, guard, nothing_left, part
from nlp.authorship.self_test import SelfTest, can_be_tested, self_test
from nlp.messages import Message, _
from nlp.results import AnyShape, Column, Rank, Ranking, Result, Section, Table, Verdict, Word
from nlp.reuse import quran
from nlp.specs import Progress, Request
from nlp.text import Tokens
from nlp.works import Work

TELLING_WORDS = 20
MOST_RANKED = 100


class Delta:
    def __init__(self, known: Known, measure: str) -> None:
        self.known, self.measure = known, measure
        self._mean, spread = known.table.mean(axis=0), known.table.std(axis=0, ddof=1)
        self._scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-12)
        self.scores = self.z_scores(known.table)

    def frequencies(self, tokens: Tokens) -> Floats:
        return Counts.of(tokens.keys).frequencies(self.known.vocabulary)

    def z_scores(self, frequencies: Floats) -> Floats:
        return (frequencies - self._mean) * self._scale

    def nearest(self, frequencies: Floats, left_out: frozenset[int]) -> list[tuple[int, float]]:
        """Each author's nearest work and its distance, nearest first."""
        apart = distances(self.z_scores(frequencies)[None], self.scores, self.measure)[0]
        found: dict[str, tuple[int, float]] = {}
        for work in np.argsort(apart, kind="stable").tolist():
            if work not in left_out and self.known.eligible[work]:
                found.setdefault(self.known.authors[work], (work, float(apart[work])))
        return list(found.values())


def attribute(request: Request) -> Result:
    works, questioned, settings = request.inputs["known"], request.inputs["questioned"], request.parameters
    guarded = guard(questioned, works, part(request.progress, 0, 0.5))
    if works:
        known = from_project(works, guarded.known, settings["commonest"], part(request.progress, 0.5, 0.7))
    else:
        known = from_atlas(settings["commonest"], settings["died_from"], settings["died_to"])
    delta = Delta(known, settings["measure"])
    test = _self_test(delta, guarded, part(request.progress, 0.7, 0.85)) if request.explain and works else None
    trust = _("This is a ranking, not a proof: someone comes first even if the true author is not among them.")
    if test:
        trust = _("%(first)s %(second)s", first=test.trust, second=trust)
    sections = []
    for done, (work, checked) in enumerate(zip(questioned, guarded.questioned, strict=True)):
        request.progress(_("Comparing the texts"), 0.85 + 0.15 * done / len(questioned))
        sections.append(Section(list(_shapes(delta, work, checked, trust, request.explain)), work.title, work.id))
    models = quran.model() | ({"atlas": known.atlas.digest} if known.atlas else {})
    return Result(sections + ([test.section] if test else []), models)


def _self_test(delta: Delta, guarded: Guarded, progress: Progress) -> SelfTest:
    authors = delta.known.authors
    tested, pairs = can_be_tested(authors, guarded.families), []
    for done, work in enumerate(tested):
        progress(_("Testing the method on your secure works"), done / len(tested))
        tokens, left_out = guarded.as_questioned(work)
        if len(tokens) >= FEWEST_WORDS and (nearest := delta.nearest(delta.frequencies(tokens), left_out)):
            pairs.append((authors[work], authors[nearest[0][0]]))
    return self_test(pairs, guarded.notes)


def _shapes(delta: Delta, work: Work, checked: Questioned, trust: Message, explain: bool) -> Iterator[AnyShape]:
    known, left_out, notes = delta.known, checked.left_out, [*checked.notes, *delta.known.notes]
    if known.atlas:
        left_out = known.atlas.overlapping(checked.tokens)
        notes += known.atlas.left_out_notes(left_out)
    frequencies = delta.frequencies(checked.tokens)
    nearest = delta.nearest(frequencies, left_out)[:MOST_RANKED]
    ranks = [Rank(known.authors[n], known.labels[n], apart, detail=known.titles[n]) for n, apart in nearest]
    ranking = Ranking(title=_("The candidates, closest first"), score_label=_("Distance"), entries=ranks)
    if checked.too_short or len(nearest) < 2:
        yield from (nothing_left(work, notes), ranking)
        return
    (first, _apart), (second, _apart) = nearest[:2]
    sentence = _(
        "Of these candidates, %(author)s stands closest to %(title)s.", author=known.labels[first], title=work.title
    )
    yield Verdict(sentence=sentence, trust=trust, notes=notes)
    yield ranking
    if explain:
        scores = delta.z_scores(frequencies)
        near, far = (contributions(scores, delta.scores[number], delta.measure) for number in (first, second))
        rates = 1000 * np.array([frequencies, known.table[first], known.table[second]])
        yield Table(
            title=_("The words that weighed most"),
            caption=_("Occurrences in 1,000 words."),
            columns=[Column(_("Word")), Column(work.title), Column(known.labels[first]), Column(known.labels[second])],
            rows=[[Word(known.words[n]), *rates[:, n].tolist()] for n in np.argsort(near - far)[:TELLING_WORDS]],
        )
