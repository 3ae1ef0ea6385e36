"""Adding texts, and seeing what was made of them."""

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from nlp import formats
from nlp.messages import InputError
from webapp.forms import cleaned
from webapp.projects.pages import render
from webapp.projects.policy import Permission, find, project_for
from webapp.texts import example, importing, places
from webapp.texts.forms import PasteForm, UploadForm
from webapp.texts.models import Manuscript, Upload
from webapp.views import Request, is_background
from webapp.wording import say

PREVIEW_LENGTH = 900


def _files(request: Request) -> list[tuple[str, bytes]]:
    """A browser sends only a file's name. For a dropped folder, the page sends the paths beside the files."""
    files, paths = request.FILES.getlist("files"), request.POST.getlist("paths")
    names = paths if len(paths) == len(files) else [file.name or "" for file in files]
    return [(name, file.read()) for name, file in zip(names, files, strict=True)]


def _go_to(request: Request, upload: Upload) -> HttpResponse:
    return HttpResponse(upload.get_absolute_url(), "text/plain", 201) if is_background(request) else redirect(upload)


def add(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk, Permission.EDIT)
    is_pasted = "paste-text" in request.POST
    paste = PasteForm(request.POST if is_pasted else None, prefix="paste")
    if paste.is_valid():
        details = dict(paste.cleaned_data)
        file = (f"{details['title'].replace('/', '-').lstrip('.')}.txt", details.pop("text").encode())
        try:
            # Read here first, so that a text that is refused stays in its box.
            formats.read(file[1], file[0])
            return redirect(importing.start_upload(request.user, project, [file], details))
        except InputError as error:
            paste.add_error("text", say(error.message))
    elif request.method == "POST" and not is_pasted:
        return _go_to(
            request, importing.start_upload(request.user, project, _files(request), cleaned(UploadForm(request.POST)))
        )
    return render(request, "texts/add.html", {"project": project, "tab": "texts", "form": UploadForm(), "paste": paste})


@require_POST
def load_example(request: Request) -> HttpResponse:
    return _go_to(request, example.start_example(request.user, _files(request)))


@require_POST
def retry_example(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk, Permission.EDIT)
    return _go_to(request, example.start_example(request.user, _files(request), project))


def upload(request: Request, pk: int) -> HttpResponse:
    upload = find(request.user, Upload.objects.select_related("job__project"), pk)
    added = Q(problem__isnull=True, is_duplicate=False)
    # What did not go in comes first.
    outcomes = (
        upload.outcomes.select_related("manuscript__author", "manuscript__current")
        .alias(added=added)
        .order_by("added", "number")
    )
    context = {
        "project": upload.job.project,
        "tab": "texts",
        "job": upload.job,
        "example_files": example.WORKS,
        "counts": upload.outcomes.aggregate(added=Count("pk", filter=added), others=Count("pk", filter=~added)),
        "page": Paginator(outcomes, 100).get_page(request.GET.get("page")),
    }
    return render(request, "texts/upload.html", context)


def preview(request: Request, pk: int) -> HttpResponse:
    manuscript = find(request.user, Manuscript, pk)
    version = manuscript.version
    ending = max(version.length - PREVIEW_LENGTH // 3, PREVIEW_LENGTH)
    opening, close = places.excerpts(
        [(version.pk, 0, PREVIEW_LENGTH), (version.pk, ending, max(ending, version.length))]
    )
    context = {
        "project": manuscript.project,
        "manuscript": manuscript,
        "version": version,
        "opening": opening,
        "close": close,
        "asides": version.asides.all()[:6],
    }
    return render(request, "texts/preview.html", context)
