"""A topic is known by its name, whichever scheme it comes from. In a project it is a label with a prefix."""

from dataclasses import dataclass, replace

from django.utils.translation import get_language

from nlp.hadith.topics.scheme import THEMES, TOPICS, Theme, Topic
from nlp.messages import Message, _
from webapp.annotations.labels import label_for
from webapp.annotations.models import Label
from webapp.projects.models import Project

LONGEST_NAME = 90
LIKELY = 0.3
"""The probability below which a suggestion that nobody has reviewed is not counted under its topic."""

_BUILT_IN = {topic.english.lower(): topic for topic in TOPICS.values()}


@dataclass(frozen=True)
class Name:
    """Of a topic or a theme."""

    key: str
    """What models, labels and addresses call it."""
    shown: str
    translation: str = ""
    """A built-in one is shown in Arabic or in English, as the page is, and this is the other."""
    theme: "Name | None" = None


def reads_arabic() -> bool:
    return (get_language() or "").startswith("ar")


def _in_both(key: str, entry: Topic | Theme, theme: Name | None = None) -> Name:
    names = (entry.arabic, entry.english) if reads_arabic() else (entry.english, entry.arabic)
    return Name(key, *names, theme)


def tidy(text: str) -> str:
    return " ".join(text.split())[:LONGEST_NAME].strip()


def named(key: str) -> Name:
    topic = _BUILT_IN.get(key.lower())
    return _in_both(key, topic, _in_both(topic.theme.id, topic.theme)) if topic else Name(key, key)


def built_in() -> list[Name]:
    return [named(topic.english) for topic in TOPICS.values()]


def themes() -> list[Name]:
    return [_in_both(theme.id, theme) for theme in THEMES.values()]


def keys_in(theme: str) -> list[str]:
    return [topic.english for topic in TOPICS.values() if topic.theme.id == theme]


def label_name(key: str) -> Message:
    return _("Topic: %(name)s", name=key)


PREFIX = str(label_name(""))


def of_label(label: Label) -> Name:
    """A label that has been renamed is shown by its new name. Its prefix is in the language of whoever made it."""
    name = named(label.source.removeprefix(PREFIX))
    return name if label.name.endswith(f": {name.key}") else replace(name, shown=label.name.removeprefix(PREFIX))


def claim_label(project: Project, name: Message) -> Label:
    """A label of that name that came from a person or a file is taken over, since reports know theirs by `source`."""
    label = label_for(project, name)
    if label.source != str(name) and not (label.source.startswith(PREFIX) and str(name).startswith(PREFIX)):
        label.source = str(name)
        label.save(update_fields=["source"])
    return label


def in_project(project: Project) -> list[Name]:
    labels = project.labels.filter(source__startswith=PREFIX)
    return sorted(map(of_label, labels), key=lambda name: name.shown.lower())
