from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django.views.i18n import set_language

from webapp.accounts.forms import ProfileForm
from webapp.accounts.models import User
from webapp.views import Request

THEMES = ("light", "dark", "system")


def profile(request: Request) -> HttpResponse:
    form = ProfileForm(request.POST or None, instance=User.objects.get(pk=request.user.pk))
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved."))
        return redirect("profile")
    return render(request, "account/profile.html", {"form": form})


@login_not_required
@require_POST
def preferences(request: Request) -> HttpResponse:
    """The language and the theme are kept in cookies, so they serve strangers too."""
    response = set_language(request)
    if request.POST.get("theme") in THEMES:
        response.set_cookie("theme", request.POST["theme"], max_age=settings.LANGUAGE_COOKIE_AGE, samesite="Lax")
    return response
