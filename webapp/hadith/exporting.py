"""The user's sheet as it came, with new columns. What the model said and what people decided are kept apart."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from django.db.models import Q
from django.utils.translation import gettext as _

from nlp.hadith.corpus import SOURCE
from nlp.sheets import read_tab
from nlp.text import normalise
from nlp.workbooks import Cell, as_text
from webapp.annotations.models import State
from webapp.database import fetch_binary
from webapp.hadith import marks, topics
from webapp.hadith.current import Current
from webapp.hadith.models import Collection, Guess, Kind, Report, shown_number
from webapp.hadith.parallels import scores_of
from webapp.shapes.sheets import Look, Row
from webapp.texts.models import Original
from webapp.wording import say

_GUESSES = 3
_PARALLELS = 10
_BATCH = 2000


def table(collection: Collection, site: str) -> tuple[Iterator[Row], Look]:
    """`site` is what goes before an address to make it a link."""
    added = _added(collection, site)
    if collection.kind != Kind.SHEET:
        return _without_a_sheet(added), Look(is_right_to_left=topics.reads_arabic())
    sheet = collection.sheet
    ((data,),) = fetch_binary(Original.objects.filter(manuscript=collection.text).values_list("data"))
    tab, cells = read_tab(data, sheet.name)
    is_arabic = topics.reads_arabic() if sheet.header is None else _is_arabic(cells[sheet.header])
    return _beside_the_sheet(collection, cells, added), Look(tab, sheet.header or 0, is_arabic)


def _is_arabic(headings: Sequence[Cell]) -> bool:
    filled = [text for cell in headings if (text := as_text(cell).strip())]
    return 2 * sum(bool(normalise(text)) for text in filled) > len(filled)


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
        *(_("Current topic"), _("Topic given by"), _("Current isnad"), _("Current matn"), _("Boundary given by")),
        *(_("Review"), _("Reviewed topics"), _("Rejected topics"), _("Reviewed isnad"), _("Reviewed matn")),
        _("Reviewed by"),
        *guesses,
        *(_("Theme of topic 1"), _("Words for topic 1")),
        *(_("Suggested isnad"), _("Suggested matn"), _("Probability of the boundary")),
        *(_("Parallels"), _("Chapters of the parallels"), _("Link")),
    ]


def _beside_the_sheet(
    collection: Collection, cells: Sequence[list[Cell]], added: Iterator[tuple[Report, Row]]
) -> Iterator[Row]:
    sheet, headings = collection.sheet, _headings()
    reasons = {each.row: each.reason for each in collection.left_out.all()}
    if sheet.header is None:
        yield [*[None] * len(cells[0]), *headings]
    report, values = next(added)
    for number, own in enumerate(cells, 1):
        new: Row = []
        if number - 1 == sheet.header:
            new = headings
        elif number in reasons:
            new = [*[None] * headings.index(_("Review")), _("Not read: %(reason)s") % {"reason": say(reasons[number])}]
        elif number == report.position:
            new = values
            report, values = next(added, (report, []))
        yield [*(None if cell == "" else cell for cell in (*own, *new)), *[None] * (len(headings) - len(new))]


def _without_a_sheet(added: Iterator[tuple[Report, Row]]) -> Iterator[Row]:
    yield [_("Id"), _("Chapter"), _("Text"), _("English"), _("Grade"), _("Grade source"), *_headings()]
    for report, values in added:
        chapter = report.chapter.title if report.chapter else ""
        source = report.grade_credit if report.grade_source == SOURCE else report.grade_source
        yield [report.shown_number, chapter, report.text, report.english, report.grade, source, *values]


def _added(collection: Collection, site: str) -> Iterator[tuple[Report, Row]]:
    near, current, named = _Parallels(collection), Current(), cache(topics.named)
    progress = (_("Not reviewed"), _("Partly reviewed"), _("Reviewed"))
    # Not by `shown`, so that all the reports share one collection and manuscript.
    own = collection.reports.select_related("chapter").defer("terms", "cells").order_by("position")
    reports = own.iterator(_BATCH)
    while batch := list(islice(reports, _BATCH)):
        ids = {report.pk for report in batch}
        guesses = defaultdict(list)
        columns = ("report", "topic", "probability", "words")
        for pk, topic, probability, words in Guess.objects.filter(report__in=ids).values_list(*columns):
            guesses[pk].append((named(topic), probability, words))
        parallels = near.cells(ids)
        for each in marks.marks_of(batch):
            report, link = each.report, site + each.report.get_absolute_url()
            suggested = _suggested(report, guesses[report.pk])
            yield report, [*current.cells(each), *_reviewed(each, progress), *suggested, *parallels[report.pk], link]


class _Parallels:
    """Names each parallel once, since the same ones come up in batch after batch."""

    def __init__(self, collection: Collection) -> None:
        near = Collection.objects.filled().filter(Q(project=None) | Q(project=collection.project))
        self._collections = {each.pk: (each.title, each.kind) for each in near}
        self._known: dict[int, tuple[str, str | None]] = {}

    def cells(self, ids: set[int]) -> dict[int, Row]:
        """The nearest in the library and the project, and their chapters."""
        scores, known = scores_of(ids), self._known
        self._name({pk for own in scores.values() for pk in own} - known.keys())
        cells: dict[int, Row] = {}
        for own in ids:
            nearest = list(
                islice(((*known[pk], score) for pk, score in scores[own].items() if pk in known), _PARALLELS)
            )
            cells[own] = [
                "; ".join(f"{name} ({score:.0%})" for name, _chapter, score in nearest),
                "; ".join(dict.fromkeys(chapter for _name, chapter, _score in nearest if chapter)),
            ]
        return cells

    def _name(self, ids: set[int]) -> None:
        others = Report.objects.filter(pk__in=ids, collection__in=list(self._collections))
        columns = ("pk", "collection", "key", "number", "chapter__title")
        for pk, collection, key, number, chapter in others.values_list(*columns):
            title, kind = self._collections[collection]
            self._known[pk] = f"{title} {shown_number(kind, key, number)}", chapter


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
