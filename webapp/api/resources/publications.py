from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.response import Response

from webapp.analyses.models import Run
from webapp.api.base import CREATED, NO_CONTENT, Resource, Visible, by_id
from webapp.api.resources.projects import JobSerializer
from webapp.publications import services
from webapp.publications.models import Publication
from webapp.texts.models import Manuscript
from webapp.views import site_url

_WORDING = ["title", "authors", "commentary", "audience", "expires_on"]


class PublicationSerializer(serializers.ModelSerializer):
    address = serializers.SerializerMethodField()
    finding = serializers.CharField()
    job = JobSerializer(allow_null=True)

    class Meta:
        model = Publication
        fields = [
            "id",
            "project",
            "address",
            *_WORDING,
            "previous",
            "number",
            "finding",
            "job",
            "published_at",
            "withdrawn_at",
        ]

    def get_address(self, publication: Publication) -> str:
        return site_url(self.context["request"]) + publication.get_absolute_url()


class DraftSerializer(serializers.ModelSerializer):
    run = Visible(Run, required=False)
    sections = serializers.ListField(
        child=serializers.IntegerField(), required=False, help_text="Of the run; by default all."
    )
    manuscript = Visible(Manuscript, required=False, help_text="In place of a run: its accepted annotations.")
    notes = serializers.BooleanField(default=False, help_text="Whether the annotations' notes go out.")
    texts = serializers.ListField(
        child=serializers.IntegerField(), default=list, help_text="The versions to publish whole."
    )
    previous = Visible(Publication, required=False)

    class Meta:
        model = Publication
        fields = [*_WORDING, "previous", "run", "sections", "manuscript", "notes", "texts"]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        sources = {name: attrs.pop(name) for name in ("run", "manuscript") if name in attrs}
        if len(sources) != 1:
            raise serializers.ValidationError("Give either a run or a manuscript.")
        ((name, source),) = sources.items()
        choices = {name: source.pk} | {key: attrs.pop(key) for key in ("sections", "notes", "texts") if key in attrs}
        return attrs | {"project": source.project, "choices": choices}


class WithdrawalSerializer(serializers.Serializer):
    note = serializers.CharField(max_length=1000, default="", allow_blank=True)


class Publications(Resource):
    """A new one is a draft. Once its job is done, its owner can preview it at `address`, and publish it."""

    queryset = Publication.objects.select_related("job")
    serializer_class = PublicationSerializer
    filterset_class = by_id(project="project")

    def narrowed(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        return rows & services.within_reach(self.user)

    @extend_schema(request=DraftSerializer)
    def create(self, request: Any) -> Response:
        return self.answer(services.draft(self.user, **self.given(DraftSerializer)), CREATED)

    def destroy(self, request: Any, pk: str) -> Response:
        """Discard a draft."""
        services.discard(self.user, self.get_object())
        return Response(status=NO_CONTENT)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def publish(self, request: Any, pk: str) -> Response:
        services.publish(self.user, publication := self.get_object())
        return self.answer(publication)

    @extend_schema(request=WithdrawalSerializer)
    @action(detail=True, methods=["post"])
    def withdraw(self, request: Any, pk: str) -> Response:
        services.withdraw(self.user, publication := self.get_object(), **self.given(WithdrawalSerializer))
        return self.answer(publication)
