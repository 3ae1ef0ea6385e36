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
from nlp.authorship.guards import FEWEST_WORDS, listing, nothing_left, part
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
MOST_CLOSER = 1
"""One other author may be closer, as a teacher or a source often is. With more, the text's kind is what matches."""
RIVALS_NAMED = 3
OTHERS_SHOWN = 9

ANSWERS = {"same": _("Same author"), "undecided": _("Undecided"), "different": _("Different author")}


def verify(request: Request) -> Result:
    questioned = request.inputs["questioned"]
    panel = Panel.of(questioned, request.inputs["known"], part(request.progress, 0, 0.6), by_style=True)
    assert panel.project
    trust = _(
        "Both start from even odds between two people, so they are higher than those of “Who wrote this?”, which "
        "divides its probability among all its candidates. They allow for the text's length. A pupil, an imitator "
        "or an abridger can pass for the author, and a book of a very different kind can fail to."
    )
    tests = []
    if request.explain:
        tests = [_self_test(panel, panel.project, part(request.progress, 0.6, 0.8))]
        trust = _("%(first)s %(second)s", first=trust, second=tests[0][1])
    sections = []
    for done, (work, checked, measured) in enumerate(
        zip(questioned, panel.guarded.questioned, panel.questioned(), strict=True)
    ):
        request.progress(_("Comparing the texts"), 0.8 + 0.2 * done / len(questioned))
        notes = [*checked.notes, *panel.missing(measured), *panel.notes(measured)]
        odds = Odds.of(measured, panel.project)
        shapes: list[AnyShape] = [_verdict(work, panel.authors[0].name, odds, trust, notes)]
        if request.explain and odds:
            shapes += _evidence(panel, panel.project, work, measured, odds)
        sections.append(Section(shapes, work.title, work.id))
    return Result(sections + [section for section, _sentence in tests], panel.models())


@dataclass(frozen=True)
class Odds:
    probability: float
    """Against another author of his time."""
    among_kindred: float
    """Against an author who writes this very kind of book."""
    likeness: float
    others: list[Rank]
    """The authors of the atlas, closest first."""

    @classmethod
    def of(cls, measured: Measurement, author: Group) -> "Odds | None":
        if len(measured.tokens) < FEWEST_WORDS or measured.standings[author].profiles.words[0] < FEWEST_WORDS:
            return None
        signals, networks = measured.signals(author), calibration.built_in()
        plain, hard = (calibration.probability(n(signals)).item() for n in (networks.verification, networks.kindred))
        others = [
            Rank(entry.id, entry.name, likeness)
            for group, standing in measured.standings.items()
            if group.atlas
            for entry, likeness, present in zip(
                group.atlas.entries, measured.deviations(standing.likeness).tolist(), standing.present, strict=True
            )
            if present
        ]
        return cls(plain, min(plain, hard), float(signals[0, 0]), sorted(others, key=lambda rank: -rank.score))

    @property
    def closer(self) -> list[str]:
        return [str(rank.label) for rank in self.others if rank.score > self.likeness]

    @property
    def answer(self) -> str:
        if self.probability >= SAME and self.among_kindred >= SAME_AMONG_KINDRED and len(self.closer) <= MOST_CLOSER:
            return "same"
        return "different" if self.probability <= DIFFERENT else "undecided"


def _verdict(work: Work, author: str, odds: Odds | None, trust: Message, notes: list[Message]) -> Verdict:
    if not odds:
        return replace(nothing_left(work, notes), answer="undecided", probability=0.5)
    # The figures stand beneath the sentence, since one beside "cannot tell" would be quoted as the answer.
    figures = _(
        "The probability that he wrote it is %(percent)s%% against another author of his time, and %(kindred)s%% "
        "against a writer of the same kind of book.",
        percent=calibration.percent(odds.probability),
        kindred=calibration.percent(odds.among_kindred),
    )
    firm = odds.among_kindred >= FIRM and not odds.closer if odds.answer == "same" else 1 - odds.probability >= FIRM
    return Verdict(
        sentence=_sentence(odds, author=author, title=work.title),
        trust=_("%(first)s %(second)s", first=figures, second=trust),
        answer=odds.answer,
        tone="open" if odds.answer == "undecided" else "firm" if firm else "tentative",
        probability=odds.probability,
        notes=notes,
    )


def _sentence(odds: Odds, **values: str) -> Message:
    if odds.answer == "different":
        return _("%(title)s is not in the style of %(author)s.", **values)
    if odds.answer == "same" and odds.closer:
        return _(
            "%(title)s is in the style of %(author)s, though %(rival)s is closer still.", rival=odds.closer[0], **values
        )
    if odds.answer == "same":
        return _("%(title)s is in the style of %(author)s, and no other author is closer.", **values)
    if odds.closer:
        return _(
            "Cannot tell whether %(author)s wrote %(title)s. Closer to it than he is: %(rivals)s.",
            rivals=listing(odds.closer, RIVALS_NAMED),
            **values,
        )
    return _("Cannot tell whether %(author)s wrote %(title)s. He is the closest, but not by enough.", **values)


def _evidence(panel: Panel, author: Group, work: Work, measured: Measurement, odds: Odds) -> Iterator[AnyShape]:
    name, weights = panel.authors[0].name, panel.comparison.space.weights
    own = Rank(name, name, odds.likeness, detail=_("The author in question"), is_subject=True)
    yield Ranking(
        title=_("The author beside the closest of the atlas"),
        caption=_(
            "He stands in place %(place)s of %(authors)s. Likeness is in standard deviations above the others' mean.",
            authors=len(odds.others) + 1,
            place=len(odds.closer) + 1,
        ),
        score_label=_("Likeness"),
        entries=sorted([own, *odds.others[:OTHERS_SHOWN]], key=lambda rank: -rank.score),
    )
    sides = Side.author(name, measured, author, 0), Side.anyone(weights)
    sides = sides if odds.probability >= 0.5 else sides[::-1]
    yield from evidence(work, measured, weights, *sides)
    if odds.answer == "undecided":
        _words, passages = evidence(work, measured, weights, *sides[::-1])
        yield passages


def _self_test(panel: Panel, author: Group, progress: Progress) -> tuple[Section, Message]:
    title = _("The method on the secure works")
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
