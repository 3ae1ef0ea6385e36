"""For the cards on pages that belong to the apps beneath this one."""

from django import template
from django.db.models import QuerySet

from webapp.accounts.models import User
from webapp.archives import services
from webapp.archives.models import Archive
from webapp.projects.models import Project

register = template.Library()


@register.simple_tag
def own_archives(user: User, project: Project | None = None) -> QuerySet[Archive]:
    """The user's export of the project or, without one, their latest imports."""
    return services.own(user).filter(job__project=project).order_by("-pk")[:5]


@register.filter
def sealed_assignments(project: Project) -> int:
    return project.assignments.filter(is_blind=True, opened_at=None).count()
