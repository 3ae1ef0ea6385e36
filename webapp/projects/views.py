from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from webapp.accounts.adapter import SESSION_KEY
from webapp.forms import cleaned
from webapp.projects import invitations, services
from webapp.projects.forms import InvitationForm, ProjectForm, RoleForm
from webapp.projects.models import Invitation, Membership, Role
from webapp.projects.pages import render
from webapp.projects.policy import Permission, find, project_for, visible
from webapp.views import Request, refusal, site_url


def home(request: Request) -> HttpResponse:
    form = ProjectForm(request.POST or None)
    if form.is_valid():
        return redirect(services.create_project(request.user, **form.cleaned_data))
    memberships = (
        visible(request.user, Membership)
        .filter(user=request.user)
        .select_related("project")
        .annotate(texts=Count("project__manuscripts", filter=Q(project__manuscripts__trashed_at=None)))
        .order_by("-project__created_at")
    )
    return render(request, "projects/home.html", {"form": form, "memberships": memberships})


def settings(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk, Permission.MANAGE)
    form = ProjectForm(request.POST or None, initial={"name": project.name, "description": project.description})
    if form.is_valid():
        services.describe_project(request.user, project, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("project-settings", pk)
    return render(request, "projects/settings.html", {"project": project, "form": form, "tab": "settings"})


@require_POST
def delete(request: Request, pk: int) -> HttpResponse:
    services.delete_project(request.user, project_for(request.user, pk), request.POST.get("name", ""))
    messages.success(request, _("The project has been deleted."))
    return redirect("home")


def members(request: Request, pk: int) -> HttpResponse:
    project = project_for(request.user, pk)
    link = None
    if request.method == "POST":
        path = invitations.invite(request.user, project, **cleaned(InvitationForm(request.POST)))
        link = site_url(request) + path
    context = {
        "project": project,
        "tab": "members",
        "memberships": project.memberships.select_related("user").order_by("user__name"),
        "invitations": invitations.valid().filter(project=project).order_by("pk"),
        "roles": Role.choices,
        "form": InvitationForm(),
        "link": link,
    }
    return render(request, "projects/members.html", context)


@require_POST
def change_member(request: Request, pk: int) -> HttpResponse:
    membership = find(request.user, Membership, pk)
    role = None if "remove" in request.POST else cleaned(RoleForm(request.POST))["role"]
    services.set_role(request.user, membership, role)
    if role is None and membership.user == request.user:
        return redirect("home")
    messages.success(request, _("Saved."))
    return redirect("members", membership.project_id)


@require_POST
def withdraw_invitation(request: Request, pk: int) -> HttpResponse:
    invitation = find(request.user, Invitation, pk)
    invitations.withdraw(request.user, invitation)
    return redirect("members", invitation.project_id)


@login_not_required
def join(request: Request, token: str) -> HttpResponse:
    invitation = invitations.find(token)
    if invitation is None:
        return refusal(request, invitations.USED_UP, 404)
    if not request.user.is_authenticated:
        request.session[SESSION_KEY] = token
        if invitation.project is None:
            return redirect("account_signup")
    elif request.method == "POST":
        return redirect(invitations.accept(request.user, token) or "home")
    return render(request, "projects/join.html", {"invitation": invitation})
