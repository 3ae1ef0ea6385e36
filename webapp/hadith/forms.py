from typing import Any

from django import forms
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from nlp.hadith.specs import Trainer
from nlp.sheets import Layout
from nlp.specs import Value
from nlp.text.search import Query
from webapp.analyses.forms import RunForm, parameter_field
from webapp.forms import IdsField
from webapp.hadith import sheets, topics, training
from webapp.hadith.models import Collection, Sheet, Teaching
from webapp.hadith.reviewing import DOUBTS
from webapp.jobs.models import State
from webapp.projects.models import Project
from webapp.texts.forms import OffsetField, TextSelect
from webapp.texts.models import Manuscript

MOST_TOPICS = 30
FIELDS = {
    "text": _("Text of the report"),
    "id": _("Id or number"),
    "isnad": _("Isnad"),
    "english": _("English translation"),
    "collection": _("Book"),
    "chapter": _("Chapter"),
    "topic": _("Your own topic"),
    "grade": _("Grade"),
    "grade_source": _("Who gave the grade"),
}


def _id_field(**options: Any) -> forms.IntegerField:
    return forms.IntegerField(min_value=1, max_value=2**62, required=False, **options)


def _model_field(project: Project) -> forms.ModelChoiceField:
    return forms.ModelChoiceField(
        project.topic_trainings.filter(job__state=State.DONE).only("name", "project", "job").order_by("-pk"),
        label=_("Suggest topics with"),
        required=False,
        empty_label=_("The built-in model"),
    )


class PasteForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=200)
    text = forms.CharField(
        label=_("Reports"),
        strip=False,
        widget=forms.Textarea({"dir": "rtl", "lang": "ar", "class": "arabic", "rows": 3}),
        help_text=_("One on each line, or with an empty line between them, or cells copied from a spreadsheet."),
    )
    is_running = forms.BooleanField(label=_("They run on: cut wherever a chain opens"), required=False)


class CutForm(forms.Form):
    def __init__(self, project: Project, data: Any = None) -> None:
        super().__init__(data)
        uncut = Manuscript.objects.live().filter(project=project, collection=None).order_by("title")
        self.fields["manuscript"] = forms.ModelChoiceField(uncut, label=_("Text"), empty_label=None, widget=TextSelect)


class ColumnsForm(forms.Form):
    name = forms.CharField(label=_("Name of the collection"), max_length=500)
    grader = forms.CharField(
        label=_("Source of the grades"),
        required=False,
        max_length=200,
        help_text=_("For rows that do not say who gave theirs. Left empty, it is this file."),
    )

    def __init__(self, project: Project, sheet: Sheet, data: Any = None) -> None:
        initial = {"name": sheet.collection.name, "header": 0 if sheet.header is None else sheet.header + 1}
        super().__init__(data, initial=initial | sheet.columns | {"grader": sheet.grade_source})
        self.sheet = sheet
        self.fields["header"] = forms.IntegerField(
            label=_("Row of the headings"), help_text=_("0 if there is none."), min_value=0, max_value=len(sheet.sample)
        )
        typed = str(self["header"].value())
        number = int(typed) if typed.isdecimal() and len(typed) < 9 and int(typed) <= len(sheet.sample) else 0
        self.header = number - 1 if number else None
        names = sheet.sample[self.header or 0]
        choices = [
            (column, f"{sheets.column_letter(column)}: \u2068{Truncator(name).chars(30)}\u2069")
            for column, name in enumerate(names)
        ]
        for field, label in FIELDS.items():
            self.fields[field] = forms.TypedChoiceField(
                label=label, choices=[("", "—"), *choices], coerce=int, empty_value=None, required=field == "text"
            )
        self.fields["training"] = _model_field(project)

    def column_fields(self) -> list[forms.BoundField]:
        return [self[field] for field in FIELDS]

    def layout(self) -> Layout:
        """As far as the form makes sense, so that the preview follows every choice."""
        chosen = {field: self.cleaned_data.get(field) for field in FIELDS} if self.is_bound else self.sheet.columns
        columns = {field: column for field, column in chosen.items() if column is not None}
        return sheets.layout_of(self.sheet.sample, self.header, columns)

    def clean(self) -> None:
        for field in FIELDS:
            if field != "text" and self.cleaned_data.get(field, -1) == self.cleaned_data.get("text", -2):
                self.add_error(field, gettext("This column is the text already."))


