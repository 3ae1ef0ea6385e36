from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from nlp.hadith.corpus import SOURCE
from webapp.accounts.models import User
from webapp.hadith.topics import reads_arabic
from webapp.jobs.models import Job
from webapp.projects.models import Project
from webapp.projects.policy import visible
from webapp.texts.models import Manuscript
from webapp.wording import MessageField

MOST_REPORTS = 50_000
"""In one collection. The six books together have 34,000."""


class Teaching(models.TextChoices):
    REVIEWED = "reviewed", _("The topics accepted in review")
    OWN = "own", _("The topic column of my sheet")
    CHAPTERS = "chapters", _("Chapter titles")


class Training(models.Model):
    """A project's own topic model, and what it was asked to learn from."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="topic_trainings")
    job = models.OneToOneField(Job, models.CASCADE, related_name="topic_training")
    name = models.CharField(_("name"), max_length=200)
    teaching = models.CharField(max_length=20, choices=Teaching)
    collection_ids = ArrayField(models.BigIntegerField())
    with_library = models.BooleanField(default=False)
    """Whether it also learns the built-in topics from the six books."""
    trainer_id = models.CharField(max_length=60)
    parameters = models.JSONField()
    seed = models.PositiveIntegerField()
    topics = ArrayField(models.TextField(), default=list)
    report_count = models.PositiveIntegerField(default=0)
    finding = MessageField()
    quality = models.TextField(blank=True)
    """A `Result`, as JSON."""

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("hadith-model", args=[self.pk])


class Kind(models.TextChoices):
    BOOK = "book"
    """One of the library's. It has no project and no manuscript."""
    SHEET = "sheet"
    CUT = "cut"
    COPY = "copy"


class Collections(models.QuerySet["Collection"]):
    def live(self) -> "Collections":
        return self.filter(manuscript__trashed_at=None)

    def books(self) -> "Collections":
        return self.filter(project=None).order_by("pk")

    def filled(self) -> "Collections":
        return self.live().filter(size__gt=0).select_related("manuscript").order_by("pk")


class Collection(models.Model):
    """In a project, its reports are ranges of a manuscript, so that they are read and annotated like any text."""

    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="collections")
    kind = models.CharField(max_length=20, choices=Kind)
    name = models.CharField(max_length=500)
    """Read it as `title`, which follows the manuscript's."""
    arabic = models.CharField(max_length=500, blank=True)
    slug = models.SlugField(blank=True, db_index=False)
    manuscript = models.OneToOneField(Manuscript, models.CASCADE, null=True, related_name="collection")
    """None until the reports have been read."""
    size = models.PositiveIntegerField(default=0)
    copied_ids = ArrayField(models.BigIntegerField(), default=list)
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="collection")
    """The latest."""
    training = models.ForeignKey(Training, models.SET_NULL, null=True, related_name="+")
    """What the latest job was asked to suggest topics with; None for the built-in model."""
    model_name = models.CharField(max_length=200, blank=True)
    model_hash = models.CharField(max_length=64, blank=True)
    """Of the model whose suggestions the reports have. The built-in one has no name."""
    library_size = models.PositiveIntegerField(default=0)
    """How many reports the library had when parallels were looked for."""

    objects = Collections.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["slug"], condition=Q(project=None), name="one_book_of_a_slug")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("hadith-book", args=[self.slug]) if self.slug else reverse("collection", args=[self.pk])

    @property
    def title(self) -> str:
        if self.manuscript:
            return self.manuscript.title
        return self.arabic if self.arabic and reads_arabic() else self.name

    @property
    def text(self) -> Manuscript:
        assert self.manuscript
        return self.manuscript


class Sheet(models.Model):
    """What the user's file looks like, and which of its columns is which."""

    collection = models.OneToOneField(Collection, models.CASCADE, primary_key=True, related_name="sheet")
    name = models.TextField()
    sample = models.JSONField()
    """The first rows, for the preview."""
    height = models.PositiveIntegerField()
    header = models.PositiveIntegerField(null=True)
    columns = models.JSONField()
    """These two are as in `nlp.sheets.Layout`."""
    grade_source = models.CharField(max_length=200, blank=True)

    def __str__(self) -> str:
        return self.name


class Installation(models.Model):
    job = models.OneToOneField(Job, models.CASCADE, primary_key=True, related_name="installation")
    added = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return str(self.pk)


class LeftOut(models.Model):
    """A row that could not be read, or a whole file."""

    collection = models.ForeignKey(Collection, models.CASCADE, null=True, related_name="left_out")
    installation = models.ForeignKey(Installation, models.CASCADE, null=True, related_name="left_out")
    file = models.TextField()
    row = models.PositiveIntegerField(null=True)
    reason = MessageField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.file}:{self.row}"


class Blob(models.Model):
    """Large bytes, apart from their owner's row so that no page loads them by accident. See `blobs`."""

    collection = models.ForeignKey(Collection, models.CASCADE, null=True, related_name="blobs")
    training = models.ForeignKey(Training, models.CASCADE, null=True, related_name="blobs")
    installation = models.ForeignKey(Installation, models.CASCADE, null=True, related_name="blobs")
    kind = models.CharField(max_length=20)
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.kind


