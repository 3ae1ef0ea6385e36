"""Making projects and changing who is in them."""

from django.db import transaction

from nlp.messages import InputError, _
from webapp.accounts.models import User
from webapp.projects.models import Membership, Project, Role
from webapp.projects.policy import Permission, require


@transaction.atomic
def create_project(user: User, name: str, description: str = "") -> Project:
    project = Project.objects.create(name=name, description=description)
    Membership.objects.create(project=project, user=user, role=Role.OWNER)
    return project


def describe_project(user: User, project: Project, name: str, description: str) -> None:
    require(user, Permission.MANAGE, project)
    Project.objects.filter(pk=project.pk).update(name=name, description=description)


def delete_project(user: User, project: Project, typed_name: str) -> None:
    require(user, Permission.MANAGE, project)
    if typed_name.strip() != project.name:
        raise InputError(_("The project was not deleted: the name that you typed is not its name."))
    project.delete()


@transaction.atomic
def set_role(user: User, membership: Membership, role: str | None) -> None:
    """With no role, the member is removed. Anyone may remove themselves."""
    project = lock(membership.project)
    require(user, Permission.VIEW if role is None and membership.user == user else Permission.MANAGE, project)
    if role != Role.OWNER:
        if not project.memberships.filter(role=Role.OWNER).exclude(pk=membership.pk).exists():
            raise InputError(_("A project needs an owner. Make someone else an owner first."))
        # Otherwise a former owner could come back through a link of their own.
        project.invitations.filter(created_by=membership.user).delete()
    if role is None:
        membership.delete()
    else:
        Membership.objects.filter(pk=membership.pk).update(role=role)


def lock(project: Project) -> Project:
    """Make others who change this project wait until the transaction ends."""
    return Project.objects.select_for_update(no_key=True).get(pk=project.pk)
