"""The library's messages in the reader's language, and in the database."""

import re
import unicodedata
from typing import Any

import msgspec
from django.db import models
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext, ngettext

from nlp.messages import Message, format_value
from nlp.text import normalise


def say(label: Message | str) -> str:
    return label.render(gettext, ngettext) if isinstance(label, Message) else label


def say_html(label: Message | str) -> SafeString:
    """Names and titles are isolated, so that Arabic inside English, or the reverse, does not reorder the sentence."""
    if not isinstance(label, Message):
        return format_html("<bdi>{}</bdi>", label) if label not in ("", None) else SafeString()
    values = {
        name: format_value(value) if isinstance(value, int | float) else say_html(value)
        for name, value in label.values.items()
    }
    template = re.sub("`(.+?)`", r'<code dir="ltr">\1</code>', escape(label.translated(gettext, ngettext)))
    return mark_safe(template % values)


def folded(text: str) -> str:
    """For finding names and titles: blind to case, to the dots and bars of transliteration, and to Arabic spelling."""
    bare = "".join(
        character
        for character in unicodedata.normalize("NFKD", text)
        if unicodedata.category(character) not in ("Mn", "Lm")
    )
    return " ".join(normalise(word) or word for word in re.findall(r"\w+", bare.casefold()))


class MessageField(models.JSONField):
    """Holds a Message, or a plain string, or nothing."""

    def __init__(self, **options: Any) -> None:
        options.update(null=True, blank=True)
        super().__init__(**options)

    def get_prep_value(self, value: Any) -> Any:
        return msgspec.to_builtins(value) if isinstance(value, Message) else super().get_prep_value(value)

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return value and msgspec.json.decode(value, type=Message | str)
