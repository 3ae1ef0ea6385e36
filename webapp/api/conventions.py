"""The classes that the REST framework's settings name."""

from typing import Any

from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination
from rest_framework.response import Response
from rest_framework.views import exception_handler

from nlp.messages import InputError
from webapp.analyses.services import Unfit
from webapp.annotations.services import Conflict
from webapp.wording import say


class Pages(CursorPagination):
    """By cursor, so that a page costs the same however deep it lies, and none is missed while rows are added."""

    page_size = 100
    max_page_size = 1000
    page_size_query_param = "page_size"
    ordering = "pk"

    def paginate_queryset(self, *args: Any, **options: Any) -> Any:
        try:
            return super().paginate_queryset(*args, **options)
        except ValueError:
            raise NotFound(self.invalid_cursor_message) from None


def answer_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if not isinstance(error, InputError):
        return exception_handler(error, context)
    problems = error.problems if isinstance(error, Unfit) else [error.message]
    return Response({"detail": " ".join(map(say, problems))}, 409 if isinstance(error, Conflict) else 400)
