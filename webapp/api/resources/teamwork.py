from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.response import Response

from webapp.accounts.models import User
from webapp.annotations import assignments, labels
from webapp.annotations.forms import LabelForm
from webapp.annotations.models import Assignee, Assignment, Label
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
