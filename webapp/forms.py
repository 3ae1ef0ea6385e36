"""What all forms share."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting

from nlp.messages import InputError, _


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def cleaned(form: forms.BaseForm) -> Mapping[str, Any]:
    """The values of a form that has no page of its own on which to show errors."""
    for name, errors in form.errors.items():
        label = form[name].label if name in form.fields else ""
        raise InputError(_("%(field)s: %(problem)s", field=str(label), problem=str(errors[0])))
    return form.cleaned_data


class IdsField(forms.Field):
    """The ticked rows of a list. The service that takes them checks whose they are."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[int]:
        return list(dict.fromkeys(forms.IntegerField(min_value=1, max_value=2**62).clean(item) for item in value or ()))
