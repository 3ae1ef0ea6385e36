from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django_filters import BooleanFilter, CharFilter, ChoiceFilter
from django_filters.rest_framework import FilterSet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.response import Response

from nlp.authorship.atlas import catalogue
from webapp.api.base import CREATED, FILE, NO_CONTENT, IdFilter, Resource, Visible, Wording, by_id
from webapp.api.resources.projects import JobSerializer
from webapp.projects.models import Project
from webapp.texts import authors, example, importing, services
from webapp.texts.models import Ascription, Author, Manuscript, Outcome, Upload
from webapp.texts.views import reader


class OutcomeSerializer(serializers.ModelSerializer):
    problem = Wording(allow_null=True)

    class Meta:
        model = Outcome
        fields = ["path", "manuscript", "is_duplicate", "problem"]


class UploadSerializer(serializers.ModelSerializer):
    id = serializers.IntegerField(source="pk", read_only=True)
    job = JobSerializer(read_only=True)
    outcomes = OutcomeSerializer(many=True, read_only=True)

    class Meta:
        model = Upload
        fields = ["id", "job", "outcomes"]


class NewUploadSerializer(serializers.Serializer):
    project = Visible(Project)
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), min_length=1)
    paths = serializers.ListField(
        child=serializers.CharField(max_length=1000),
        required=False,
        help_text="Each file's path, whose folders name authors.",
    )
    author = serializers.CharField(max_length=300, required=False)
    ascription = serializers.ChoiceField(Ascription.choices, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs.get("paths") and len(attrs["paths"]) != len(attrs["files"]):
            raise serializers.ValidationError({"paths": "Give one path for each file."})
        return attrs


class Uploads(Resource):
    """Files become manuscripts through an upload. `outcomes` says what became of each."""

    queryset = Upload.objects.select_related("job").prefetch_related("outcomes")
    serializer_class = UploadSerializer
    filterset_class = by_id(project="job__project")
    parser_classes = [MultiPartParser]

    @extend_schema(request=NewUploadSerializer)
    def create(self, request: Any) -> Response:
        given = self.given(NewUploadSerializer)
        project, files = given.pop("project"), given.pop("files")
        paths = given.pop("paths", None) or [file.name for file in files]
        sent = [(path, file.read()) for path, file in zip(paths, files, strict=True)]
        return self.answer(importing.start_upload(self.user, project, sent, given), CREATED)

    @extend_schema(request=None, responses={CREATED: UploadSerializer})
    @action(detail=False, methods=["post"])
    def example(self, request: Any) -> Response:
        """Make a project with the al-Ghazali example."""
        return self.answer(example.start_example(self.user), CREATED)


class ManuscriptSerializer(serializers.ModelSerializer):
    author = serializers.CharField(
        allow_blank=True, allow_null=True, max_length=300, required=False, help_text="A name."
    )
    version = serializers.IntegerField(source="current_id", read_only=True, help_text="The newest version.")
    words = serializers.IntegerField(source="current.words", read_only=True)

    class Meta:
        model = Manuscript
        read_only_fields = ["project", "format", "trashed_at"]
        fields = [
            "id",
            "title",
            "author",
            "ascription",
            "shelfmark",
            "date",
            "edition",
            "version",
            "words",
            *read_only_fields,
        ]


class ManuscriptFilters(FilterSet):
    project = IdFilter()
    ascription = ChoiceFilter(choices=Ascription.choices)
    author = CharFilter("author__name")
    title = CharFilter(lookup_expr="icontains")
    trashed = BooleanFilter(method="keep", label="List the trash in place of the other texts.")

    def keep(self, rows: QuerySet[Manuscript], name: str, value: bool) -> QuerySet[Manuscript]:
        return rows

    def filter_queryset(self, queryset: QuerySet[Manuscript]) -> QuerySet[Manuscript]:
        return super().filter_queryset(queryset).filter(Q(trashed_at__isnull=not self.form.cleaned_data["trashed"]))


class Manuscripts(Resource):
    queryset = Manuscript.objects.select_related("author", "current")
    serializer_class = ManuscriptSerializer
    filterset_class = ManuscriptFilters

    def partial_update(self, request: Any, pk: str) -> Response:
        manuscript = self.get_object()
        services.describe(
            self.user, manuscript.project, [manuscript.pk], self.given(ManuscriptSerializer, partial=True)
        )
        return self.answer(manuscript)

    def destroy(self, request: Any, pk: str) -> Response:
        """Move it to the trash."""
        manuscript = self.get_object()
        services.trash(self.user, manuscript.project, [manuscript.pk])
        return Response(status=NO_CONTENT)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def restore(self, request: Any, pk: str) -> Response:
        manuscript = self.get_object()
        services.restore(self.user, manuscript.project, [manuscript.pk])
        return self.answer(manuscript)

    @extend_schema(request=None, responses={NO_CONTENT: None})
    @action(detail=True, methods=["post"], url_path="delete")
    def delete_for_good(self, request: Any, pk: str) -> Response:
        """Only a text that is in the trash."""
        manuscript = self.get_object()
        if not services.destroy(self.user, manuscript.project, [manuscript.pk]):
            raise serializers.ValidationError({"detail": "Move it to the trash first."})
        return Response(status=NO_CONTENT)

    @extend_schema(responses=FILE)
    @action(detail=True)
    def original(self, request: Any, pk: str) -> HttpResponse:
        return reader.original(request, int(pk))


class AuthorSerializer(serializers.ModelSerializer):
    class Meta:
        model = Author
        fields = ["id", "project", "name", "died", "atlas_id"]
        read_only_fields = ["project"]


class Authors(Resource):
    queryset = Author.objects.all()
    serializer_class = AuthorSerializer
    filterset_class = by_id(project="project")

    def partial_update(self, request: Any, pk: str) -> Response:
        """Giving an author another's name merges the two."""
        author, given = self.get_object(), self.given(AuthorSerializer, partial=True)
        if "atlas_id" in given:
            authors.link_to_atlas(self.user, author, given["atlas_id"] and catalogue.entry(given["atlas_id"]).id)
            author.refresh_from_db()
        return self.answer(
            authors.describe_author(self.user, author, given.get("name", author.name), given.get("died", author.died))
        )
