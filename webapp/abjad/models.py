from functools import cached_property

import msgspec
from django.db import models
from django.urls import reverse

from nlp.results import Result
from webapp.accounts.models import User
from webapp.jobs.models import Job
from webapp.projects.models import Project
from webapp.wording import MessageField


class NumeralTable(models.Model):
    """A table as it was given, and its decoding. Neither changes: a corrected table is a new one."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="numeral_tables")
    title = models.CharField(max_length=300)
    cells = models.JSONField()
    order = models.CharField(max_length=20)
    layout = models.CharField(max_length=20)
    signs = models.BooleanField()
    job = models.OneToOneField(Job, models.CASCADE, null=True, related_name="numeral_table")
    """None for a table that was small enough to decode at once."""
    finding = MessageField()
    """The result's first sentence, for lists."""
    result_json = models.TextField(blank=True)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("abjad-table", args=[self.pk])

    @cached_property
    def result(self) -> Result:
        return msgspec.json.decode(self.result_json, type=Result) if self.result_json else Result([])
