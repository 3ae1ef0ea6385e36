"""When a text is corrected, its reports follow, and so do their topics and boundaries.

It runs before other annotations follow. They are lost with any of their words, but a report that has had a word
corrected is still the same report.
"""

from django.db.models import F

from nlp.text import Span
from nlp.text.edits import Edit
from webapp.accounts.models import User
from webapp.annotations import history
from webapp.annotations.models import Action, Annotation
from webapp.hadith import marks, store
from webapp.hadith.models import Collection, Report
from webapp.texts import places
from webapp.texts.models import Version


def follow(user: User, old: Version, new: Version, edit: Edit) -> None:
    collection = Collection.objects.filter(manuscript=old.manuscript_id).first()
    if collection is None:
        return
    reports, edit_end = collection.reports.all(), edit.offset + len(edit.old)
    reaching_in = reports.filter(start__lt=edit.offset).order_by("-start", "-position")[:1]
    touched = [*reaching_in, *reports.filter(start__gte=edit.offset, start__lt=edit_end).order_by("position")]
    reports.filter(start__gte=edit_end).update(start=F("start") + edit.growth)
    spans = stretched(touched, edit)
    texts = places.excerpts([(new.pk, *span) for span in spans])
    for report, (start, _end), text in zip(touched, spans, texts, strict=True):
        # A report whose words were all deleted stays, empty, so that its row is still in the export.
        start, text = start + len(text) - len(text.lstrip()), text.strip()
        before = Report(start=report.start, text=report.text)
        report.start, report.text = start, text
        report.matn_start = _carried(before, report, edit, report.matn_start)
        report.terms = store.terms_of(text).tolist()
        if text and text != before.text:
            _carry_marks(user, old, new, before, report, edit)
    Report.objects.bulk_update(touched, ["start", "text", "matn_start", "terms"], 500)


def stretched(reports: list[Report], edit: Edit) -> list[Span]:
    """A report that began or ended its paragraph takes in the words that were added there."""
    spans = [edit.stretch(report.start, report.end) for report in reports]
    old, new, offset = f"\n{edit.old}\n", f"\n{edit.new}\n", edit.offset - 1
    for index, (report, (start, end)) in enumerate(zip(reports, list(spans), strict=True)):
        if start >= end:
            continue
        if report.start > offset and old[report.start - offset - 1] == "\n":
            start = max(offset + new.rfind("\n", 0, start - offset) + 1, spans[index - 1][1] if index else 0)
        if old[report.end - offset : report.end - offset + 1] == "\n":
            end = min([offset + new.find("\n", end - offset), *(span[0] for span in spans[index + 1 : index + 2])])
        spans[index] = (start, end)
    return spans


def _carried(before: Report, after: Report, edit: Edit, at: int) -> int:
    """A place within the report. Its two ends stay its ends."""
    if at >= len(before.text):
        return len(after.text)
    return min(max(edit.position(before.start + at) - after.start, 0), len(after.text)) if at > 0 else 0


def _carry_marks(user: User, old: Version, new: Version, before: Report, after: Report, edit: Edit) -> None:
    own = marks.on_version(old.pk).filter(start=before.start, end__lte=before.end)
    for annotation in own.select_for_update(of=["self"]):
        length = _carried(before, after, edit, annotation.end - before.start)
        if not length:
            continue
        values = {"version_id": new.pk, "start": after.start, "end": after.start + length, "quote": after.text[:length]}
        if annotation.changes.exists() and values["quote"] != annotation.quote:
            history.apply(user, [annotation], Action.EDITED, values)
        else:
            # Without a step in its history, it is still a suggestion that a rerun may replace.
            Annotation.objects.filter(pk=annotation.pk).update(**values)
