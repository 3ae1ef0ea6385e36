from html import escape
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _

from webapp.forms import IdsField
from webapp.texts.models import Ascription, Manuscript

LONGEST_TEXT = 2**31 - 1000
AUTHOR_WIDGET = forms.TextInput({"list": "authors", "autocomplete": "off"})


class OffsetField(forms.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=LONGEST_TEXT, **options)


class TextSelect(forms.Select):
    """For a choice among a project's texts. Django's own renders a template for each, and there may be thousands."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        choices: Any = self.choices
        empty, chosen = choices.field.empty_label, str(value)
        rows = [*([] if empty is None else [("", str(empty))]), *choices.queryset.values_list("pk", "title")]
        options = (
            f'<option value="{pk}"{" selected" * (str(pk) == chosen)}>{escape(title)}</option>' for pk, title in rows
        )
        attributes = flatatt(self.build_attrs(self.attrs, attrs))
        return format_html('<select name="{}"{}>{}</select>', name, attributes, mark_safe("".join(options)))


class UploadForm(forms.Form):
    author = forms.CharField(
        label=_("Author"),
        required=False,
        max_length=300,
        widget=AUTHOR_WIDGET,
        help_text=_("Leave this empty to take each author from the file, or from the folder that it is in."),
    )
    ascription = forms.ChoiceField(
        label=_("Authorship"),
        choices=Ascription.choices,
        help_text=_("Only secure works stand for their author. A text with no author's name is marked unknown."),
    )


class PasteForm(UploadForm):
    title = forms.CharField(label=_("Title"), max_length=500)
    text = forms.CharField(
        label=_("Text"), strip=False, widget=forms.Textarea({"dir": "rtl", "lang": "ar", "class": "arabic", "rows": 4})
    )
    author = forms.CharField(label=_("Author, if known"), required=False, max_length=300, widget=AUTHOR_WIDGET)
    field_order = ["title", "text", "author", "ascription"]


class ManuscriptForm(forms.ModelForm):
    author = forms.CharField(label=_("Author"), required=False, max_length=300, widget=AUTHOR_WIDGET)
    field_order = ["title", "author", "ascription"]

    class Meta:
        model = Manuscript
        fields = ["title", "ascription", "shelfmark", "date", "edition"]


class FilterForm(forms.Form):
    q = forms.CharField(required=False, max_length=200)
    ascription = forms.ChoiceField(required=False, choices=[("", _("Any authorship")), *Ascription.choices])


class SelectionForm(FilterForm):
    """The ticked texts, or with `all`, every text that the filter lets through."""

    text = IdsField(required=False)
    all = forms.BooleanField(required=False)


class BulkForm(forms.Form):
    """Only the details whose box is ticked are changed, so that one can be emptied too."""

    use_required_attribute = False

    change = forms.MultipleChoiceField(
        label=_("Details to change"),
        choices=[(name, name) for name in ("author", "ascription", "shelfmark", "date", "edition")],
    )
    author = forms.CharField(label=_("Author"), required=False, max_length=300, widget=AUTHOR_WIDGET)
    ascription = forms.ChoiceField(label=_("Authorship"), choices=Ascription.choices)
    shelfmark = forms.CharField(label=_("Shelfmark"), required=False, max_length=500)
    date = forms.CharField(label=_("Date"), required=False, max_length=500)
    edition = forms.CharField(label=_("Edition"), required=False, max_length=500)


class AuthorForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=300, help_text=_("Give another author's name to merge the two."))
    died = forms.IntegerField(label=_("Year of death (AH)"), required=False, min_value=1, max_value=1999)


class PlaceForm(forms.Form):
    """Where the reader opens: at a range, a page, or a passage."""

    at = forms.RegexField(r"^[0-9]{1,9}(-[0-9]{1,9})?$", required=False, label=_("Where"))
    volume = forms.CharField(required=False, max_length=100)
    page = forms.CharField(required=False, max_length=100)
    passage = OffsetField(required=False)


class ExclusionForm(forms.Form):
    start = OffsetField()
    end = OffsetField()
    reach = forms.CharField(required=False)
    """`before` takes in all the text before the range, and `after` all that follows it."""
    reason = forms.CharField(label=_("Reason"), required=False, max_length=200)


class CorrectionForm(forms.Form):
    text = forms.CharField(
        label=_("The passage"),
        strip=False,
        widget=forms.Textarea({"dir": "rtl", "lang": "ar", "class": "arabic", "rows": 16}),
    )
    note = forms.CharField(label=_("What you corrected, and on what evidence"), required=False, max_length=500)


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=1000)
    affixes = forms.ChoiceField(
        required=False,
        choices=[
            ("particles", _("With attached particles")),
            ("pronouns", _("With particles and pronouns")),
            ("none", _("The exact word")),
        ],
    )
    after = forms.RegexField(r"^[0-9]{1,12}(\.[0-9]{1,9}){2}$", required=False)
    part = forms.ChoiceField(required=False, choices=[(name, name) for name in ("spread", "csv", "xlsx")])
