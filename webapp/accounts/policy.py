from django.http import Http404

from webapp.accounts.models import User


def require_admin(user: User) -> None:
    """Others are not told that there is anything to find."""
    if not User.objects.admins().filter(pk=user.pk).exists():
        raise Http404
