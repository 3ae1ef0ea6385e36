"""Fine-tuning a method's model on a project's reviews, and choosing the model that its runs use."""

import hashlib
from collections import defaultdict
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import Count, Q

from nlp import methods
from nlp.messages import InputError, _
from nlp.specs import Method, Reviewed, Trainer
from nlp.text import Span
from webapp.accounts.models import User
from webapp.analyses.inputs import as_work, record_input
from webapp.analyses.models import ModelFile, TrainedModel
from webapp.annotations.labels import label_of
from webapp.annotations.models import DECIDED, SHARED, Annotation, Annotations, State
from webapp.jobs.attempts import Attempt
from webapp.jobs.models import ACTIVE, Job
from webapp.jobs.services import submit
from webapp.projects.models import Project
from webapp.projects.policy import Permission, require
from webapp.projects.services import lock
from webapp.texts.models import Manuscript, Version


def standing(project: Project) -> Annotations:
    """What all members see in the project's texts as they are now."""
    return Annotation.objects.live().filter(
        SHARED, project=project, is_orphan=False, version__manuscript__trashed_at=None
    )


def _trainer(method: Method) -> Trainer:
    if method.trainer is None:
        raise InputError(_("This method cannot be fine-tuned."))
    return method.trainer


def _reviews(project: Project, method: Method) -> tuple[Q, Q]:
    """The accepted and the rejected. A suggestion that was accepted under another label counts as rejected."""
    name = _trainer(method).label
    has_label, was_suggested = Q(label=label_of(project, name)), Q(method=method.id, suggested_label=str(name))
    return (
        has_label & Q(state=State.ACCEPTED),
        was_suggested & (Q(state=State.REJECTED) | (Q(state=State.ACCEPTED) & ~has_label)),
    )


def count_reviews(project: Project, method: Method) -> dict[str, int]:
    accepted, rejected = _reviews(project, method)
    reviewed = standing(project).filter(DECIDED, Q(method=method.id) | accepted)
    return reviewed.aggregate(accepted=Count("pk", filter=accepted), rejected=Count("pk", filter=rejected))


@transaction.atomic
def start_training(user: User, project: Project, method: Method) -> TrainedModel:
    require(user, Permission.REVIEW, lock(project))
    if problem := _trainer(method).problem(sum(count_reviews(project, method).values())):
        raise InputError(problem)
    earlier = project.trained_models.filter(method_id=method.id)
    if earlier.filter(job__state__in=ACTIVE).exists():
        raise InputError(_("The model is being fine-tuned already. Wait for that to finish, or cancel it."))
    Job.objects.filter(trained_model__in=earlier.filter(sha256="")).delete()
    job = submit(user, project, "training", method.queue)
    return TrainedModel.objects.create(project=project, job=job, method_id=method.id)


@transaction.atomic
def use_model(user: User, model: TrainedModel, is_used: bool) -> None:
    require(user, Permission.REVIEW, lock(model.project))
    if is_used:
        if not model.job.is_done:
            raise InputError(_("This model's training has not finished, so it cannot be used."))
        model.project.trained_models.filter(method_id=model.method_id).update(is_used=False)
    TrainedModel.objects.filter(pk=model.pk).update(is_used=is_used)


@transaction.atomic
def delete_model(user: User, model: TrainedModel) -> None:
    require(user, Permission.REVIEW, lock(model.project))
    if model.runs.exists():
        raise InputError(_("Runs were made with this model, and need it to be repeated. Delete them first."))
    model.job.delete()


def perform(attempt: Attempt) -> None:
    model = attempt.job.trained_model
    method = methods.get(model.method_id)
    reviewed = _reviewed(model.project, method)
    trained = _trainer(method).train(reviewed, attempt.progress)
    with attempt.finishing():
        ModelFile.objects.create(model=model, data=trained.model)
        TrainedModel.objects.filter(pk=model.pk).update(
            accepted=sum(len(each.accepted) for each in reviewed),
            rejected=sum(len(each.rejected) for each in reviewed),
            sha256=hashlib.sha256(trained.model).hexdigest(),
            report_json=msgspec.json.encode(trained.report).decode(),
        )


def _reviewed(project: Project, method: Method) -> list[Reviewed]:
    accepted, rejected = _reviews(project, method)
    rows = standing(project).filter(accepted | rejected).annotate(is_accepted=accepted).order_by("start", "end")
    spans: dict[int, dict[bool, list[Span]]] = defaultdict(lambda: {True: [], False: []})
    for version_id, start, end, is_accepted in rows.values_list("version", "start", "end", "is_accepted"):
        spans[version_id][is_accepted].append((start, end))
    reviewed = []
    for version in Version.objects.filter(pk__in=spans).select_related("manuscript").order_by("manuscript"):
        manuscript = version.manuscript
        # The ranges are those of this version, even if the text has been corrected since they were read.
        manuscript.current = version
        work = as_work(record_input(manuscript))
        reviewed.append(
            Reviewed(work, spans[version.pk][True], spans[version.pk][False], _settings(manuscript, method))
        )
    return reviewed


def _settings(manuscript: Manuscript, method: Method) -> dict[str, Any]:
    """Those with which the method last read this text."""
    runs = manuscript.project.runs.filter(method_id=method.id, inputs__version__manuscript=manuscript)
    return method.settings({}) | (runs.order_by("-pk").values_list("parameters", flat=True).first() or {})
