"""Sentences for people, kept as template and values so that a stored result can be shown in any language.

The functions are named as gettext's so that `makemessages` finds the templates.
"""

from collections.abc import Callable

from msgspec import Struct


class Message(Struct, frozen=True, tag="message", omit_defaults=True):
    """A template in gettext's `%(name)s` form. A literal percent sign is written `%%`."""

    template: str
    values: "dict[str, str | int | float | Message]" = {}
    plural: str = ""

    def __str__(self) -> str:
        return self.render(lambda template: template, lambda one, many, count: one if count == 1 else many)

    def render(self, singular: Callable[[str], str], plural: Callable[[str, str, int], str]) -> str:
        """Fill the template after passing it through the given gettext and ngettext."""
        return self.translated(singular, plural) % {
            name: value.render(singular, plural) if isinstance(value, Message) else format_value(value)
            for name, value in self.values.items()
        }

    def translated(self, singular: Callable[[str], str], plural: Callable[[str, str, int], str]) -> str:
        count = self.values.get("count")
        return (
            plural(self.template, self.plural, count)
            if self.plural and isinstance(count, int)
            else singular(self.template)
        )


def format_value(value: str | int | float) -> str:
    """Whole numbers get thousands separators, so pass a year as a string."""
    if isinstance(value, str):
        return value
    return f"{value:,}" if isinstance(value, int) else f"{value:g}"


def _(template: str, /, **values: "str | int | float | Message") -> Message:
    return Message(template, values)


def ngettext(template: str, plural: str, count: int, /, **values: "str | int | float | Message") -> Message:
    """A sentence whose form depends on `%(count)s`."""
    return Message(template, {"count": count, **values}, plural)


class InputError(ValueError):
    """The input cannot be used. The message names the cause and, where there is one, the remedy."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message
