"""Invitations by link. Only a hash of the token is stored, so the database cannot give a link away."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from nlp.messages import InputError
from webapp.accounts.models import User
from webapp.accounts.policy import require_admin
from webapp.accounts.tokens import USED_UP, new_token, token_hash
from webapp.projects.models import Invitation, Membership, Project
from webapp.projects.policy import Permission, require

LIFETIME = timedelta(days=14)


def invite(user: User, project: Project, role: str, note: str = "") -> str:
    """Returns the link's path, which cannot be had again."""
    require(user, Permission.MANAGE, project)
    return _issue(project=project, role=role, note=note, created_by=user)


def invite_to_site(user: User, note: str = "") -> str:
    """Like `invite`, for an account that is in no project."""
    require_admin(user)
    return _issue(note=note, created_by=user)


def to_site() -> QuerySet[Invitation]:
    return valid().filter(project=None, makes_admin=False)


def withdraw(user: User, invitation: Invitation) -> None:
    if invitation.project:
        require(user, Permission.MANAGE, invitation.project)
    else:
        require_admin(user)
    invitation.delete()


def first_account_path() -> str | None:
    """A fresh link for as long as the site has no admin. It replaces the one before."""
    Invitation.objects.filter(makes_admin=True).delete()
    return None if User.objects.admins().exists() else _issue(makes_admin=True)


def valid() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def find(token: str) -> Invitation | None:
    return valid().filter(token_hash=token_hash(token)).first()


@transaction.atomic
def accept(user: User, token: str, *, is_new_account: bool = False) -> Project | None:
    invitation = valid().select_for_update().filter(token_hash=token_hash(token)).first()
    if invitation is None:
        raise InputError(USED_UP)
    gained = is_new_account
    if invitation.project:
        gained = Membership.objects.get_or_create(
            project=invitation.project, user=user, defaults={"role": invitation.role}
        )[1]
    elif invitation.makes_admin:
        user.is_admin = True
        user.save(update_fields=["is_admin"])
        # Commands that started together may each have printed one.
        Invitation.objects.filter(makes_admin=True).delete()
    # Someone who tries her own link must not spend it.
    if gained:
        invitation.delete()
    return invitation.project


def _issue(**fields: Any) -> str:
    token = new_token()
    Invitation.objects.create(token_hash=token_hash(token), expires_at=timezone.now() + LIFETIME, **fields)
    return reverse("join", args=[token])
