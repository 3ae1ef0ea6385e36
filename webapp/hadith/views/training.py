"""A project's own topic models."""

import msgspec
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from nlp.hadith import specs
from nlp.messages import InputError
from nlp.results import AnyShape, Result
from webapp.hadith import blobs, training
from webapp.hadith.charts import ListLinks
from webapp.hadith.forms import TrainingForm
from webapp.hadith.models import Collection, Teaching, Training
from webapp.hadith.views import exploring
from webapp.projects.pages import render
from webapp.projects.policy import Permission, find, project_for
from webapp.shapes.views import Shown, respond
from webapp.views import Request, download
from webapp.wording import say

LISTED = 30


def models(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk)
    own = project.topic_trainings.select_related("job").defer("quality").order_by("-pk")
    page = Paginator(own, LISTED).get_page(request.GET.get("page"))
    return render(request, "hadith/models.html", {"project": project, "tab": "hadith", "view": "models", "page": page})


def new(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk, Permission.RUN)
    sent = request.POST if request.method == "POST" else request.GET
    trainer = specs.get(sent.get("trainer", specs.TRAINERS[0].id))
    own = list(project.collections.filled())
    teaching = next((each for each in Teaching if any(training.can_teach(one, each) for one in own)), Teaching.CHAPTERS)
    initial = {"name": _("My topics"), "teaching": teaching, "collections": own}
    form = TrainingForm(project, trainer, request.POST or None, initial)
    if form.is_valid():
        asked = form.cleaned_data
        try:
            started = training.start_training(
                request.user,
                project,
                asked["name"],
                Teaching(asked["teaching"]),
                [each.pk for each in asked["collections"]],
                trainer.id,
                form.parameters(),
                asked["seed"],
                asked["with_library"],
            )
            return redirect(started)
        except InputError as error:
            form.add_error(None, say(error.message))
    context = {"project": project, "tab": "hadith", "view": "models", "form": form, "trainers": specs.TRAINERS}
    return render(request, "hadith/train.html", context | {"has_library": Collection.objects.books().exists()})


def _shapes(found: Training) -> list[AnyShape]:
    result = msgspec.json.decode(found.quality, type=Result) if found.quality else Result([])
    return [shape for section in result.sections for shape in section.shapes]


def model(request: Request, pk: int) -> HttpResponse:
    found = find(request.user, Training, pk)
    trainer = specs.get(found.trainer_id)
    context = {
        "project": found.project,
        "tab": "hadith",
        "training": found,
        "job": found.job,
        "trainer": trainer,
        "settings": [
            (each.label, each.choices.get(value, str(value)))
            for each in trainer.parameters
            if (value := found.parameters.get(each.name)) is not None
        ],
        "teachers": training.teachers(found.project).filter(pk__in=found.collection_ids),
        "collections": found.project.collections.filled(),
        "shapes": [
            Shown(shape, ListLinks(), reverse("hadith-model-shape", args=[pk, number]))
            for number, shape in enumerate(_shapes(found))
        ],
    }
    return render(request, "hadith/model.html", context)


def shape(request: Request, pk: int, number: int) -> HttpResponseBase:
    found = find(request.user, Training, pk)
    for each in _shapes(found)[number : number + 1]:
        return respond(request, each, ListLinks(), found.name)
    raise Http404


def graph(request: Request, pk: int) -> HttpResponse:
    found = find(request.user, Training, pk)
    context = exploring.explorer(request, found, "hadith-model-graph-shape", [pk])
    context |= {"project": found.project, "tab": "hadith", "training": found}
    return render(request, "hadith/model_graph.html", context)


def graph_shape(request: Request, pk: int, kind: str, name: str) -> HttpResponseBase:
    return exploring.shape(request, find(request.user, Training, pk), kind, name)


def file(request: Request, pk: int) -> HttpResponse:
    found = find(request.user, Training, pk)
    if not (data := blobs.load(found, "model")):
        raise Http404
    return download(data, f"{found.name}.safetensors")


@require_POST
def delete(request: Request, pk: int) -> HttpResponse:
    found = find(request.user, Training, pk)
    training.delete_training(request.user, found)
    return redirect("hadith-models", found.project_id)
