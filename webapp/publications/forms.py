from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from webapp.analyses.models import Run
from webapp.projects.models import Project
from webapp.publications.models import Publication
from webapp.texts.models import Manuscript
from webapp.wording import say


class SourceForm(forms.Form):
    run = forms.IntegerField(required=False)
    manuscript = forms.IntegerField(required=False)
    draft = forms.IntegerField(required=False)
    """A draft whose wording is to be changed."""


class DraftForm(forms.ModelForm):
    sections = forms.TypedMultipleChoiceField(
        label=_("The findings to publish"), coerce=int, widget=forms.CheckboxSelectMultiple
    )
    notes = forms.BooleanField(
        label=_("Include the annotations' notes"),
        required=False,
        help_text=_("Threads and private annotations never go out."),
    )
    texts = forms.TypedMultipleChoiceField(
        label=_("Texts to publish whole"),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Tick a text only if you may publish its edition. Of the others, only short excerpts go out."),
    )

    class Meta:
        model = Publication
        fields = ["title", "authors", "commentary", "audience", "expires_on", "previous"]
        labels = {"previous": _("A new version of")}
        help_texts = {
            "authors": _("One to a line, as “Family name, Given name”. A page for referees leaves them out."),
            "expires_on": _("Leave it empty for a link that does not expire."),
        }
        widgets = {
            "authors": forms.Textarea({"rows": 2}),
            "commentary": forms.Textarea({"rows": 6}),
            "audience": forms.RadioSelect,
            "expires_on": forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        }

    def __init__(self, project: Project, source: Run | Manuscript, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.source = source
        fields: dict[str, Any] = self.fields
        fields["previous"].queryset = project.publications.issued().order_by("-pk")
        fields["previous"].empty_label = _("Nothing: it is a new publication")
        sections = source.result.sections if isinstance(source, Run) and source.result else []
        if isinstance(source, Run):
            del fields["notes"]
            fields["texts"].choices = list(source.inputs.exclude(version=None).values_list("version", "title"))
        else:
            fields["texts"].choices = [(source.version.pk, source.title)]
        fields["sections"].choices = [(number, say(each.title) or source.title) for number, each in enumerate(sections)]
        fields["sections"].initial = list(range(len(sections)))[:12]
        if sum(bool(each.work) for each in sections) < 2:
            del fields["sections"]

    def arguments(self) -> dict[str, Any]:
        """For `services.draft`."""
        asked = dict(self.cleaned_data)
        choices = {name: asked.pop(name) for name in ("sections", "notes", "texts") if name in asked}
        return asked | {"choices": choices | {"run" if isinstance(self.source, Run) else "manuscript": self.source.pk}}


class WithdrawalForm(forms.Form):
    note = forms.CharField(label=_("Reason"), required=False, max_length=1000)


class GalleryForm(forms.Form):
    q = forms.CharField(required=False, max_length=200)