class Chapter(models.Model):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="chapters")
    number = models.PositiveIntegerField()
    title = models.TextField()
    english = models.TextField(blank=True)
    topic = models.CharField(max_length=100, blank=True)
    """In the library, the name of the built-in topic that the title stands for."""
    size = models.PositiveIntegerField()

    class Meta:
        ordering = ["collection", "number"]
        constraints = [models.UniqueConstraint(fields=["collection", "number"], name="one_chapter_of_a_number")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        if self.collection.slug:
            return reverse("hadith-chapter", args=[self.collection.slug, self.number])
        address = reverse("reports", args=[self.collection.project_id])
        return f"{address}?collection={self.collection_id}&chapter={self.pk}"


def library_number(key: str) -> str:
    """The corpus numbers the reports in its own way, and a bare number would be cited as an edition's."""
    return gettext("LK no. %(number)s") % {"number": key}


def shown_number(kind: str, key: str, number: str) -> str:
    """Of a report in a collection of this kind. A copy's number is its address in the library."""
    if kind == Kind.COPY:
        slug, _colon, key = number.partition(":")
        return f"{slug} {library_number(key)}"
    return library_number(key) if key else number


class Reports(models.QuerySet["Report"]):
    def readable_by(self, user: User) -> "Reports":
        """The library's, and those of the user's projects that are not in the trash."""
        own = visible(user, Collection.objects.live()).values("pk")
        return self.filter(Q(collection__project=None) | Q(collection__in=own))

    def shown(self) -> "Reports":
        found = self.select_related("collection__manuscript", "chapter").defer("terms", "collection__copied_ids")
        return found.order_by("collection", "position")


class Report(models.Model):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="reports", db_index=False)
    chapter = models.ForeignKey(Chapter, models.CASCADE, null=True, related_name="reports")
    position = models.PositiveIntegerField()
    """Its place in the collection's order. In a sheet, the number of its row."""
    number = models.TextField()
    """The id that its source gives it, which others may share."""
    key = models.TextField(blank=True)
    """In the library, the last part of its address: the number, with a letter if an earlier report has it too."""
    text = models.TextField()
    start = models.PositiveIntegerField(default=0)
    """In a project, where the text stands in the manuscript's newest version."""
    matn_start = models.PositiveIntegerField()
    confidence = models.FloatField(null=True)
    """The model's in `matn_start`; None where the source gave the boundary. People's decisions are annotations."""
    book = models.TextField(blank=True)
    """Where a sheet draws on several books, the one that it names for this report."""
    english = models.TextField(blank=True)
    section = models.TextField(blank=True)
    section_english = models.TextField(blank=True)
    grade = models.TextField(blank=True)
    grade_source = models.TextField(blank=True)
    own_topic = models.TextField(blank=True)
    cells = models.JSONField(default=list)
    """The sheet's other columns, as pairs of heading and value."""
    terms = ArrayField(models.IntegerField())

    PROJECT_PATH = "collection__project"

    objects = Reports.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["collection", "position"], name="one_report_in_a_position"),
            models.UniqueConstraint(fields=["collection", "key"], condition=~Q(key=""), name="one_report_of_a_key"),
            models.CheckConstraint(condition=Q(grade="") | ~Q(grade_source=""), name="a_grade_has_its_source"),
        ]
        indexes = [
            models.Index(fields=["collection", "start"]),
            models.Index(fields=["collection"], condition=~Q(own_topic=""), name="reports_with_own_topics"),
            GinIndex(fields=["terms"], name="report_terms", gin_pending_list_limit=65536),
        ]

    def __str__(self) -> str:
        return f"{self.collection.title} {self.shown_number}"

    def get_absolute_url(self) -> str:
        if self.key:
            return reverse("hadith-report", args=[self.collection.slug, self.key])
        return reverse("report", args=[self.pk])

    @property
    def shown_number(self) -> str:
        return shown_number(self.collection.kind, self.key, self.number)

    @property
    def grade_credit(self) -> str:
        """The corpus only passes grades on, and must not be taken for their author."""
        if self.grade_source == SOURCE:
            return gettext("As in the LK corpus, which names no critic")
        return self.grade_source and gettext("According to %(source)s") % {"source": f"\u2068{self.grade_source}\u2069"}

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Guess(models.Model):
    """One of the model's likeliest topics for a report, whatever people have made of it since."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="guesses")
    topic = models.TextField()
    probability = models.FloatField()
    words = models.TextField(blank=True)
    """Those that speak for it, the strongest first, with spaces between."""

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.topic


class Parallel(models.Model):
    """Found from `report`. The library's own are found from both sides; a project's may be from one only."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="+")
    other = models.ForeignKey(Report, models.CASCADE, related_name="+")
    score = models.FloatField()

    def __str__(self) -> str:
        return f"{self.report_id}~{self.other_id}"
