"""Who wrote this? Each candidate's likeness to the text becomes a probability, beside that of "none of these"."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nlp.authorship.atlas import calibration, wording
from nlp.authorship.atlas.calibration import Floats
from nlp.authorship.atlas.comparison import Group, Measurement
from nlp.authorship.atlas.evidence import Side, evidence
from nlp.authorship.atlas.panel import Panel
from nlp.authorship.guards import FEWEST_WORDS, Questioned, nothing_left, part
from nlp.authorship.parameters import among
from nlp.authorship.self_test import SelfTest, can_be_tested, self_test
from nlp.messages import Message, _
from nlp.results import AnyShape, Rank, Ranking, Result, Section, Verdict
from nlp.specs import Progress, Request
from nlp.works import Work

NAMED = 0.75
"""The probability from which an author is named, or all are ruled out."""
FIRM = 0.9
MOST_FROM_ATLAS = 0.6
"""Among hundreds of authors, the one who stands out is about as often the text's source or teacher as its author."""
MOST_RANKED = 100
MOST_RANKED_FROM_ATLAS = 20


@dataclass(frozen=True)
class Candidate:
    group: Group
    number: int
    likeness: float
    probability: float
    ahead: bool
    """Whether the text is more like him than like the closest authors of the atlas."""


@dataclass(frozen=True, eq=False)
class Judge:
    panel: Panel
    wording: wording.Wording | None
    eligible: dict[Group, NDArray[np.bool_]]
    absent: float

    def ranking(self, measured: Measurement) -> tuple[list[Candidate], float]:
        """The likeliest candidates, best first, and the probability of none of them all."""
        compared = len(measured.tokens) > 0 and self._anyone_left(measured)
        places: list[tuple[Group, int]] = []
        likeness, weighed = [], []
        for group, eligible in self.eligible.items():
            numbers = np.flatnonzero(eligible & (measured.standings[group].present if compared else ~group.hidden))
            places += [(group, number) for number in numbers.tolist()]
            signals = measured.signals(group)[numbers] if compared else np.zeros((len(numbers), 1), np.float32)
            likeness += signals[:, 0].tolist()
            weighed.append(self._evidence(measured, group, numbers, signals) if compared else np.zeros(len(numbers)))
        # Nothing was fitted on so few words. The evidence fades with them, down to the odds that held beforehand.
        fading = min(len(measured.tokens) / FEWEST_WORDS, 1)
        chances = calibration.posterior(fading * np.concatenate(weighed), self.absent)
        top = int(chances.argmax())
        if places[top][0] is not self.panel.project and chances[top] > MOST_FROM_ATLAS:
            chances *= (1 - MOST_FROM_ATLAS) / (1 - chances[top])
            chances[top] = MOST_FROM_ATLAS
        closest = measured.closest if compared else 0
        best = np.argsort(-chances, kind="stable")[:MOST_RANKED].tolist()
        ranked = []
        for at in best:
            group, number = places[at]
            ranked.append(Candidate(group, number, likeness[at], float(chances[at]), likeness[at] > closest))
        return ranked, 1 - float(chances.sum())

    def can_judge(self, measured: Measurement) -> bool:
        return len(measured.tokens) >= FEWEST_WORDS and self._anyone_left(measured)

    def _anyone_left(self, measured: Measurement) -> bool:
        return any((eligible & measured.standings[group].present).any() for group, eligible in self.eligible.items())

    def _evidence(self, measured: Measurement, group: Group, numbers: NDArray[np.intp], signals: NDArray) -> Floats:
        networks = calibration.built_in()
        by_style = networks.attribution(signals)
        if group is not self.panel.project or not self.wording or len(numbers) < 2:
            return by_style
        answers, cosines = self.wording.scores(measured.tokens, measured.standings[group].left_out)
        share = calibration.probability(networks.wording(wording.signals(answers[numbers], cosines[numbers], signals)))
        if share.item() < wording.LEAST_SHARE:
            return by_style
        blended = (1 - share) * by_style + share * wording.SHARPNESS * answers[numbers]
        # Wording knows no outsiders, so it moves probability between the candidates and never adds to their sum.
        return blended - np.logaddexp.reduce(blended) + np.logaddexp.reduce(by_style)

    def rank(self, candidate: Candidate) -> Rank:
        if candidate.group is self.panel.project:
            name = self.panel.authors[candidate.number].name
            return Rank(name, name, candidate.likeness, candidate.probability)
        entry = self.panel.atlas.entries[candidate.number]
        detail = _("In the atlas; died %(year)s AH", year=str(entry.died)) if entry.died else _("In the atlas")
        return Rank(entry.id, entry.name, candidate.likeness, candidate.probability, detail)


def attribute(request: Request) -> Result:
    settings, questioned = request.parameters, request.inputs["questioned"]
    source = among(request.inputs, settings)
    known = request.inputs["known"] if source != "atlas" else []
    panel = Panel.of(questioned, known, part(request.progress, 0, 0.5), by_style=source == "both")
    eligible = {panel.project: np.ones(len(panel.authors), bool)} if panel.project else {}
    if source != "project":
        eligible[panel.strangers] = panel.atlas.died_between(settings["died_from"], settings["died_to"])
    own = None
    if panel.project and len(panel.authors) > 1:
        request.progress(_("Learning what tells your authors apart"), 0.5)
        own = wording.Wording(panel.guarded.known, panel.project.shelf.owners)
    judge = Judge(panel, own, eligible, settings["absent"] or _absent(source, len(panel.authors)))
    test = _self_test(judge, part(request.progress, 0.55, 0.75)) if request.explain and known else None

    sections = []
    for done, (work, checked, measured) in enumerate(
        zip(questioned, panel.guarded.questioned, panel.questioned(), strict=True)
    ):
        request.progress(_("Comparing the texts"), 0.75 + 0.25 * done / len(questioned))
        sections.append(Section(list(_shapes(judge, work, checked, measured, test, request)), work.title, work.id))
    return Result(sections + ([test.section] if test else []), panel.models())


