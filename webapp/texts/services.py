"""Describing, trashing and restoring manuscripts, and leaving parts of them out of analysis."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from nlp.messages import InputError, _
from nlp.text import tokenise
from webapp.accounts.models import User
from webapp.projects.models import Project
from webapp.projects.policy import Permission, require
from webapp.projects.services import lock
from webapp.texts import places
from webapp.texts.authors import author_named, forget_unused
from webapp.texts.models import Ascription, Exclusion, Manuscript, Version

STALE_VERSION = _("Someone has corrected this text since you opened it. Open its newest version and try again.")


@transaction.atomic
def describe(user: User, project: Project, ids: Sequence[int], changes: Mapping[str, Any]) -> int:
    """Set the given details, with `author` as a name, on each of the manuscripts."""
    chosen = _chosen(user, project, ids)
    changes = dict(changes)
    if "author" in changes:
        changes["author"] = author_named(project, changes["author"]) if changes["author"] else None
    for manuscript in chosen.select_related("author"):
        if changes.get("ascription", manuscript.ascription) == Ascription.SECURE and not changes.get(
            "author", manuscript.author
        ):
            raise InputError(
                _("%(title)s needs an author's name before it can be marked secure.", title=manuscript.title)
            )
    count = chosen.update(**changes)
    forget_unused(project)
    return count


@transaction.atomic
def trash(user: User, project: Project, ids: Sequence[int]) -> int:
    return _chosen(user, project, ids).filter(trashed_at=None).update(trashed_at=Now())


@transaction.atomic
def restore(user: User, project: Project, ids: Sequence[int]) -> int:
    return _chosen(user, project, ids).update(trashed_at=None)


@transaction.atomic
def destroy(user: User, project: Project, ids: Sequence[int]) -> int:
    """Delete for good what is in the trash. Runs keep their results, and lose their links into these texts."""
    require(user, Permission.MANAGE, project)
    deleted = _chosen(user, project, ids).exclude(trashed_at=None).delete()[1]
    forget_unused(project)
    return deleted.get(Manuscript._meta.label, 0)


def _chosen(user: User, project: Project, ids: Sequence[int]) -> QuerySet[Manuscript]:
    require(user, Permission.EDIT, lock(project))
    if not ids:
        raise InputError(_("Tick at least one text first."))
    return project.manuscripts.filter(pk__in=ids)


def hold(manuscript_id: int) -> Manuscript:
    """The manuscript, which cannot be corrected until the transaction ends."""
    return Manuscript.objects.select_for_update(no_key=True).get(pk=manuscript_id)


def hold_current(version: Version) -> Manuscript:
    manuscript = hold(version.manuscript_id)
    if manuscript.current_id != version.pk:
        raise InputError(STALE_VERSION)
    return manuscript


@transaction.atomic
def exclude(user: User, version: Version, start: int, end: int, reason: str = "") -> Exclusion:
    """Ranges that overlap become one, so no word is counted as left out twice."""
    require(user, Permission.EDIT, version.manuscript.project)
    hold_current(version)
    if not 0 <= start < end <= version.length:
        raise InputError(_("The range must start before it ends, inside the text."))
    touched = list(version.exclusions.filter(start__lt=end, end__gt=start))
    start, end = min([start, *(each.start for each in touched)]), max([end, *(each.end for each in touched)])
    reason = "; ".join(dict.fromkeys(filter(None, [*(each.reason for each in touched), reason])))[:200]
    version.exclusions.filter(pk__in=[each.pk for each in touched]).delete()
    return version.exclusions.create(start=start, end=end, reason=reason, words=words_in(version, start, end))


def include(user: User, exclusion: Exclusion) -> None:
    require(user, Permission.EDIT, exclusion.version.manuscript.project)
    with transaction.atomic():
        hold_current(exclusion.version)
        exclusion.delete()


def words_in(version: Version, start: int, end: int) -> int:
    return len(tokenise(places.excerpts([(version.pk, start, end)])[0]))
