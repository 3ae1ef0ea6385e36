from typing import Any

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.response import Response

from webapp.api.base import CREATED, NO_CONTENT, Resource, Wording, by_id
from webapp.jobs.models import Job
from webapp.jobs.services import cancel, resume
from webapp.projects import invitations, services
from webapp.projects.models import Invitation, Membership, Project
from webapp.views import site_url


class ProjectSerializer(serializers.ModelSerializer):
    class Meta:
        model = Project
        fields = ["id", "name", "description", "created_at"]


class InvitationSerializer(serializers.ModelSerializer):
    class Meta:
        model = Invitation
        fields = ["role", "note"]
        extra_kwargs = {"role": {"required": True}}


class ConfirmationSerializer(serializers.Serializer):
    name = serializers.CharField(help_text="The project's name, as a confirmation.")


class Projects(Resource):
    queryset = Project.objects.all()
    serializer_class = ProjectSerializer

    def create(self, request: Any) -> Response:
        return self.answer(services.create_project(self.user, **self.given(ProjectSerializer)), CREATED)

    def partial_update(self, request: Any, pk: str) -> Response:
        project = self.get_object()
        now = {"name": project.name, "description": project.description}
        services.describe_project(self.user, project, **now | self.given(ProjectSerializer, partial=True))
        return self.answer(project)

    @extend_schema(request=ConfirmationSerializer, responses={NO_CONTENT: None})
    @action(detail=True, methods=["post"], url_path="delete")
    def delete_for_good(self, request: Any, pk: str) -> Response:
        """Delete the project with all that is in it. Its publications stay."""
        services.delete_project(self.user, self.get_object(), self.given(ConfirmationSerializer)["name"])
        return Response(status=NO_CONTENT)

    @extend_schema(
        request=InvitationSerializer, responses={CREATED: inline_serializer("Link", {"link": serializers.URLField()})}
    )
    @action(detail=True, methods=["post"])
    def invite(self, request: Any, pk: str) -> Response:
        """Make a link that works once."""
        path = invitations.invite(self.user, self.get_object(), **self.given(InvitationSerializer))
        return Response({"link": site_url(request) + path}, CREATED)


class MemberSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="user.name", read_only=True)

    class Meta:
        model = Membership
        fields = ["id", "project", "user", "name", "role"]
        read_only_fields = ["project", "user"]


class Members(Resource):
    queryset = Membership.objects.select_related("user")
    serializer_class = MemberSerializer
    filterset_class = by_id(project="project")

    def update(self, request: Any, pk: str) -> Response:
        membership = self.get_object()
        services.set_role(self.user, membership, self.given(MemberSerializer)["role"])
        return self.answer(membership)

    def destroy(self, request: Any, pk: str) -> Response:
        services.set_role(self.user, self.get_object(), None)
        return Response(status=NO_CONTENT)


class JobSerializer(serializers.ModelSerializer):
    stage = Wording(allow_null=True)
    error = Wording(allow_null=True)

    class Meta:
        model = Job
        fields = ["id", "project", "kind", "state", "stage", "progress", "error", "created_at", "finished_at"]


class Jobs(Resource):
    """Long work. Ask again until `state` is `done`, `failed` or `cancelled`."""

    queryset = Job.objects.filter(whole=None)
    serializer_class = JobSerializer
    filterset_class = by_id(project="project")

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Any, pk: str) -> Response:
        cancel(self.user, job := self.get_object())
        return self.answer(job)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def resume(self, request: Any, pk: str) -> Response:
        """Go on with an upload or a run that failed or was cancelled."""
        resume(self.user, job := self.get_object())
        return self.answer(job)
