"""A project's fine-tuned taggers."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from nlp.abjad.specs import ABJAD, TRAINER
from nlp.results import Verdict
from webapp.abjad.views import results
from webapp.analyses import training
from webapp.analyses.models import TrainedModel
from webapp.analyses.services import model_in_use
from webapp.annotations.labels import label_of
from webapp.projects.pages import render
from webapp.projects.policy import find, project_for
from webapp.views import Request, download

_TAB = {"tab": "abjad", "view": "tuning"}
_MODELS = TrainedModel.objects.filter(method_id=ABJAD.id).select_related("project", "job__created_by")


def tuning(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk)
    if request.method == "POST":
        return redirect("abjad-model", training.start_training(request.user, project, ABJAD).pk)
    reviews = training.count_reviews(project, ABJAD)
    page = Paginator(_MODELS.filter(project=project).order_by("-pk"), 20).get_page(request.GET.get("page"))
    context = {
        "project": project,
        "reviews": reviews,
        "problem": TRAINER.problem(sum(reviews.values())),
        "label": label_of(project, TRAINER.label),
        "in_use": model_in_use(project, ABJAD),
        "page": page,
        "rows": [(each, next(iter(each.report.shapes(Verdict)), None)) for each in page],
    }
    return render(request, "abjad/tuning.html", context | _TAB)


def model(request: Request, pk: int) -> HttpResponse:
    model = find(request.user, _MODELS, pk)
    if request.method == "POST":
        if request.POST.get("action") != "delete":
            training.use_model(request.user, model, request.POST.get("action") == "use")
            return redirect("abjad-model", pk)
        training.delete_model(request.user, model)
        messages.success(request, _("The tagger has been deleted."))
        return redirect("abjad-tuning", model.project_id)
    report = results.shown(model.report, 0, reverse("abjad-model", args=[pk])) if model.job.is_done else []
    context = {"project": model.project, "model": model, "job": model.job, "report": report, "method": ABJAD}
    return render(request, "abjad/model.html", context | _TAB)


def shape(request: Request, pk: int, section: int, number: int) -> HttpResponseBase:
    model = find(request.user, _MODELS, pk)
    return results.respond(request, model.report, section, number, str(model))


def file(request: Request, pk: int) -> HttpResponse:
    model = find(request.user, _MODELS, pk)
    if not model.job.is_done:
        raise Http404
    return download(model.read(), f"{model}.safetensors")
