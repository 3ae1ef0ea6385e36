"""A method's findings enter review as suggestions. A rerun replaces only what no person has touched."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from uuid import uuid4

import msgspec
from django.db.models import Exists, OuterRef
from django.utils import timezone

from nlp.results import Finding
from nlp.text import Span
from webapp.annotations.following import Carrier
from webapp.annotations.labels import label_for
from webapp.annotations.models import SHARED, Annotation, Change, Label
from webapp.database import copy_rows, update_rows
from webapp.jobs.models import Job
from webapp.texts.models import Version
from webapp.texts.store import load_pieces

_SAID = ("value", "suggested_value", "confidence", "remark", "job")
_PLACED = ("uuid", "start", "end", "quote", "label", "suggested_label")
_UNTOUCHED = ("note", "state", "decided_by", "revision", "byline", "is_private", "is_sealed", "is_orphan", "is_deleted")


def suggest(job: Job, method: str, version: Version, findings: Sequence[Finding]) -> None:
    """Call inside the transaction that finishes the job. `findings` are all that the method found in this version."""
    project = version.manuscript.project
    carrier = Carrier(version)
    placed = Annotation.objects.filter(version=carrier.current, is_orphan=False)
    earlier = placed.filter(method=method).annotate(is_touched=Exists(Change.objects.filter(annotation=OuterRef("pk"))))
    untouched: dict[tuple[int, int, str], int] = {}
    touched: dict[str, list[Span]] = defaultdict(list)
    for pk, start, end, name, is_touched in earlier.values_list("pk", "start", "end", "suggested_label", "is_touched"):
        if is_touched:
            touched[name].append((start, end))
        else:
            untouched[start, end, name] = pk
    settled = {name: _Ranges(spans) for name, spans in touched.items()}
    taken = set(placed.live().filter(SHARED, method="").values_list("start", "end", "label"))

    text = "".join(load_pieces(version)) if findings else ""
    labels: dict[str, Label] = {}
    new, renewed = [], []
    for finding in findings:
        name, place = str(finding.label)[:100], finding.place
        span = carrier.carry(place.start, place.end)
        if not span or place.start >= place.end or (name in settled and settled[name].overlap(*span)):
            continue
        label = labels[name] = labels.get(name) or label_for(project, finding.label)
        if (*span, label.pk) in taken:
            continue
        taken.add((*span, label.pk))
        value = finding.value[:200]
        said = (value, value, finding.confidence, msgspec.to_builtins(finding.note or None), job.pk)
        # The same finding keeps its address from run to run.
        if (*span, name) in untouched:
            renewed.append((*said, untouched.pop((*span, name))))
        else:
            new.append((*said, uuid4(), *span, text[place.start : place.end], label.pk, name))
    Annotation.objects.filter(pk__in=untouched.values()).delete()
    update_rows(Annotation, _SAID, renewed)
    blank = Annotation()
    alike = {
        **{"project": project.pk, "version": carrier.current.pk, "method": method, "created_at": timezone.now()},
        **{name: getattr(blank, name) for name in _UNTOUCHED},
    }
    copy_rows(Annotation, (*_SAID, *_PLACED, *alike), ((*row, *alike.values()) for row in new))


class _Ranges:
    def __init__(self, spans: list[Span]) -> None:
        spans = sorted(spans)
        self._starts = [start for start, _end in spans]
        self._reach = list(accumulate((end for _start, end in spans), max))

    def overlap(self, start: int, end: int) -> bool:
        before = bisect_left(self._starts, end)
        return before > 0 and self._reach[before - 1] > start
