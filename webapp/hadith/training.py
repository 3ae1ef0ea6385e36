"""Training a project's own topic model."""

import re
from collections.abc import Iterator, Mapping, Sequence

import msgspec
from django.db import transaction

from nlp.hadith import specs
from nlp.hadith.topics.knowledge import KnowledgeGraph
from nlp.messages import InputError, _
from nlp.results import Verdict
from nlp.specs import Value
from webapp.accounts.models import User
from webapp.annotations.models import State
from webapp.hadith import blobs, marks, topics
from webapp.hadith.models import Collection, Collections, Report, Teaching, Training
from webapp.hadith.store import within
from webapp.jobs.attempts import Attempt
from webapp.jobs.models import ACTIVE, Queue
from webapp.jobs.services import submit
from webapp.projects.models import Project
from webapp.projects.policy import Permission, require

_NOTHING = {
    Teaching.REVIEWED: _("No topic has been accepted in the chosen collections. Review some reports first."),
    Teaching.OWN: _("The chosen collections have no topic column. Upload a sheet that has one."),
    Teaching.CHAPTERS: _("The chosen collections have no chapters."),
}


def teachers(project: Project) -> Collections:
    return project.collections.filled() | Collection.objects.books()


@transaction.atomic
def start_training(
    user: User,
    project: Project,
    name: str,
    teaching: Teaching,
    collection_ids: Sequence[int],
    trainer_id: str = specs.TRAINERS[0].id,
    parameters: Mapping[str, Value] | None = None,
    seed: int = 0,
    with_library: bool = False,
) -> Training:
    require(user, Permission.RUN, project)
    settings = specs.get(trainer_id).settings(parameters or {})
    chosen = list(teachers(project).filter(pk__in=collection_ids))
    if not any(can_teach(each, teaching) for each in chosen):
        raise InputError(_NOTHING[teaching])
    return project.topic_trainings.create(
        job=submit(user, project, "hadith-training", Queue.CPU),
        name=name,
        teaching=teaching,
        collection_ids=[each.pk for each in chosen],
        with_library=with_library,
        trainer_id=trainer_id,
        parameters=settings,
        seed=seed,
    )


def can_teach(collection: Collection, teaching: Teaching) -> bool:
    if teaching == Teaching.REVIEWED:
        return bool(collection.project_id) and (
            marks.in_collection(collection).filter(marks.IS_TOPIC, state=State.ACCEPTED).exists()
        )
    return (collection.reports.exclude(own_topic="") if teaching == Teaching.OWN else collection.chapters).exists()


@transaction.atomic
def delete_training(user: User, training: Training) -> None:
    """The suggestions that it has made stay."""
    require(user, Permission.RUN if training.job.created_by == user else Permission.MANAGE, training.project)
    if Collection.objects.filter(training=training, job__state__in=ACTIVE).exists():
        raise InputError(_("This model is in use at the moment. Try again when that has finished."))
    training.job.delete()


def perform(attempt: Attempt) -> None:
    from nlp.hadith.topics.training import train

    training = attempt.job.topic_training
    attempt.progress(_("Reading the reports"), 0)
    lessons = list(_lessons(training))
    if not lessons:
        raise InputError(_NOTHING[Teaching(training.teaching)])
    texts, names, starts = map(list, zip(*lessons, strict=True))
    # Labels are told apart whatever their letter case, and so must topics be.
    spellings: dict[str, str] = {}
    names = [spellings.setdefault(name.lower(), name) for name in names]
    trained = train(
        texts,
        names,
        starts,
        method=training.trainer_id,
        parameters=training.parameters,
        seed=training.seed,
        progress=within(attempt.progress, 0, 0.9),
    )
    shared = {each.name for each in specs.GRAPH.parameters} & training.parameters.keys()
    graph = KnowledgeGraph.build(
        texts,
        names,
        starts,
        parameters={name: training.parameters[name] for name in shared},
        progress=lambda _stage, done: attempt.progress(_("Linking terms and topics"), 0.9 + done / 10),
    )
    training.topics, training.report_count = trained.model.about.topics, len(texts)
    training.finding = trained.quality.shapes(Verdict)[0].sentence
    training.quality = msgspec.json.encode(trained.quality).decode()
    with attempt.finishing():
        training.save(update_fields=["topics", "report_count", "finding", "quality"])
        blobs.keep(training, "model", trained.model.to_bytes())
        blobs.keep(training, "graph", graph.to_bytes())


def _lessons(training: Training) -> Iterator[tuple[str, str, int]]:
    """A report's text, a topic and the matn's start. A report with two topics comes twice."""
    collections = teachers(training.project).filter(pk__in=training.collection_ids)
    for each in marks.marks_of(Report.objects.filter(collection__in=collections).exclude(text="").shown()):
        report = each.report
        if training.teaching == Teaching.REVIEWED:
            names = [name.key for name in each.named(State.ACCEPTED)]
        elif training.teaching == Teaching.OWN:
            names = re.split("[;؛|]", report.own_topic)
        else:
            names = [report.chapter.title] if report.chapter else []
        yield from ((report.text, name, each.matn_start) for name in dict.fromkeys(map(topics.tidy, names)) if name)
    if training.with_library:
        filed = Report.objects.filter(collection__project=None, chapter__topic__gt="").order_by("pk")
        yield from filed.values_list("text", "chapter__topic", "matn_start")
