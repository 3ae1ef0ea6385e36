"""Adding a file's annotations to a project. One is placed only where its quoted words leave no doubt."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache, lru_cache
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from nlp.messages import InputError, Message, _
from webapp.accounts.models import User
from webapp.annotations import services
from webapp.annotations.exchange.anchoring import Anchorer
from webapp.annotations.exchange.w3c_reading import Body, Item, Suggestion, as_list, check, raw_items, uuid_of
from webapp.annotations.labels import label_for
from webapp.annotations.models import Annotation, Comment, Label
from webapp.projects.models import Project
from webapp.projects.policy import Permission, require
from webapp.texts.models import Manuscript, Version
from webapp.texts.services import hold
from webapp.texts.store import load_pieces

MOST_LABELS = 1000


@dataclass
class Report:
    added: int = 0
    replies: int = 0
    known: int = 0
    problems: list[tuple[int, Message]] = field(default_factory=list)
    """Each with the annotation's number in the file."""


@transaction.atomic
def import_w3c(user: User, project: Project, data: bytes, into: Manuscript | None = None) -> Report:
    """`into` takes the annotations whose text the project does not recognise by its hash."""
    require(user, Permission.REVIEW, project)
    report, importer = Report(), _Importer(user, project, into)
    known = set(project.annotations.values_list("uuid", flat=True))
    items, replies = [], []
    for number, raw in enumerate(raw_items(data), 1):
        try:
            item = check(raw)
        except InputError as error:
            report.problems.append((number, error.message))
            continue
        if "replying" in as_list(item.motivation) and isinstance(item.only_target, str):
            replies.append((number, item, uuid_of(item.only_target)))
        else:
            items.append((number, item))
    annotations = []
    # Text by text, so that each is loaded once however the file mixes them.
    for number, item in sorted(items, key=lambda entry: getattr(entry[1].only_target, "sha256", "")):
        if item.uuid in known:
            report.known += 1
            continue
        try:
            annotations.append(importer.annotation(item))
            known.add(item.uuid)
        except InputError as error:
            report.problems.append((number, error.message))
    services.add(user, annotations)
    report.added = len(annotations)
    _add_replies(user, project, replies, report)
    report.problems.sort(key=lambda problem: problem[0])
    return report


def _add_replies(user: User, project: Project, replies: list[tuple[int, Item, UUID]], report: Report) -> None:
    threads = (
        dict(Annotation.objects.visible_to(user).filter(project=project).values_list("uuid", "pk")) if replies else {}
    )
    known = set(Comment.objects.filter(annotation__project=project).values_list("uuid", flat=True))
    comments = []
    for number, item, parent in replies:
        if parent not in threads:
            report.problems.append((number, _("It replies to an annotation that is not in the project.")))
            continue
        # A reply to a reply goes into the same thread.
        threads[item.uuid] = threads[parent]
        if item.uuid not in known:
            known.add(item.uuid)
            text = "\n".join(body.value for body in item.bodies())
            comments.append(
                Comment(
                    uuid=item.uuid,
                    annotation_id=threads[parent],
                    text=text,
                    created_by=user,
                    byline=item.maker.name[:100],
                    created_at=_time(item),
                )
            )
    report.replies = len(Comment.objects.bulk_create(comments, batch_size=1000))


def _time(item: Item) -> datetime:
    return item.created.replace(tzinfo=item.created.tzinfo or UTC) if item.created else timezone.now()


class _Importer:
    def __init__(self, user: User, project: Project, into: Manuscript | None) -> None:
        self._user, self._project, self._into = user, project, into
        self._labels: dict[str, Label] = {}
        # Reversed, so that of two texts with one hash the first stands.
        self._manuscripts = dict(reversed(project.manuscripts.live().values_list("versions__sha256", "pk")))
        self._held = cache(lambda manuscript: hold(manuscript).version)
        self._anchorer = lru_cache(maxsize=2)(lambda version: Anchorer("".join(load_pieces(version))))

    def _version(self, sha256: str) -> Version | None:
        manuscript = self._manuscripts.get(sha256) or (self._into.pk if self._into else None)
        return self._held(manuscript) if manuscript else None

    def _label(self, body: Body | None) -> Label:
        name = body.value if body else ""
        if name not in self._labels:
            if len(self._labels) >= MOST_LABELS:
                raise InputError(_("A file may bring %(limit)s different labels.", limit=MOST_LABELS))
            self._labels[name] = (
                label_for(self._project, name, body.colour, body.description)
                if body
                else label_for(self._project, _("Remark"))
            )
        return self._labels[name]

    def annotation(self, item: Item) -> Annotation:
        target = item.only_target
        if isinstance(target, str) or not (quote := target.selector_of("TextQuoteSelector").exact):
            raise InputError(_("It does not quote the words that it is about, so its place cannot be checked."))
        version = self._version(target.sha256)
        if version is None:
            raise InputError(
                _(
                    "Its text is not in the project. Add it, or choose the text under which to import. %(title)s",
                    title=target.title,
                )
            )
        position = target.selector_of("TextPositionSelector")
        start, end = (
            (position.start or 0, (position.start or 0) + len(quote))
            if item.is_orphan
            else self._anchorer(version).span(target)
        )
        bodies = item.bodies()
        tag = next((body for body in bodies if "tagging" in as_list(body.purpose)), None)
        value = next((body for body in bodies if body.purpose == "describing" and len(body.value) <= 200), None)
        is_machine = item.maker.type == "Software"
        suggestion = item.suggestion or Suggestion(label=tag.value if tag and is_machine else "")
        return Annotation(
            uuid=item.uuid,
            project=self._project,
            version=version,
            start=start,
            end=end,
            quote=quote,
            label=self._label(tag),
            note="\n".join(body.value for body in bodies if body is not tag and body is not value),
            value=value.value if value else "",
            state=item.state,
            decided_by=item.reviewer[:100],
            is_private=item.is_private and not is_machine,
            is_orphan=item.is_orphan,
            created_by=None if is_machine else self._user,
            byline="" if is_machine else item.maker.name[:100],
            created_at=_time(item),
            method=(item.maker.name or "software")[:60] if is_machine else "",
            confidence=suggestion.confidence,
            suggested_label=suggestion.label[:100],
            suggested_value=suggestion.value,
            remark=suggestion.remark or None,
        )
