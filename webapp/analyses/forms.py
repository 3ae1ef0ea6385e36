"""The form that starts a run. It is built from the method's spec."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from nlp.specs import Method, Parameter, Question, Role, Value
from webapp.analyses.inputs import as_work, record_input
from webapp.forms import IdsField
from webapp.texts.models import Author, Manuscript
from webapp.wording import say

QUESTIONS: dict[Question, Any] = {
    "attribute": _("Who wrote this?"),
    "verify": _("Did this author write it?"),
    "explore": _("How do these texts compare in style?"),
    "compare": _("What wording do they share?"),
    "find": _("Find things in a text"),
}


@dataclass
class Picker:
    """A role with the texts that could fill it, in groups. The group without an author holds those in question."""

    role: Role
    groups: list[tuple[Author | None, list[Manuscript]]]
    ticked: set[int]


class RunForm(forms.Form):
    seed = forms.IntegerField(
        label=_("Seed"),
        initial=0,
        min_value=0,
        max_value=2**31 - 1,
        help_text=_("The same seed gives the same result."),
    )

    def __init__(self, method: Method, manuscripts: list[Manuscript], wanted: list[int], data: Any = None) -> None:
        """`wanted` are the texts that the user came from."""
        super().__init__(data)
        self.method, self.manuscripts = method, manuscripts
        self.wanted = [manuscript for manuscript in manuscripts if manuscript.pk in set(wanted)]
        self.fields |= {f"role-{role.name}": IdsField(required=False) for role in method.roles}
        self.fields |= {f"set-{parameter.name}": parameter_field(parameter) for parameter in method.parameters}
        if not self.is_bound:
            self.initial = {f"role-{role.name}": [each.pk for each in self._default(role)] for role in method.roles}
            self.initial |= {f"set-{name}": value for name, value in self._workable_choice().items()}

    def _offered(self, role: Role) -> list[Manuscript]:
        return [each for each in self.manuscripts if role.authorship != "secure" or each.secure_author]

    def pickers(self) -> list[Picker]:
        ticked = self.cleaned_data if self.is_bound else self.initial
        return [
            Picker(
                role,
                [
                    (author, list(texts))
                    for author, texts in groupby(self._offered(role), lambda each: each.secure_author)
                ],
                set(ticked.get(f"role-{role.name}", ())),
            )
            for role in self.method.roles
        ]

    def _workable_choice(self) -> dict[str, Value]:
        """If the defaults cannot run on the ticked texts, as with a project's only author, the last choice that can."""
        method = self.method
        inputs = {role.name: [as_work(record_input(each)) for each in self._default(role)] for role in method.roles}
        shown = [each for each in method.parameters if not each.advanced]
        choices: list[dict[str, Value]] = [
            {each.name: choice} for each in shown for choice in reversed(list(each.choices))
        ]
        return next((given for given in [{}, *choices] if not method.problems(inputs, method.settings(given))), {})

    def _default(self, role: Role) -> list[Manuscript]:
        long_enough = [each for each in self._offered(role) if each.version.words >= role.min_words]
        in_question = [each for each in self.manuscripts if not each.secure_author]
        questioned = self.wanted or (in_question if len(in_question) == 1 else [])
        if role.authorship == "questioned":
            return questioned
        if role is self.method.roles[0]:
            alone = len(self.method.roles) == 1 and len(long_enough) <= role.max_works
            # One text can be searched for things, but has nothing to be compared with.
            is_enough = len(self.wanted) >= (1 if self.method.question == "find" else max(role.min_works, 2))
            return self.wanted if is_enough or not alone else long_enough
        if role.authorship != "secure" or role is not self.method.roles[1]:
            return []
        others = [each for each in long_enough if each not in questioned]
        if not role.one_author:
            return others
        ascribed = {each.author for each in questioned if each.author} or {
            each.author for each in others if each.author
        }
        return [each for each in others if each.author in ascribed] if len(ascribed) == 1 else []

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
