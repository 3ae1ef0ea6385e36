"""Drafting, publishing and withdrawing."""

import secrets
from collections.abc import Mapping
from datetime import date
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from nlp.messages import InputError, _
from webapp.accounts.models import User
from webapp.jobs.models import Queue
from webapp.jobs.services import submit
from webapp.projects.models import Project
from webapp.projects.policy import ROLES, Permission, permissions, require, visible
from webapp.publications import freezing
from webapp.publications.models import Audience, Publication

# No letter that is mistaken for another in print.
_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"
# An address that is not listed must not be found by trying.
_SLUG_LENGTHS = {Audience.LISTED: 7, Audience.UNLISTED: 12, Audience.REFEREES: 26}


def within_reach(user: User) -> QuerySet[Publication]:
    """Those of the user's projects, and their own whose project is gone. A draft is for its project's owners."""
    managed = Q(project__in=user.memberships.filter(role__in=ROLES[Permission.MANAGE]).values("project"))
    shared = Q(pk__in=visible(user, Publication.objects.issued()).values("pk"))
    return Publication.objects.filter(managed | shared | Q(project=None, created_by=user))


def may_manage(user: User, publication: Publication) -> bool:
    if publication.project is None:
        return publication.created_by == user
    return Permission.MANAGE in permissions(user, publication.project)


@transaction.atomic
def draft(
    user: User,
    project: Project,
    choices: Mapping[str, Any],
    title: str,
    authors: str = "",
    commentary: str = "",
    audience: str = Audience.UNLISTED,
    expires_on: date | None = None,
    previous: Publication | None = None,
) -> Publication:
    """Nobody but the project's owners sees a draft."""
    require(user, Permission.MANAGE, project)
    is_anonymous = audience == Audience.REFEREES
    if not is_anonymous and not authors.strip():
        raise InputError(_("Name at least one author, so that the page can be cited."))
    if expires_on and (not is_anonymous or expires_on < timezone.localdate()):
        raise InputError(_("Only a link for referees can expire, and not in the past."))
    if previous and (previous.project != project or previous.published_at is None):
        raise InputError(_("A new version must follow a page that this project has published."))
    if previous and is_anonymous != (previous.audience == Audience.REFEREES):
        raise InputError(_("A page for referees and a public one cannot link to each other. Publish it on its own."))
    publication = Publication(
        slug=new_slug(audience),
        project=project,
        created_by=user,
        choices=dict(choices),
        title=" ".join(title.split()),
        authors="" if is_anonymous else authors,
        commentary=commentary,
        audience=audience,
        expires_on=expires_on,
        previous=previous,
        number=previous.number + 1 if previous else 1,
    )
    # Refuses what cannot be published before a job is queued.
    freezing.gather(publication)
    publication.job = submit(user, project, "publication", Queue.IMPORTS)
    publication.save()
    return publication


def new_slug(audience: str) -> str:
    return "".join(secrets.choice(_ALPHABET) for _letter in range(_SLUG_LENGTHS[Audience(audience)]))


def _require_manager(user: User, publication: Publication) -> None:
    if not may_manage(user, publication):
        raise PermissionDenied


def publish(user: User, publication: Publication) -> None:
    """Makes public exactly the parts that the preview showed."""
    _require_manager(user, publication)
    if not publication.is_ready:
        raise InputError(_("The preview is not ready yet."))
    Publication.objects.filter(pk=publication.pk, published_at=None).update(published_at=Now())


@transaction.atomic
def discard(user: User, publication: Publication) -> None:
    _require_manager(user, publication)
    if not Publication.objects.filter(pk=publication.pk, published_at=None).delete()[0]:
        raise InputError(_("A published page cannot be deleted, since it may be cited. Withdraw it instead."))
    if publication.job:
        publication.job.delete()


@transaction.atomic
def withdraw(user: User, publication: Publication, note: str = "") -> None:
    """The address keeps a notice with the title, the authors and the reason. All else is deleted."""
    if not (user.is_admin and publication.published_at):
        _require_manager(user, publication)
    standing = Publication.objects.issued().filter(pk=publication.pk, withdrawn_at=None)
    if standing.update(withdrawn_at=Now(), withdrawal_note=note, commentary="", search_text="", findings={}):
        publication.parts.all().delete()
