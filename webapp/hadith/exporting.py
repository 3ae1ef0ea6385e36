"""The user's sheet as it came, with new columns. What the model said and what people decided are kept apart."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from django.db.models import Q
from django.utils.translation import gettext as _

from nlp.sheets import read_cells
from webapp.annotations.models import State
from webapp.database import fetch_binary
from webapp.hadith import marks, topics
from webapp.hadith.models import Collection, Guess, Kind, Report
from webapp.hadith.parallels import parallels_of
from webapp.shapes.sheets import Row
from webapp.texts.models import Original
from webapp.wording import say

_GUESSES = 3
_PARALLELS = 10
_BATCH = 2000


def rows(collection: Collection, site: str) -> Iterator[Row]:
    """`site` is what goes before an address to make it a link."""
    added = _added(collection, site)
    if collection.kind == Kind.SHEET:
        return _beside_the_sheet(collection, added)
    return _without_a_sheet(added)


def _headings() -> list[str]:
    guesses = (
        heading % {"rank": rank}
        for rank in range(1, _GUESSES + 1)
        for heading in (
            _("Suggested topic %(rank)s"),
            _("Suggested topic %(rank)s, translated"),
            _("Probability of topic %(rank)s"),
        )
    )
    return [
        *(_("Review"), _("Reviewed topics"), _("Rejected topics"), _("Reviewed isnad"), _("Reviewed matn")),
        _("Reviewed by"),
        *guesses,
        *(_("Theme of topic 1"), _("Words for topic 1")),
        *(_("Suggested isnad"), _("Suggested matn"), _("Probability of the boundary")),
        *(_("Parallels"), _("Chapters of the parallels"), _("Link")),
    ]


def _beside_the_sheet(collection: Collection, added: Iterator[tuple[Report, Row]]) -> Iterator[Row]:
    sheet, headings = collection.sheet, _headings()
    ((data,),) = fetch_binary(Original.objects.filter(manuscript=collection.text).values_list("data"))
    cells = read_cells(data, sheet.name)
    reasons = {each.row: each.reason for each in collection.left_out.all()}
    if sheet.header is None:
        yield [*[None] * len(cells[0]), *headings]
    report, values = next(added)
    for number, own in enumerate(cells, 1):
        new: Row = []
        if number - 1 == sheet.header:
            new = headings
        elif number in reasons:
            new = [_("Not read: %(reason)s") % {"reason": say(reasons[number])}]
        elif number == report.position:
            new = values
            report, values = next(added, (report, []))
        yield [*(None if cell == "" else cell for cell in own), *new, *[None] * (len(headings) - len(new))]


def _without_a_sheet(added: Iterator[tuple[Report, Row]]) -> Iterator[Row]:
    yield [_("Id"), _("Chapter"), _("Text"), _("English"), _("Grade"), _("Grade source"), *_headings()]
    for report, values in added:
        chapter = report.chapter.title if report.chapter else ""
        yield [report.number, chapter, report.text, report.english, report.grade, report.grade_source, *values]


def _added(collection: Collection, site: str) -> Iterator[tuple[Report, Row]]:
    reports = collection.reports.shown().iterator(_BATCH)
    near = Report.objects.filter(
        Q(collection__project=None) | Q(collection__in=Collection.objects.live().filter(project=collection.project))
    )
    named = (
        "number",
        "key",
        "collection__name",
        "collection__arabic",
        "collection__manuscript__title",
        "chapter__title",
    )
    near = near.select_related("collection__manuscript", "chapter").only(*named)
    while batch := list(islice(reports, _BATCH)):
        guesses = defaultdict(list)
        for guess in Guess.objects.filter(report__in=[report.pk for report in batch]):
            guesses[guess.report_id].append(guess)
        parallels = parallels_of(batch, near)
        for each in marks.marks_of(batch):
            report = each.report
            nearest = parallels[report.pk][:_PARALLELS]
            yield (
                report,
                [
                    *_reviewed(each),
                    *_suggested(report, guesses[report.pk]),
                    "; ".join(f"{other} ({score:.0%})" for other, score in nearest),
                    "; ".join(dict.fromkeys(other.chapter.title for other, _score in nearest if other.chapter)),
                    site + report.get_absolute_url(),
                ],
            )


def _reviewed(found: marks.Marks) -> Row:
    deciders = dict.fromkeys(each.decided_by for each in found.all if each.state != State.PROPOSED)
    return [
        _("Not reviewed") if not deciders else _("Partly reviewed") if found.is_waiting else _("Reviewed"),
        *("; ".join(name.shown for name in found.named(state)) for state in (State.ACCEPTED, State.REJECTED)),
        *((found.isnad, found.matn) if found.is_split_reviewed else (None, None)),
        "; ".join(deciders),
    ]


def _suggested(report: Report, guesses: Sequence[Guess]) -> Row:
    cells: list[str | float | None] = []
    for guess in guesses[:_GUESSES]:
        name = topics.named(guess.topic)
        cells += [name.shown, name.translation, round(guess.probability, 3)]
    cells += [None] * (3 * _GUESSES - len(cells))
    theme = topics.named(guesses[0].topic).theme if guesses else None
    cells += [theme.shown if theme else None, guesses[0].words if guesses else None]
    isnad, matn = report.text[: report.matn_start].strip(), report.text[report.matn_start :].strip()
    return [*cells, isnad, matn, None if report.confidence is None else round(report.confidence, 3)]
