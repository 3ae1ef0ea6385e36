from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from django.db import transaction
from django.http import HttpRequest

from webapp.accounts import resets
from webapp.accounts.models import User
from webapp.projects import invitations

SESSION_KEY = "invitation"


class InvitationOnly(DefaultAccountAdapter):
    """An account is made only from an invitation, and uses it up."""

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return invitations.find(request.session.get(SESSION_KEY, "")) is not None

    @transaction.atomic
    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        user.name = form.cleaned_data["name"]
        super().save_user(request, user, form)
        invitations.accept(user, request.session.pop(SESSION_KEY), is_new_account=True)
        return user

    def set_password(self, user: Any, password: str) -> None:
        super().set_password(user, password)
        resets.unused().filter(user=user).delete()

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kwargs: Any
    ) -> None:
        # That one is signed in or out is plain from the page.
        if not message_template.endswith(("logged_in.txt", "logged_out.txt")):
            super().add_message(request, level, message_template, *args, **kwargs)


class Orcid(DefaultSocialAccountAdapter):
    """Whether an account may be made is `InvitationOnly`'s to say, with ORCID as without."""

    def get_signup_form_initial_data(self, sociallogin: SocialLogin) -> dict[str, str]:
        stated = sociallogin.provider.extract_common_fields(sociallogin.account.extra_data)
        name = " ".join(stated[part] for part in ("first_name", "last_name") if part in stated)
        return {"name": name, "email": stated.get("email", "")}
