from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django_filters import BooleanFilter, CharFilter, ChoiceFilter
from django_filters.rest_framework import FilterSet
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.response import Response

from webapp.annotations import history, review, services
from webapp.annotations.exchange.importing import import_w3c
from webapp.annotations.models import LONGEST_NOTE, Annotation, Change, Comment, Label, State, seen_by
from webapp.annotations.views import lists
from webapp.api.base import CREATED, FILE, IdFilter, Resource, Visible, Wording, ids, offset
from webapp.projects.models import Project
from webapp.texts.models import Manuscript, Version
from webapp.wording import say

COUNT = inline_serializer("Count", {"count": serializers.IntegerField()})


def note(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=LONGEST_NOTE, **options)


class AnnotationSerializer(serializers.ModelSerializer):
    label_name = serializers.CharField(source="label.name")
    maker = serializers.CharField()
    remark = Wording(allow_null=True)

    class Meta:
        model = Annotation
        fields = [
            *("id", "project", "version", "start", "end", "quote", "label", "label_name", "note", "value"),
            *("state", "decided_by", "revision", "is_private", "is_orphan", "is_deleted", "maker", "created_at"),
            *("method", "confidence", "suggested_label", "suggested_value", "remark"),
        ]


class SpanSerializer(serializers.Serializer):
    version = Visible(Version)
    start = offset()
    end = offset()
    quote = serializers.CharField(
        trim_whitespace=False, help_text="The words of the range, against which it is checked."
    )


class NewAnnotationSerializer(SpanSerializer):
    label = Visible(Label)  # type: ignore[assignment]
    note = note(default="", allow_blank=True)
    is_private = serializers.BooleanField(default=False)
    request_id = serializers.UUIDField(required=False, help_text="A request with the same id is carried out once.")


class RevisionSerializer(serializers.Serializer):
    revision = offset(help_text="The revision that you saw. If it is no longer the newest, the answer is 409.")


class EditSerializer(RevisionSerializer):
    label = Visible(Label, required=False)  # type: ignore[assignment]
    note = note(required=False, allow_blank=True)
    value = serializers.CharField(max_length=200, required=False, allow_blank=True)
    is_private = serializers.BooleanField(required=False)
    span = SpanSerializer(required=False)

    def validate_span(self, span: dict[str, Any]) -> tuple[Any, ...]:
        return span["version"], span["start"], span["end"], span["quote"]


class DecisionSerializer(EditSerializer):
    state = serializers.ChoiceField([state.value for state in review.DECISIONS])


class RestorationSerializer(RevisionSerializer):
    step = serializers.IntegerField(help_text="From the history. The annotation becomes what it was before this step.")


class BulkDecisionSerializer(serializers.Serializer):
    project = Visible(Project)
    ids = ids(max_length=review.MOST_AT_ONCE)
    state = serializers.ChoiceField([state.value for state in review.DECISIONS])


class RangeSerializer(serializers.Serializer):
    version = serializers.IntegerField(min_value=1, max_value=2**62)
    start = offset()
    end = offset()


class BulkLabelSerializer(serializers.Serializer):
    label = Visible(Label)  # type: ignore[assignment]
    ranges = serializers.ListField(child=RangeSerializer(), max_length=1000, help_text="Such as the hits of a search.")
    note = note(default="", allow_blank=True)


class InProjectSerializer(serializers.Serializer):
    project = Visible(Project)


class ExportSerializer(InProjectSerializer):
    extension = serializers.ChoiceField(["jsonld", "xml", "csv", "xlsx"])
    text = serializers.IntegerField(required=False, help_text="A manuscript's id.")
    show = serializers.ChoiceField([*State.values, "orphans", "private"], required=False)


class ImportSerializer(InProjectSerializer):
    file = serializers.FileField()
    manuscript = Visible(Manuscript, required=False)


class ReplySerializer(serializers.ModelSerializer):
    text = note()
    maker = serializers.CharField(read_only=True)

    class Meta:
        model = Comment
        fields = ["id", "text", "maker", "created_at"]
        read_only_fields = ["created_at"]


class StepSerializer(serializers.ModelSerializer):
    actor = serializers.CharField()

    class Meta:
        model = Change
        fields = ["id", "actor", "action", "before", "revision", "created_at"]


class AnnotationFilters(FilterSet):
    project = IdFilter()
    manuscript = IdFilter(field_name="version__manuscript")
    version = IdFilter()
    label = IdFilter()
    person = IdFilter(field_name="created_by")
    run = IdFilter(field_name="job__run")
    method = CharFilter()
    state = ChoiceFilter(choices=State.choices)
    is_orphan = BooleanFilter()


