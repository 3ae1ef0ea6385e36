"""Topics by collection, as a chart whose bars lead to the reports."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Sum
from django.utils.http import urlencode

from nlp.messages import Message, _
from nlp.results import Line, Place, Series, Word
from webapp.annotations.models import Label
from webapp.hadith import finding, topics
from webapp.hadith.models import Chapter, Collection

EXTENTS = ("first", "all", "themes")
"""The commonest topics, all of them, or the themes of the built-in ones."""
MOST_LINES = 10
FIRST_TOPICS = 15


@dataclass
class ListLinks:
    """A bar's place is no range of a text: it holds the query of the list of its reports."""

    address: str = ""

    def word(self, word: Word) -> str:
        return ""

    def place(self, place: Place) -> str:
        return f"{self.address}?{place.work}"

    def pages(self, wanted: Sequence[Place]) -> list[str]:
        return [""] * len(wanted)


@dataclass
class _Tally:
    """One colour of the chart. None counts the reports that have no likely topic."""

    title: str
    query: Mapping[str, str | int]
    counts: Counter[topics.Name | None] = field(default_factory=Counter)


def of_library(extent: str) -> Series:
    tallies = {book.pk: _Tally(book.title, {"collection": book.pk}) for book in Collection.objects.books()}
    filed = Chapter.objects.filter(collection__in=list(tallies)).exclude(topic="").order_by()
    for book, topic, size in filed.values_list("collection", "topic").annotate(total=Sum("size")):
        name = topics.named(topic)
        tallies[book].counts[name.theme if extent == "themes" else name] += size
    caption = _("Each report is counted under the topic of its chapter. A bar opens its reports.")
    return _series(list(tallies.values()), caption, extent)


def of_collections(collections: Sequence[Collection], extent: str) -> Series:
    """The newest ones, if they are many. A single one is divided by the books that its sheet names."""
    tallies = [
        tally for each in collections[-MOST_LINES:] for tally in _tallies(each, extent, is_alone=len(collections) == 1)
    ]
    caption = _(
        "Accepted topics, and suggestions of at least %(least)s%% that nobody has reviewed yet. "
        "A report may have several. A bar opens its reports.",
        least=round(100 * topics.LIKELY),
    )
    return _series(tallies, caption, extent)


def _tallies(collection: Collection, extent: str, *, is_alone: bool) -> list[_Tally]:
    # As arrays, which come many times as fast as a row for each report.
    by_book = (
        collection.reports.exclude(text="").values_list("book").annotate(starts=ArrayAgg("start")).order_by("book")
    )
    books = {book: set(starts) for book, starts in by_book}
    everything, query = set[int]().union(*books.values()), {"collection": str(collection.pk)}
    parts = [(_Tally(collection.title, query), everything)]
    if is_alone and 1 < len(books) <= MOST_LINES:
        parts = [(_Tally(book, query | {"book": book}), own) for book, own in books.items()]
    starts = dict(finding.standing_topics(collection).values_list("label").annotate(starts=ArrayAgg("start")))
    filed: dict[topics.Name | None, set[int]] = defaultdict(set)
    filed[None] = everything.difference(*starts.values())
    for each in Label.objects.filter(pk__in=list(starts)):
        topic = topics.of_label(each)
        if name := topic.theme if extent == "themes" else topic:
            filed[name].update(starts[each.pk])
    for tally, own in parts:
        tally.counts += Counter({name: len(own & under) for name, under in filed.items()})
    return [tally for tally, _own in parts]


def _series(tallies: Sequence[_Tally], caption: Message, extent: str) -> Series:
    totals = sum((tally.counts for tally in tallies), Counter[topics.Name | None]())
    ranked = sorted((name for name in totals if name), key=lambda name: (-totals[name], name.shown))
    names: list[topics.Name | None] = [*(ranked[:FIRST_TOPICS] if extent == "first" else ranked)]
    title = _("Themes by collection") if extent == "themes" else _("Topics by collection")
    if len(names) < len(ranked):
        title = _("The commonest %(shown)s of %(all)s topics", shown=len(names), all=len(ranked))
    names += [None] if totals[None] else []

    def place(tally: _Tally, name: topics.Name | None) -> Place:
        wanted = {"theme" if extent == "themes" else "topic": name.key} if name else {"state": "unplaced"}
        return Place(urlencode({**tally.query, **wanted}), 0, 0)

    return Series(
        title=title,
        caption=caption,
        x=[name.shown if name else _("No likely topic") for name in names],
        lines=[
            Line(each.title, [each.counts[name] for name in names], [place(each, name) for name in names])
            for each in tallies
        ],
        x_label=_("Theme") if extent == "themes" else _("Topic"),
        y_label=_("Reports"),
        mark="bar",
        stacked=True,
    )
