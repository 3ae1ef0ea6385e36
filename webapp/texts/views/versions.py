"""Correcting a text, and its history."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from nlp.messages import InputError
from webapp.projects.pages import render
from webapp.projects.policy import Permission, find, require
from webapp.texts import corrections, places
from webapp.texts.forms import CorrectionForm
from webapp.texts.models import Manuscript
from webapp.texts.views.reader import VERSIONS, about
from webapp.views import Request
from webapp.wording import say

DIFF_CONTEXT = 80


def correct(request: Request, pk: int, number: int) -> HttpResponse:
    version = find(request.user, VERSIONS, pk)
    require(request.user, Permission.EDIT, version.manuscript.project)
    passage = version.passages.select_related("block").filter(number=number).first()
    if passage is None:
        raise Http404
    form = CorrectionForm(request.POST or None, initial={"text": passage.block.text.rstrip()})
    if form.is_valid():
        # A colleague's correction of another passage is no conflict.
        current = version.manuscript.version
        is_same = current.passages.filter(number=number, block__text=passage.block.text).exists()
        try:
            corrected = corrections.correct(request.user, current if is_same else version, number, **form.cleaned_data)
        except InputError as error:
            form.add_error(None, say(error.message))
        else:
            messages.success(request, _("Saved as version %(number)s.") % {"number": corrected.number})
            return redirect("versions", version.manuscript_id)
    return render(request, "texts/correct.html", about(version, "read") | {"form": form, "passage": passage})


def versions(request: Request, pk: int) -> HttpResponse:
    manuscript = find(request.user, Manuscript, pk)
    page = Paginator(manuscript.versions.select_related("created_by").order_by("-number"), 10).get_page(
        request.GET.get("page")
    )
    history = [
        (
            version,
            [
                (places.link(version.pk, edit.first_change, edit.first_change), _shortened(edit.parts()))
                for _passage, edit in corrections.changes(version)
            ],
        )
        for version in page
    ]
    return render(
        request, "texts/versions.html", about(manuscript.version, "versions") | {"page": page, "history": history}
    )


def _shortened(parts: list[tuple[str, str, str]]) -> list[tuple[str, str, str]]:
    """Keep only the unchanged words that stand near a change."""
    shortened = []
    for index, (removed, added, same) in enumerate(parts):
        if len(same) > 2 * DIFF_CONTEXT:
            head = same[:DIFF_CONTEXT].rpartition(" ")[0] if removed or added else ""
            tail = same[-DIFF_CONTEXT:].partition(" ")[2] if index < len(parts) - 1 else ""
            same = f"{head} … {tail}"
        shortened.append((removed, added, same))
    return shortened


@require_POST
def undo(request: Request, pk: int) -> HttpResponse:
    version = find(request.user, VERSIONS, pk)
    corrections.undo(request.user, version)
    return redirect("versions", version.manuscript_id)
