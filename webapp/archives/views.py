from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from nlp.messages import InputError, _
from webapp.archives import services
from webapp.projects.pages import render
from webapp.projects.policy import project_for
from webapp.views import Request, is_background


@require_POST
def export(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk)
    return redirect(services.start_export(request.user, project, "with_private_notes" in request.POST))


@require_POST
def import_file(request: Request) -> HttpResponse:
    files = request.FILES.getlist("files")
    if len(files) != 1:
        raise InputError(_("Choose one archive. Each becomes a project of its own."))
    archive = services.start_import(request.user, files[0].name or "", files[0])
    return HttpResponse(archive.get_absolute_url(), "text/plain", 201) if is_background(request) else redirect(archive)


def page(request: Request, pk: int) -> HttpResponse:
    archive = get_object_or_404(services.own(request.user), pk=pk)
    project = archive.job.project
    context = {
        "archive": archive,
        "job": archive.job,
        "project": project,
        "tab": "settings",
        "base": "projects/base.html" if project else "base.html",
    }
    return render(request, "archives/archive.html", context)


def file(request: Request, pk: int) -> HttpResponseBase:
    return services.download(get_object_or_404(services.own(request.user), pk=pk))


@require_POST
def delete(request: Request, pk: int) -> HttpResponse:
    archive = get_object_or_404(services.own(request.user), pk=pk)
    project = archive.job.project_id
    services.delete(archive)
    return redirect("project-settings", project) if project else redirect("home")
