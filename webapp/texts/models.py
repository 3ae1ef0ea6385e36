from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from webapp.accounts.models import User
from webapp.jobs.models import Job
from webapp.projects.models import Project
from webapp.wording import MessageField


class Ascription(models.TextChoices):
    SECURE = "secure", _("Secure")
    DISPUTED = "disputed", _("Disputed")
    UNKNOWN = "unknown", _("Unknown")


class Author(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="authors")
    name = models.CharField(_("name"), max_length=300)
    died = models.PositiveSmallIntegerField(_("died (AH)"), null=True, blank=True)
    key = models.CharField(max_length=300, blank=True)
    """The folder name or OpenITI name under which the author came, so that later files find him after a renaming."""
    atlas_id = models.CharField(max_length=300, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_author_of_a_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("author", args=[self.pk])


class Manuscripts(models.QuerySet["Manuscript"]):
    def live(self) -> "Manuscripts":
        return self.filter(trashed_at=None)

    def listed(self) -> "Manuscripts":
        """In the order of a project's list: those in question first, then by author."""
        secure = models.ExpressionWrapper(models.Q(ascription=Ascription.SECURE), models.BooleanField())
        return (
            self.live()
            .select_related("author", "current")
            .order_by(secure, "author__died", "author__name", "title", "pk")
        )


class Manuscript(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="manuscripts")
    title = models.CharField(_("title"), max_length=500)
    author = models.ForeignKey(Author, models.RESTRICT, null=True, blank=True, related_name="manuscripts")
    ascription = models.CharField(_("authorship"), max_length=20, choices=Ascription, default=Ascription.UNKNOWN)
    shelfmark = models.CharField(_("shelfmark"), max_length=500, blank=True)
    date = models.CharField(_("date"), max_length=500, blank=True)
    edition = models.CharField(_("edition"), max_length=500, blank=True)
    format = models.CharField(max_length=40)
    current = models.OneToOneField("Version", models.SET_NULL, null=True, related_name="+")
    """Empty only inside the transaction that makes the manuscript. Read it as `version`."""
    created_at = models.DateTimeField(auto_now_add=True)
    trashed_at = models.DateTimeField(null=True, blank=True)

    objects = Manuscripts.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=~models.Q(ascription=Ascription.SECURE, author=None), name="a_secure_author_is_named"
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("manuscript", args=[self.pk])

    @property
    def original_name(self) -> str:
        return Original.objects.values_list("name", flat=True).get(manuscript=self)

    @property
    def secure_author(self) -> Author | None:
        return self.author if self.ascription == Ascription.SECURE else None

    @property
    def version(self) -> "Version":
        assert self.current
        return self.current


class Original(models.Model):
    """The file as it was uploaded."""

    manuscript = models.OneToOneField(Manuscript, models.CASCADE, primary_key=True, related_name="original")
    name = models.TextField()
    sha256 = models.CharField(max_length=64, db_index=True)
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.name


class Version(models.Model):
    """A text that never changes. Everything that points into it counts its code points."""

    manuscript = models.ForeignKey(Manuscript, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    sha256 = models.CharField(max_length=64, db_index=True)
    length = models.PositiveIntegerField()
    words = models.PositiveIntegerField()
    passage_count = models.PositiveIntegerField()
    note = models.CharField(_("what was corrected"), max_length=500, blank=True)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    PROJECT_PATH = "manuscript__project"

    class Meta:
        constraints = [models.UniqueConstraint(fields=["manuscript", "number"], name="one_version_of_a_number")]

    def __str__(self) -> str:
        return f"{self.manuscript} ({self.number})"

    def get_absolute_url(self) -> str:
        return reverse("version", args=[self.pk])

    @property
    def is_current(self) -> bool:
        return self.manuscript.current_id == self.pk


class Block(models.Model):
    """About a screenful of text with its tokens. A manuscript's versions share the blocks in which they agree.

    The token columns run on a little into the next block, so that a search finds a phrase that crosses over.
    """

    manuscript = models.ForeignKey(Manuscript, models.CASCADE, related_name="blocks", db_index=False)
    number = models.PositiveIntegerField()
    is_current = models.BooleanField(default=True)
    words = models.PositiveIntegerField()
    """How many of the tokens are this block's own."""
    text = models.TextField()
    letters = models.BinaryField()
    spans = models.BinaryField()
    """The tokens' starts and then their ends, counted from the block's start, as little-endian 32-bit integers."""
    hamzas = models.BinaryField()
    terms = ArrayField(models.IntegerField())

    class Meta:
        indexes = [
            models.Index(fields=["manuscript", "number"]),
            GinIndex(fields=["terms"], name="block_terms", gin_pending_list_limit=65536),
        ]

    def __str__(self) -> str:
        return self.text[:40]


class InVersion(models.Model):
    """Something that starts at a place in a version."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="%(class)ss", db_index=False)
    start = models.PositiveIntegerField()

    PROJECT_PATH = "version__manuscript__project"

    class Meta:
        abstract = True
        ordering = ["start", "id"]
        indexes = [models.Index(fields=["version", "start"])]

    def __str__(self) -> str:
        return f"{self.version_id}:{self.start}"


class Passage(InVersion):
    """A block's place in one version."""

    number = models.PositiveIntegerField()
    block = models.ForeignKey(Block, models.CASCADE, related_name="passages")

    class Meta(InVersion.Meta):
        constraints = [models.UniqueConstraint(fields=["version", "number"], name="one_passage_of_a_number")]

    @property
    def end(self) -> int:
        return self.start + len(self.block.text)


class Page(InVersion):
    volume = models.TextField(blank=True)
    number = models.TextField()

    class Meta(InVersion.Meta):
        indexes = [*InVersion.Meta.indexes, models.Index(fields=["version", "volume"])]

    def __str__(self) -> str:
        return f"{self.volume}/{self.number}" if self.volume and self.number else self.number

    @property
    def citation(self) -> str:
        template = _("vol. %(volume)s, p. %(page)s") if self.volume else _("p. %(page)s")
        return template % {"volume": self.volume, "page": self.number} if self.number else ""


class Heading(InVersion):
    end = models.PositiveIntegerField()
    level = models.PositiveSmallIntegerField()


class AsideKind(models.TextChoices):
    FOOTNOTE = "footnote", _("Footnote")
    RUNNING_HEAD = "running-head", _("Running head")
    VARIANT = "variant", _("Variant reading")
    EDITORIAL = "editorial", _("Editor's words")
    DELETED = "deleted", _("Deleted words")
    MARGINAL = "marginal", _("Marginal note")
    FRONT_MATTER = "front-matter", _("Front matter")


class Aside(InVersion):
    """Words of the file that are not the author's. They are shown, and never counted."""

    kind = models.CharField(max_length=20, choices=AsideKind)
    text = models.TextField()


class Exclusion(InVersion):
    """A range that analyses leave out."""

    end = models.PositiveIntegerField()
    words = models.PositiveIntegerField()
    reason = models.CharField(_("reason"), max_length=200, blank=True)


class Upload(models.Model):
    """One batch of files, and what became of each."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True, related_name="upload")
    details = models.JSONField(default=dict)
    """What the form said of these texts; it goes before what the files say."""

    PROJECT_PATH = "job__project"

    def __str__(self) -> str:
        return str(self.pk)

    def get_absolute_url(self) -> str:
        return reverse("upload", args=[self.pk])


class WaitingFile(models.Model):
    """Kept in the database until it is imported, so that a worker needs no shared disk."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="waiting")
    path = models.TextField()
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.path


class Outcome(models.Model):
    """What became of one document of an upload."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="outcomes")
    number = models.PositiveIntegerField()
    path = models.TextField()
    manuscript = models.ForeignKey(Manuscript, models.SET_NULL, null=True, related_name="+")
    is_duplicate = models.BooleanField(default=False)
    """If so, `manuscript` is the one that was there already."""
    problem = MessageField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["upload", "number"], name="one_outcome_a_document")]

    def __str__(self) -> str:
        return self.path