class RunAgainForm(forms.Form):
    def __init__(self, collection: Collection, data: Any = None) -> None:
        super().__init__(data, initial={"training": collection.training_id})
        assert collection.project
        self.fields["training"] = _model_field(collection.project)


class FindForm(forms.Form):
    """Which reports a list shows."""

    q = forms.CharField(required=False, max_length=500)
    collection = _id_field()
    chapter = _id_field()
    book = forms.CharField(required=False, max_length=sheets.LONGEST_BOOK)
    topic = forms.CharField(required=False, max_length=100)
    theme = forms.CharField(required=False, max_length=100)
    state = forms.ChoiceField(
        required=False,
        choices=[
            ("", _("Reviewed or not")),
            ("uncertain", _("With an uncertain suggestion")),
            ("waiting", _("Waiting for review")),
            ("reviewed", _("Reviewed")),
            ("unplaced", _("No likely topic")),
        ],
    )
    after = forms.RegexField(r"^[0-9]{1,18}\.[0-9]{1,10}$", required=False)

    def query(self) -> Query | None:
        return Query(self.cleaned_data["q"], "particles") if self.cleaned_data["q"] else None


class CopyForm(FindForm):
    """The ticked reports of the library, or with `all` or no tick, every one that the list holds."""

    report = IdsField(required=False)
    all = forms.BooleanField(required=False)
    project = forms.IntegerField(label=_("Project"), min_value=1, max_value=2**62)
    name = forms.CharField(label=_("Name"), max_length=500)


class BoundaryForm(forms.Form):
    at = OffsetField()
    length = OffsetField()


class ConfirmForm(forms.Form):
    matn_start = OffsetField()
    stamp = forms.CharField(required=False)
    topic = forms.Field(widget=forms.MultipleHiddenInput, required=False)

    def clean_topic(self) -> list[str]:
        name = forms.CharField(max_length=topics.LONGEST_NAME, required=False)
        if len(self.cleaned_data["topic"] or ()) > MOST_TOPICS:
            raise forms.ValidationError(gettext("A report may have %(limit)s topics.") % {"limit": MOST_TOPICS})
        return [name.clean(each) for each in self.cleaned_data["topic"] or ()]


class QueueForm(forms.Form):
    """Where a reviewer stands in the queue."""

    doubt = forms.ChoiceField(required=False, choices=[(name, name) for name in DOUBTS])
    certainty = forms.FloatField(required=False)
    after = _id_field()
    report = _id_field()


class TermForm(forms.Form):
    topic = forms.CharField(required=False, max_length=100)
    term = forms.CharField(required=False, max_length=100)


class TrainingForm(forms.Form):
    """Its settings are built from the trainer's spec."""

    name = forms.CharField(label=_("Name of the model"), max_length=200)
    teaching = forms.ChoiceField(label=_("Learn from"), choices=Teaching.choices, widget=forms.RadioSelect)
    with_library = forms.BooleanField(
        label=_("Also learn the built-in topics from the six books"),
        required=False,
        help_text=_("For reports reviewed under the built-in topics, which alone are seldom enough. It takes minutes."),
    )
    seed = RunForm.base_fields["seed"]

    def __init__(self, project: Project, trainer: Trainer, data: Any = None, initial: Any = None) -> None:
        super().__init__(data, initial=initial)
        self.trainer = trainer
        self.fields["collections"] = forms.ModelMultipleChoiceField(
            training.teachers(project).order_by("project", "pk"),
            label=_("In these collections"),
            widget=forms.CheckboxSelectMultiple,
        )
        self.fields |= {f"set-{parameter.name}": parameter_field(parameter) for parameter in trainer.parameters}

    def plain_fields(self) -> list[forms.BoundField]:
        return [self[f"set-{each.name}"] for each in self.trainer.parameters if not each.advanced]

    def advanced_fields(self) -> list[forms.BoundField]:
        return [*(self[f"set-{each.name}"] for each in self.trainer.parameters if each.advanced), self["seed"]]

    def parameters(self) -> dict[str, Value]:
        return {each.name: self.cleaned_data[f"set-{each.name}"] for each in self.trainer.parameters}
