"""Finding what is missing or altered. Each check reads a few rows at a time, and takes the projects to look at."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

import msgspec
from django.db import DatabaseError
from django.db.models import BinaryField, CharField, Count, Exists, F, Func, OuterRef, Q, QuerySet
from safetensors import SafetensorError
from safetensors.numpy import load

from nlp.hadith import parallels
from nlp.hadith.topics import knowledge, model
from nlp.messages import InputError, Message, _
from nlp.results import Result
from webapp.analyses.models import InstalledModel, ModelFile, Run, StoredResult, TrainedModel
from webapp.annotations.models import Annotation
from webapp.database import fetch_binary, integer_array
from webapp.hadith import blobs
from webapp.hadith.models import Blob, Collection, Report, Training
from webapp.hadith.store import terms_of
from webapp.jobs.models import State
from webapp.keeping.snapshot import snapshot
from webapp.projects.models import Project
from webapp.publications.models import Publication
from webapp.texts import places
from webapp.texts.models import Manuscript, Original, Passage, Version
from webapp.texts.store import block_tokens

T = TypeVar("T")
_ROWS_AT_ONCE = 200
_BLOB_FORMATS = {"index": parallels.FORMAT, "model": model.FORMAT, "graph": knowledge.FORMAT}


@dataclass(frozen=True)
class Fault:
    project_id: int | None
    what: Message
    problem: Message


@dataclass(frozen=True)
class Scope:
    """One project or, without one, the whole site."""

    project: Project | None = None

    def of(self, rows: QuerySet[Any], path: str = "project") -> QuerySet[Any]:
        return (rows.filter(**{path: self.project}) if self.project else rows).order_by("pk")


class Sha256(Func):
    """Computed by Postgres, so that a large file need not be fetched."""

    template = "encode(sha256(%(expressions)s), 'hex')"
    output_field = CharField()


def originals(scope: Scope) -> Iterator[Fault]:
    digest = Original.objects.filter(manuscript=OuterRef("pk")).values(digest=Sha256("data"))
    found = scope.of(Manuscript.objects.annotate(stated=F("original__sha256"), digest=digest))
    for each in found.iterator(_ROWS_AT_ONCE):
        what = _("Text %(id)s “%(title)s”", id=str(each.pk), title=each.title)
        if each.current_id is None:
            yield Fault(each.project_id, what, _("its newest version is missing"))
        if each.stated is None:
            yield Fault(each.project_id, what, _("the uploaded file is missing"))
        elif each.stated != each.digest:
            yield Fault(each.project_id, what, _("the uploaded file has been altered"))


def versions(scope: Scope) -> Iterator[Fault]:
    return _in_versions(scope, _wording)


def tokens(scope: Scope) -> Iterator[Fault]:
    return _in_versions(scope, _tokens)


def _in_versions(scope: Scope, examine: Callable[[Version], Message | None]) -> Iterator[Fault]:
    for each in scope.of(Version.objects.select_related("manuscript"), "manuscript__project").iterator(_ROWS_AT_ONCE):
        if problem := examine(each):
            text = each.manuscript
            what = _("Text %(id)s “%(title)s”, version %(n)s", id=str(text.pk), title=text.title, n=each.number)
            yield Fault(text.project_id, what, problem)


def _passages(version: Version, *columns: Any) -> Iterator[tuple[Any, ...]]:
    """Each row starts with the passage's number."""
    passages, after = Passage.objects.filter(version=version).order_by("number"), -1
    while rows := fetch_binary(passages.filter(number__gt=after).values_list("number", *columns)[:_ROWS_AT_ONCE]):
        yield from rows
        after = rows[-1][0]


def _wording(version: Version) -> Message | None:
    digest, count, length, words = hashlib.sha256(), 0, 0, 0
    columns = ("start", "block__manuscript", "block__number", "block__is_current", "block__words", "block__text")
    misplaced = None
    for number, start, manuscript, block, is_current, own_words, text in _passages(version, *columns):
        if number != count:
            break
        if (manuscript, block) != (version.manuscript_id, number):
            return _("passage %(number)s is another passage's text", number=number + 1)
        if start != length or (version.is_current and not is_current):
            misplaced = misplaced or _("passage %(number)s is out of place", number=number + 1)
        digest.update(text.encode())
        count, length, words = count + 1, length + len(text), words + own_words
    if count < version.passage_count:
        return _("passage %(number)s of %(count)s is missing", number=count + 1, count=version.passage_count)
    if digest.hexdigest() != version.sha256:
        return _("its wording has been altered")
    if (count, length, words) != (version.passage_count, version.length, version.words):
        return _("its counts of passages, characters and words are wrong")
    return misplaced


