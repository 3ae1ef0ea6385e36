from typing import Any

import msgspec
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.response import Response

from nlp.hadith import specs
from nlp.hadith.table import FIELDS
from nlp.messages import InputError, _
from nlp.results import Result, as_plain
from webapp.api.base import CREATED, FILE, NO_CONTENT, Resource, Visible, Wording, by_id, ids
from webapp.api.resources.projects import JobSerializer
from webapp.hadith import services, sheets, training
from webapp.hadith.models import Collection, LeftOut, Teaching, Training
from webapp.hadith.views import collections
from webapp.projects.models import Project
from webapp.projects.policy import visible
from webapp.texts.models import Manuscript
from webapp.wording import say


class CollectionSerializer(serializers.ModelSerializer):
    title = serializers.CharField()
    job = JobSerializer(allow_null=True)

    class Meta:
        model = Collection
        fields = ["id", "project", "title", "manuscript", "size", "model_hash", "job"]


class ModelChoiceSerializer(serializers.Serializer):
    model = Visible(Training, required=False, help_text="One of the project's topic models, in place of the built-in.")


class SheetSerializer(ModelChoiceSerializer):
    project = Visible(Project)
    file = serializers.FileField(help_text="CSV or XLSX.")
    columns = serializers.JSONField(
        binary=True,
        required=False,
        help_text=f"Each field's column, counted from 0, if the headings do not tell. Fields: {', '.join(FIELDS)}.",
    )
    grade_source = serializers.CharField(max_length=200, default="", allow_blank=True)

    def validate_columns(self, columns: Any) -> dict[str, int]:
        checked = serializers.DictField(child=serializers.IntegerField(min_value=0)).run_validation(columns)
        if checked.keys() - FIELDS.keys():
            raise serializers.ValidationError(f"The fields are: {', '.join(FIELDS)}.")
        return dict(checked)


class CutSerializer(serializers.Serializer):
    manuscript = Visible(Manuscript)


class CopySerializer(serializers.Serializer):
    project = Visible(Project)
    ids = ids(help_text="Of reports in the library.")
    name = serializers.CharField(max_length=500)


class SheetFormatSerializer(serializers.Serializer):
    extension = serializers.ChoiceField(["csv", "xlsx"])


class LeftOutSerializer(serializers.ModelSerializer):
    reason = Wording()

    class Meta:
        model = LeftOut
        fields = ["file", "row", "reason"]


class Collections(Resource):
    """Collections of hadith. The library's books have no project. A new one is split and categorised by its job."""

    queryset = Collection.objects.live().select_related("manuscript", "job")
    serializer_class = CollectionSerializer
    filterset_class = by_id(project="project")

    def narrowed(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        return rows.filter(Q(project=None) | Q(project__in=visible(self.user, Project)))

    @extend_schema(request=SheetSerializer, responses={CREATED: CollectionSerializer})
    @action(detail=False, methods=["post"], parser_classes=[MultiPartParser])
    def upload(self, request: Any) -> Response:
        given = self.given(SheetSerializer)
        with transaction.atomic():
            made = sheets.receive(self.user, given["project"], given["file"].name, given["file"].read())
            columns = given.get("columns", made.sheet.columns)
            if "text" not in columns or max(columns.values()) >= len(made.sheet.sample[0]):
                raise InputError(_("Say in `columns` which of the sheet's columns holds the text."))
            services.read_sheet_as(
                self.user, made, made.name, made.sheet.header, columns, given["grade_source"], given.get("model")
            )
        return self.answer(made, CREATED)

    @extend_schema(request=CutSerializer, responses={CREATED: CollectionSerializer})
    @action(detail=False, methods=["post"])
    def cut(self, request: Any) -> Response:
        """Cut a manuscript into reports."""
        return self.answer(services.cut_manuscript(self.user, **self.given(CutSerializer)), CREATED)

    @extend_schema(request=CopySerializer, responses={CREATED: CollectionSerializer})
    @action(detail=False, methods=["post"])
    def copy(self, request: Any) -> Response:
        """Copy reports from the library into a project."""
        return self.answer(services.copy_from_library(self.user, **self.given(CopySerializer)), CREATED)

    @extend_schema(request=ModelChoiceSerializer)
    @action(detail=True, methods=["post"])
    def again(self, request: Any, pk: str) -> Response:
        """Suggest topics and find parallels afresh. People's decisions stay."""
        services.run_again(self.user, found := self.get_object(), self.given(ModelChoiceSerializer).get("model"))
        return self.answer(found)

    def destroy(self, request: Any, pk: str) -> Response:
        services.remove(self.user, self.get_object())
        return Response(status=NO_CONTENT)

    @extend_schema(parameters=[SheetFormatSerializer], responses=FILE)
    @action(detail=True)
    def export(self, request: Any, pk: str) -> HttpResponseBase:
        """The sheet as it came, with the new columns."""
        return collections.export(request, int(pk), self.given(SheetFormatSerializer)["extension"])

    @extend_schema(responses=LeftOutSerializer(many=True), filters=False)
    @action(detail=True)
    def unread(self, request: Any, pk: str) -> Response:
        """The rows that could not be read."""
        return self.paged(self.get_object().left_out.all(), LeftOutSerializer)


class TopicModelSerializer(serializers.ModelSerializer):
    job = JobSerializer()
    finding = Wording(allow_null=True)

    class Meta:
        model = Training
        fields = [
            "id",
            "project",
            "name",
            "teaching",
            "trainer_id",
            "parameters",
            "seed",
            "topics",
            "report_count",
            "finding",
            "job",
        ]


class NewTopicModelSerializer(serializers.Serializer):
    project = Visible(Project)
    name = serializers.CharField(max_length=200)
    teaching = serializers.ChoiceField(Teaching.choices)
    collection_ids = ids()
    trainer_id = serializers.ChoiceField([trainer.id for trainer in specs.TRAINERS], default=specs.TRAINERS[0].id)
    parameters = serializers.DictField(default=dict)
    seed = serializers.IntegerField(min_value=0, max_value=2**31 - 1, default=0)
    with_library = serializers.BooleanField(default=False)


class TopicModels(Resource):
    queryset = Training.objects.select_related("job")
    serializer_class = TopicModelSerializer
    filterset_class = by_id(project="project")

    @extend_schema(request=NewTopicModelSerializer)
    def create(self, request: Any) -> Response:
        return self.answer(training.start_training(self.user, **self.given(NewTopicModelSerializer)), CREATED)

    def destroy(self, request: Any, pk: str) -> Response:
        training.delete_training(self.user, self.get_object())
        return Response(status=NO_CONTENT)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def quality(self, request: Any, pk: str) -> Response:
        """Its cross-validated quality, in the form of a run's result."""
        stored = self.get_object().quality
        return Response(as_plain(msgspec.json.decode(stored, type=Result) if stored else Result([]), say))
