"""The answer to a request that failed on the server's side. It needs no database, which may be what failed."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.log import log_response

from nlp.messages import Message, _
from webapp.database import is_disk_full
from webapp.views import plain_refusal

RETRY_SECONDS = 5


def answer(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if is_disk_full(error):
        reason, status = _("The server's disk is full, so this was not saved. Tell the site's admin."), 507
    elif isinstance(error, OperationalError | InterfaceError):
        reason, status = _("The database does not answer. What was saved before is safe. Try again in a moment."), 503
    else:
        return _response(
            request,
            _(
                "The fault is ours, and the server's log has the details. What was saved before is safe. "
                "Go back and try again."
            ),
            500,
        )
    response = _response(request, reason, status)
    response["Retry-After"] = RETRY_SECONDS
    # Logged here in one line, or Django would log a traceback for every page that polls during the outage.
    log_response("A request was refused: %s", str(error), response=response, request=request)
    return response


def _response(request: HttpRequest, reason: Message, status: int) -> HttpResponse:
    return plain_refusal(request, reason, status) or HttpResponse(
        render_to_string("fault.html", {"reason": reason}), status=status
    )
