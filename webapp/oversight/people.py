"""Closing accounts and appointing admins."""

from django.db import transaction

from nlp.messages import InputError, _
from webapp.accounts import resets
from webapp.accounts.models import User
from webapp.accounts.policy import require_admin
from webapp.projects.models import Invitation


@transaction.atomic
def set_active(admin: User, user: User, is_active: bool) -> None:
    """A closed account cannot sign in or use its tokens. Its work and its memberships stay."""
    _change(admin, user, is_active=is_active)
    if not is_active:
        # With a link of their own, they could come back under another address.
        Invitation.objects.filter(created_by=user).delete()
        resets.unused().filter(user=user).delete()


@transaction.atomic
def set_admin(admin: User, user: User, is_admin: bool) -> None:
    _change(admin, user, is_admin=is_admin)


def _change(admin: User, user: User, **fields: bool) -> None:
    # Two admins who dismiss each other at the same moment must not both succeed.
    list(User.objects.admins().select_for_update(no_key=True))
    require_admin(admin)
    User.objects.filter(pk=user.pk).update(**fields)
    if not User.objects.admins().exists():
        raise InputError(_("The site needs an admin. Make someone else an admin first."))
    if not User.objects.admins().filter(pk=user.pk).exists():
        # The links that they made as an admin end with the office.
        Invitation.objects.filter(created_by=user, project=None).delete()
        resets.unused().filter(created_by=user).delete()
