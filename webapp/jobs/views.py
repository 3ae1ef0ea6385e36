from django.contrib.auth.decorators import login_not_required
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from webapp.jobs import services
from webapp.jobs.models import Job, State, Worker
from webapp.projects.policy import find
from webapp.views import Request


def _job(request: Request, pk: int) -> Job:
    outside = Job.objects.filter(pk=pk, project=None)
    return (outside if request.user.is_admin else outside.filter(created_by=request.user)).first() or find(
        request.user, Job, pk
    )


def progress(request: Request, pk: int) -> HttpResponse:
    """Polled by the page that waits for the job, which reloads when the job has ended."""
    job = _job(request, pk)
    if not job.is_active:
        return HttpResponseClientRefresh()
    unattended = (job.state == State.QUEUED or not job.heartbeat_at) and not Worker.objects.answering().filter(
        queue=job.queue
    ).exists()
    return render(request, "jobs/stage.html", {"job": job, "unattended": unattended})


@require_POST
def cancel(request: Request, pk: int) -> HttpResponse:
    services.cancel(request.user, _job(request, pk))
    return HttpResponseClientRefresh()


@require_POST
def resume(request: Request, pk: int) -> HttpResponse:
    services.resume(request.user, _job(request, pk))
    return HttpResponseClientRefresh()


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    try:
        queues = sorted(set(Worker.objects.answering().values_list("queue", flat=True)))
    except DatabaseError:
        return JsonResponse({"database": False, "workers": []}, status=503)
    return JsonResponse({"database": True, "workers": queues}, status=200 if queues else 503)
