"""Search in Postgres: an inverted index names the blocks that may hold a hit, and their tokens say where it is."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from django.db import connection, transaction
from django.db.models import F, Q, QuerySet
from numpy.typing import NDArray

from nlp.messages import _
from nlp.results import Line, Place, Series
from nlp.text.search import Query
from webapp.database import fetch_binary
from webapp.texts import places
from webapp.texts.models import Block, Manuscript, Page, Passage
from webapp.texts.store import unpack_spans

CONTEXT = 70
SPREAD_PARTS = 50
SPREAD_TEXTS = 25
_TEXTS_READ_FIRST, _BLOCKS_READ_FIRST = 4, 40
Cursor = tuple[int, int, int]
"""A hit's place in the order of hits: its manuscript, block and word."""


@dataclass
class Hit:
    cursor: Cursor
    manuscript: Manuscript
    start: int
    end: int
    page: Page | None
    before: str
    words: str
    after: str

    @property
    def link(self) -> str:
        return places.link(self.manuscript.current_id or 0, self.start, self.end)


@dataclass
class _BlockHits:
    block: int
    manuscript: int
    number: int
    firsts: NDArray[np.int32]
    lasts: NDArray[np.int32]


def hits(query: Query, scope: QuerySet[Manuscript], after: Cursor = (0, 0, -1), batch: int = 50) -> Iterator[Hit]:
    """In reading order. They are fetched `batch` at a time, so a first page does not pay for the rest."""
    found = (
        (block, first, last)
        for block in _blocks_with_hits(query, scope, after[:2], batch)
        for first, last in zip(block.firsts.tolist(), block.lasts.tolist(), strict=True)
        if (block.manuscript, block.number, first) > after
    )
    while some := list(islice(found, batch)):
        yield from _describe(some)


def page_of_hits(query: Query, scope: QuerySet[Manuscript], after: str, size: int) -> tuple[list[Hit], str | None]:
    """`after` is empty at first, and then what the page before gave back."""
    manuscript, block, word = map(int, (after or "0.0.-1").split("."))
    found = list(islice(hits(query, scope, (manuscript, block, word), size + 1), size + 1))
    return found[:size], ".".join(map(str, found[size - 1].cursor)) if len(found) > size else None


def _blocks_with_hits(
    query: Query, scope: QuerySet[Manuscript], since: tuple[int, int], batch: int
) -> Iterator[_BlockHits]:
    for rows in _batches(query, scope, since, batch):
        # One array for the whole batch, with a word that matches nothing between the blocks.
        flags = np.frombuffer(b"\0".join(row[5] for row in rows), bool)
        firsts, lasts = query.find(b"_ ".join(row[4] for row in rows), flags)
        offset = 0
        for pk, manuscript, number, words, _letters, hamzas in rows:
            low, high = np.searchsorted(firsts, (offset, offset + words))
            if low < high:
                yield _BlockHits(pk, manuscript, number, firsts[low:high] - offset, lasts[low:high] - offset)
            offset += len(hamzas) + 1


def _batches(
    query: Query, scope: QuerySet[Manuscript], since: tuple[int, int], batch: int
) -> Iterator[list[tuple[Any, ...]]]:
    """The blocks that may hold a hit, in reading order."""
    columns = ("pk", "manuscript", "number", "words", "letters", "hamzas")
    # The index lists every block that has a word. A common one fills a page from the next few, read as they come.
    texts = list(scope.filter(pk__gte=since[0]).order_by("pk").values_list("pk", flat=True)[:_TEXTS_READ_FIRST])
    if not texts:
        return
    nearest = Block.objects.filter(is_current=True, manuscript__in=texts).exclude(
        manuscript=since[0], number__lt=since[1]
    )
    if rows := fetch_binary(nearest.order_by("manuscript", "number").values_list(*columns)[:_BLOCKS_READ_FIRST]):
        yield rows
        since = (rows[-1][1], rows[-1][2] + 1)
    # Left to itself, Postgres walks the blocks in order and unpacks each one's terms, hoping to fill the batch soon;
    # for a rare word that reads them all. With nothing to walk by and no scan allowed, it asks the index.
    candidates = Block.objects.alias(owner=F("manuscript") + 0).filter(is_current=True, owner__in=scope.values("pk"))
    for terms in query.terms():
        candidates = candidates.filter(terms__overlap=terms)
    while True:
        later = candidates.filter(Q(owner__gt=since[0]) | Q(owner=since[0], number__gte=since[1]))
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET LOCAL enable_seqscan = off")
            rows = fetch_binary(later.order_by("owner", "number").values_list(*columns)[:batch])
        yield rows
        if len(rows) < batch:
            return
        since, batch = (rows[-1][1], rows[-1][2] + 1), min(batch * 4, 2000)


