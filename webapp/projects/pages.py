"""Rendering a page that belongs to a project."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render as render_template

from webapp.projects.policy import permissions
from webapp.views import Request


def render(request: Request, template: str, context: Mapping[str, Any]) -> HttpResponse:
    """With a `project` in the context, the page also gets `may`, so that it offers nothing that would be refused."""
    may = dict.fromkeys(permissions(request.user, context["project"]), True) if context.get("project") else {}
    return render_template(request, template, {"may": may, **context})
