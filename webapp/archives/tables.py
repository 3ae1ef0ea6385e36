"""What an archive holds: every model of the site is in `TABLES` or in `LEFT_OUT`, and a test holds them to that.

A table comes after those that it refers to. Its `project` and its `id` never travel: they are the new site's.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_
from typing import Annotated, Any, Literal
from uuid import uuid4

from django.contrib.auth.hashers import make_password
from django.db.models import Model, Q, QuerySet
from django.utils import timezone
from msgspec import Meta

from nlp.formats.limits import MAX_CHARACTERS
from nlp.specs import Value
from webapp.abjad.models import NumeralTable
from webapp.accounts.models import PLACEHOLDER_DOMAIN, User
from webapp.analyses.models import ModelFile, Run, RunInput, StoredResult, TrainedModel
from webapp.annotations.models import Annotation, Assignee, Assignment, Change, Comment, Label
from webapp.archives import contents, markup
from webapp.archives.columns import Column, column_of
from webapp.archives.models import EXPORT, IMPORT
from webapp.archives.references import Arriving, References
from webapp.database import integer_array
from webapp.hadith.models import Blob, Chapter, Collection, Guess, Kind, LeftOut, Parallel, Report, Sheet, Training
from webapp.hadith.store import terms_of
from webapp.jobs.handlers import HANDLERS
from webapp.jobs.models import ACTIVE, Job, State
from webapp.projects.models import Project
from webapp.publications.models import Part, Publication
from webapp.publications.services import new_slug
from webapp.texts import models as texts

Row = dict[str, Any]

LEFT_OUT = {
    "They let someone in": """
        account.EmailAddress account.EmailConfirmation accounts.PasswordReset api.Token projects.Invitation
        projects.Membership sessions.Session socialaccount.SocialAccount socialaccount.SocialApp
        socialaccount.SocialToken""",
    "They belong to the site": """
        analyses.InstalledModel auth.Group auth.Permission contenttypes.ContentType hadith.Installation jobs.Worker""",
    "They are one member's, who is no member there": "annotations.Notice archives.Archive archives.Piece",
    "They are kept only until a run has its result": "analyses.Preparation analyses.Round",
}


@dataclass(frozen=True)
class Selection:
    project: Project
    reader: User | None = None
    """Whose private notes go with it."""


@dataclass(frozen=True)
class Table:
    name: str
    """As the archive has it, whatever the model comes to be called."""
    model: type[Model]
    paths: str
    """From a row to its project, by one way or another."""
    plain: str
    """The fields that `column_of` knows."""
    special: Mapping[str, Column] = field(default_factory=dict)
    left_out: str = ""
    """The fields that arrive with their default, or with what `arrive` gives them."""
    only: Callable[[Selection], Q] = lambda selection: Q()
    carry: Callable[[Row, References], None] = lambda row, references: None
    """Changes a row on its way out and on its way in."""
    arrive: Callable[[Row, Arriving], bool | None] = lambda row, arriving: None
    """Changes a row on its way in, or returns False to drop it."""

    def field(self, name: str) -> Any:
        return self.model._meta.get_field(name)

    @cached_property
    def columns(self) -> dict[str, Column]:
        return {name: column_of(self.field(name)) for name in self.plain.split()} | dict(self.special)

    def type_of(self, name: str) -> Any:
        return self.columns[name].type | None if self.field(name).null else self.columns[name].type

    def in_project(self, project: Project) -> QuerySet[Any]:
        return self.model._base_manager.filter(reduce(or_, (Q(**{path: project.pk}) for path in self.paths.split())))

    def chosen(self, selection: Selection) -> QuerySet[Any]:
        rows = self.in_project(selection.project) if self.paths else self.model._base_manager.all()
        return rows.filter(self.only(selection)).order_by("pk")

    def translate(self, row: Row, references: References) -> None:
        for name, carry in self._carriers:
            if row.get(name) is not None:
                row[name] = carry(row[name], references)
        self.carry(row, references)

    @cached_property
    def _carriers(self) -> list[tuple[str, Callable[[Any, References], Any]]]:
        return [(name, column.carry) for name, column in self.columns.items() if column.carry]


def _named(selection: Selection) -> set[int]:
    """The people whom the chosen rows name."""
    return {
        pk
        for table in TABLES
        for name in table.columns
        if table.field(name).related_model is User
        for pk in table.chosen(selection).order_by().values_list(name, flat=True).distinct()
        if pk
    }


def _readable(selection: Selection, path: str = "") -> Q:
    return Q(**{f"{path}is_private": False, f"{path}is_sealed": False}) | _own_notes(selection, path)


def _own_notes(selection: Selection, path: str) -> Q:
    own = {f"{path}is_private": True, f"{path}is_sealed": False, f"{path}created_by": selection.reader}
    return Q(**own) if selection.reader else Q(pk__in=[])


def _readable_steps(selection: Selection) -> Q:
    """What was written in private stays so, even once the annotation is shared."""
    was_shared = Q(before__isnull=True) | Q(before__is_private=False)
    return _readable(selection, "annotation__") & (was_shared | _own_notes(selection, "annotation__"))


def _unsealed(path: str = "") -> Callable[[Selection], Q]:
    return lambda selection: Q(**{f"{path}is_blind": False}) | Q(**{f"{path}opened_at__isnull": False})


def _stand_in(row: Row, arriving: Arriving) -> None:
    """A person arrives as a user who has only a name, can never sign in, and is a member of nothing."""
    address = f"{uuid4().hex}@{PLACEHOLDER_DOMAIN}"
    row.update(email=address, password=make_password(None), is_active=False, joined_at=timezone.now())


def _stop_job(row: Row, references: References) -> None:
    """No archive sets a worker going."""
    if row["kind"] not in HANDLERS.keys() - {"hadith-install", EXPORT, IMPORT}:
        raise ValueError("the job is not a project's")
    if row["state"] in ACTIVE:
        row.update(state=State.CANCELLED.value, finished_at=row["created_at"])


def _adopt_note(row: Row, arriving: Arriving) -> None:
    """Only its maker can see a private note, so with a stand-in it would be lost."""
    if row["is_private"]:
        row["created_by"] = arriving.user.pk


def _unpublish(row: Row, arriving: Arriving) -> None:
    """Its maker answers for a page once the project is gone, which a stand-in could not."""
    row.update(slug=new_slug(row["audience"]), created_by=arriving.user.pk)


def _clean_part(row: Row, references: References) -> None:
    row["data"] = markup.safe_part(row["name"], row["data"], references.slug(row["publication"]))


def _carry_index(row: Row, references: References) -> None:
    if row["kind"] == "index":
        row["data"] = contents.index(row["data"], references)


def _match_library(row: Row, arriving: Arriving) -> None:
    """Where the library differs, parallels may be lacking, and the collection's page says to look for them again."""
    if row["library_size"] != arriving.library_size:
        row["library_size"] = 0