def _tokens(version: Version) -> Message | None:
    """A block is looked at in the first version that has it."""
    is_older = Exists(Passage.objects.filter(block=OuterRef("block"), version__number__lt=version.number))
    stored = ("block__words", "block__letters", "block__spans", "block__hamzas", _sent("block__terms"))
    rows = _passages(version, is_older, "block__text", *stored)
    row = next(rows, None)
    while row:
        (number, was_seen, text, *found), row = row, next(rows, None)
        if not was_seen and not all(map(_same, found, block_tokens(text, row[2] if row else ""))):
            return _("the words stored for passage %(number)s are not those of its text", number=number + 1)
    return None


def _sent(column: str) -> Func:
    """An array as `integer_array` writes it, so that no number becomes an object."""
    return Func(column, function="array_send", output_field=BinaryField())


def _same(stored: Any, made: Any) -> bool:
    # Postgres sends an empty array as one of no dimensions.
    return bool(stored == made) or (made == _NO_TERMS and len(stored) < len(made))


_NO_TERMS = integer_array(terms_of(""))


def _batches(rows: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(rows)
    return iter(lambda: list(islice(rest, _ROWS_AT_ONCE)), [])


def annotations(scope: Scope) -> Iterator[Fault]:
    """Named by id alone: whoever runs the check may not be meant to read them."""
    # An orphan that came from another program's file has no place at all.
    placed = scope.of(Annotation.objects.filter(is_orphan=False))
    found = placed.values_list("pk", "project", "quote", "version", "start", "end")
    for rows in _batches(found.iterator(_ROWS_AT_ONCE)):
        for (pk, project, quote, *_place), words in zip(rows, places.excerpts([row[3:] for row in rows]), strict=True):
            if quote != words:
                yield Fault(project, _("Annotation %(id)s", id=str(pk)), _("the text no longer has its words there"))


def reports(scope: Scope) -> Iterator[Fault]:
    collections = Collection.objects.select_related("manuscript").defer("copied_ids").annotate(count=Count("reports"))
    for each in scope.of(collections).iterator(_ROWS_AT_ONCE):
        named = {"id": str(each.pk), "title": each.title}
        if each.count != each.size:
            problem = _("it has %(count)s reports, and should have %(size)s", count=each.count, size=each.size)
            yield Fault(each.project_id, _("Collection %(id)s “%(title)s”", **named), problem)
        for number, problem in _reports(each):
            what = _("Collection %(id)s “%(title)s”, report %(number)s", number=number, **named)
            yield Fault(each.project_id, what, problem)


def _reports(collection: Collection) -> Iterator[tuple[str, Message]]:
    """A project's are compared with their manuscript. The library's have only their index to be compared with."""
    found = Report.objects.filter(collection=collection).order_by("position")
    version = collection.manuscript and collection.manuscript.current_id
    for rows in _batches(found.values_list("number", "start", "text", _sent("terms")).iterator(_ROWS_AT_ONCE)):
        wanted = [(version, start, start + len(text)) for _number, start, text, _terms in rows] if version else []
        expected = places.excerpts(wanted) or [row[2] for row in rows]
        for (number, _start, text, terms), words in zip(rows, expected, strict=True):
            if text != words:
                yield number, _("its wording is not that of the text")
            elif not _same(bytes(terms), integer_array(terms_of(text))):
                yield number, _("its wording is not the one that was indexed")


def model_files(scope: Scope) -> Iterator[Fault]:
    digest = ModelFile.objects.filter(model=OuterRef("pk")).values(digest=Sha256("data"))
    trained = TrainedModel.objects.exclude(sha256="").defer("report_json").annotate(digest=digest)
    for each in scope.of(trained).iterator(_ROWS_AT_ONCE):
        if each.digest != each.sha256:
            problem = _("its file has been altered") if each.digest else _("its file is missing")
            yield Fault(each.project_id, _("Model %(id)s “%(name)s”", id=str(each.pk), name=str(each)), problem)


def hadith_files(scope: Scope) -> Iterator[Fault]:
    for training in scope.of(Training.objects.filter(job__state=State.DONE).only("project", "name")).iterator():
        if not (blobs.find(training, "model") and blobs.find(training, "graph")):
            what = _("Topic model %(id)s “%(name)s”", id=str(training.pk), name=training.name)
            yield Fault(training.project_id, what, _("its file is missing"))
    found = Blob.objects.filter(kind__in=_BLOB_FORMATS).defer("data").order_by("pk")
    if scope.project:
        found = found.filter(Q(collection__project=scope.project) | Q(training__project=scope.project))
    for blob in found.iterator(_ROWS_AT_ONCE):
        form, owner = _BLOB_FORMATS[blob.kind], blob.collection or blob.training
        try:
            form.unpack(blobs.read(blob.pk))
        except InputError:
            what = _("The %(kind)s of “%(name)s”", kind=form.name, name=str(owner) if owner else _("the six books"))
            yield Fault(owner.project_id if owner else None, what, _("its file has been altered"))


def installed_models(scope: Scope) -> Iterator[Fault]:
    for pk in () if scope.project else InstalledModel.objects.values_list("pk", flat=True):
        try:
            load(fetch_binary(InstalledModel.objects.filter(pk=pk).values_list("data"))[0][0])
        except SafetensorError:
            yield Fault(None, _("The model installed for %(method)s", method=pk), _("its file has been altered"))


def results(scope: Scope) -> Iterator[Fault]:
    for run in scope.of(Run.objects.filter(job__state=State.DONE)).iterator(_ROWS_AT_ONCE):
        stored = StoredResult.objects.filter(run=run).values_list("json", flat=True).first()
        try:
            msgspec.json.decode(stored or "", type=Result)
        except msgspec.DecodeError:
            problem = _("its result has been altered") if stored else _("its result is missing")
            yield Fault(run.project_id, _("Run %(id)s “%(title)s”", id=str(run.pk), title=run.title), problem)


def publications(scope: Scope) -> Iterator[Fault]:
    for each in scope.of(Publication.objects.filter(withdrawn_at=None).exclude(findings={})).iterator(_ROWS_AT_ONCE):
        what = _("Publication %(id)s “%(title)s”", id=str(each.pk), title=each.title)
        stored = set(each.parts.values_list("name", flat=True))
        needed = {"preview.png", *(f"{language}/body" for language in each.findings)}
        for name in sorted(stored):
            ((data,),) = fetch_binary(each.parts.filter(name=name).values_list("data"))
            if not _opens(name, data):
                yield Fault(each.project_id, what, _("its part %(name)s has been altered", name=name))
            elif name.endswith("/body"):
                needed.update(_linked_parts(data.decode()))
        for name in sorted(needed - stored):
            yield Fault(each.project_id, what, _("its part %(name)s is missing", name=name))


def _opens(name: str, data: bytes) -> bool:
    from lxml import etree

    try:
        if name.endswith(".svg"):
            etree.fromstring(data, etree.XMLParser(huge_tree=True, resolve_entities=False))
        elif name.endswith((".png", ".pdf")):
            return data.rstrip().endswith((b"IEND\xaeB`\x82", b"%%EOF"))
        elif name.endswith("/body"):
            return data.decode().rstrip().endswith("</div>")
        else:
            json.loads(data)
    except (ValueError, etree.XMLSyntaxError):
        return False
    return True


def _linked_parts(body: str) -> Iterator[str]:
    for name, extension in re.findall(r'href="/pub/[^/"]+/([\w-]+/\d+)/(?:\?part=(csv|svg))?', body):
        if name.startswith("text/") or extension:
            yield name + {"": "", "csv": ".rows", "svg": ".svg"}[extension]


CHECKS: list[tuple[Message, Callable[[Scope], Iterator[Fault]]]] = [
    (_("Checking the uploaded files"), originals),
    (_("Checking the texts"), versions),
    (_("Checking the texts' words"), tokens),
    (_("Checking the annotations"), annotations),
    (_("Checking the reports"), reports),
    (_("Checking the models"), model_files),
    (_("Checking the topic models and indexes"), hadith_files),
    (_("Checking the installed models"), installed_models),
    (_("Checking the results"), results),
    (_("Checking the publications"), publications),
]


def site_faults(begin: Callable[[Message], None] = lambda stage: None) -> Iterator[Fault]:
    """Each check sees one moment, so work that goes on beside it is not taken for a fault."""
    for stage, check in CHECKS:
        begin(stage)
        try:
            with snapshot():
                yield from check(Scope())
        except DatabaseError as error:
            # As when the disk has spoilt one of Postgres's own files. The other checks may still find something.
            yield Fault(None, stage, _("the database could not read it all (%(reason)s)", reason=str(error)))
