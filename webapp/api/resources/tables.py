from typing import Any, get_args

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.response import Response

from nlp.abjad.specs import ORDER
from nlp.abjad.tables import Layout
from nlp.results import as_plain
from webapp.abjad import tables
from webapp.abjad.models import NumeralTable
from webapp.api.base import CREATED, NO_CONTENT, Resource, Visible, Wording, by_id
from webapp.api.resources.projects import JobSerializer
from webapp.projects.models import Project
from webapp.wording import say


class NumeralTableSerializer(serializers.ModelSerializer):
    job = JobSerializer(allow_null=True)
    finding = Wording(allow_null=True)

    class Meta:
        model = NumeralTable
        fields = ["id", "project", "title", "order", "layout", "signs", "finding", "job"]


class NewNumeralTableSerializer(serializers.Serializer):
    project = Visible(Project)
    title = serializers.CharField(max_length=300)
    cells = serializers.ListField(child=serializers.ListField(child=serializers.CharField(allow_blank=True)))
    order = serializers.ChoiceField(list(ORDER.choices), default=str(ORDER.default))
    layout = serializers.ChoiceField(get_args(Layout), default="auto")
    signs = serializers.BooleanField(default=False)


class NumeralTables(Resource):
    """Tables in Abjad numerals. A small one is decoded at once, and has no job."""

    queryset = NumeralTable.objects.select_related("job").defer("cells", "result_json")
    serializer_class = NumeralTableSerializer
    filterset_class = by_id(project="project")

    @extend_schema(request=NewNumeralTableSerializer)
    def create(self, request: Any) -> Response:
        return self.answer(tables.add_table(self.user, **self.given(NewNumeralTableSerializer)), CREATED)

    def destroy(self, request: Any, pk: str) -> Response:
        tables.delete_table(self.user, self.get_object())
        return Response(status=NO_CONTENT)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def result(self, request: Any, pk: str) -> Response:
        return Response(as_plain(self.get_object().result, say))
