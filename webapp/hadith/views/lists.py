"""What the library's and a project's lists of reports share."""

from typing import Any

from nlp.messages import InputError
from webapp.hadith import finding, showing
from webapp.hadith.forms import FindForm
from webapp.hadith.models import Reports

PAGE_SIZE = 20


def listing(form: FindForm, reports: Reports) -> dict[str, Any]:
    """The context of `hadith/list.html`."""
    context = {"form": form, "asked": form.cleaned_data}
    try:
        query = form.query()
    except InputError as error:
        return context | {"problem": error.message}
    found, after = finding.page(reports, query, form.cleaned_data["after"], PAGE_SIZE)
    if not form.cleaned_data["after"]:
        # The index alone cannot tell how often a phrase occurs, and reading every report would be slow.
        context["count"] = len(found) if not after else None if query else reports.count()
    return context | {"entries": showing.shown_hits(found), "after": after}