def _describe(found: list[tuple[_BlockHits, int, int]]) -> Iterator[Hit]:
    manuscripts = Manuscript.objects.select_related("author", "project").in_bulk(
        {block.manuscript for block, *_ in found}
    )
    passages = Passage.objects.filter(
        block__in={block.block for block, *_ in found}, version__in=[each.current_id for each in manuscripts.values()]
    )
    located = {
        block: (version, start, unpack_spans(spans))
        for block, version, start, spans in fetch_binary(
            passages.values_list("block", "version", "start", "block__spans")
        )
    }
    # A block that was corrected a moment ago is no longer in the current version.
    found = [hit for hit in found if hit[0].block in located]
    ranges = []
    for block, first, last in found:
        version, start, spans = located[block.block]
        ranges.append((version, start + int(spans[0, first]), start + int(spans[1, last - 1])))
    lines = places.excerpts([(version, start - CONTEXT, end + CONTEXT) for version, start, end in ranges])
    for (block, first, _last), (_version, start, end), line, page in zip(
        found, ranges, lines, places.pages_at(ranges), strict=True
    ):
        before, words, after = in_context(line, start, end)
        yield Hit(
            (block.manuscript, block.number, first),
            manuscripts[block.manuscript],
            start,
            end,
            page,
            before,
            words,
            after,
        )


def in_context(line: str, start: int, end: int, context: int = CONTEXT) -> tuple[str, str, str]:
    """Split an excerpt that reaches `context` beyond the range on both sides, dropping the words that it cuts."""
    at = min(start, context)
    before, words, after = line[:at], line[at : at + end - start], line[at + end - start :]
    before, after = before.replace("\n", " "), after.replace("\n", " ")
    return (
        before.partition(" ")[2] if start > context else before,
        words,
        after.rpartition(" ")[0] if len(after) == context else after,
    )


def spread(query: Query, scope: QuerySet[Manuscript]) -> tuple[int, int, Series | None]:
    """The number of hits, the number of texts with any, and a chart: along the one text, or else text by text."""
    found: dict[int, list[_BlockHits]] = defaultdict(list)
    for block in _blocks_with_hits(query, scope, (0, 0), 2000):
        found[block.manuscript].append(block)
    totals = Counter({pk: sum(len(block.firsts) for block in blocks) for pk, blocks in found.items()})
    most = dict(totals.most_common(SPREAD_TEXTS))
    texts = Manuscript.objects.select_related("current").in_bulk(most)
    if len(found) == 1:
        ((pk, blocks),) = found.items()
        return totals[pk], 1, _along(texts[pk], blocks)
    chart = Series(
        title=_("The texts with the most hits"),
        x=[texts[pk].title for pk in most],
        lines=[Line(_("Hits"), list(most.values()))],
        x_label=_("Text"),
        y_label=_("Hits"),
        mark="bar",
    )
    return totals.total(), len(totals), chart if most else None


def _along(manuscript: Manuscript, blocks: list[_BlockHits]) -> Series:
    version = manuscript.version
    starts, words = zip(*version.passages.values_list("start", "block__words"), strict=True)
    before = np.cumsum([0, *words])
    positions = np.concatenate([before[block.number] + block.firsts for block in blocks])
    counts, edges = np.histogram(positions, SPREAD_PARTS, (0, before[-1]))
    offsets = np.interp(edges[:-1], before, [*starts, version.length]).astype(int).tolist()
    return Series(
        title=_("Hits along %(title)s", title=manuscript.title),
        caption=_("Each bar opens its part of the text."),
        x=[100 * (part + 0.5) / SPREAD_PARTS for part in range(SPREAD_PARTS)],
        lines=[Line(_("Hits"), counts.tolist())],
        x_label=_("Place in the text, per cent"),
        y_label=_("Hits"),
        mark="bar",
        places=[Place(str(version.pk), offset, offset) for offset in offsets],
    )
