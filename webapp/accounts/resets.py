"""A forgotten password, without a mail server: an admin hands over a link, of which only a hash is stored."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from nlp.messages import InputError, _
from webapp.accounts.models import PasswordReset, User
from webapp.accounts.policy import require_admin
from webapp.accounts.tokens import USED_UP, new_token, token_hash

HOURS = 24


@transaction.atomic
def issue(user: User, *, by: User | None) -> str:
    """Returns the link's path, and withdraws the one before. `by` is None for the command line."""
    if by:
        require_admin(by)
    if not user.is_active:
        raise InputError(_("This account is closed. Open it again first."))
    unused().filter(user=user).delete()
    token = new_token()
    user.password_resets.create(
        token_hash=token_hash(token), created_by=by, expires_at=timezone.now() + timedelta(hours=HOURS)
    )
    return reverse("password-reset", args=[token])


def unused() -> QuerySet[PasswordReset]:
    return PasswordReset.objects.filter(used_at=None)


def find(token: str) -> PasswordReset | None:
    return _valid(token).first()


@transaction.atomic
def use(token: str, password: str) -> User:
    """Whoever had got into the account is shut out: a session holds a hash of the password, and tokens are revoked."""
    reset = _valid(token).select_for_update(no_key=True).first()
    if reset is None:
        raise InputError(USED_UP)
    reset.used_at = timezone.now()
    reset.save(update_fields=["used_at"])
    reset.user.set_password(password)
    reset.user.save(update_fields=["password"])
    reset.user.tokens.all().delete()
    return reset.user


def _valid(token: str) -> QuerySet[PasswordReset]:
    return unused().filter(token_hash=token_hash(token), expires_at__gt=timezone.now(), user__is_active=True)