_SETTINGS = Column(dict[str, Value | None])
_CELLS = Column(list[list[str]])
_RESULT = Column(str, contents.result)
_VERSION = "version__manuscript__project"
_LONGEST_BLOCK = 200_000

TABLES = [
    Table("project", Project, "pk", "name description created_at"),
    Table(
        "people",
        User,
        "",
        "name",
        left_out="email password is_active is_admin joined_at last_login",
        only=lambda selection: Q(pk__in=_named(selection)),
        arrive=_stand_in,
    ),
    Table(
        "jobs",
        Job,
        "project",
        "created_by kind queue state progress error created_at started_at finished_at",
        left_out="whole number attempt interruptions worker stage available_at heartbeat_at",
        only=lambda selection: Q(whole=None) & ~Q(kind=EXPORT),
        carry=_stop_job,
    ),
    Table("authors", texts.Author, "project", "name died key atlas_id"),
    Table(
        "manuscripts",
        texts.Manuscript,
        "project",
        "title author ascription shelfmark date edition format created_at trashed_at",
        # It is always the newest version.
        left_out="current",
    ),
    Table("originals", texts.Original, "manuscript__project", "manuscript name sha256 data"),
    Table(
        "versions",
        texts.Version,
        "manuscript__project",
        "manuscript number sha256 words passage_count note created_by created_at",
        # Corrections may have made it longer than an upload can be.
        {"length": Column(Annotated[int, Meta(ge=0, le=2 * MAX_CHARACTERS)])},
    ),
    Table(
        "blocks",
        texts.Block,
        "manuscript__project",
        "manuscript number is_current",
        {"text": Column(Annotated[str, Meta(max_length=_LONGEST_BLOCK)])},
        left_out="words letters spans hamzas terms",
    ),
    Table("passages", texts.Passage, _VERSION, "version start number block"),
    Table("pages", texts.Page, _VERSION, "version start volume number"),
    Table("headings", texts.Heading, _VERSION, "version start end level"),
    Table("asides", texts.Aside, _VERSION, "version start kind text"),
    Table("exclusions", texts.Exclusion, _VERSION, "version start end words reason"),
    Table("uploads", texts.Upload, "job__project", "job", {"details": Column(dict[str, str])}),
    Table("waiting-files", texts.WaitingFile, "upload__job__project", "upload path data"),
    Table("outcomes", texts.Outcome, "upload__job__project", "upload number path manuscript is_duplicate problem"),
    Table("labels", Label, "project", "name colour key description source"),
    Table(
        "assignments",
        Assignment,
        "project",
        "version start end instructions is_blind opened_at created_by created_at",
        {"agreement": Column(dict[str, int | float | None])},
        only=_unsealed(),
    ),
    Table("assignees", Assignee, "assignment__project", "assignment user finished_at", only=_unsealed("assignment__")),
    Table(
        "annotations",
        Annotation,
        "project",
        """uuid version start end quote label note value state decided_by revision is_private is_orphan is_deleted
        assignment created_by byline created_at method job confidence suggested_label suggested_value remark""",
        left_out="is_sealed certainty place",
        only=_readable,
        arrive=_adopt_note,
    ),
    Table(
        "comments",
        Comment,
        "annotation__project",
        "uuid annotation text created_by byline created_at",
        only=lambda selection: _readable(selection, "annotation__"),
    ),
    Table(
        "changes",
        Change,
        "project",
        "annotation actor action revision batch created_at",
        {"before": Column(contents.Before, contents.before)},
        # Only the one who decided can undo it.
        left_out="is_undoable",
        only=_readable_steps,
    ),
    Table(
        "trained-models",
        TrainedModel,
        "project",
        "job method_id accepted rejected sha256 is_used",
        {"report_json": _RESULT},
    ),
    Table("model-files", ModelFile, "model__project", "model data"),
    Table(
        "runs",
        Run,
        "project",
        "job title method_id method_version seed model finding",
        {"parameters": _SETTINGS, "software": Column(dict[str, str])},
    ),
    Table(
        "run-inputs",
        RunInput,
        "run__project",
        "run role version sha256 title author died atlas_id words",
        {"excluded": Column(list[tuple[int, int]])},
    ),
    Table("results", StoredResult, "run__project", "run", {"json": Column(str, contents.run_result)}),
    Table(
        "topic-models",
        Training,
        "project",
        "job name teaching with_library trainer_id seed topics report_count finding",
        {
            "collection_ids": Column(list[int | str], contents.any_collections),
            "parameters": _SETTINGS,
            "quality": _RESULT,
        },
    ),
    Table(
        "collections",
        Collection,
        "project",
        "name arabic manuscript size job training model_name model_hash library_size",
        {
            "kind": Column(Literal[tuple(kind.value for kind in Kind if kind != Kind.BOOK)]),
            "copied_ids": Column(list[int | str], contents.library_reports),
        },
        # Like a report's key, it is an address in the library.
        left_out="slug",
        arrive=_match_library,
    ),
    Table(
        "sheets",
        Sheet,
        "collection__project",
        "collection name height header grade_source",
        {"sample": _CELLS, "columns": Column(dict[str, int])},
    ),
    Table("unread-rows", LeftOut, "collection__project", "collection file row reason", left_out="installation"),
    Table("chapters", Chapter, "collection__project", "collection number title english topic size"),
    Table(
        "reports",
        Report,
        "collection__project",
        """collection chapter position number start matn_start confidence book english section section_english grade
        grade_source own_topic""",
        {"text": Column(Annotated[str, Meta(max_length=5 * _LONGEST_BLOCK)]), "cells": _CELLS},
        left_out="key terms",
        arrive=lambda row, arriving: row.update(terms=integer_array(terms_of(row["text"]))),
    ),
    Table("guesses", Guess, "report__collection__project", "report topic probability words"),
    Table(
        "parallels",
        Parallel,
        "report__collection__project",
        "report score",
        {"other": Column(int | str, contents.any_report)},
        arrive=lambda row, arriving: row["other"] is not None,
    ),
    Table(
        "hadith-files",
        Blob,
        "collection__project training__project",
        "collection training kind data",
        left_out="installation",
        carry=_carry_index,
    ),
    Table(
        "numeral-tables",
        NumeralTable,
        "project",
        "title order layout signs job finding created_by created_at",
        {"cells": _CELLS, "result_json": _RESULT},
    ),
    Table(
        "publications",
        Publication,
        "project",
        """job title authors commentary audience expires_on previous number search_text withdrawn_at
        withdrawal_note""",
        {"choices": Column(contents.Choices, contents.choices), "findings": Column(dict[str, str])},
        # It arrives as a draft, at a new address.
        left_out="slug published_at created_by",
        arrive=_unpublish,
    ),
    Table(
        "publication-parts",
        Part,
        "publication__project",
        "publication name data",
        only=lambda selection: Q(name__regex=markup.SERVED),
        carry=_clean_part,
    ),
]

REFERRED_TO_EARLY = (Collection,)
"""Topic models and collections refer to each other, so the ids of one must be known before its rows come."""