class Annotations(Resource):
    """Lists leave out the deleted ones, which still open by id."""

    queryset = Annotation.objects.select_related("label", "created_by")
    serializer_class = AnnotationSerializer
    filterset_class = AnnotationFilters

    def narrowed(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        seen = super().narrowed(rows).filter(seen_by(self.user))
        return seen.filter(is_deleted=False) if self.action == "list" else seen

    @extend_schema(request=NewAnnotationSerializer)
    def create(self, request: Any) -> Response:
        return self.answer(services.annotate(self.user, **self.given(NewAnnotationSerializer)), CREATED)

    @extend_schema(request=EditSerializer)
    @action(detail=True, methods=["post"])
    def edit(self, request: Any, pk: str) -> Response:
        annotation, given = self.get_object(), self.given(EditSerializer)
        services.edit(self.user, annotation, given["revision"], given)
        return self.answer(annotation)

    @extend_schema(request=DecisionSerializer)
    @action(detail=True, methods=["post"])
    def decide(self, request: Any, pk: str) -> Response:
        """Accept or reject it, with corrections if any are given."""
        annotation, given = self.get_object(), self.given(DecisionSerializer)
        review.decide(self.user, annotation, given["revision"], given["state"], given)
        return self.answer(annotation)

    @extend_schema(request=RevisionSerializer)
    @action(detail=True, methods=["post"], url_path="delete")
    def remove(self, request: Any, pk: str) -> Response:
        annotation = self.get_object()
        services.delete(self.user, annotation, self.given(RevisionSerializer)["revision"])
        return self.answer(annotation)

    @extend_schema(request=RestorationSerializer)
    @action(detail=True, methods=["post"])
    def restore(self, request: Any, pk: str) -> Response:
        annotation, given = self.get_object(), self.given(RestorationSerializer)
        services.restore(self.user, get_object_or_404(annotation.changes, pk=given["step"]), given["revision"])
        return self.answer(annotation)

    @extend_schema(responses=StepSerializer(many=True), filters=False)
    @action(detail=True)
    def history(self, request: Any, pk: str) -> Response:
        return self.paged(history.steps_for(self.user, self.get_object()), StepSerializer)

    @extend_schema(responses=ReplySerializer(many=True), filters=False)
    @action(detail=True)
    def replies(self, request: Any, pk: str) -> Response:
        return self.paged(self.get_object().comments.select_related("created_by"), ReplySerializer)

    @extend_schema(request=ReplySerializer, responses={CREATED: ReplySerializer})
    @replies.mapping.post
    def reply(self, request: Any, pk: str) -> Response:
        comment = services.reply(self.user, self.get_object(), self.given(ReplySerializer)["text"])
        return Response(ReplySerializer(comment).data, CREATED)

    @extend_schema(request=BulkLabelSerializer, responses=COUNT)
    @action(detail=False, methods=["post"], url_path="label-all")
    def label_all(self, request: Any) -> Response:
        given = self.given(BulkLabelSerializer)
        spots = [(each["version"], each["start"], each["end"]) for each in given["ranges"]]
        return Response({"count": services.annotate_all(self.user, given["label"], spots, given["note"])})

    @extend_schema(request=BulkDecisionSerializer, responses=COUNT)
    @action(detail=False, methods=["post"], url_path="decide-all")
    def decide_all(self, request: Any) -> Response:
        """Accept or reject those of the annotations that are waiting for review."""
        given = self.given(BulkDecisionSerializer)
        return Response(
            {
                "count": review.decide_all(
                    self.user, given["project"], Annotation.objects.filter(pk__in=given["ids"]), given["state"]
                )
            }
        )

    @extend_schema(request=InProjectSerializer, responses=COUNT)
    @action(detail=False, methods=["post"])
    def undo(self, request: Any) -> Response:
        """Take back your latest decision in the project."""
        return Response({"count": len(review.undo(self.user, self.given(InProjectSerializer)["project"]))})

    @extend_schema(parameters=[ExportSerializer], responses=FILE)
    @action(detail=False)
    def export(self, request: Any) -> HttpResponseBase:
        given = self.given(ExportSerializer)
        return lists.export(request, given["project"].pk, given["extension"])

    @extend_schema(request=ImportSerializer, responses={200: {"type": "object"}})
    @action(detail=False, methods=["post"], url_path="import", parser_classes=[MultiPartParser])
    def import_file(self, request: Any) -> Response:
        """Import W3C Web Annotations. The answer counts them and lists the `problems`."""
        given = self.given(ImportSerializer)
        report = import_w3c(self.user, given["project"], given["file"].read(), given.get("manuscript"))
        return Response(
            vars(report)
            | {"problems": [{"number": number, "problem": say(problem)} for number, problem in report.problems]}
        )
