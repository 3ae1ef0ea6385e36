from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from webapp.accounts.models import User
from webapp.jobs.models import Job
from webapp.projects.models import Project


class Audience(models.TextChoices):
    LISTED = "listed", _("Everyone, and list it in the gallery")
    UNLISTED = "unlisted", _("Everyone who has the address")
    REFEREES = "referees", _("Referees: without names, at a secret address")


class Publications(models.QuerySet["Publication"]):
    def issued(self) -> "Publications":
        return self.exclude(published_at=None)

    def in_gallery(self) -> "Publications":
        return self.issued().filter(audience=Audience.LISTED, withdrawn_at=None)


class Publication(models.Model):
    """A draft until `published_at` is set. It outlives its project, since others cite it."""

    slug = models.SlugField(unique=True)
    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="publications")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="publication")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    choices = models.JSONField(default=dict)
    """What to copy: `run` with `sections`, or `manuscript` with `notes`; and the versions whose `texts` go out."""
    title = models.CharField(_("title"), max_length=300)
    authors = models.TextField(_("authors"), max_length=2000, blank=True)
    """One to a line."""
    commentary = models.TextField(_("commentary"), max_length=50_000, blank=True)
    audience = models.CharField(_("who may read it"), max_length=20, choices=Audience, default=Audience.UNLISTED)
    expires_on = models.DateField(_("last day for referees"), null=True, blank=True)
    previous = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="successors")
    number = models.PositiveSmallIntegerField(default=1)
    findings = models.JSONField(default=dict)
    """The opening sentence in each language."""
    search_text = models.TextField(blank=True)
    published_at = models.DateTimeField(null=True)
    withdrawn_at = models.DateTimeField(null=True)
    withdrawal_note = models.CharField(_("reason"), max_length=1000, blank=True)

    objects = Publications.as_manager()

    class Meta:
        indexes = [models.Index(fields=["audience", "-published_at"])]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("publication", args=[self.slug])

    @property
    def names(self) -> list[str]:
        """Reference managers know only the Latin comma between a family name and a given name."""
        return [" ".join(line.replace("،", ",").split()) for line in self.authors.splitlines() if line.strip()]

    @property
    def finding(self) -> str:
        return str(self.findings.get(get_language()) or self.findings.get("en", ""))

    @property
    def is_ready(self) -> bool:
        return bool(self.findings)

    @property
    def is_expired(self) -> bool:
        return self.expires_on is not None and self.expires_on < timezone.localdate()


class Part(models.Model):
    """A frozen piece of a publication, in the form in which it is served: its body, a chart, a table or a text."""

    publication = models.ForeignKey(Publication, models.CASCADE, related_name="parts", db_index=False)
    name = models.CharField(max_length=100)
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["publication", "name"], name="one_part_of_a_name")]

    def __str__(self) -> str:
        return self.name
