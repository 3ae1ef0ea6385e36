import uuid

from django.contrib.postgres.fields import BigIntegerRangeField
from django.contrib.postgres.indexes import GistIndex
from django.db import models
from django.db.backends.postgresql.psycopg_any import NumericRange
from django.db.models import F, Func, Q
from django.db.models.functions import Coalesce, Lower
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from webapp.accounts.models import User
from webapp.jobs.models import Job
from webapp.projects.models import Project
from webapp.projects.policy import visible
from webapp.texts import places
from webapp.texts.models import Version
from webapp.wording import MessageField

LONGEST_NOTE = 20_000
# Every version has a stretch of its own on one line of numbers, so one range index serves them all.
_STRETCH = 2**32


class Colour(models.TextChoices):
    YELLOW = "yellow", _("Yellow")
    GREEN = "green", _("Green")
    BLUE = "blue", _("Blue")
    RED = "red", _("Red")
    VIOLET = "violet", _("Violet")
    ORANGE = "orange", _("Orange")
    TEAL = "teal", _("Teal")
    PINK = "pink", _("Pink")
    BROWN = "brown", _("Brown")
    GREY = "grey", _("Grey")


class Label(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="labels")
    name = models.CharField(_("name"), max_length=100)
    colour = models.CharField(_("colour"), max_length=20, choices=Colour, default=Colour.GREY)
    key = models.CharField(_("key"), max_length=1, blank=True)
    description = models.CharField(_("when to use it"), max_length=500, blank=True)
    source = models.CharField(max_length=100, blank=True)
    """What methods call this label, so that their suggestions find it after a renaming."""

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint("project", Lower("name"), name="one_label_of_a_name"),
            models.UniqueConstraint(fields=["project", "key"], condition=~Q(key=""), name="one_label_on_a_key"),
        ]

    def __str__(self) -> str:
        """Until it is renamed, one of our own labels is shown in the reader's language."""
        return gettext(self.name) if self.name == self.source else self.name


class Assignment(models.Model):
    """A range for one or more people to annotate. A blind one has two, who do not see each other's work."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="assignments")
    version = models.ForeignKey(Version, models.CASCADE, related_name="assignments")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    instructions = models.CharField(_("instructions"), max_length=1000, blank=True)
    is_blind = models.BooleanField(default=False)
    opened_at = models.DateTimeField(null=True)
    agreement = models.JSONField(null=True)
    """As it was on opening, before any difference was settled."""
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.version} [{self.start}, {self.end})"

    def get_absolute_url(self) -> str:
        return reverse("assignment", args=[self.pk])

    @property
    def is_sealed(self) -> bool:
        return self.is_blind and self.opened_at is None


class Assignee(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="assignees")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["assignment", "user"], name="assigned_once")]

    def __str__(self) -> str:
        return str(self.user)


class State(models.TextChoices):
    PROPOSED = "proposed", _("Proposed")
    ACCEPTED = "accepted", _("Accepted")
    REJECTED = "rejected", _("Rejected")


SHARED = Q(is_private=False, is_sealed=False)
DECIDED = Q(state__in=(State.ACCEPTED, State.REJECTED))
IN_QUEUE = SHARED & Q(state=State.PROPOSED, is_deleted=False, is_orphan=False)


def seen_by(user: User, path: str = "") -> Q:
    """Within a project, the one rule for who sees an annotation, and with it its thread and history."""
    return Q(**{f"{path}is_private": False, f"{path}is_sealed": False}) | Q(**{f"{path}created_by": user})


class Annotations(models.QuerySet["Annotation"]):
    def visible_to(self, user: User) -> "Annotations":
        return visible(user, self).filter(seen_by(user))  # type: ignore[return-value]

    def live(self) -> "Annotations":
        return self.filter(is_deleted=False)

    def touching(self, version_id: int, start: int, end: int) -> "Annotations":
        origin = version_id * _STRETCH
        return self.filter(place__overlap=NumericRange(origin + start, origin + max(start, end)), is_orphan=False)


class Annotation(models.Model):
    uuid = models.UUIDField(default=uuid.uuid4)
    """Made by the browser, so that a request that is sent twice saves once."""
    project = models.ForeignKey(Project, models.CASCADE, related_name="annotations", db_index=False)
    version = models.ForeignKey(Version, models.CASCADE, related_name="annotations")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    quote = models.TextField()
    label = models.ForeignKey(Label, models.RESTRICT, related_name="annotations")
    note = models.TextField(blank=True)
    value = models.CharField(max_length=200, blank=True)
    """A short modern reading of the words."""
    state = models.CharField(max_length=20, choices=State, default=State.PROPOSED)
    decided_by = models.CharField(max_length=100, blank=True)
    revision = models.PositiveIntegerField(default=1)

    is_private = models.BooleanField(default=False)
    is_sealed = models.BooleanField(default=False)
    """While its blind assignment has not been opened."""
    is_orphan = models.BooleanField(default=False)
    """Its words were changed by a correction. It stays on the last version that had them."""
    is_deleted = models.BooleanField(default=False)
    assignment = models.ForeignKey(Assignment, models.SET_NULL, null=True, related_name="annotations")

    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    """None for a suggestion."""
    byline = models.CharField(max_length=100, blank=True)
    """The maker's name as an imported file gives it. `created_by` is then whoever imported it."""
    created_at = models.DateTimeField(default=timezone.now)
    method = models.CharField(max_length=60, blank=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    confidence = models.FloatField(null=True)
    suggested_label = models.CharField(max_length=100, blank=True)
    suggested_value = models.CharField(max_length=200, blank=True)
    remark = MessageField()
    """What the method said. People's corrections change `label`, `value` and `note`, and never these three."""

    certainty = models.GeneratedField(
        expression=Coalesce("confidence", 2.0), output_field=models.FloatField(), db_persist=True
    )
    """The queue's order: suggestions from the least certain up, then people's annotations."""
    place = models.GeneratedField(
        expression=Func(F("version") * _STRETCH + F("start"), F("version") * _STRETCH + F("end"), function="int8range"),
        output_field=BigIntegerRangeField(),
        db_persist=True,
    )

    objects = Annotations.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "uuid"], name="one_annotation_of_an_id"),
            models.CheckConstraint(condition=Q(start__lt=F("end")), name="an_annotation_has_length"),
        ]
        indexes = [
            GistIndex(fields=["place"], name="annotation_place"),
            models.Index(fields=["project", "id"], name="annotation_list"),
            # Most annotations are suggestions that nobody has touched. These find the others among them.
            models.Index(fields=["project", "state", "id"], condition=DECIDED, name="decided_by_project"),
            models.Index(fields=["version", "label"], condition=DECIDED, name="decided_by_version"),
            models.Index(
                fields=["project", "id"],
                condition=Q(is_private=True) | Q(is_orphan=True) | Q(is_deleted=True),
                name="annotation_set_apart",
            ),
            *(
                models.Index(fields=[field, "certainty", "id"], condition=IN_QUEUE, name=f"queue_by_{field}")
                for field in ("project", "label", "version", "created_by")
            ),
        ]

    def __str__(self) -> str:
        return self.quote[:60]

    def get_absolute_url(self) -> str:
        return reverse("annotation", args=[self.pk])

    @property
    def link(self) -> str:
        return places.link(self.version_id, self.start, self.end)

    @property
    def maker(self) -> str:
        return self.byline or str(self.created_by or "")


