from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from nlp.messages import InputError
from webapp.accounts.models import User
from webapp.projects import invitations, services
from webapp.projects.models import Invitation

FIELDS = {"name": "Newcomer", "email": "New@Example.org", "password1": "a long enough phrase"}


def test_nobody_signs_up_without_an_invitation(client):
    assert b"By invitation only" in client.post("/account/new/", FIELDS).content
    assert not User.objects.exists()


def test_the_first_link_makes_an_admin_and_is_not_offered_again(client):
    stale, link = invitations.first_account_path(), invitations.first_account_path()
    assert client.get(stale).status_code == 404
    client.get(link)
    client.post("/account/new/", FIELDS)
    assert User.objects.get().is_admin
    assert invitations.first_account_path() is None


def test_an_invitation_gives_its_role_and_works_once(owner, project):
    link = invitations.invite(owner, project, "reviewer")
    first, second = Client(), Client()
    for client in (first, second):
        client.get(link)
    first.post("/account/new/", FIELDS)
    second.post("/account/new/", FIELDS | {"email": "other@example.org"})
    assert list(project.memberships.order_by("pk").values_list("user__name", "role")) == [
        ("Owner", "owner"),
        ("Newcomer", "reviewer"),
    ]
    assert not User.objects.get(name="Newcomer").is_admin
    assert (
        Client().post("/account/sign-in/", {"login": "NEW@example.org", "password": FIELDS["password1"]}).status_code
        == 302
    )


def test_someone_with_an_account_joins_by_the_link(owner, project, member, as_user, browser):
    link = invitations.invite(owner, project, "viewer")
    browser.post(link)
    outsider = member(None)
    as_user(outsider).post(link)
    assert outsider.memberships.get().role == "viewer"
    assert owner.memberships.get().role == "owner"


def test_an_old_link_is_refused_and_no_token_is_stored(owner, project, client):
    link = invitations.invite(owner, project, "viewer")
    assert link.split("/")[2] not in str(Invitation.objects.values().get())
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.get(link).status_code == 404


def test_the_last_owner_cannot_leave(owner, project, member):
    with pytest.raises(InputError, match="needs an owner"):
        services.set_role(owner, owner.memberships.get(), None)
    second = member("owner", "Second")
    link = invitations.invite(owner, project, "owner")
    services.set_role(second, owner.memberships.get(), None)
    assert Client().get(link).status_code == 404


def test_repeated_wrong_passwords_lock_the_account_for_a_while(client, owner):
    owner.set_password("the right phrase")
    owner.save()
    for _ in range(5):
        client.post("/account/sign-in/", {"login": owner.email, "password": "wrong"})
    assert (
        b"Too many" in client.post("/account/sign-in/", {"login": owner.email, "password": "the right phrase"}).content
    )


def test_pages_carry_a_strict_policy(client):
    policy = client.get("/account/sign-in/")["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
