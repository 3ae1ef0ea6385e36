"""The API's schema, and the page on which it can be browsed and tried."""

import json
from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import translation
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator

from webapp.middleware import POLICY


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = "webapp.api.tokens.Bearer"
    name = "token"
    priority = 1

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


@cache
def document() -> dict[str, Any]:
    with translation.override("en"):
        return json.loads(json.dumps(SchemaGenerator().get_schema(public=True), cls=DjangoJSONEncoder))


@login_not_required
def schema(request: HttpRequest) -> HttpResponse:
    return JsonResponse(document())


@login_not_required
def page(request: HttpRequest) -> HttpResponse:
    response = render(request, "api/reference.html")
    # Swagger UI's style sheet holds its icons.
    response["Content-Security-Policy"] = POLICY.replace("img-src 'self'", "img-src 'self' data:")
    return response
