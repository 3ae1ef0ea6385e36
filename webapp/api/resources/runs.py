from typing import Any

import msgspec
from django.http import HttpResponseBase
from django_filters import CharFilter, ChoiceFilter
from django_filters.rest_framework import FilterSet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.response import Response

from nlp import methods
from nlp.authorship.atlas import catalogue
from nlp.messages import InputError, _
from nlp.results import as_plain
from webapp.analyses import records, services, views
from webapp.analyses.models import Run, RunInput
from webapp.api.base import CREATED, FILE, NO_CONTENT, IdFilter, Plain, Resource, Visible, Wording, ids
from webapp.api.resources.projects import JobSerializer
from webapp.jobs.models import State
from webapp.projects.models import Project
from webapp.projects.policy import find
from webapp.wording import say


class RoleSerializer(serializers.Serializer):
    name = serializers.CharField()
    help = Wording()
    authorship = serializers.CharField()
    min_works = serializers.IntegerField()
    max_works = serializers.IntegerField()
    min_words = serializers.IntegerField()


class ParameterSerializer(serializers.Serializer):
    name = serializers.CharField()
    help = Wording()
    default = serializers.JSONField()
    bounds = serializers.ListField(child=serializers.FloatField(), allow_null=True)
    choices = serializers.ListField(child=serializers.CharField())


class MethodSerializer(serializers.Serializer):
    id = serializers.CharField()
    version = serializers.IntegerField()
    question = serializers.CharField()
    title = Wording()
    summary = Wording()
    citation = serializers.CharField()
    roles = RoleSerializer(many=True)
    parameters = ParameterSerializer(many=True)


class Methods(Plain):
    @extend_schema(responses=MethodSerializer(many=True))
    def get(self, request: Any) -> Response:
        """Every method, with its roles and settings. The first for each question is its default."""
        return Response(MethodSerializer(methods.METHODS, many=True).data)


class Atlas(Plain):
    @extend_schema(responses={200: {"type": "array", "items": {"type": "object"}}})
    def get(self, request: Any) -> Response:
        """The atlas's authors, with their ids, names, years of death and works."""
        return Response(msgspec.to_builtins(catalogue.entries()))


class RunSerializer(serializers.ModelSerializer):
    job = JobSerializer(read_only=True)
    method = serializers.CharField(source="method_id")
    finding = Wording(allow_null=True)

    class Meta:
        model = Run
        fields = [
            "id",
            "project",
            "title",
            "method",
            "method_version",
            "parameters",
            "seed",
            "software",
            "finding",
            "job",
        ]


class RunInputSerializer(serializers.ModelSerializer):
    class Meta:
        model = RunInput
        fields = ["role", "version", "sha256", "title", "author", "died", "atlas_id", "words", "excluded"]


class NewRunSerializer(serializers.Serializer):
    project = Visible(Project)
    method = serializers.ChoiceField([method.id for method in methods.METHODS], default=methods.METHODS[0].id)
    inputs = serializers.DictField(
        child=ids(),
        help_text="The manuscripts' ids for each of the method's roles.",
    )
    parameters = serializers.DictField(default=dict)
    seed = serializers.IntegerField(min_value=0, max_value=2**31 - 1, default=0)


class RunFilters(FilterSet):
    project = IdFilter()
    method = CharFilter("method_id")
    state = ChoiceFilter("job__state", choices=State.choices)


class Runs(Resource):
    queryset = Run.objects.select_related("job")
    serializer_class = RunSerializer
    filterset_class = RunFilters

    @extend_schema(request=NewRunSerializer)
    def create(self, request: Any) -> Response:
        given = self.given(NewRunSerializer)
        method = methods.get(given["method"])
        return self.answer(
            services.start_run(
                self.user, given["project"], method, given["inputs"], given["parameters"], given["seed"]
            ),
            CREATED,
        )

    def destroy(self, request: Any, pk: str) -> Response:
        services.delete_run(self.user, self.get_object())
        return Response(status=NO_CONTENT)

    @extend_schema(request=None, responses={CREATED: RunSerializer})
    @action(detail=True, methods=["post"])
    def repeat(self, request: Any, pk: str) -> Response:
        return self.answer(services.repeat_run(self.user, self.get_object()), CREATED)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True, url_path="compare/(?P<other>[0-9]{1,18})")
    def compare(self, request: Any, pk: str, other: str) -> Response:
        """Where two runs' records differ, and whether their results are the same."""
        one, second = self.get_object(), find(self.user, Run, int(other))
        differences = as_plain(records.differences(one, second), say)
        return Response({"differences": differences, "is_same": one.result is not None and one.result == second.result})

    @extend_schema(responses=RunInputSerializer(many=True), filters=False)
    @action(detail=True)
    def inputs(self, request: Any, pk: str) -> Response:
        return self.paged(self.get_object().inputs.all(), RunInputSerializer)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def result(self, request: Any, pk: str) -> Response:
        """`sections`, each with `shapes`. A `work` is the id of a version."""
        run = self.get_object()
        if run.result is None:
            raise InputError(run.job.error or _("This run has no result, since it has not finished."))
        return Response(as_plain(run.result, say))

    @extend_schema(
        responses=FILE, parameters=[OpenApiParameter("part", enum=["svg", "png", "pdf", "csv", "xlsx"], required=True)]
    )
    @action(detail=True, url_path="shapes/(?P<section>[0-9]{1,6})/(?P<number>[0-9]{1,6})")
    def shape(self, request: Any, pk: str, section: str, number: str) -> HttpResponseBase:
        """Download one shape of the result as a picture or a table."""
        return views.shape(request, int(pk), int(section), int(number))
