"""Responses that belong to no one app."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header

from nlp.messages import Message, _
from webapp import environment
from webapp.accounts.models import User
from webapp.wording import say

UPLOAD_LIMIT = environment.UPLOAD_MEGABYTES * 2**20
SIGNED_OUT = _("You have been signed out. Sign in again in another tab; what you typed here is kept.")
TOO_LARGE = _("An upload may hold %(limit)s MB. Send it in parts.", limit=environment.UPLOAD_MEGABYTES)


class Request(HttpRequest):
    """A request that has passed the sign-in middleware."""

    user: User
    htmx: Any


def is_background(request: HttpRequest) -> bool:
    """Whether a script made the request. htmx sets this header, and so do our own scripts."""
    return "HX-Request" in request.headers


def site_url(request: HttpRequest) -> str:
    """Behind a proxy, only the setting knows the address that others must use."""
    return environment.URL if environment.PUBLIC_URL else request.build_absolute_uri("/").rstrip("/")


def plain_refusal(request: HttpRequest, reason: Message, status: int) -> HttpResponse | None:
    """For a program or a page's script. None where a person is waiting for a page."""
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": say(reason)}, status=status)
    if is_background(request):
        return HttpResponse(say(reason), content_type="text/plain; charset=utf-8", status=status)
    return None


def refusal(request: HttpRequest, reason: Message, status: int) -> HttpResponse:
    return plain_refusal(request, reason, status) or render(request, "refusal.html", {"reason": reason}, status=status)


def attachment(name: str) -> str:
    """The Content-Disposition of a download."""
    name = "".join(character if character.isprintable() and character not in '/\\"' else "_" for character in name)
    return content_disposition_header(as_attachment=True, filename=name) or ""


def download(content: bytes | str, name: str, content_type: str = "application/octet-stream") -> HttpResponse:
    return HttpResponse(content, content_type=content_type, headers={"Content-Disposition": attachment(name)})


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, _("There is nothing at this address, or it is in a project that you are not in."), 404)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, _("Your role in this project does not allow that. Its owner can change your role."), 403)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    if is_background(request):
        return refusal(request, SIGNED_OUT, 401)
    return refusal(request, _("The page had been open too long. Go back, copy what you typed, and reload it."), 403)
