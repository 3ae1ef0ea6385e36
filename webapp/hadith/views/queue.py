"""Reviewing a collection, the least certain report first. Each step answers with the next card."""

from typing import Any

from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _

from nlp.messages import InputError
from webapp.annotations import review
from webapp.annotations.models import Annotations
from webapp.forms import cleaned
from webapp.hadith import marks, reviewing
from webapp.hadith.forms import QueueForm
from webapp.hadith.models import Collection, Report
from webapp.hadith.views import reports
from webapp.hadith.views.collections import collection_for
from webapp.projects.pages import render
from webapp.projects.policy import Permission
from webapp.views import Request
from webapp.wording import say

Step = tuple[Report, review.Cursor | None]


def queue(request: Request, pk: int) -> HttpResponse:
    collection = collection_for(request, pk, Permission.REVIEW)
    if not collection.size:
        raise Http404
    asked = cleaned(QueueForm(request.POST if request.method == "POST" else request.GET))
    cursor = (asked["certainty"] or 0, asked["after"]) if asked["after"] else None
    open_one = collection.reports.shown().filter(pk=asked["report"] or 0).first()
    action, said = request.POST.get("action"), ""
    step: Step | None = None
    if action == "confirm" and open_one:
        try:
            reports.confirm_as_sent(request, open_one)
            said = _("Report %(report)s confirmed") % {"report": f"\u2068{open_one.shown_number}\u2069"}
        except reviewing.Changed as change:
            said, step = say(change.message), (open_one, cursor)
    elif action == "undo":
        said, undone = _undo(request, collection)
        if again := undone or open_one:
            # With no place in the queue, the next step starts at its head, so the open report is not passed over.
            step = (again, cursor if again == open_one else None)
    elif action == "restart":
        cursor = None
    step = step or reviewing.next_report(collection, asked["doubt"], cursor)
    context = _card(request, collection, asked["doubt"], step) | {"said": said}
    return render(request, "hadith/review_card.html" if request.htmx else "hadith/review.html", context)


def _undo(request: Request, collection: Collection) -> tuple[str, Report | None]:
    try:
        undone = review.undo(request.user, collection.text.project)
    except InputError as error:
        return say(error.message), None
    if not undone:
        return _("That has been changed since, so it was left."), None
    if undone[0].version_id != collection.text.current_id:
        return _("Your last decision, which was in another text, is undone."), None
    return _("Your decision is undone."), reviewing.report_at(collection, undone[0].start)


def _card(request: Request, collection: Collection, doubt: str, step: Step | None) -> dict[str, Any]:
    waiting = reviewing.waiting(collection, doubt)
    context = {
        "project": collection.project,
        "collection": collection,
        "tab": "hadith",
        "doubt": doubt,
        "waiting": _count(waiting),
        "uncertain": _count(waiting.filter(marks.IS_UNCERTAIN)),
    }
    return context | reports.card(request, step[0]) | {"cursor": step[1]} if step else context


def _count(waiting: Annotations) -> str:
    """Of reports, and empty for none. Counting them all would make every step slower in a larger collection."""
    # A report has at most four suggestions.
    count = len(set(waiting.values_list("start", flat=True)[: 4 * review.COUNTED_UP_TO + 1]))
    return f"{review.COUNTED_UP_TO}+" if count > review.COUNTED_UP_TO else str(count or "")
