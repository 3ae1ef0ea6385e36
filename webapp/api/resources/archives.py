from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.response import Response

from webapp.api.base import CREATED, FILE, NO_CONTENT, Resource, Visible
from webapp.api.resources.projects import JobSerializer
from webapp.archives import services
from webapp.archives.models import Archive
from webapp.projects.models import Project


class ArchiveSerializer(serializers.ModelSerializer):
    id = serializers.IntegerField(source="pk")
    job = JobSerializer()

    class Meta:
        model = Archive
        fields = ["id", "name", "size", "with_private_notes", "imported", "job"]


class ArchiveExportSerializer(serializers.Serializer):
    project = Visible(Project)
    with_private_notes = serializers.BooleanField(default=False, help_text="Your own. Other people's never leave.")


class ArchiveImportSerializer(serializers.Serializer):
    file = serializers.FileField()


class Archives(Resource):
    """Your own exports and imports of whole projects, for a day after they end. `imported` is the new project."""

    queryset = Archive.objects.all()
    serializer_class = ArchiveSerializer

    def narrowed(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        return services.own(self.user)

    @extend_schema(request=ArchiveExportSerializer, responses={CREATED: ArchiveSerializer})
    @action(detail=False, methods=["post"])
    def export(self, request: Any) -> Response:
        return self.answer(services.start_export(self.user, **self.given(ArchiveExportSerializer)), CREATED)

    @extend_schema(request=ArchiveImportSerializer, responses={CREATED: ArchiveSerializer})
    @action(detail=False, methods=["post"], url_path="import", parser_classes=[MultiPartParser])
    def import_file(self, request: Any) -> Response:
        file = self.given(ArchiveImportSerializer)["file"]
        return self.answer(services.start_import(self.user, file.name, file), CREATED)

    @extend_schema(responses=FILE)
    @action(detail=True)
    def file(self, request: Any, pk: str) -> HttpResponseBase:
        """An export's file, once its job is done."""
        return services.download(self.get_object())

    def destroy(self, request: Any, pk: str) -> Response:
        """Delete the file, and stop the job if it is under way."""
        services.delete(self.get_object())
        return Response(status=NO_CONTENT)
