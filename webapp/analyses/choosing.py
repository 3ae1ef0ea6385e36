"""The texts that a run's form offers for each role, and those that it ticks unasked.

A project may hold thousands, so they are plain rows here, and their boxes are written without a template.
"""

from functools import cached_property
from html import escape
from itertools import groupby
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext

from nlp.specs import Method, Role, Value
from nlp.text import tokenise
from nlp.works import Author, Work
from webapp.projects.models import Project
from webapp.texts.models import Ascription

_TRIED = 50


class Text(NamedTuple):
    pk: int
    title: str
    words: int
    ascribed_to: int | None
    author: Author | None
    """None unless the ascription is secure."""


class Choice:
    def __init__(self, method: Method, project: Project, wanted: set[int]) -> None:
        named = project.authors.values_list("pk", "name", "died", "atlas_id")
        authors = {pk: Author(name, died, atlas_id) for pk, name, died, atlas_id in named}
        rows = project.manuscripts.listed().values_list("pk", "title", "current__words", "author", "ascription")
        secure = Ascription.SECURE.value
        self.method = method
        self.texts = [
            Text(pk, title, words, author, authors.get(author) if ascription == secure else None)
            for pk, title, words, author, ascription in rows
        ]
        self.wanted = [each for each in self.texts if each.pk in wanted]

    def _offered(self, role: Role) -> list[Text]:
        return [each for each in self.texts if each.author] if role.authorship == "secure" else self.texts

    @cached_property
    def defaults(self) -> dict[str, list[Text]]:
        return {role.name: self._default(role) for role in self.method.roles}

    def _default(self, role: Role) -> list[Text]:
        long_enough = [each for each in self._offered(role) if each.words >= role.min_words]
        in_question = [each for each in self.texts if not each.author]
        questioned = self.wanted or next((own for own in (in_question, self.texts) if len(own) == 1), [])
        if role.authorship == "questioned":
            return questioned
        if role is self.method.roles[0]:
            alone = len(self.method.roles) == 1 and len(long_enough) <= role.max_works
            # One text can be searched for things, but has nothing to be compared with.
            is_enough = len(self.wanted) >= (1 if self.method.question == "find" else max(role.min_works, 2))
            return self.wanted if is_enough or not alone else long_enough
        if role.authorship != "secure" or role is not self.method.roles[1]:
            return []
        asked = {each.pk for each in questioned}
        others = [each for each in long_enough if each.pk not in asked]
        if not role.one_author:
            return others
        ascribed = {each.ascribed_to for each in questioned} - {None} or {each.ascribed_to for each in others}
        return [each for each in others if each.ascribed_to in ascribed] if len(ascribed) == 1 else []

    def workable_settings(self) -> dict[str, Value]:
        """If the defaults cannot run on the ticked texts, as with a project's only author, the last choice that can."""
        method = self.method
        choices: list[dict[str, Value]] = [
            {each.name: choice}
            for each in method.parameters
            if not each.advanced
            for choice in reversed(list(each.choices))
        ]
        if not choices:
            return {}
        inputs = {role.name: self._stand_ins(role) for role in method.roles}
        return next((given for given in [{}, *choices] if not method.problems(inputs, method.settings(given))), {})

    def _stand_ins(self, role: Role) -> list[Work]:
        """Enough of the ticked texts to try the settings on, or made-up ones while none is ticked. None is read."""
        texts = self.defaults[role.name] or [Text(-n, "", role.min_words, None, None) for n in range(role.min_works)]
        return [
            Work(f"{role.name} {each.pk}", each.title, each.author, each.words, lambda: tokenise(""))
            for each in texts[:: len(texts) // _TRIED + 1]
        ]

    @cached_property
    def _labels(self) -> dict[int, str]:
        return {each.pk: f"<bdi>{escape(each.title)}</bdi> <small>{each.words:,}</small>" for each in self.texts}

    def boxes(self, role: Role, ticked: set[int]) -> SafeString:
        """Grouped by author. The group without one holds the texts in question."""
        kind = "checkbox" if role.max_works > 1 or not role.min_works else "radio"
        box = f'<label class="option"><input type="{kind}" name="role-{escape(role.name)}" value='
        tick_all = '<input type="checkbox" data-all> ' if role.max_works > 1 else ""
        parts, labels = [], self._labels
        for author, texts in groupby(self._offered(role), lambda each: each.author):
            name = escape(author.name) if author else ""
            heading = f"<bdi>{name}</bdi>" if author else escape(gettext("Disputed or unknown"))
            parts.append(f'<div data-group data-name="{name}"><label class="group">{tick_all}{heading}</label>')
            parts += [
                f'{box}"{each.pk}"{" checked" * (each.pk in ticked)}> {labels[each.pk]}</label>' for each in texts
            ]
            parts.append("</div>")
        return mark_safe("".join(parts))
