"""A method's findings enter review as suggestions. A rerun replaces only what no person has touched."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from django.db.models import Exists, OuterRef

from nlp.results import Finding
from nlp.text import Span
from webapp.annotations.following import Carrier
from webapp.annotations.labels import label_for
from webapp.annotations.models import SHARED, Annotation, Change, Label
from webapp.jobs.models import Job
from webapp.texts.models import Version
from webapp.texts.store import load_pieces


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
    suggestions = []
    for finding in findings:
        name, place = str(finding.label)[:100], finding.place
        span = carrier.carry(place.start, place.end)
        if not span or place.start >= place.end or (name in settled and settled[name].overlap(*span)):
            continue
        label = labels[name] = labels.get(name) or label_for(project, finding.label)
        if (*span, label.pk) in taken:
            continue
        taken.add((*span, label.pk))
        suggestions.append(
            Annotation(
                # The same finding keeps its address from run to run.
                pk=untouched.pop((*span, name), None),
                project=project,
                version=carrier.current,
                start=span[0],
                end=span[1],
                quote=text[place.start : place.end],
                label=label,
                value=finding.value[:200],
                method=method,
                job=job,
                confidence=finding.confidence,
                suggested_label=name,
                suggested_value=finding.value[:200],
                remark=finding.note or None,
            )
        )
    Annotation.objects.filter(pk__in=untouched.values()).delete()
    renewed = ["value", "job", "confidence", "suggested_value", "remark"]
    Annotation.objects.bulk_create(
        suggestions, 1000, update_conflicts=True, unique_fields=["id"], update_fields=renewed
    )


class _Ranges:
    def __init__(self, spans: list[Span]) -> None:
        spans = sorted(spans)
        self._starts = [start for start, _end in spans]
        self._reach = list(accumulate((end for _start, end in spans), max))

    def overlap(self, start: int, end: int) -> bool:
        before = bisect_left(self._starts, end)
        return before > 0 and self._reach[before - 1] > start
