from django.db import models
from django.urls import reverse

from webapp.jobs.models import Job
from webapp.projects.models import Project

EXPORT, IMPORT = "project-export", "project-import"
"""The kinds of job."""


class Archive(models.Model):
    """A file on its way out of the site or into it. Only the job's maker can reach it."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True, related_name="archive")
    name = models.TextField()
    size = models.PositiveBigIntegerField(default=0)
    with_private_notes = models.BooleanField(default=False)
    imported = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("archive", args=[self.pk])

    @property
    def is_export(self) -> bool:
        return self.job.kind == EXPORT


class Piece(models.Model):
    """A few megabytes of the file. It is in the database so that a worker needs no shared disk."""

    archive = models.ForeignKey(Archive, models.CASCADE, related_name="pieces")
    data = models.BinaryField()

    def __str__(self) -> str:
        return str(self.pk)
