"""A topic is known by its name, whichever scheme it comes from. In a project it is a label with a prefix."""

from dataclasses import dataclass

from nlp.hadith.topics.scheme import TOPICS
from nlp.messages import Message, _
from webapp.annotations.labels import label_for
from webapp.annotations.models import Label
from webapp.projects.models import Project
from webapp.wording import say

LONGEST_NAME = 90
LIKELY = 0.3
"""The probability below which a suggestion that nobody has reviewed is not counted under its topic."""

_BUILT_IN = {topic.english.lower(): topic for topic in TOPICS.values()}


@dataclass(frozen=True)
class Name:
    key: str
    """What models and `label_name` call it."""
    shown: str
    arabic: str = ""
    theme: str = ""


def tidy(text: str) -> str:
    return " ".join(text.split())[:LONGEST_NAME].strip()


def named(key: str, shown: str = "") -> Name:
    topic = _BUILT_IN.get(key.lower())
    return Name(key, shown or key, *((topic.arabic, topic.theme.english) if topic else ()))


def built_in() -> list[Name]:
    return [named(topic.english) for topic in TOPICS.values()]


def label_name(key: str) -> Message:
    return _("Topic: %(name)s", name=key)


PREFIX = str(label_name(""))


def of_label(label: Label) -> Name:
    """A label that has been renamed is shown by its new name."""
    return named(label.source.removeprefix(PREFIX), label.name.removeprefix(say(label_name(""))))


def claim_label(project: Project, name: Message) -> Label:
    """A label of that name that a person made by hand is taken over, since reports know theirs by `source`."""
    label = label_for(project, name)
    if not label.source:
        label.source = str(name)
        label.save(update_fields=["source"])
    return label


def in_project(project: Project) -> list[Name]:
    labels = project.labels.filter(source__startswith=PREFIX)
    return sorted(map(of_label, labels), key=lambda name: name.shown.lower())
