from collections import Counter
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import Count, Prefetch, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from webapp.accounts import resets
from webapp.accounts.models import User
from webapp.accounts.policy import require_admin
from webapp.forms import cleaned
from webapp.jobs.models import ACTIVE, Job, State
from webapp.jobs.services import cancel_as_admin
from webapp.oversight import people, storage, work
from webapp.oversight.forms import AccountChangeForm, SearchForm, SiteInvitationForm
from webapp.projects import invitations
from webapp.projects.models import Membership, Project, Role
from webapp.projects.policy import visible
from webapp.views import Request, site_url

LISTED = 50
View = Callable[..., HttpResponse]


def for_admins(view: View) -> View:
    """A page may show a one-time link, so the browser keeps none."""

    @wraps(view)
    def guarded(request: Request, **arguments: Any) -> HttpResponse:
        require_admin(request.user)
        return view(request, **arguments)

    return never_cache(guarded)


def _page(request: Request, rows: Any) -> Page[Any]:
    return Paginator(rows, LISTED).get_page(request.GET.get("page"))


def _owned_bytes(users: list[User]) -> Counter[int]:
    sizes, owned = storage.by_project(), Counter[int]()
    for user, project in Membership.objects.filter(user__in=users, role=Role.OWNER).values_list("user", "project"):
        owned[user] += sizes[project].total()
    return owned


@for_admins
def users(request: Request) -> HttpResponse:
    link = None
    if request.method == "POST":
        link = site_url(request) + invitations.invite_to_site(request.user, **cleaned(SiteInvitationForm(request.POST)))
    sought = cleaned(SearchForm(request.GET))["q"]
    found = User.objects.accounts().filter(Q(name__icontains=sought) | Q(email__icontains=sought))
    page = _page(request, found.annotate(projects=Count("memberships")).order_by("-is_active", "name", "pk"))
    owned = _owned_bytes(list(page))
    context = {
        "tab": "users",
        "q": sought,
        "page": page,
        "rows": [(person, owned[person.pk]) for person in page],
        "invitations": invitations.to_site().order_by("pk"),
        "form": SiteInvitationForm(),
        "link": link,
    }
    return render(request, "oversight/users.html", context)


@for_admins
def account(request: Request, pk: int) -> HttpResponse:
    person = get_object_or_404(User.objects.accounts(), pk=pk)
    link = site_url(request) + resets.issue(person, by=request.user) if request.method == "POST" else None
    context = {
        "tab": "users",
        "person": person,
        "bytes": _owned_bytes([person])[person.pk],
        "projects": person.memberships.count(),
        "link": link,
        "hours": resets.HOURS,
    }
    return render(request, "oversight/account.html", context)


@for_admins
@require_POST
def change_account(request: Request, pk: int) -> HttpResponse:
    person, change = (
        get_object_or_404(User.objects.accounts(), pk=pk),
        cleaned(AccountChangeForm(request.POST))["change"],
    )
    if change in ("open", "close"):
        people.set_active(request.user, person, change == "open")
    else:
        people.set_admin(request.user, person, change == "appoint")
    messages.success(request, _("Saved."))
    gave_up_office = person == request.user and change in ("close", "dismiss")
    return redirect("home") if gave_up_office else redirect("admin-account", pk)


@for_admins
@require_POST
def withdraw_invitation(request: Request, pk: int) -> HttpResponse:
    invitations.withdraw(request.user, get_object_or_404(invitations.to_site(), pk=pk))
    return redirect("admin-users")


@for_admins
def room(request: Request) -> HttpResponse:
    sizes = storage.by_project()
    ids = Project.objects.order_by("pk").values_list("pk", flat=True)
    page = _page(request, sorted(ids, key=lambda pk: -sizes[pk].total()))
    owners = Prefetch("memberships", Membership.objects.filter(role=Role.OWNER).select_related("user"), "owners")
    projects = Project.objects.prefetch_related(owners).in_bulk(list(page))
    database, used = storage.database_size(), sum(size.total() for size in sizes.values())
    context = {
        "tab": "storage",
        "database": database,
        "used": used,
        "rest": max(database - used, 0),
        "kinds": storage.KINDS.values(),
        "page": page,
        "rows": [
            (projects[pk], sizes[pk].total(), [sizes[pk][kind] for kind in storage.KINDS])
            for pk in page
            if pk in projects
        ],
    }
    return render(request, "oversight/storage.html", context)


@for_admins
def jobs(request: Request) -> HttpResponse:
    page = _page(request, work.listed().filter(state__in=ACTIVE).order_by("-state", "pk"))
    context = {
        "tab": "jobs",
        "queues": work.queues(),
        "workers": work.workers(),
        "page": page,
        "rows": [(job, work.KINDS.get(job.kind, job.kind)) for job in page],
    }
    return render(request, "oversight/jobs.html", context)


@for_admins
@require_POST
def cancel(request: Request, pk: int) -> HttpResponse:
    cancel_as_admin(request.user, get_object_or_404(Job, pk=pk))
    return redirect("admin-jobs")


@for_admins
def failures(request: Request) -> HttpResponse:
    page = _page(request, work.listed().filter(state=State.FAILED).order_by("-finished_at", "-pk"))
    own = set(visible(request.user, Project).values_list("pk", flat=True))

    def reason(job: Job) -> Any:
        may_read = job.project_id in own if job.project_id else job.created_by == request.user
        return job.error if may_read else work.discreet_reason(job)

    rows = [(job, work.KINDS.get(job.kind, job.kind), reason(job)) for job in page]
    return render(request, "oversight/failures.html", {"tab": "failures", "page": page, "rows": rows})
