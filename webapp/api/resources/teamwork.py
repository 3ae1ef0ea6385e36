from typing import Any

from django.db.models import QuerySet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.response import Response

from webapp.accounts.models import User
from webapp.annotations import assignments, labels, notices
from webapp.annotations.forms import LabelForm
from webapp.annotations.models import Assignee, Assignment, Label, Notice
from webapp.api.base import CREATED, NO_CONTENT, Resource, Visible, by_id, ids, offset
from webapp.forms import cleaned
from webapp.projects.models import Project
from webapp.projects.policy import visible
from webapp.texts.models import Version


class LabelSerializer(serializers.ModelSerializer):
    class Meta:
        model = Label
        fields = ["id", "project", "name", "colour", "key", "description"]
        read_only_fields = ["project"]


class NewLabelSerializer(LabelSerializer):
    project = Visible(Project)

    def get_validators(self) -> list[Any]:
        """The service finds a clash, and says with which label."""
        return []


class Labels(Resource):
    queryset = Label.objects.all()
    serializer_class = LabelSerializer
    filterset_class = by_id(project="project")

    def narrowed(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        for project in visible(self.user, Project).filter(labels=None):
            labels.scheme(project)
        return super().narrowed(rows)

    def _save(self, label: Label, given: dict[str, Any]) -> Label:
        values = {name: getattr(label, name) for name in LabelForm.Meta.fields} | given
        return labels.save_label(self.user, label, **cleaned(LabelForm(values)))

    @extend_schema(request=NewLabelSerializer)
    def create(self, request: Any) -> Response:
        given = self.given(NewLabelSerializer)
        labels.scheme(given["project"])
        return self.answer(self._save(Label(project=given["project"]), given), CREATED)

    def partial_update(self, request: Any, pk: str) -> Response:
        return self.answer(self._save(self.get_object(), self.given(LabelSerializer, partial=True)))

    def destroy(self, request: Any, pk: str) -> Response:
        labels.delete_label(self.user, self.get_object())
        return Response(status=NO_CONTENT)


class AssigneeSerializer(serializers.ModelSerializer):
    class Meta:
        model = Assignee
        fields = ["user", "finished_at"]


class AssignmentSerializer(serializers.ModelSerializer):
    assignees = AssigneeSerializer(many=True)

    class Meta:
        model = Assignment
        fields = [
            "id",
            "project",
            "version",
            "start",
            "end",
            "instructions",
            "is_blind",
            "opened_at",
            "agreement",
            "assignees",
        ]


class NewAssignmentSerializer(serializers.Serializer):
    version = Visible(Version)
    start = offset()
    end = offset()
    people = ids(help_text="Members' `user` ids.")
    is_blind = serializers.BooleanField(default=False)
    instructions = serializers.CharField(max_length=1000, default="", allow_blank=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        members = list(
            User.objects.filter(pk__in=attrs["people"], memberships__project=attrs["version"].manuscript.project)
        )
        if len(members) < len(set(attrs["people"])):
            raise serializers.ValidationError({"people": "Not all of them are members of the project."})
        return attrs | {"people": members}


class FinishedSerializer(serializers.Serializer):
    is_finished = serializers.BooleanField(default=True)


class SettlementSerializer(serializers.Serializer):
    start = offset(help_text="Where the difference begins.")
    winners = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=1),
        help_text="The sides to accept; the others are rejected.",
    )


class Assignments(Resource):
    queryset = Assignment.objects.prefetch_related("assignees")
    serializer_class = AssignmentSerializer
    filterset_class = by_id(project="project", person="assignees__user")

    @extend_schema(request=NewAssignmentSerializer)
    def create(self, request: Any) -> Response:
        return self.answer(assignments.assign(self.user, **self.given(NewAssignmentSerializer)), CREATED)

    def destroy(self, request: Any, pk: str) -> Response:
        assignments.withdraw(self.user, self.get_object())
        return Response(status=NO_CONTENT)

    @extend_schema(request=FinishedSerializer)
    @action(detail=True, methods=["post"])
    def finish(self, request: Any, pk: str) -> Response:
        assignments.mark_finished(self.user, assignment := self.get_object(), **self.given(FinishedSerializer))
        return self.answer(assignment)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def open(self, request: Any, pk: str) -> Response:
        """Open a blind assignment, which fixes its `agreement`."""
        assignments.open_blind(self.user, assignment := self.get_object())
        return self.answer(assignment)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def status(self, request: Any, pk: str) -> Response:
        """Each person's `progress` and, once a blind one is open, the `differences` with each side's annotations."""
        assignment = self.get_object()
        progress = [
            {
                "user": row.assignee.user_id,
                "annotations": row.annotations,
                "reviewed": row.reviewed,
                "reached": row.reached,
            }
            for row in assignments.progress(self.user, assignment)
        ]
        differences = [
            {"start": each.start, "end": each.end, "sides": [[one.pk for one in side] for side in each.sides]}
            for each in (assignments.compare(assignment)[1] if assignment.opened_at else ())
        ]
        return Response({"progress": progress, "differences": differences})

    @extend_schema(request=SettlementSerializer)
    @action(detail=True, methods=["post"])
    def settle(self, request: Any, pk: str) -> Response:
        assignments.settle(self.user, assignment := self.get_object(), **self.given(SettlementSerializer))
        return self.answer(assignment)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="accept-agreed")
    def accept_agreed(self, request: Any, pk: str) -> Response:
        assignments.accept_agreed(self.user, assignment := self.get_object())
        return self.answer(assignment)


class NoticeSerializer(serializers.ModelSerializer):
    actor = serializers.CharField()

    class Meta:
        model = Notice
        fields = ["id", "project", "actor", "reason", "annotation", "assignment", "is_read", "created_at"]


class Notices(Resource):
    """What is new for you: mentions, replies, decisions and assignments."""

    queryset = Notice.objects.select_related("actor")
    serializer_class = NoticeSerializer
    filterset_class = by_id(project="project")

    def narrowed(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        return super().narrowed(rows) & notices.addressed_to(self.user)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def read(self, request: Any, pk: str) -> Response:
        notice = self.get_object()
        Notice.objects.filter(pk=notice.pk).update(is_read=True)
        return self.answer(notice)
