"""A project's authors."""

from django.db import transaction

from nlp.folders import death_year
from webapp.accounts.models import User
from webapp.projects.models import Project
from webapp.projects.policy import Permission, require
from webapp.projects.services import lock
from webapp.texts.models import Author


def author_named(project: Project, name: str, key: str = "", died: int | None = None) -> Author:
    """The author of that name, made if the project lacks him. A `key` comes from a file or folder, never a form."""
    name, key = " ".join(name.split())[:300], key[:300]
    found = project.authors.filter(name__iexact=name).first()
    if not found and key:
        found = project.authors.filter(key__iexact=key).order_by("pk").first()
    if found:
        return found
    defaults = {"key": key, "died": died if died and 0 < died < 2000 else death_year(key or name)}
    return project.authors.get_or_create(name=name, defaults=defaults)[0]


@transaction.atomic
def describe_author(user: User, author: Author, name: str, died: int | None) -> Author:
    """Giving an author another's name says that they are one person, and merges them."""
    require(user, Permission.EDIT, lock(author.project))
    name = " ".join(name.split())
    namesake = author.project.authors.filter(name__iexact=name).exclude(pk=author.pk).first()
    if namesake:
        author.manuscripts.update(author=namesake)
        namesake.died, namesake.atlas_id = namesake.died or died, namesake.atlas_id or author.atlas_id
        namesake.save()
        author.delete()
        return namesake
    author.name, author.died = name, died
    author.save(update_fields=["name", "died"])
    return author


def link_to_atlas(user: User, author: Author, atlas_id: str) -> None:
    require(user, Permission.EDIT, author.project)
    Author.objects.filter(pk=author.pk).update(atlas_id=atlas_id)


def forget_unused(project: Project) -> None:
    project.authors.filter(manuscripts=None).delete()