class Comment(models.Model):
    uuid = models.UUIDField(default=uuid.uuid4)
    annotation = models.ForeignKey(Annotation, models.CASCADE, related_name="comments", db_index=False)
    text = models.TextField()
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    byline = models.CharField(max_length=100, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at", "id"]
        constraints = [models.UniqueConstraint(fields=["annotation", "uuid"], name="one_comment_of_an_id")]

    def __str__(self) -> str:
        return self.text[:60]

    @property
    def maker(self) -> str:
        return self.byline or str(self.created_by)


class Action(models.TextChoices):
    CREATED = "created", _("annotated")
    EDITED = "edited", _("edited")
    ACCEPTED = "accepted", _("accepted")
    REJECTED = "rejected", _("rejected")
    DELETED = "deleted", _("deleted")
    RESTORED = "restored", _("restored")
    ORPHANED = "orphaned", _("corrected the text under")
    REPLIED = "replied", _("replied to")


class Change(models.Model):
    """One step in an annotation's history."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="changes", db_index=False)
    annotation = models.ForeignKey(Annotation, models.CASCADE, related_name="changes")
    actor = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    action = models.CharField(max_length=20, choices=Action)
    before = models.JSONField(null=True)
    """The fields in `history.TRACKED` as they were. None where there is nothing to go back to."""
    revision = models.PositiveIntegerField()
    """The annotation's revision after the change."""
    batch = models.UUIDField(db_index=True)
    """The same for all that one request changed."""
    is_undoable = models.BooleanField(default=False)
    """A review decision that its maker has not taken back."""
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["project", "id"], name="change_feed"),
            models.Index(fields=["project", "actor", "id"], condition=Q(is_undoable=True), name="change_undo"),
        ]

    def __str__(self) -> str:
        return f"{self.actor} {self.action}"


class Reason(models.TextChoices):
    MENTION = "mention", _("mentioned you on")
    REPLY = "reply", _("replied to")
    CHANGE = "change", _("changed your annotation")
    ACCEPTED = "accepted", _("accepted your annotation")
    REJECTED = "rejected", _("rejected your annotation")
    ORPHANED = "orphaned", _("corrected the text under your annotation")
    ASSIGNED = "assigned", _("assigned you")


class Notice(models.Model):
    """Something that one member should know of."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="notices")
    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    actor = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    reason = models.CharField(max_length=20, choices=Reason)
    annotation = models.ForeignKey(Annotation, models.CASCADE, null=True, related_name="+")
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, related_name="+")
    is_read = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["user", "project", "is_read", "id"], name="notice_inbox")]

    def __str__(self) -> str:
        return f"{self.user}: {self.reason}"
