"""What pages of the apps beneath this one show of annotations, without those apps knowing of it."""

from django import template

from nlp import methods
from nlp.results import Label as Wording
from webapp.accounts.models import User
from webapp.annotations import labels, notices
from webapp.annotations.models import Assignment, Label
from webapp.projects.models import Project
from webapp.texts.models import Version

register = template.Library()
COUNTED_UP_TO = 99


@register.simple_tag
def unread(user: User, project: Project) -> int:
    return len(notices.inbox(user, project).filter(is_read=False).values_list("pk")[:COUNTED_UP_TO])


@register.simple_tag
def scheme(project: Project) -> list[Label]:
    return labels.scheme(project)


@register.simple_tag
def member_names(project: Project) -> list[str]:
    return list(project.memberships.order_by("user__name").values_list("user__name", flat=True))


@register.simple_tag
def my_assignments(user: User, version: Version) -> list[Assignment]:
    return list(version.assignments.filter(assignees__user=user, assignees__finished_at=None, opened_at=None))


@register.filter
def method_title(method_id: str) -> Wording:
    return next((method.title for method in methods.METHODS if method.id == method_id), method_id)
