"""What holds for every request."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from nlp.messages import InputError, _
from webapp import environment
from webapp.views import SIGNED_OUT, TOO_LARGE, UPLOAD_LIMIT, is_background, refusal
from webapp.wording import say

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; base-uri 'none'; frame-ancestors 'none'; form-action 'self'"
    # The form that signs in with ORCID is answered by a redirection there.
    + (" https://orcid.org" if environment.ORCID_CLIENT_ID else "")
)
Handler = Callable[[HttpRequest], HttpResponseBase]


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


class SignInRequired(LoginRequiredMiddleware):
    """Every view needs a signed-in user unless it says otherwise."""

    def process_view(self, request: HttpRequest, view_func: Any, view_args: Any, view_kwargs: Any) -> Any:
        # A page that holds unsent work says whose it is, in case someone else has signed in at this browser since.
        if request.headers.get("X-User", str(request.user.pk)) != str(request.user.pk):
            return self.handle_no_permission(request, view_func)
        return super().process_view(request, view_func, view_args, view_kwargs)

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., HttpResponseBase]) -> Any:
        if is_background(request):
            return refusal(request, SIGNED_OUT, 401)
        return redirect_to_login(request.get_full_path())

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        # Unpublished work must not stay in a proxy's cache.
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response


class Refusals(MiddlewareMixin):
    """Turns input that is too large, and any InputError that a view leaves uncaught, into a plain message."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        length = request.META.get("CONTENT_LENGTH") or ""
        if length.isdecimal() and int(length) > UPLOAD_LIMIT:
            return refusal(request, TOO_LARGE, 413)
        try:
            request.POST  # noqa: B018 - parsed here, where the limits' exceptions can be told apart
        except TooManyFilesSent:
            limit = settings.DATA_UPLOAD_MAX_NUMBER_FILES
            return refusal(request, _("An upload may hold %(limit)s files. Put them in a ZIP.", limit=limit), 413)
        except (RequestDataTooBig, TooManyFieldsSent):
            return refusal(request, _("The form holds too much. Upload a long text as a file."), 413)
        return None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, InputError):
            return None
        back = request.headers.get("Referer", "")
        if (
            is_background(request)
            or request.method != "POST"
            or not url_has_allowed_host_and_scheme(back, request.get_host())
        ):
            return refusal(request, exception.message, 422)
        messages.error(request, say(exception.message))
        return HttpResponseRedirect(back)
