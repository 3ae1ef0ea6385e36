"""When a text is corrected, annotations follow the words that stayed. The others become orphans, and never move."""

from django.db.models import F

from nlp.text import Span
from nlp.text.edits import Edit
from webapp.accounts.models import User
from webapp.annotations import history
from webapp.annotations.models import Action, Annotation
from webapp.texts import corrections
from webapp.texts.models import Version
from webapp.texts.services import hold


def follow(user: User, old: Version, new: Version, edit: Edit) -> None:
    placed = Annotation.objects.filter(version=old, is_orphan=False)
    edit_end = edit.offset + len(edit.old)
    followed, orphans = [], []
    for annotation in placed.touching(old.pk, edit.offset, edit_end).select_for_update():
        if span := edit.follow(annotation.start, annotation.end):
            annotation.version, (annotation.start, annotation.end) = new, span
            followed.append(annotation)
        else:
            orphans.append(annotation)
    Annotation.objects.bulk_update(followed, ["version", "start", "end"], batch_size=500)
    history.apply(user, orphans, Action.ORPHANED, {"is_orphan": True})
    placed.filter(end__lte=edit.offset).update(version=new)
    placed.update(version=new, start=F("start") + edit.growth, end=F("end") + edit.growth)
    for assignment in old.assignments.all():
        assignment.version, (assignment.start, assignment.end) = new, edit.stretch(assignment.start, assignment.end)
        assignment.save(update_fields=["version", "start", "end"])


class Carrier:
    """Takes ranges of a version into the newest one. Make it in a transaction, during which that stays the newest."""

    def __init__(self, version: Version) -> None:
        self.current = hold(version.manuscript_id).version
        later = Version.objects.filter(manuscript=version.manuscript_id, number__gt=version.number).order_by("number")
        self._edits = (
            [edit for each in later for _passage, edit in corrections.changes(each)] if version != self.current else []
        )

    def carry(self, start: int, end: int) -> Span | None:
        span: Span | None = (start, end)
        for edit in self._edits:
            span = span and edit.follow(*span)
        return span
