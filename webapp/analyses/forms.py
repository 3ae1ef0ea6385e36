"""The form that starts a run. It is built from the method's spec."""

from typing import Any

from django import forms
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from nlp.specs import Method, Parameter, Question, Role, Value
from webapp.analyses.choosing import Choice
from webapp.forms import IdsField
from webapp.projects.models import Project
from webapp.wording import say

QUESTIONS: dict[Question, Any] = {
    "attribute": _("Who wrote this?"),
    "verify": _("Did this author write it?"),
    "explore": _("How do these texts compare in style?"),
    "compare": _("What wording do they share?"),
    "find": _("Find things in a text"),
}


class RunForm(forms.Form):
    seed = forms.IntegerField(
        label=_("Seed"),
        initial=0,
        min_value=0,
        max_value=2**31 - 1,
        help_text=_("The same seed gives the same result."),
    )

    def __init__(self, method: Method, project: Project, wanted: list[int], data: Any = None) -> None:
        """`wanted` are the texts that the user came from."""
        super().__init__(data)
        self.method, self.choice = method, Choice(method, project, set(wanted))
        self.fields |= {f"role-{role.name}": IdsField(required=False) for role in method.roles}
        self.fields |= {f"set-{parameter.name}": parameter_field(parameter) for parameter in method.parameters}
        if not self.is_bound:
            self.initial = {f"role-{role}": [each.pk for each in texts] for role, texts in self.choice.defaults.items()}
            self.initial |= {f"set-{name}": value for name, value in self.choice.workable_settings().items()}

    def pickers(self) -> list[tuple[Role, SafeString]]:
        ticked = self.cleaned_data if self.is_bound else self.initial
        return [(role, self.choice.boxes(role, set(ticked.get(f"role-{role.name}", ())))) for role in self.method.roles]

    def plain_fields(self) -> list[forms.BoundField]:
        return [self[f"set-{each.name}"] for each in self.method.parameters if not each.advanced]

    def advanced_fields(self) -> list[forms.BoundField]:
        return [*(self[f"set-{each.name}"] for each in self.method.parameters if each.advanced), self["seed"]]

    def chosen(self) -> dict[str, list[int]]:
        return {role.name: self.cleaned_data[f"role-{role.name}"] for role in self.method.roles}

    def parameters(self) -> dict[str, Value]:
        return {each.name: self.cleaned_data[f"set-{each.name}"] for each in self.method.parameters}


def parameter_field(parameter: Parameter) -> forms.Field:
    options: dict[str, Any] = {
        "label": say(parameter.label),
        "help_text": say(parameter.help),
        "initial": parameter.default,
    }
    if isinstance(parameter.default, bool):
        return forms.BooleanField(required=False, **options)
    if isinstance(parameter.default, str):
        return forms.ChoiceField(choices=[(value, say(label)) for value, label in parameter.choices.items()], **options)
    if parameter.bounds:
        options["min_value"], options["max_value"] = parameter.bounds
    return forms.IntegerField(**options) if isinstance(parameter.default, int) else forms.FloatField(**options)
