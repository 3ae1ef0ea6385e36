"""Personal tokens: making them, the page that lists them, and signing in with one."""

import secrets
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS, BasePermission

from webapp.accounts.models import User
from webapp.accounts.tokens import token_hash
from webapp.api.models import Token
from webapp.views import Request


def issue(user: User, name: str, is_read_only: bool) -> str:
    # The prefix lets a scanner recognise a token that has strayed into a repository.
    secret = f"tahqiq_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=name, is_read_only=is_read_only, hash=token_hash(secret))
    return secret


class Bearer(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        token = Token.objects.select_related("user").filter(hash=token_hash(key), user__is_active=True).first()
        if token is None:
            raise AuthenticationFailed(_("This token is unknown or has been revoked."))
        if token.used_on != timezone.localdate():
            Token.objects.filter(pk=token.pk).update(used_on=timezone.localdate())
        return token.user, token


class WithinScope(BasePermission):
    def has_permission(self, request: Any, view: Any) -> bool:
        self.message = _("This token is read-only.")
        return request.auth is not None and (request.method in SAFE_METHODS or not request.auth.is_read_only)


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["name", "is_read_only"]


@never_cache
def page(request: Request) -> HttpResponse:
    form, secret = TokenForm(request.POST or None), None
    if form.is_valid():
        secret, form = issue(request.user, **form.cleaned_data), TokenForm()
    return render(
        request, "api/tokens.html", {"form": form, "secret": secret, "tokens": request.user.tokens.order_by("pk")}
    )


@require_POST
def revoke(request: Request, pk: int) -> HttpResponse:
    get_object_or_404(request.user.tokens, pk=pk).delete()
    return redirect("tokens")
