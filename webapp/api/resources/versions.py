from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.response import Response

from nlp.text.search import Query
from webapp.api.base import CREATED, FILE, NO_CONTENT, Plain, Resource, Visible, by_id, offset
from webapp.projects.models import Project
from webapp.projects.policy import visible
from webapp.texts import corrections, search, services
from webapp.texts.models import Aside, Exclusion, Heading, Manuscript, Page, Passage, Version
from webapp.texts.views import reader


class VersionSerializer(serializers.ModelSerializer):
    class Meta:
        model = Version
        fields = ["id", "manuscript", "number", "sha256", "length", "words", "passage_count", "note", "created_at"]


class PassageSerializer(serializers.ModelSerializer):
    text = serializers.CharField(source="block.text")

    class Meta:
        model = Passage
        fields = ["number", "start", "text"]


class PageSerializer(serializers.ModelSerializer):
    class Meta:
        model = Page
        fields = ["start", "volume", "number"]


class HeadingSerializer(serializers.ModelSerializer):
    class Meta:
        model = Heading
        fields = ["start", "end", "level"]


class AsideSerializer(serializers.ModelSerializer):
    class Meta:
        model = Aside
        fields = ["start", "kind", "text"]


class CorrectionSerializer(serializers.Serializer):
    passage = offset(help_text="The passage's number.")
    text = serializers.CharField(trim_whitespace=False, help_text="Its new text.")
    note = serializers.CharField(max_length=500, default="", allow_blank=True)


class Versions(Resource):
    """A text that never changes. Offsets count its code points."""

    queryset = Version.objects.all()
    serializer_class = VersionSerializer
    filterset_class = by_id(manuscript="manuscript")

    @extend_schema(responses=FILE)
    @action(detail=True)
    def text(self, request: Any, pk: str) -> HttpResponse:
        return reader.clean_text(request, int(pk))

    @extend_schema(responses=PassageSerializer(many=True), filters=False)
    @action(detail=True)
    def passages(self, request: Any, pk: str) -> Response:
        rows = self.get_object().passages.select_related("block").only("version", "number", "start", "block__text")
        return self.paged(rows, PassageSerializer)

    @extend_schema(responses=PageSerializer(many=True), filters=False)
    @action(detail=True)
    def pages(self, request: Any, pk: str) -> Response:
        return self.paged(self.get_object().pages.all(), PageSerializer)

    @extend_schema(responses=HeadingSerializer(many=True), filters=False)
    @action(detail=True)
    def headings(self, request: Any, pk: str) -> Response:
        return self.paged(self.get_object().headings.all(), HeadingSerializer)

    @extend_schema(responses=AsideSerializer(many=True), filters=False)
    @action(detail=True)
    def asides(self, request: Any, pk: str) -> Response:
        """Footnotes and whatever else was set aside on import."""
        return self.paged(self.get_object().asides.all(), AsideSerializer)

    @extend_schema(request=CorrectionSerializer, responses={CREATED: VersionSerializer})
    @action(detail=True, methods=["post"])
    def correct(self, request: Any, pk: str) -> Response:
        """Replace one passage of the newest version, which makes the next."""
        version, given = self.get_object(), self.given(CorrectionSerializer)
        if given["passage"] >= version.passage_count:
            raise Http404
        return self.answer(
            corrections.correct(self.user, version, given["passage"], given["text"], given["note"]), CREATED
        )

    @extend_schema(request=None, responses={CREATED: VersionSerializer})
    @action(detail=True, methods=["post"])
    def undo(self, request: Any, pk: str) -> Response:
        """Take back the correction that made the newest version, as one more version."""
        return self.answer(corrections.undo(self.user, self.get_object()), CREATED)


class ExclusionSerializer(serializers.ModelSerializer):
    class Meta:
        model = Exclusion
        fields = ["id", "version", "start", "end", "words", "reason"]


class NewExclusionSerializer(serializers.Serializer):
    version = Visible(Version)
    start = offset()
    end = offset()
    reason = serializers.CharField(max_length=200, default="", allow_blank=True)


class Exclusions(Resource):
    """Ranges that analyses leave out."""

    queryset = Exclusion.objects.all()
    serializer_class = ExclusionSerializer
    filterset_class = by_id(version="version")

    @extend_schema(request=NewExclusionSerializer)
    def create(self, request: Any) -> Response:
        return self.answer(services.exclude(self.user, **self.given(NewExclusionSerializer)), CREATED)

    def destroy(self, request: Any, pk: str) -> Response:
        services.include(self.user, self.get_object())
        return Response(status=NO_CONTENT)


class QuerySerializer(serializers.Serializer):
    q = serializers.CharField(max_length=1000)
    affixes = serializers.ChoiceField(["particles", "pronouns", "none"], default="particles")
    project = Visible(Project, required=False)
    manuscript = Visible(Manuscript, required=False)
    after = serializers.RegexField(r"^[0-9]{1,12}(\.[0-9]{1,9}){2}$", required=False, help_text="From the page before.")
    page_size = serializers.IntegerField(min_value=1, max_value=1000, default=100)


class HitSerializer(serializers.Serializer):
    manuscript = serializers.IntegerField(source="manuscript.pk")
    version = serializers.IntegerField(source="manuscript.current_id")
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    volume = serializers.CharField(source="page.volume", default="")
    page = serializers.CharField(source="page.number", default="")
    before = serializers.CharField()
    words = serializers.CharField()
    after = serializers.CharField()


class Search(Plain):
    @extend_schema(
        parameters=[QuerySerializer],
        responses=inline_serializer(
            "Hits", {"after": serializers.CharField(allow_null=True), "results": HitSerializer(many=True)}
        ),
    )
    def get(self, request: Any) -> Response:
        """Find a word or phrase in one text, one project, or all of one's projects."""
        given = self.given(QuerySerializer)
        scope: QuerySet[Manuscript] = visible(self.user, Manuscript.objects.live())
        scope = scope.filter(project=given["project"]) if "project" in given else scope
        scope = scope.filter(pk=given["manuscript"].pk) if "manuscript" in given else scope
        hits, after = search.page_of_hits(
            Query(given["q"], given["affixes"]), scope, given.get("after", ""), given["page_size"]
        )
        return Response({"after": after, "results": HitSerializer(hits, many=True).data})
