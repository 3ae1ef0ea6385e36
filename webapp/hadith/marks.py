"""What annotations say of reports.

A topic is a label on the whole report. The boundary is the label Isnad from the report's start up to the matn, or,
where there is no chain, the label Matn on all of it. Only annotations that all members can see count.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import Q

from nlp.hadith import referring
from nlp.messages import Message, _
from nlp.text import Span
from webapp.annotations.models import SHARED, Annotation, Annotations, State
from webapp.hadith import topics
from webapp.hadith.models import Collection, Report
from webapp.hadith.topics import Name

ISNAD, MATN = _("Isnad"), _("Matn")
SPLITTING, CATEGORISING = METHODS = ("isnad", "topics")
IS_BOUNDARY = Q(label__source__in=(ISNAD.template, MATN.template))
IS_TOPIC = Q(label__source__startswith=topics.PREFIX)
IS_STANDING = Q(state=State.ACCEPTED) | Q(state=State.PROPOSED, certainty__gte=topics.LIKELY)
SURE = 0.5
"""The probability below which a suggestion is more likely wrong than right."""
IS_UNCERTAIN = Q(state=State.PROPOSED, certainty__lt=SURE)
_ONE_BY_ONE = 100


@dataclass
class Marks:
    report: Report
    boundaries: list[Annotation] = field(default_factory=list)
    topics: list[Annotation] = field(default_factory=list)

    @property
    def boundary(self) -> Annotation | None:
        """Of several, a decision outweighs a proposal, and a later one an earlier."""
        return max(
            self.boundaries,
            key=lambda each: (each.state == State.ACCEPTED, each.state == State.PROPOSED, not each.method, each.pk),
            default=None,
        )

    @property
    def matn_start(self) -> int:
        """As people have placed it, or else as it came."""
        boundary, report = self.boundary, self.report
        if boundary is None or boundary.state == State.REJECTED:
            return report.matn_start
        edge = boundary.end if boundary.label.source == ISNAD.template else boundary.start
        return min(max(edge - report.start, 0), len(report.text))

    @property
    def isnad(self) -> str:
        return self.report.text[: self.matn_start].strip()

    @property
    def matn(self) -> str:
        return self.report.text[self.matn_start :].strip()

    @cached_property
    def refers(self) -> bool:
        """To another report, with no wording of its own."""
        return referring.refer([self.report.text], [self.matn_start])[0]

    @property
    def all(self) -> list[Annotation]:
        return [*self.boundaries, *self.topics]

    @property
    def is_waiting(self) -> bool:
        return any(each.state == State.PROPOSED for each in self.all)

    @property
    def is_split_reviewed(self) -> bool:
        return self.boundary is not None and self.boundary.state == State.ACCEPTED

    @property
    def challenge(self) -> Annotation | None:
        """A boundary that is proposed against the accepted one."""
        proposed = (each for each in self.boundaries if each.state == State.PROPOSED)
        return next(proposed, None) if self.is_split_reviewed else None

    @property
    def stamp(self) -> str:
        """Changes whenever someone changes the topics."""
        return " ".join(f"{each.pk}.{each.revision}" for each in self.topics)

    def named(self, state: State) -> list[Name]:
        return list(dict.fromkeys(topics.of_label(each.label) for each in self.topics if each.state == state))


def is_by_parallel(topic: Annotation) -> bool:
    """Suggested from the chapter where the library has the same report, and so without a probability."""
    return topic.method == CATEGORISING and topic.confidence is None


def boundary_at(report: Report, matn_start: int) -> tuple[Message, Span]:
    """The label and the range of the annotation that says so."""
    return (ISNAD, (report.start, report.start + matn_start)) if matn_start else (MATN, (report.start, report.end))


def on_version(version_id: int | None) -> Annotations:
    return Annotation.objects.filter(SHARED, IS_BOUNDARY | IS_TOPIC, version=version_id, is_orphan=False).live()


def in_collection(collection: Collection) -> Annotations:
    return on_version(collection.text.current_id)


def marks_of(reports: Iterable[Report]) -> list[Marks]:
    """One query for each collection among them. The library's reports have none."""
    found = [Marks(report) for report in reports]
    by_version: dict[int, list[Marks]] = defaultdict(list)
    for each in found:
        if (manuscript := each.report.collection.manuscript) and manuscript.current_id and each.report.text:
            by_version[manuscript.current_id].append(each)
    for version_id, own in by_version.items():
        _fill(version_id, sorted(own, key=lambda each: each.report.start))
    return found


def _fill(version_id: int, found: Sequence[Marks]) -> None:
    spans = [(each.report.start, each.report.end) for each in found]
    spans = spans if len(spans) <= _ONE_BY_ONE else [(spans[0][0], spans[-1][1])]
    near = Annotation.objects.none()
    for span in spans:
        near |= Annotation.objects.touching(version_id, *span)
    annotations = (
        (on_version(version_id) & near)
        .prefetch_related("label")
        .defer("quote", "note", "remark", "place", "uuid", "created_at")
    )
    for annotation in annotations.order_by("pk"):
        index = bisect_right(found, annotation.start, key=lambda each: each.report.start) - 1
        if index < 0 or annotation.start >= (own := found[index]).report.end:
            continue
        if annotation.label.source.startswith(topics.PREFIX):
            if annotation.start == own.report.start:
                own.topics.append(annotation)
        else:
            own.boundaries.append(annotation)
