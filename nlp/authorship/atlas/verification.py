"""Did this author write it? The text's likeness to him is measured against its likeness to impostors.

The idea is that of Koppel and Winter (2014), JASIST 65. We depart from it in using every impostor and every feature
once, with no random rounds, and in giving a fitted probability in place of the share of rounds won.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from nlp.authorship.atlas import calibration
from nlp.authorship.atlas.comparison import Group, Measurement
from nlp.authorship.atlas.evidence import Side, evidence
from nlp.authorship.atlas.panel import Panel
from nlp.authorship.guards import FEWEST_WORDS, nothing_left, part
from nlp.authorship.self_test import can_be_tested
from nlp.messages import Message, _, ngettext
from nlp.results import AnyShape, Column, Matrix, Rank, Ranking, Result, Section, Table, Verdict
from nlp.specs import Progress, Request
from nlp.works import Work

SAME = 0.8
DIFFERENT = 0.22
"""The probabilities from which, and up to which, a verdict is given."""
SAME_AMONG_KINDRED = 0.6
"""A disputed text is usually of a kind that the author did write, so its kind alone must not decide."""
FIRM = 0.93
IMPOSTORS_SHOWN = 12

ANSWERS = {"same": _("Same author"), "undecided": _("Undecided"), "different": _("Different author")}


def verify(request: Request) -> Result:
    questioned = request.inputs["questioned"]
    panel = Panel.of(questioned, request.inputs["known"], part(request.progress, 0, 0.6), by_style=True)
    assert panel.project
    trust = _(
        "The probability starts from even odds between this author and another of his time, and allows for the "
        "text's length. A pupil, an imitator or an abridger can pass for him, and a book of a very different kind "
        "can fail to."
    )
    tests = []
    if request.explain:
        tests = [_self_test(panel, panel.project, part(request.progress, 0.6, 0.8))]
        trust = _("%(test)s %(rest)s", test=tests[0][1], rest=trust)
    sections = []
    for done, (work, checked, measured) in enumerate(
        zip(questioned, panel.guarded.questioned, panel.questioned(), strict=True)
    ):
        request.progress(_("Comparing the texts"), 0.8 + 0.2 * done / len(questioned))
        notes = [*checked.notes, *panel.missing(measured), *panel.notes(measured)]
        odds = Odds.of(measured, panel.project)
        shapes: list[AnyShape] = [_verdict(work, panel.authors[0].name, odds, trust, notes)]
        if request.explain and odds:
            shapes += _evidence(panel, panel.project, work, measured, odds.probability)
        sections.append(Section(shapes, work.title, work.id))
    return Result(sections + [section for section, _sentence in tests], panel.models())


@dataclass(frozen=True)
class Odds:
    probability: float
    """Against another author of his time."""
    among_kindred: float
    """Against an author who writes this very kind of book."""
    ahead: bool
    """Whether the text is more like him than like the closest impostors."""

    @classmethod
    def of(cls, measured: Measurement, author: Group) -> "Odds | None":
        if len(measured.tokens) < FEWEST_WORDS or measured.standings[author].profiles.words[0] < FEWEST_WORDS:
            return None
        signals, networks = measured.signals(author), calibration.built_in()
        plain, hard = (calibration.probability(n(signals)).item() for n in (networks.verification, networks.kindred))
        return cls(plain, min(plain, hard), bool(signals[0, 0] > measured.closest))

    @property
    def answer(self) -> str:
        if self.probability >= SAME and self.among_kindred >= SAME_AMONG_KINDRED and self.ahead:
            return "same"
        return "different" if self.probability <= DIFFERENT else "undecided"


def _verdict(work: Work, author: str, odds: Odds | None, trust: Message, notes: list[Message]) -> Verdict:
    if not odds:
        return replace(nothing_left(work, notes), answer="undecided", probability=0.5)
    values: dict[str, str | int] = {
        "author": author,
        "title": work.title,
        "percent": calibration.percent(odds.probability),
        "kindred": calibration.percent(odds.among_kindred),
    }
    if odds.answer == "same":
        sentence = _(
            "%(title)s is in the style of %(author)s. The probability that he wrote it is %(percent)s%% against "
            "others of his time, and %(kindred)s%% against writers of the same kind of book.",
            **values,
        )
    elif odds.answer == "different":
        sentence = _(
            "%(title)s is not in the style of %(author)s. The probability that he wrote it is %(percent)s%%.", **values
        )
    elif odds.probability >= SAME:
        sentence = _(
            "Cannot tell whether %(author)s wrote %(title)s. It fits him better than others of his time "
            "(%(percent)s%%), but not clearly better than writers of the same kind of book.",
            **values,
        )
    else:
        sentence = _("Cannot tell whether %(author)s wrote %(title)s. The probability is %(percent)s%%.", **values)
    firm = odds.among_kindred >= FIRM if odds.answer == "same" else 1 - odds.probability >= FIRM
    return Verdict(
        sentence=sentence,
        trust=trust,
        answer=odds.answer,
        tone="open" if odds.answer == "undecided" else "firm" if firm else "tentative",
        probability=odds.probability,
        notes=notes,
    )


def _evidence(panel: Panel, author: Group, work: Work, measured: Measurement, chance: float) -> Iterator[AnyShape]:
    name, weights = panel.authors[0].name, panel.comparison.space.weights
    own = float(measured.deviations(measured.standings[author].likeness)[0])
    impostors = [
        Rank(entry.id, entry.name, likeness, detail=_("Impostor"))
        for group, standing in measured.standings.items()
        if group.atlas
        for entry, likeness, present in zip(
            group.atlas.entries, measured.deviations(standing.likeness).tolist(), standing.present, strict=True
        )
        if present
    ]
    closest = sorted(impostors, key=lambda rank: -rank.score)[:IMPOSTORS_SHOWN]
    yield Ranking(
        title=_("Where the author stands among the impostors"),
        caption=_(
            "Of %(impostors)s impostors, the number closer to the text than the author is %(closer)s. "
            "Likeness is in standard deviations above the impostors' mean.",
            impostors=len(impostors),
            closer=sum(rank.score > own for rank in impostors),
        ),
        score_label=_("Likeness"),
        entries=sorted([Rank(name, name, own, detail=_("The author in question")), *closest], key=lambda r: -r.score),
    )
    sides = Side.author(name, measured, author, 0), Side.anyone(weights)
    yield from evidence(work, measured, weights, *(sides if chance >= 0.5 else sides[::-1]))


def _self_test(panel: Panel, author: Group, progress: Progress) -> tuple[Section, Message]:
    title = _("The method on your own secure works")
    tested, found = can_be_tested([panel.authors[0].name] * len(panel.known), panel.guarded.families), []
    for done, measured in enumerate(panel.left_out_in_turn(tested)):
        progress(_("Testing the method on your secure works"), done / len(tested))
        found.append(Odds.of(measured, author))
    if not tested:
        sentence = _("The method could not be tested on this author, who has only one secure work here.")
        advice = _("Add a second, different book to see whether the method recognises him.")
        return Section([Verdict(sentence=sentence, trust=advice, notes=panel.guarded.notes)], title), sentence
    answers = [odds.answer if odds else "undecided" for odds in found]
    counts = {answer: answers.count(answer) for answer in ANSWERS}
    sentence = ngettext(
        "With one secure work left out, the method accepted %(same)s and wrongly rejected %(different)s.",
        "With each of %(count)s secure works left out in turn, the method accepted %(same)s "
        "and wrongly rejected %(different)s.",
        len(tested),
        same=counts["same"],
        different=counts["different"],
    )
    caution = _("Parts of one book are much easier to match than different books, so they flatter the result.")
    shapes: list[AnyShape] = [
        Verdict(sentence=sentence, trust=caution, notes=panel.guarded.notes),
        Matrix(
            title=_("The verdicts on his own works"),
            rows=[panel.authors[0].name],
            columns=list(ANSWERS.values()),
            values=[list(counts.values())],
            value_label=_("Works"),
            row_label=_("True author"),
            column_label=_("Verdict"),
        ),
        Table(
            title=_("Each work against the others"),
            columns=[Column(_("Text")), Column(_("Verdict")), Column(_("Probability"), "percent", 0)],
            rows=[
                [panel.known[work].title, ANSWERS[answer], odds.probability if odds else None]
                for work, answer, odds in zip(tested, answers, found, strict=True)
            ],
        ),
    ]
    return Section(shapes, title), sentence
