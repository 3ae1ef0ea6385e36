from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.response import Response

from nlp.text.search import Query
from webapp.api.base import Resource, by_id, offset
from webapp.hadith import finding, marks, reviewing, showing
from webapp.hadith.models import Report
from webapp.hadith.parallels import parallels_of


class TopicSerializer(serializers.Serializer):
    topic = serializers.CharField(source="name.key")
    state = serializers.CharField()
    probability = serializers.FloatField(allow_null=True)


class ReportListSerializer(serializers.ListSerializer):
    def to_representation(self, data: Any) -> list[Any]:
        """The annotations of a whole page of reports are fetched together."""
        return super().to_representation([showing.ShownReport(each) for each in marks.marks_of(data)])


class ReportSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="report.pk")
    collection = serializers.IntegerField(source="report.collection_id")
    chapter = serializers.CharField(source="report.chapter", allow_null=True)
    number = serializers.CharField(
        source="report.number", help_text="In the library, the LK corpus's, not an edition's."
    )
    text = serializers.CharField(source="report.text")
    english = serializers.CharField(source="report.english")
    grade = serializers.CharField(source="report.grade")
    grade_source = serializers.CharField(source="report.grade_source", help_text="The LK corpus names no critic.")
    matn_start = serializers.IntegerField(source="marks.matn_start", help_text="As reviewed, or else as suggested.")
    is_split_reviewed = serializers.BooleanField(source="marks.is_split_reviewed")
    topics = TopicSerializer(source="standing", many=True)
    stamp = serializers.CharField(source="marks.stamp", help_text="Changes whenever someone changes the topics.")

    class Meta:
        list_serializer_class = ReportListSerializer

    def to_representation(self, instance: Any) -> Any:
        return super().to_representation(showing.shown(instance) if isinstance(instance, Report) else instance)


class ReportQuerySerializer(serializers.Serializer):
    q = serializers.CharField(max_length=1000)
    affixes = serializers.ChoiceField(["particles", "pronouns", "none"], default="particles")
    collection = serializers.IntegerField(min_value=1, max_value=2**62, required=False)
    after = serializers.RegexField(r"^[0-9]{1,12}\.[0-9]{1,9}$", default="", help_text="From the page before.")


class TopicsSerializer(serializers.Serializer):
    topics = serializers.ListField(child=serializers.CharField(max_length=100), max_length=30)


class ReviewSerializer(TopicsSerializer):
    matn_start = offset(help_text="This and `stamp` as you last read them; if either has changed, nothing is saved.")
    stamp = serializers.CharField(allow_blank=True)


class BoundarySerializer(serializers.Serializer):
    matn_start = offset(help_text="The matn is to start with the word at this place.")


class Reports(Resource):
    """Hadith reports, in the library and in projects."""

    queryset = Report.objects.shown()
    serializer_class = ReportSerializer
    filterset_class = by_id(collection="collection", project="collection__project", chapter="chapter")

    def narrowed(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        return rows & Report.objects.readable_by(self.user)

    @extend_schema(
        parameters=[ReportQuerySerializer],
        responses=inline_serializer(
            "Found", {"after": serializers.CharField(allow_null=True), "results": ReportSerializer(many=True)}
        ),
    )
    @action(detail=False)
    def search(self, request: Any) -> Response:
        given, readable = self.given(ReportQuerySerializer), Report.objects.readable_by(self.user)
        scope = readable.filter(collection=given["collection"]) if "collection" in given else readable
        found, after = finding.page(scope, Query(given["q"], given["affixes"]), given["after"], 100)
        return Response(
            {"after": after, "results": ReportSerializer([report for report, _spans in found], many=True).data}
        )

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def analysis(self, request: Any, pk: str) -> Response:
        """Its `chains` of narrators, the model's `topics` with their words, and its `parallels`.

        `refers` is true of a report that points to a preceding one and has no wording of its own.
        """
        shown = showing.shown(report := self.get_object())
        parallels = parallels_of([report], Report.objects.readable_by(self.user).shown())[report.pk]
        return Response(
            {
                "refers": shown.marks.refers,
                "chains": [asdict(chain) for chain in shown.chains],
                "topics": [TopicSerializer(each).data | {"words": each.words} for each in shown.topics],
                "parallels": [{"report": other.pk, "title": str(other), "score": score} for other, score in parallels],
            }
        )

    @extend_schema(request=BoundarySerializer)
    @action(detail=True, methods=["post"])
    def boundary(self, request: Any, pk: str) -> Response:
        report = self.get_object()
        reviewing.move_boundary(self.user, report, self.given(BoundarySerializer)["matn_start"], len(report.text))
        return self.answer(report)

    @extend_schema(request=TopicsSerializer)
    @action(detail=True, methods=["post"])
    def propose(self, request: Any, pk: str) -> Response:
        """Put topics up for review."""
        reviewing.propose(self.user, report := self.get_object(), self.given(TopicsSerializer)["topics"])
        return self.answer(report)

    @extend_schema(request=ReviewSerializer)
    @action(detail=True, methods=["post"])
    def confirm(self, request: Any, pk: str) -> Response:
        """Accept the boundary and these topics, and reject the other topics."""
        report, given = self.get_object(), self.given(ReviewSerializer)
        reviewing.confirm(self.user, report, given["matn_start"], given["stamp"], given["topics"])
        return self.answer(report)
