"""How reports are put into the database."""

from collections.abc import Sequence

import numpy as np
from django.db import connection

from nlp.hadith.isnad.split import split
from nlp.messages import _
from nlp.specs import Progress
from nlp.text import tokenise
from nlp.text.search import index_terms
from webapp.annotations.models import Annotation, Label
from webapp.database import copy_rows, integer_array
from webapp.hadith.models import Chapter, Collection, Guess, Parallel, Report

CARRIED = (
    *("number", "text", "matn_start", "confidence", "book", "english", "section", "section_english"),
    *("grade", "grade_source", "own_topic", "cells"),
)
"""The fields that do not depend on where a report stands."""
_PLACED = ("position", "key", "start")


def within(progress: Progress, first: float, last: float) -> Progress:
    return lambda stage, done: progress(stage, first + (last - first) * done)


def find_boundaries(reports: Sequence[Report], progress: Progress) -> None:
    """For those whose source gives none."""
    open_ones = [report for report in reports if report.matn_start is None]
    for report, found in zip(open_ones, split([report.text for report in open_ones], progress), strict=True):
        report.matn_start, report.confidence = found.matn_start, found.confidence


def terms_of(text: str) -> np.ndarray:
    return index_terms(tokenise(text))


def save_reports(collection: Collection, reports: Sequence[Report], progress: Progress) -> None:
    """The reports' chapters are new, and are saved with them."""
    chapters = {id(report.chapter): report.chapter for report in reports if report.chapter}
    for chapter in chapters.values():
        chapter.collection, chapter.size = collection, 0
    for report in reports:
        if report.chapter:
            report.chapter.size += 1
    Chapter.objects.bulk_create(chapters.values(), 2000)

    def row(done: int, report: Report) -> tuple[object, ...]:
        progress(_("Storing the reports"), done / len(reports))
        values = (getattr(report, name) for name in (*CARRIED, *_PLACED))
        return collection.pk, report.chapter and report.chapter.pk, integer_array(terms_of(report.text)), *values

    copy_rows(Report, ("collection", "chapter", "terms", *CARRIED, *_PLACED), map(row, range(len(reports)), reports))
    collection.size += len(reports)
    collection.save(update_fields=["size"])


def settle() -> None:
    """After many rows have come at once, so that the first pages are planned for tables of their true size."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT gin_clean_pending_list('report_terms')")
        cursor.execute(f"ANALYZE (SKIP_LOCKED) {Report._meta.db_table} (collection_id, chapter_id, start)")
        for model in (Chapter, Collection, Guess, Parallel, Label):
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {model._meta.db_table}")
        columns = "version_id, label_id, start, state, certainty, is_private, is_sealed, is_orphan, is_deleted"
        cursor.execute(f"ANALYZE (SKIP_LOCKED) {Annotation._meta.db_table} ({columns})")
