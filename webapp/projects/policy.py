"""Who may do what. Pages, fragments, downloads and commands all ask here, and what the table lacks is denied."""

from enum import StrEnum, auto
from typing import TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import Http404

from webapp.accounts.models import User
from webapp.projects.models import Membership, Project, Role

M = TypeVar("M", bound=Model)


class Permission(StrEnum):
    VIEW = auto()
    ANNOTATE = auto()
    RUN = auto()
    EDIT = auto()
    """Add, describe, correct and delete texts."""
    REVIEW = auto()
    MANAGE = auto()


ROLES = {
    Permission.VIEW: {Role.OWNER, Role.REVIEWER, Role.ANNOTATOR, Role.VIEWER},
    Permission.ANNOTATE: {Role.OWNER, Role.REVIEWER, Role.ANNOTATOR},
    Permission.RUN: {Role.OWNER, Role.REVIEWER, Role.ANNOTATOR},
    Permission.EDIT: {Role.OWNER, Role.REVIEWER},
    Permission.REVIEW: {Role.OWNER, Role.REVIEWER},
    Permission.MANAGE: {Role.OWNER},
}


def permissions(user: User, project: Project) -> set[Permission]:
    role = Membership.objects.filter(user=user, project=project).values_list("role", flat=True).first()
    return {permission for permission, roles in ROLES.items() if role in roles}


def require(user: User, permission: Permission, project: Project) -> None:
    """An outsider is not told that the project exists."""
    granted = permissions(user, project)
    if Permission.VIEW not in granted:
        raise Http404
    if permission not in granted:
        raise PermissionDenied


def visible(user: User, rows: type[M] | QuerySet[M]) -> QuerySet[M]:
    """The rows in the user's projects. A model that has no `project` names the way to it in `PROJECT_PATH`."""
    rows = rows if isinstance(rows, QuerySet) else rows._default_manager.all()
    projects = Membership.objects.filter(user=user, role__in=ROLES[Permission.VIEW]).values("project")
    return rows.filter(**{f"{getattr(rows.model, 'PROJECT_PATH', 'project')}__in": projects})


def find(user: User, rows: type[M] | QuerySet[M], pk: int) -> M:
    """One visible row. Opening and listing rest on the same rule, so they cannot disagree."""
    found = visible(user, rows).filter(pk=pk).first()
    if found is None:
        raise Http404
    return found


def project_for(user: User, pk: int, permission: Permission = Permission.VIEW) -> Project:
    project = find(user, Project, pk)
    if permission != Permission.VIEW:
        require(user, permission, project)
    return project
