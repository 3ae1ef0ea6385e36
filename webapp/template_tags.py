"""Tags and filters that every template has."""

from typing import Any

from django import template
from django.conf import settings
from django.utils.safestring import SafeString

from nlp.results import Column
from nlp.tables import format_number
from webapp import dates, wording
from webapp.views import TOO_LARGE, UPLOAD_LIMIT

register = template.Library()
register.filter("say", wording.say_html)
register.filter("say_plain", wording.say)
register.filter("day", dates.day)
register.filter("moment", dates.moment)


@register.simple_tag
def current(shown: object, own: object) -> SafeString:
    """Marks the link to the page that is shown."""
    return SafeString('aria-current="page"' if shown == own else "")


@register.simple_tag
def upload_limit() -> dict[str, Any]:
    return {"bytes": UPLOAD_LIMIT, "refusal": TOO_LARGE}


@register.filter
def percent(share: float | None) -> str:
    return "" if share is None else format_number(share, Column("", "percent", 0))


@register.simple_tag
def csrf_cookie() -> str:
    """Scripts read the token from the cookie at each request, because signing in again replaces it."""
    return settings.CSRF_COOKIE_NAME
