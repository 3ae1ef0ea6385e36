"""The best that is known of a report's topic and boundary, and whose word it is."""

from django.utils.translation import gettext as _

from webapp.annotations.models import Annotation, State
from webapp.hadith import topics
from webapp.hadith.marks import SURE, Marks, is_by_parallel


class Current:
    """Make one for each download: it translates its wording once."""

    def __init__(self) -> None:
        self._person, self._proposer = _("A person"), _("A person, not yet accepted")
        self._model, self._uncertain = _("The model"), _("The model, uncertain")
        self._source, self._parallel = _("The source"), _("The chapter of its parallel")
        self._refers = _("None: it refers to a preceding report")

    def cells(self, marks: Marks) -> list[str]:
        """The topics, who gave them, the isnad, the matn, and who gave the boundary."""
        return [*self._topics(marks), *self._boundary(marks)]

    def _topics(self, marks: Marks) -> tuple[str, str]:
        if accepted := marks.named(State.ACCEPTED):
            return "; ".join(name.shown for name in accepted), self._person
        likely = [each for each in marks.topics if each.state == State.PROPOSED and each.certainty >= topics.LIKELY]
        if best := max(likely, key=lambda each: (not each.method, each.certainty), default=None):
            return topics.of_label(best.label).shown, self._giver(best)
        return "", self._refers if not marks.topics and marks.refers else ""

    def _giver(self, topic: Annotation) -> str:
        if not topic.method:
            return self._proposer
        return self._parallel if is_by_parallel(topic) else self._model_at(topic.certainty)

    def _boundary(self, marks: Marks) -> tuple[str, str, str]:
        boundary, report = marks.boundary, marks.report
        if not report.text or (boundary and boundary.state == State.REJECTED and report.confidence is not None):
            return "", "", ""
        if marks.is_split_reviewed:
            giver = self._person
        elif marks.matn_start != report.matn_start:
            giver = self._proposer
        else:
            giver = self._source if report.confidence is None else self._model_at(report.confidence)
        return marks.isnad, marks.matn, giver

    def _model_at(self, probability: float) -> str:
        return self._model if probability >= SURE else self._uncertain
