"""What the API's resources share."""

from typing import Any

from django import forms
from django.db.models import Model, QuerySet
from django_filters import Filter
from django_filters.rest_framework import FilterSet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import mixins, serializers, viewsets
from rest_framework.permissions import SAFE_METHODS
from rest_framework.response import Response
from rest_framework.views import APIView

from webapp.accounts.models import User
from webapp.projects.policy import find, visible
from webapp.texts.forms import LONGEST_TEXT
from webapp.wording import say

FILE = {(200, "*/*"): OpenApiTypes.BINARY}
NO_CONTENT = 204
CREATED = 201


class Plain(APIView):
    @property
    def user(self) -> User:
        assert isinstance(self.request.user, User)
        return self.request.user

    def given(self, form: type[serializers.Serializer], **options: Any) -> dict[str, Any]:
        """The request's body, or for GET its query, checked."""
        data = self.request.query_params if self.request.method in SAFE_METHODS else self.request.data
        checked = form(data=data, context={"request": self.request}, **options)
        checked.is_valid(raise_exception=True)
        return dict(checked.validated_data)


class Resource(mixins.RetrieveModelMixin, mixins.ListModelMixin, viewsets.GenericViewSet, Plain):
    # Lists and opens the rows of the user's projects. Each change is an action that calls a service.
    # This is no docstring, because the reference would show it for every resource that has none.

    lookup_value_regex = "[0-9]{1,18}"

    def get_queryset(self) -> QuerySet[Any]:
        rows = super().get_queryset()
        # The schema is made for nobody in particular.
        return rows.none() if getattr(self, "swagger_fake_view", False) else self.narrowed(rows)

    def narrowed(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        return visible(self.user, rows)

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return super().filter_queryset(queryset) if self.action == "list" else queryset

    def answer(self, row: Model, status: int = 200) -> Response:
        """The row as it now stands."""
        return Response(self.get_serializer(self.get_queryset().get(pk=row.pk)).data, status)

    def paged(self, rows: QuerySet[Any], form: type[serializers.Serializer]) -> Response:
        return self.get_paginated_response(form(self.paginate_queryset(rows), many=True).data)


@extend_schema_field(OpenApiTypes.INT)
class Visible(serializers.IntegerField):
    """The id of a row in one of the user's projects. Any other is not found, whether or not it exists."""

    def __init__(self, model: type[Model], **options: Any) -> None:
        super().__init__(**options)
        self._model = model

    def to_internal_value(self, data: Any) -> Any:
        return find(self.context["request"].user, self._model, super().to_internal_value(data))


@extend_schema_field(OpenApiTypes.STR)
class Wording(serializers.ReadOnlyField):
    """One of the library's messages, in the language that the request accepts."""

    def to_representation(self, value: Any) -> str:
        return say(value)


def offset(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=LONGEST_TEXT, **options)


def ids(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(min_value=1, max_value=2**62), **options)


def by_id(**paths: str) -> type[FilterSet]:
    """Filters on related rows by plain number, since a choice among rows would tell which ones exist."""
    filters = {name: IdFilter(field_name=path) for name, path in paths.items()}
    return type("Filters", (FilterSet,), filters)


@extend_schema_field(OpenApiTypes.INT)
class IdFilter(Filter):
    field_class = forms.IntegerField

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=2**62, **options)
