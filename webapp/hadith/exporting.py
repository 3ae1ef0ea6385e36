"""The user's sheet as it came, with new columns. What the model said and what people decided are kept apart."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice

from django.db.models import Q
from django.utils.translation import gettext as _

from nlp.sheets import read_cells
from webapp.annotations.models import State
from webapp.database import fetch_binary
from webapp.hadith import marks, topics
from webapp.hadith.models import Collection, Guess, Kind, Report
from webapp.hadith.parallels import scores_of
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
        yield [*(None if cell == "" else cell for cell in (*own, *new)), *[None] * (len(headings) - len(new))]


def _without_a_sheet(added: Iterator[tuple[Report, Row]]) -> Iterator[Row]:
    yield [_("Id"), _("Chapter"), _("Text"), _("English"), _("Grade"), _("Grade source"), *_headings()]
    for report, values in added:
        chapter = report.chapter.title if report.chapter else ""
        yield [report.number, chapter, report.text, report.english, report.grade, report.grade_source, *values]


def _added(collection: Collection, site: str) -> Iterator[tuple[Report, Row]]:
    near = Collection.objects.filled().filter(Q(project=None) | Q(project=collection.project))
    titles, named = {each.pk: each.title for each in near}, cache(topics.named)
    progress = (_("Not reviewed"), _("Partly reviewed"), _("Reviewed"))
    # Not by `shown`, so that all the reports share one collection and manuscript.
    reports = collection.reports.select_related("chapter").defer("terms").order_by("position").iterator(_BATCH)
    while batch := list(islice(reports, _BATCH)):
        ids = {report.pk for report in batch}
        guesses = defaultdict(list)
        columns = ("report", "topic", "probability", "words")
        for pk, topic, probability, words in Guess.objects.filter(report__in=ids).values_list(*columns):
            guesses[pk].append((named(topic), probability, words))
        parallels = _parallels(ids, titles)
        for each in marks.marks_of(batch):
            report, link = each.report, site + each.report.get_absolute_url()
            suggested = _suggested(report, guesses[report.pk])
            yield report, [*_reviewed(each, progress), *suggested, *parallels[report.pk], link]


def _parallels(ids: set[int], titles: Mapping[int, str]) -> dict[int, Row]:
    """The nearest in the collections with these titles, and their chapters."""
    scores = scores_of(ids)
    others = Report.objects.filter(pk__in={pk for own in scores.values() for pk in own}, collection__in=list(titles))
    columns = ("pk", "collection", "key", "number", "chapter__title")
    known = {pk: (f"{titles[c]} {key or number}", title) for pk, c, key, number, title in others.values_list(*columns)}
    cells: dict[int, Row] = {}
    for own in ids:
        nearest = [(*known[pk], score) for pk, score in scores[own].items() if pk in known][:_PARALLELS]
        cells[own] = [
            "; ".join(f"{name} ({score:.0%})" for name, _chapter, score in nearest),
            "; ".join(dict.fromkeys(chapter for _name, chapter, _score in nearest if chapter)),
        ]
    return cells


def _reviewed(found: marks.Marks, progress: Sequence[str]) -> Row:
    deciders = dict.fromkeys(each.decided_by for each in found.all if each.state != State.PROPOSED)
    return [
        progress[0 if not deciders else 1 if found.is_waiting else 2],
        *("; ".join(name.shown for name in found.named(state)) for state in (State.ACCEPTED, State.REJECTED)),
        *((found.isnad, found.matn) if found.is_split_reviewed else (None, None)),
        "; ".join(deciders),
    ]


def _suggested(report: Report, guesses: Sequence[tuple[topics.Name, float, str]]) -> Row:
    cells: list[str | float | None] = []
    for name, probability, _words in guesses[:_GUESSES]:
        cells += [name.shown, name.translation, round(probability, 3)]
    cells += [None] * (3 * _GUESSES - len(cells))
    theme, words = (guesses[0][0].theme, guesses[0][2]) if guesses else (None, None)
    isnad, matn = report.text[: report.matn_start].strip(), report.text[report.matn_start :].strip()
    sureness = None if report.confidence is None else round(report.confidence, 3)
    return [*cells, theme.shown if theme else None, words, isnad, matn, sureness]
