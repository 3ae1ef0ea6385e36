from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django.views.i18n import set_language

from webapp.accounts import resets
from webapp.accounts.forms import NewPasswordForm, ProfileForm
from webapp.accounts.models import User
from webapp.accounts.tokens import USED_UP
from webapp.views import Request, refusal

THEMES = ("light", "dark", "system")


def profile(request: Request) -> HttpResponse:
    form = ProfileForm(request.POST or None, instance=User.objects.get(pk=request.user.pk))
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved."))
        return redirect("profile")
    used = request.user.password_resets.exclude(used_at=None).select_related("created_by").order_by("-used_at")
    return render(request, "account/profile.html", {"form": form, "resets": used})


@login_not_required
@never_cache
def reset_password(request: Request, token: str) -> HttpResponse:
    reset = resets.find(token)
    if reset is None:
        return refusal(request, USED_UP, 404)
    form = NewPasswordForm(request.POST or None)
    if form.is_valid():
        # Signed in at once, since the wrong guesses that led here may have locked the sign-in page.
        auth.login(request, resets.use(token, form.cleaned_data["password"]))
        messages.success(request, _("Your password has been changed."))
        return redirect("home")
    return render(request, "account/password_reset.html", {"form": form, "account": reset.user})


@login_not_required
@require_POST
def preferences(request: Request) -> HttpResponse:
    """The language and the theme are kept in cookies, so they serve strangers too."""
    response = set_language(request)
    if request.POST.get("theme") in THEMES:
        age, secure = settings.LANGUAGE_COOKIE_AGE, settings.LANGUAGE_COOKIE_SECURE
        response.set_cookie("theme", request.POST["theme"], max_age=age, secure=secure, samesite="Lax")
    return response