def _absent(source: str, authors: int) -> float:
    """Someone else counts as one more candidate. The atlas's authors were not chosen with this text in mind."""
    return min(max(1 / (authors + 1), 0.05), 0.25) if source == "project" else 0.2


def _self_test(judge: Judge, progress: Progress) -> SelfTest:
    """Against the same candidates as the questioned texts, the atlas's too."""
    panel = judge.panel
    names = [work.author.name for work in panel.known if work.author]
    tested, pairs = can_be_tested(names, panel.guarded.families), []
    for done, (work, measured) in enumerate(zip(tested, panel.left_out_in_turn(tested), strict=True)):
        progress(_("Testing the method on your secure works"), done / len(tested))
        if judge.can_judge(measured):
            ranked, _none = judge.ranking(measured)
            pairs.append((names[work], str(judge.rank(ranked[0]).label)))
    return self_test(pairs, panel.guarded.notes)


def _shapes(
    judge: Judge, work: Work, checked: Questioned, measured: Measurement, test: SelfTest | None, request: Request
) -> Iterator[AnyShape]:
    panel = judge.panel
    ranked, none = judge.ranking(measured)
    judged = judge.can_judge(measured)
    if panel.strangers in judge.eligible:
        ranked = ranked[:MOST_RANKED_FROM_ATLAS]
    ranks = [judge.rank(candidate) for candidate in ranked]
    notes = [*checked.notes, *panel.missing(measured)]
    if panel.strangers in judge.eligible:
        notes += panel.notes(measured)
    trust = _(
        "The probabilities allow for the text's length, and for a chance of %(percent)s%% beforehand that the author "
        "is none of the candidates. They weigh style alone, and not what you know from other sources.",
        percent=calibration.percent(judge.absent),
    )
    if test:
        trust = _("%(first)s %(second)s", first=test.trust, second=trust)
    yield _verdict(work, ranks[0], ranked[0], none, trust, notes) if judged else nothing_left(work, notes)
    caption = _(
        "The probability that it is none of the candidates is %(percent)s%%. Likeness is in standard deviations "
        "above an unrelated author's. A probability discounts the likeness that the kind of book explains, so the two "
        "can differ in order.",
        percent=calibration.percent(none),
    )
    yield Ranking(
        title=_("The candidates, likeliest first"),
        caption=caption,
        score_label=_("Likeness"),
        entries=ranks,
    )
    if request.explain and judged:
        weights = panel.comparison.space.weights
        sides = [Side.author(r.label, measured, c.group, c.number) for r, c in zip(ranks, ranked[:2], strict=False)]
        first, second = [*sides, Side.anyone(weights)][:2]
        yield from evidence(
            work,
            measured,
            weights,
            *((Side.anyone(weights), first) if none > ranked[0].probability else (first, second)),
        )


def _verdict(
    work: Work, best: Rank, candidate: Candidate, none: float, trust: Message, notes: list[Message]
) -> Verdict:
    chance = best.probability or 0
    values: dict[str, str | int | Message] = {"title": work.title, "author": best.label}
    if none >= NAMED:
        sentence = _(
            "Probably none of these candidates wrote %(title)s (%(percent)s%%). The closest is %(author)s.",
            percent=calibration.percent(none),
            **values,
        )
        return Verdict(sentence=sentence, trust=trust, tone="firm" if none >= FIRM else "tentative", notes=notes)
    values["percent"] = calibration.percent(chance)
    if candidate.group.atlas and chance >= MOST_FROM_ATLAS:
        sentence = _(
            "In the atlas, %(author)s is by far the closest to %(title)s (%(percent)s%%). That is a lead and no "
            "verdict, since a book that reports, abridges or follows an author looks like his own.",
            **values,
        )
        return Verdict(sentence=sentence, trust=trust, probability=chance, notes=notes)
    if none > chance:
        sentence = _(
            "Cannot tell who wrote %(title)s. No candidate stands out, and it may well be none of them.",
            title=work.title,
        )
        return Verdict(sentence=sentence, trust=trust, probability=chance, notes=notes)
    if chance < NAMED:
        sentence = _("Cannot tell who wrote %(title)s. The likeliest is %(author)s, at only %(percent)s%%.", **values)
        return Verdict(sentence=sentence, trust=trust, probability=chance, notes=notes)
    if not candidate.ahead:
        sentence = _(
            "Cannot tell who wrote %(title)s. Of these candidates it is %(author)s by far (%(percent)s%%), "
            "but several authors who are not among them fit as well as he does.",
            **values,
        )
        return Verdict(sentence=sentence, trust=trust, probability=chance, notes=notes)
    firm = chance >= FIRM
    sentence = (
        _("%(title)s is very probably by %(author)s (%(percent)s%%).", **values)
        if firm
        else _("%(title)s is probably by %(author)s (%(percent)s%%).", **values)
    )
    return Verdict(
        sentence=sentence,
        trust=trust,
        answer=best.id,
        tone="firm" if firm else "tentative",
        probability=chance,
        notes=notes,
    )
