"""A project's scheme of labels."""

from collections import Counter

from django.db import transaction
from django.db.models import Q

from nlp.messages import InputError, Message, _
from webapp.accounts.models import User
from webapp.annotations.models import Colour, Label
from webapp.projects.models import Project
from webapp.projects.policy import Permission, require
from webapp.projects.services import lock
from webapp.wording import say

STARTER_SET = (
    (_("Person"), Colour.BLUE),
    (_("Place"), Colour.GREEN),
    (_("Date"), Colour.ORANGE),
    (_("Book title"), Colour.VIOLET),
    (_("Qur'an quotation"), Colour.TEAL),
    (_("Hadith"), Colour.PINK),
    (_("Verse"), Colour.BROWN),
    (_("Doubtful reading"), Colour.RED),
    (_("Remark"), Colour.YELLOW),
)


def scheme(project: Project) -> list[Label]:
    """A project gets the starter set when its labels are first needed."""
    if labels := list(Label.objects.filter(project=project)):
        return labels
    starters = (
        Label(project=project, name=say(name), colour=colour, key=str(number), source=name.template)
        for number, (name, colour) in enumerate(STARTER_SET, 1)
    )
    Label.objects.bulk_create(starters, ignore_conflicts=True)
    return list(Label.objects.filter(project=project))


def _names(name: Message | str) -> tuple[str, str]:
    source, shown = (" ".join(text.split())[:100] for text in (str(name), say(name)))
    return source, shown


def label_of(project: Project, name: Message | str) -> Label | None:
    """The label that a method or an imported file means, whatever it is called now."""
    source, shown = _names(name)
    return project.labels.filter(source=source).first() or project.labels.filter(name__iexact=shown).first()


def label_for(project: Project, name: Message | str, colour: str = "", description: str = "") -> Label:
    """As `label_of`, but added to the scheme if it lacks it."""
    labels = scheme(project)
    if found := label_of(project, name):
        return found
    source, shown = _names(name)
    used = Counter(label.colour for label in labels)
    colour = colour if colour in Colour.values else min(Colour.values, key=used.__getitem__)
    defaults = {"colour": colour, "source": source, "description": description[:500]}
    return Label.objects.get_or_create(project=project, name=shown, defaults=defaults)[0]


@transaction.atomic
def save_label(user: User, label: Label, name: str, colour: str, key: str, description: str) -> Label:
    require(user, Permission.REVIEW, lock(label.project))
    label.name, label.colour, label.key, label.description = " ".join(name.split()), colour, key.lower(), description
    clashes = Q(name__iexact=label.name) | (Q(key=label.key) if key else Q())
    if other := label.project.labels.filter(clashes).exclude(pk=label.pk).first():
        raise InputError(_("The label “%(label)s” already has that name or key.", label=other.name))
    label.save()
    return label


@transaction.atomic
def delete_label(user: User, label: Label) -> None:
    require(user, Permission.REVIEW, lock(label.project))
    if label.annotations.exists():
        raise InputError(
            _("“%(label)s” is in use, if only in private or deleted annotations. Rename it instead.", label=label.name)
        )
    if label.project.labels.count() == 1:
        raise InputError(_("A project needs at least one label."))
    label.delete()
