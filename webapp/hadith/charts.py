"""Topics by collection, as a chart whose bars lead to the reports."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Count, Sum
from django.utils.http import urlencode

from nlp.messages import Message, _
from nlp.results import Label, Line, Place, Series, Word
from webapp.annotations import models as annotations
from webapp.hadith import finding, topics
from webapp.hadith.models import Chapter, Collection

MOST_COLLECTIONS = 10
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


def of_library(*, is_whole: bool) -> Series:
    counts: dict[Collection, dict[topics.Name | None, int]] = {book: {} for book in Collection.objects.books()}
    by_id = {book.pk: own for book, own in counts.items()}
    filed = Chapter.objects.filter(collection__in=counts).exclude(topic="").order_by()
    for book, topic, size in filed.values_list("collection", "topic").annotate(total=Sum("size")):
        by_id[book][topics.named(topic)] = size
    caption = _("Each report is counted under the topic of its chapter. A bar opens its reports.")
    return _series(counts, caption, is_whole)


def of_collections(collections: Sequence[Collection], *, is_whole: bool) -> Series:
    counts = {}
    for collection in collections[-MOST_COLLECTIONS:]:
        standing = finding.standing_topics(collection).filter(start__in=collection.reports.values("start"))
        totals = dict(standing.values_list("label").annotate(total=Count("start", distinct=True)))
        labels = annotations.Label.objects.filter(pk__in=totals)
        own: dict[topics.Name | None, int] = {topics.of_label(label): totals[label.pk] for label in labels}
        own[None] = finding.narrowed([collection], state="unplaced").count()
        counts[collection] = own
    caption = _(
        "Accepted topics, and suggestions of at least %(least)s%% that nobody has reviewed yet. "
        "A report may have several. A bar opens its reports.",
        least=round(100 * topics.LIKELY),
    )
    return _series(counts, caption, is_whole)


def _series(counts: Mapping[Collection, Mapping[topics.Name | None, int]], caption: Message, is_whole: bool) -> Series:
    totals: Counter[topics.Name | None] = Counter()
    for own in counts.values():
        totals.update(own)
    ranked = sorted((name for name in totals if name), key=lambda name: (-totals[name], name.shown))
    names: list[topics.Name | None] = [*(ranked if is_whole else ranked[:FIRST_TOPICS])]
    title = (
        _("Topics by collection")
        if len(names) == len(ranked)
        else _("The commonest %(shown)s of %(all)s topics", shown=len(names), all=len(ranked))
    )
    names += [None] if totals[None] else []

    def place(collection: Collection, name: topics.Name | None) -> Place:
        wanted = {"topic": name.key} if name else {"state": "unplaced"}
        return Place(urlencode({"collection": collection.pk, **wanted}), 0, 0)

    shown: list[Label] = [name.shown if name else _("No likely topic") for name in names]
    return Series(
        title=title,
        caption=caption,
        x=[*shown],
        lines=[
            Line(each.title, [own.get(name, 0) for name in names], [place(each, name) for name in names])
            for each, own in counts.items()
        ],
        x_label=_("Topic"),
        y_label=_("Reports"),
        mark="bar",
        stacked=True,
    )
