"""Assignments, their progress, and the comparison of two people's blind work."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import ngettext

from nlp.messages import InputError, _
from webapp.annotations import assignments
from webapp.annotations.forms import AssignmentForm, RangeForm
from webapp.annotations.models import Assignment, State
from webapp.forms import cleaned
from webapp.projects.pages import render
from webapp.projects.policy import Permission, find, project_for
from webapp.texts import places, reading, search
from webapp.texts.models import Version
from webapp.texts.services import STALE_VERSION
from webapp.views import Request
from webapp.wording import say

RELATED = Assignment.objects.select_related("project", "version__manuscript").prefetch_related("assignees__user")
WINNERS = {"first": [0], "second": [1], "both": [0, 1], "neither": []}


def listing(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk, Permission.MANAGE if request.method == "POST" else Permission.VIEW)
    form = AssignmentForm(project, request.POST or None, initial=request.GET.dict())
    if form.is_valid():
        asked = form.cleaned_data
        try:
            span = _span(asked["text"].version, asked)
            return redirect(
                assignments.assign(
                    request.user,
                    asked["text"].version,
                    *span,
                    list(asked["people"]),
                    asked["is_blind"],
                    asked["instructions"],
                )
            )
        except InputError as error:
            form.add_error(None, say(error.message))
    page = Paginator(RELATED.filter(project=project).order_by("-pk"), 20).get_page(request.GET.get("page"))
    context = {"form": form, "page": page, "rows": [_row(request, each) for each in page]}
    return render(
        request,
        "annotations/assignments.html",
        {"project": project, "tab": "annotations", "view": "assignments"} | context,
    )


def _span(version: Version, asked: Mapping[str, Any]) -> tuple[int, int]:
    """A selection made in the reader, or a run of pages, or else the whole text."""
    if asked["at"]:
        selected_in, start, end = map(int, asked["at"].split(":"))
        if selected_in != version.pk:
            raise InputError(STALE_VERSION)
        return start, end
    pages = {name: reading.find_page(version, "", asked[name]) for name in ("first_page", "last_page") if asked[name]}
    for name, page in pages.items():
        if page is None:
            raise InputError(_("This text has no page %(page)s.", page=asked[name]))
    first, last = pages.get("first_page"), pages.get("last_page")
    following = version.pages.filter(start__gt=last.start).first() if last else None
    return first.start if first else 0, following.start if following else version.length


def _row(request: Request, assignment: Assignment) -> dict[str, Any]:
    ends = [(assignment.version_id, at, at) for at in (assignment.start, max(assignment.end - 1, 0))]
    return {
        "assignment": assignment,
        "mine": next((each for each in assignment.assignees.all() if each.user == request.user), None),
        "is_whole": assignment.end - assignment.start == assignment.version.length,
        "pages": [page for page in places.pages_at(ends) if page],
        "progress": assignments.progress(request.user, assignment),
    }


def detail(request: Request, pk: int) -> HttpResponse:
    assignment = find(request.user, RELATED, pk)
    if request.method == "POST":
        return _act(request, assignment)
    context = {"project": assignment.project, "tab": "annotations", "view": "assignments", **_row(request, assignment)}
    if assignment.opened_at:
        agreed, differences = assignments.compare(assignment)
        page = Paginator(differences, 50).get_page(request.GET.get("page"))
        lines = places.excerpts(
            [(assignment.version_id, each.start - search.CONTEXT, each.end + search.CONTEXT) for each in page]
        )
        context |= {
            "page": page,
            "differences": [
                (each, search.in_context(line, each.start, each.end)) for each, line in zip(page, lines, strict=True)
            ],
            "unsettled": sum(not each.is_settled for each in differences),
            "agreed": sum(all(each.state == State.PROPOSED for each in group) for group in agreed),
        }
    return render(request, "annotations/assignment.html", context)


def _act(request: Request, assignment: Assignment) -> HttpResponse:
    user, action = request.user, request.POST.get("action", "")
    if action == "withdraw":
        assignments.withdraw(user, assignment)
        return redirect("assignments", assignment.project_id)
    if action in WINNERS:
        start = cleaned(RangeForm(request.POST))["start"]
        assignments.settle(user, assignment, start, WINNERS[action])
        return redirect(f"{request.get_full_path()}#at-{start}")
    if action == "open":
        assignments.open_blind(user, assignment)
    elif action == "accept-agreed":
        count = assignments.accept_agreed(user, assignment)
        messages.success(
            request,
            ngettext("One annotation is accepted.", "%(count)s annotations are accepted.", count) % {"count": count},
        )
    else:
        assignments.mark_finished(user, assignment, action == "finish")
    return redirect(assignment)
