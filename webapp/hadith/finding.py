"""Choosing reports: by their words, with an inverted index in Postgres, and by what annotations say of them."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from django.db import connection, transaction
from django.db.models import Q
from django.db.models.functions import Lower

from nlp.text import Span, tokenise
from nlp.text.search import Query, hamza_flags
from webapp.annotations.models import DECIDED, Annotations, Label, State
from webapp.hadith import marks, topics
from webapp.hadith.models import Collection, Report, Reports

_RARE = 1000
Cursor = tuple[int, int]
"""A report's collection and position."""
Hit = tuple[int, list[Span]]
"""A report's id, and where in its text the words were found."""


def hits(reports: Reports, query: Query | None, after: Cursor = (0, 0), batch: int = 50) -> Iterator[Hit]:
    """In order, and fetched in growing batches, so that a first page does not pay for the rest."""
    reports = reports.filter(_candidates(query)) if query else reports
    columns = ("pk", "collection", "position", *(["text"] if query else []))
    while True:
        later = Q(collection__gte=after[0]) & ~Q(collection=after[0], position__lte=after[1])
        rows = list(reports.filter(later).order_by("collection", "position").values_list(*columns)[:batch])
        if query:
            spans = _spans(query, [row[3] for row in rows])
            yield from ((row[0], own) for row, own in zip(rows, spans, strict=True) if own)
        else:
            yield from ((row[0], []) for row in rows)
        if len(rows) < batch:
            return
        after, batch = rows[-1][1:3], min(batch * 4, 3000)


def _candidates(query: Query) -> Q:
    """Postgres would walk the reports in order, which for rare words reads them all. For those the index is asked."""
    having = Q(*(Q(terms__overlap=terms) for terms in query.terms()))
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_seqscan = off")
        ids = list(Report.objects.filter(having).values_list("pk", flat=True)[: _RARE + 1])
    return Q(pk__in=ids) if len(ids) <= _RARE else having


def _spans(query: Query, texts: Sequence[str]) -> list[list[Span]]:
    offsets = np.cumsum([0, *(len(text) + 1 for text in texts)])
    tokens = tokenise("\n".join(texts))
    firsts, lasts = query.find(tokens.letters, hamza_flags(tokens))
    starts, ends = tokens.starts[firsts], tokens.ends[lasts - 1]
    found: list[list[Span]] = [[] for _text in texts]
    for owner, start, end in zip(offsets.searchsorted(starts, "right") - 1, starts, ends, strict=True):
        if end < offsets[owner + 1]:
            found[owner].append((int(start - offsets[owner]), int(end - offsets[owner])))
    return found


def page(
    reports: Reports, query: Query | None, after: str, size: int
) -> tuple[list[tuple[Report, list[Span]]], str | None]:
    """`after` is empty at first, and then what the page before gave back."""
    collection, position = map(int, (after or "0.0").split("."))
    found = dict(islice(hits(reports, query, (collection, position), size + 1), size + 1))
    shown = list(Report.objects.shown().filter(pk__in=found))[:size]
    following = f"{shown[-1].collection_id}.{shown[-1].position}" if len(found) > size else None
    return [(report, found[report.pk]) for report in shown], following


def standing_topics(collection: Collection) -> Annotations:
    return marks.in_collection(collection).filter(marks.IS_TOPIC, marks.IS_STANDING)


def narrowed(collections: Sequence[Collection], topic: str = "", theme: str = "", state: str = "") -> Reports:
    """The reports of a project's collections. `state` is `uncertain`, `waiting`, `reviewed`, `unplaced` or empty."""
    wanted = Q(pk__in=[])
    for collection in collections:
        own, annotations = Q(collection=collection), marks.in_collection(collection)
        if topic:
            own &= _filed_under(collection, [topic])
        if theme:
            own &= _filed_under(collection, topics.keys_in(theme))
        if state == "uncertain":
            own &= _marked(annotations.filter(marks.IS_UNCERTAIN))
        elif state == "waiting":
            own &= _marked(annotations.filter(state=State.PROPOSED))
        elif state == "reviewed":
            own &= _marked(annotations.filter(DECIDED)) & ~_marked(annotations.filter(state=State.PROPOSED))
        elif state == "unplaced":
            own &= ~_marked(standing_topics(collection))
        wanted |= own
    return Report.objects.filter(wanted).exclude(text="")


def _filed_under(collection: Collection, keys: Sequence[str]) -> Q:
    labels = Label.objects.filter(project=collection.text.project_id).alias(folded=Lower("source"))
    labels = labels.filter(folded__in=[str(topics.label_name(key)).lower() for key in keys])
    return _marked(standing_topics(collection).filter(label__in=labels))


def _marked(annotations: Annotations) -> Q:
    return Q(start__in=annotations.values("start"))
