"""What a worker does with a collection: reads its reports if it has none yet, suggests topics, and finds parallels."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set

from django.db.models import Sum

from nlp.hadith import referring
from nlp.hadith.parallels import Index
from nlp.hadith.storage import built_in_hash
from nlp.hadith.topics import model as topic_models
from nlp.hadith.topics.scheme import TOPICS
from nlp.messages import Message, _
from nlp.results import Finding, Place
from nlp.text import Span
from webapp.annotations.models import State
from webapp.annotations.suggestions import suggest
from webapp.database import copy_rows
from webapp.hadith import blobs, gathering, marks, parallels, store, topics
from webapp.hadith.models import Collection, Guess, Parallel
from webapp.hadith.store import within
from webapp.jobs.attempts import Attempt
from webapp.jobs.models import Job
from webapp.texts.services import hold

ALSO_SUGGESTED = 0.5
"""The probability from which a topic other than the first is put up for review."""


def perform(attempt: Attempt) -> None:
    collection, progress = attempt.job.collection, attempt.progress
    if not collection.size:
        with attempt.saving():
            gathering.gather(attempt.job.created_by, collection, within(progress, 0, 0.35))
    read = marks.marks_of(collection.reports.exclude(text="").shown())
    matns = parallels.Matns(
        [each.report.pk for each in read], [each.report.text for each in read], [each.matn_start for each in read]
    )
    refers = referring.refer(matns.texts, matns.starts)
    wordless = {pk for pk, is_so in zip(matns.ids, refers, strict=True) if is_so}
    guesses = {pk: own for pk, own in _guess(attempt, collection, matns).items() if pk not in wordless}
    books = Collection.objects.books()
    collection.library_size = books.aggregate(size=Sum("size", default=0))["size"]
    beside = Collection.objects.filled().filter(project=collection.project).exclude(pk=collection.pk)
    index = matns.index(within(progress, 0.5, 0.55))
    # Apart, so that many versions in the project cannot crowd out the library's.
    links = matns.links(Index.join([*parallels.stored_indexes(beside), index]), within(progress, 0.55, 0.6))
    if in_library := parallels.stored_indexes(books):
        links += matns.links(Index.join(in_library), within(progress, 0.6, 0.7))
    progress(_("Preparing the review"), 0.7)
    with attempt.finishing():
        Guess.objects.filter(report__collection=collection).delete()
        fields = ("report", "topic", "probability", "words")
        rows = ((pk, one.topic, one.probability, one.words) for pk, own in guesses.items() for one in own)
        copy_rows(Guess, fields, rows)
        parallels.save_links(collection.reports.all(), links)
        blobs.keep(collection, "index", index.to_bytes())
        collection.save(update_fields=["library_size", "model_name", "model_hash"])
        # The library's topics are those of the built-in model only.
        _suggest(attempt.job, collection, guesses, {} if collection.training else _filed(wordless))
        store.settle()


def _guess(attempt: Attempt, collection: Collection, matns: parallels.Matns) -> dict[int, list[Guess]]:
    """Also notes on the collection, unsaved, which model it was."""
    if collection.training:
        data = blobs.load(collection.training, "model")
        model, names = topic_models.TopicModel.from_bytes(data), {}
        collection.model_name, collection.model_hash = collection.training.name, hashlib.sha256(data).hexdigest()
    else:
        model, names = topic_models.built_in(), {key: topic.english for key, topic in TOPICS.items()}
        collection.model_name, collection.model_hash = "", built_in_hash("topics")
    found = model.categorise(matns.texts, matns.starts, progress=within(attempt.progress, 0.35, 0.5))
    return {
        pk: [
            Guess(
                topic=names.get(one.topic, one.topic),
                probability=one.probability,
                words=" ".join(word.word for word in one.words),
            )
            for one in own
            if not one.is_prior
        ]
        for pk, own in zip(matns.ids, found, strict=True)
    }


def _filed(ids: Set[int]) -> dict[int, str]:
    """The topic of the library's chapter for each of these reports whose parallels there agree on one."""
    found = defaultdict(set)
    links = Parallel.objects.filter(report__in=ids, other__collection__project=None)
    for pk, topic in links.values_list("report", "other__chapter__topic"):
        found[pk].add(topic)
    return {pk: topic for pk, (topic, *others) in found.items() if topic and not others}


def _suggest(job: Job, collection: Collection, guesses: dict[int, list[Guess]], filed: Mapping[int, str]) -> None:
    # Read again, since people may have reviewed reports or corrected the text meanwhile.
    manuscript = hold(collection.text.pk)
    now = marks.marks_of(collection.reports.exclude(text="").shown())
    for method, findings in (
        (marks.SPLITTING, list(_boundaries(now))),
        (marks.CATEGORISING, list(_topics(now, guesses, filed))),
    ):
        for name in {str(finding.label): finding.label for finding in findings}.values():
            assert isinstance(name, Message)
            topics.claim_label(manuscript.project, name)
        suggest(job, method, manuscript.version, findings)


def _boundaries(found: Sequence[marks.Marks]) -> Iterator[Finding]:
    for each in found:
        is_settled = each.is_split_reviewed or any(one.method and one.revision > 1 for one in each.boundaries)
        if each.report.confidence is not None and not is_settled:
            label, span = marks.boundary_at(each.report, each.report.matn_start)
            yield Finding(_place(span), label, each.report.confidence)


def _topics(
    found: Sequence[marks.Marks], guesses: dict[int, list[Guess]], filed: Mapping[int, str]
) -> Iterator[Finding]:
    for each in found:
        # A report that a person has filed does not come up for review again.
        if any(topic.state == State.ACCEPTED for topic in each.topics):
            continue
        place = _place((each.report.start, each.report.end))
        if name := filed.get(each.report.pk):
            yield Finding(place, topics.label_name(name), note=_("From the chapter of its parallel in the six books"))
        for rank, guess in enumerate(guesses.get(each.report.pk, ())):
            if not rank or guess.probability >= ALSO_SUGGESTED:
                note = _("Telling words: %(words)s", words=guess.words.replace(" ", "، ")) if guess.words else ""
                yield Finding(place, topics.label_name(guess.topic), guess.probability, note)


def _place(span: Span) -> Place:
    return Place("", *span)
