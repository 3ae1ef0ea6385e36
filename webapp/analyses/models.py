from functools import cached_property

import msgspec
from django.db import models
from django.urls import reverse

from nlp import methods
from nlp.messages import InputError
from nlp.results import AnyShape, Label, Result
from nlp.specs import Method
from webapp.database import fetch_binary
from webapp.jobs.models import Job
from webapp.projects.models import Project
from webapp.texts.models import Version
from webapp.wording import MessageField


class TrainedModel(models.Model):
    """A method's model, fine-tuned on the project's reviews. All but `is_used` is filled in when its job ends."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="trained_models")
    job = models.OneToOneField(Job, models.CASCADE, related_name="trained_model")
    method_id = models.CharField(max_length=60)
    accepted = models.PositiveIntegerField(default=0)
    rejected = models.PositiveIntegerField(default=0)
    sha256 = models.CharField(max_length=64, blank=True)
    report_json = models.TextField(blank=True)
    is_used = models.BooleanField(default=False)
    """By the project's new runs, in place of the built-in model."""

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "method_id"], condition=models.Q(is_used=True), name="one_model_in_use"
            )
        ]

    def __str__(self) -> str:
        return f"{self.method_id}-{self.sha256[:12]}"

    @cached_property
    def report(self) -> Result:
        return msgspec.json.decode(self.report_json, type=Result) if self.report_json else Result([])

    def read(self) -> bytes:
        return bytes(fetch_binary(ModelFile.objects.filter(model=self).values_list("data"))[0][0])


class ModelFile(models.Model):
    """Apart, so that listing models loads no weights."""

    model = models.OneToOneField(TrainedModel, models.CASCADE, primary_key=True, related_name="+")
    data = models.BinaryField()

    def __str__(self) -> str:
        return str(self.pk)


class Run(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    job = models.OneToOneField(Job, models.CASCADE, related_name="run")
    title = models.CharField(max_length=600)
    method_id = models.CharField(max_length=60)
    method_version = models.PositiveSmallIntegerField()
    parameters = models.JSONField()
    seed = models.PositiveIntegerField()
    model = models.ForeignKey(TrainedModel, models.RESTRICT, null=True, related_name="runs")
    """None for the built-in one."""
    software = models.JSONField(default=dict)
    """The versions of Tahqiq and its libraries, and the hashes of the models, that made the result."""
    finding = MessageField()
    """The result's first sentence, for lists."""

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])

    @cached_property
    def method(self) -> Method | None:
        """None once a method is no longer offered. Its results still open."""
        try:
            return methods.get(self.method_id)
        except InputError:
            return None

    @property
    def method_title(self) -> Label:
        return self.method.title if self.method else self.method_id

    @cached_property
    def result(self) -> Result | None:
        stored = StoredResult.objects.filter(run=self).values_list("json", flat=True).first()
        return msgspec.json.decode(stored, type=Result) if stored else None

    def shape(self, section: int, number: int) -> AnyShape | None:
        sections = self.result.sections if self.result else []
        shapes = sections[section].shapes if section < len(sections) else []
        return shapes[number] if number < len(shapes) else None


class StoredResult(models.Model):
    """Keyed by its run, so the database itself refuses a second result."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="+")
    json = models.TextField()

    def __str__(self) -> str:
        return str(self.pk)


class RunInput(models.Model):
    """A text as it was when the run was started. Later edits to the manuscript do not reach it."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="inputs")
    role = models.CharField(max_length=60)
    version = models.ForeignKey(Version, models.SET_NULL, null=True, related_name="+")
    sha256 = models.CharField(max_length=64)
    title = models.CharField(max_length=500)
    author = models.CharField(max_length=300, blank=True)
    """Empty unless the ascription was secure."""
    died = models.PositiveSmallIntegerField(null=True)
    atlas_id = models.CharField(max_length=300, blank=True)
    words = models.PositiveIntegerField()
    excluded = models.JSONField(default=list)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.title


class InstalledModel(models.Model):
    """What an admin has given a method for the whole site, such as word vectors."""

    method_id = models.CharField(max_length=60, primary_key=True)
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.method_id


class Preparation(models.Model):
    """What the rounds of a run start from. It and they are kept until the run has a result."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="+")
    plan = models.TextField()
    data = models.BinaryField()

    def __str__(self) -> str:
        return str(self.pk)


class Round(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    figures = models.JSONField()
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "number"], name="one_outcome_a_round")]

    def __str__(self) -> str:
        return f"{self.run_id}/{self.number}"
