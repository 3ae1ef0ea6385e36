from typing import Any

from django import forms
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

from webapp.accounts.models import User
from webapp.annotations.models import LONGEST_NOTE, Annotations, Label, State
from webapp.projects.models import Project
from webapp.projects.policy import ROLES, Permission
from webapp.texts.forms import OffsetField, TextSelect
from webapp.texts.models import Manuscript, Version


class NoteField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=LONGEST_NOTE, **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class ProjectForm(forms.Form):
    """Its choices of labels, texts, versions and people are the project's own."""

    def __init__(self, project: Project, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.project = project
        own = {
            Label: project.labels.all(),
            Manuscript: project.manuscripts.live().order_by("title"),
            Version: Version.objects.filter(manuscript__project=project),
            User: User.objects.filter(
                memberships__project=project, memberships__role__in=ROLES[Permission.ANNOTATE]
            ).order_by("name"),
        }
        for field in self.fields.values():
            if isinstance(field, forms.ModelChoiceField) and field.queryset is not None:
                field.queryset = own[field.queryset.model]


def one_of(model: Any, **options: Any) -> forms.ModelChoiceField:
    widget = TextSelect if model is Manuscript else None
    return forms.ModelChoiceField(model.objects.none(), widget=widget, **options)


class NewForm(ProjectForm):
    request_id = forms.UUIDField(required=False)
    start = OffsetField()
    end = OffsetField()
    quote = forms.CharField(strip=False)
    label = one_of(Label, label=_("Label"))
    note = NoteField(label=_("Note"), required=False)
    is_private = forms.BooleanField(required=False)


class ChangeForm(ProjectForm):
    """Whatever is done to one annotation. Each action reads the fields that it needs."""

    action = forms.ChoiceField(
        choices=[(name, name) for name in ("edit", "accept", "reject", "delete", "restore", "reply")]
    )
    request_id = forms.UUIDField(required=False)
    revision = OffsetField(required=False)
    label = one_of(Label, label=_("Label"), required=False)
    note = NoteField(label=_("Note"), required=False)
    value = forms.CharField(label=_("Reading"), required=False, max_length=200)
    is_private = forms.NullBooleanField()
    version = one_of(Version, required=False)
    start = OffsetField(required=False)
    end = OffsetField(required=False)
    quote = forms.CharField(required=False, strip=False)
    step = forms.IntegerField(required=False)
    text = NoteField(label=_("Reply"), required=False)

    def changes(self) -> dict[str, Any]:
        """Only what was sent, so that a form without a note does not empty it."""
        asked = self.cleaned_data
        changes = {name: asked[name] for name in ("label", "note", "value") if name in self.data}
        if asked["is_private"] is not None:
            changes["is_private"] = asked["is_private"]
        if asked["version"] and asked["quote"]:
            changes["span"] = (asked["version"], asked["start"] or 0, asked["end"] or 0, asked["quote"])
        return changes


class RangeForm(forms.Form):
    start = OffsetField()
    end = OffsetField()


class FilterForm(ProjectForm):
    label = one_of(Label, label=_("Label"), required=False, empty_label=_("Any label"))
    person = one_of(User, label=_("Person"), required=False, empty_label=_("Anyone"))
    text = one_of(Manuscript, label=_("Text"), required=False, empty_label=_("Any text"))
    origin = forms.ChoiceField(
        label=_("Origin"),
        required=False,
        choices=[("", _("People and runs")), ("human", _("People")), ("machine", _("Runs"))],
    )
    confidence = forms.IntegerField(
        label=_("Least confidence, per cent"),
        required=False,
        min_value=0,
        max_value=100,
        widget=forms.NumberInput({"placeholder": _("Confidence ≥")}),
    )

    def narrow(self, annotations: Annotations) -> Annotations:
        asked = self.cleaned_data
        trashed = Version.objects.filter(manuscript__project=self.project, manuscript__trashed_at__isnull=False)
        found = annotations.filter(project=self.project).exclude(version__in=trashed.values("pk"))
        if asked["label"]:
            found = found.filter(label=asked["label"])
        if asked["person"]:
            found = found.filter(created_by=asked["person"])
        if asked["text"]:
            found = found.filter(version__in=self._versions_of(asked["text"]))
        if asked["origin"]:
            found = found.filter(method="") if asked["origin"] == "human" else found.exclude(method="")
        if asked["confidence"] is not None:
            found = found.filter(certainty__range=(asked["confidence"] / 100, 1))
        return found

    def _versions_of(self, manuscript: Manuscript) -> list[int]:
        return [manuscript.version.pk]


class ListForm(FilterForm):
    show = forms.ChoiceField(
        label=_("State"),
        required=False,
        choices=[
            ("", _("Any state")),
            *State.choices,
            ("orphans", _("Orphans")),
            ("private", _("Private")),
            ("deleted", _("Deleted")),
        ],
    )

    def narrow(self, annotations: Annotations) -> Annotations:
        show = self.cleaned_data["show"]
        found = super().narrow(annotations).filter(is_deleted=show == "deleted")
        if show in State.values:
            return found.filter(state=show)
        return (
            found.filter(is_orphan=True)
            if show == "orphans"
            else found.filter(is_private=True)
            if show == "private"
            else found
        )

    def _versions_of(self, manuscript: Manuscript) -> list[int]:
        """Orphans lie on the older ones."""
        return list(manuscript.versions.values_list("pk", flat=True))


class StepForm(forms.Form):
    """Where the reviewer stands in the queue, or a reader in a list."""

    certainty = forms.FloatField(required=False)
    after = forms.IntegerField(required=False)
    newest = forms.IntegerField(required=False)


class LabelForm(forms.ModelForm):
    key = forms.CharField(
        label=_("Key"),
        required=False,
        max_length=1,
        validators=[RegexValidator("^[a-zA-Z0-9]$", _("Use a digit or a Latin letter."))],
    )

    class Meta:
        model = Label
        fields = ["name", "colour", "key", "description"]


class OccurrencesForm(ProjectForm):
    label = one_of(Label, label=_("Label"), empty_label=None)
    note = NoteField(label=_("Note"), required=False, widget=forms.TextInput)

    def spots(self) -> list[tuple[int, int, int]]:
        field = forms.RegexField(r"^[0-9]{1,15}(:[0-9]{1,9}){2}$")
        parts = (field.clean(value).split(":") for value in self.data.getlist("hit"))  # type: ignore[attr-defined]
        return [(int(version), int(start), int(end)) for version, start, end in parts]

    def clean(self) -> None:
        self.cleaned_data["spots"] = self.spots()


class AssignmentForm(ProjectForm):
    text = one_of(Manuscript, label=_("Text"))
    first_page = forms.CharField(
        label=_("From page"),
        required=False,
        max_length=100,
        help_text=_("As 15, or 2/15 with the volume. Leave both empty for the whole text."),
    )
    last_page = forms.CharField(label=_("To page"), required=False, max_length=100)
    at = forms.RegexField(r"^[0-9]{1,15}(:[0-9]{1,9}){2}$", required=False, widget=forms.HiddenInput)
    people = forms.ModelMultipleChoiceField(User.objects.none(), label=_("Who"), widget=forms.CheckboxSelectMultiple)
    is_blind = forms.BooleanField(
        label=_("Blind double annotation"),
        required=False,
        help_text=_("Two people, who see each other's work only when a reviewer opens it."),
    )
    instructions = forms.CharField(label=_("Instructions"), required=False, max_length=1000)


class ImportForm(ProjectForm):
    file = forms.FileField(label=_("A W3C Web Annotation file (JSON-LD)"))
    text = one_of(
        Manuscript,
        label=_("Text"),
        required=False,
        empty_label=_("Recognise it from the file"),
        help_text=_("Choose one for a file from another program, or if the text has changed since."),
    )
