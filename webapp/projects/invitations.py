"""Invitations by link. Only a hash of the token is stored, so the database cannot give a link away."""

import secrets
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from nlp.messages import InputError, _
from webapp.accounts.models import User
from webapp.accounts.tokens import token_hash
from webapp.projects.models import Invitation, Membership, Project
from webapp.projects.policy import Permission, require

LIFETIME = timedelta(days=14)
USED_UP = _("This link has been used, withdrawn or is out of date. Ask the person who sent it for a new one.")


def invite(user: User, project: Project, role: str, note: str = "") -> str:
    """Returns the link's path, which cannot be had again."""
    require(user, Permission.MANAGE, project)
    return _issue(project=project, role=role, note=note, created_by=user)


def withdraw(user: User, invitation: Invitation) -> None:
    assert invitation.project
    require(user, Permission.MANAGE, invitation.project)
    invitation.delete()


def first_account_path() -> str | None:
    """A fresh link for as long as the site has no admin. It replaces the one before."""
    Invitation.objects.filter(project=None).delete()
    return None if User.objects.filter(is_admin=True).exists() else _issue()


def valid() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def find(token: str) -> Invitation | None:
    return valid().filter(token_hash=token_hash(token)).first()


@transaction.atomic
def accept(user: User, token: str) -> Project | None:
    invitation = valid().select_for_update().filter(token_hash=token_hash(token)).first()
    if invitation is None:
        raise InputError(USED_UP)
    if invitation.project is None:
        user.is_admin = True
        user.save(update_fields=["is_admin"])
    elif not Membership.objects.get_or_create(
        project=invitation.project, user=user, defaults={"role": invitation.role}
    )[1]:
        # An owner who tries her own link must not spend it.
        return invitation.project
    invitation.delete()
    return invitation.project


def _issue(**fields: Any) -> str:
    token = secrets.token_urlsafe(24)
    Invitation.objects.create(token_hash=token_hash(token), expires_at=timezone.now() + LIFETIME, **fields)
    return reverse("join", args=[token])
