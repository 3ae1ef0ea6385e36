"""The admin's pages, the reset of a password, and the limits on signing in."""

import re
from datetime import timedelta
from ipaddress import ip_network

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from nlp.messages import InputError, _
from tests.prose import prose
from webapp import environment
from webapp.accounts import resets
from webapp.accounts.models import PLACEHOLDER_DOMAIN, PasswordReset, User
from webapp.api import tokens
from webapp.jobs.handlers import HANDLERS
from webapp.jobs.models import Job, Queue, Worker
from webapp.oversight import people, storage, urls, work
from webapp.projects import invitations
from webapp.projects.models import Invitation
from webapp.projects.services import create_project

IN_NO_PROJECT = {pattern.name for pattern in urls.urlpatterns} | {"password-reset"}
PAGES = ["/admin/", "/admin/storage/", "/admin/jobs/", "/admin/failures/"]
OLD, NEW = "the old long phrase", "a new and longer phrase"
NEWCOMER = {"name": "Newcomer", "email": "new@example.org", "password1": NEW}


@pytest.fixture
def admin():
    return User.objects.create(email="admin@example.org", name="Keeper", is_admin=True)


@pytest.fixture
def desk(admin, as_user):
    return as_user(admin)


@pytest.fixture
def owner(owner):
    owner.set_password(OLD)
    owner.save()
    return owner


@pytest.fixture
def add_job(owner, project):
    return lambda **fields: Job.objects.create(
        **{"project": project, "created_by": owner, "kind": "run", "queue": "cpu"} | fields
    )


def link_in(response):
    return re.search(r'id="link"[^>]* value="http://testserver([^"]+)"', response.text)[1]


def change(client, user, what):
    return client.post(reverse("admin-account-change", args=[user.pk]), {"change": what})


def sign_in(email, password, **meta):
    return Client().post("/account/sign-in/", {"login": email, "password": password}, **meta)


def is_signed_in(client):
    return client.get("/").status_code == 200


# Who may look


@pytest.mark.parametrize("pattern", urls.urlpatterns, ids=lambda pattern: pattern.name)
def test_only_an_admin_finds_these_pages(pattern, admin, desk, owner, browser, client, add_job):
    invitations.invite_to_site(admin)
    about = {"job": add_job().pk, "invitation": Invitation.objects.get().pk, "account": owner.pk}
    address = reverse(pattern.name, args=[pk for word, pk in about.items() if f"{word}-" in f"{pattern.name}-"])
    fields = {"change": "appoint"}
    assert (browser.get(address).status_code, browser.post(address, fields).status_code) == (404, 404)
    assert client.post(address, fields).url.startswith("/account/sign-in/")
    assert desk.post(address, fields).status_code in (200, 302)


def test_only_an_admin_is_shown_the_way(desk, browser):
    assert ("/admin/" in desk.get("/").text, "/admin/" in browser.get("/").text) == (True, False)


def test_an_admin_sees_nothing_of_what_is_in_a_project(desk, owner, project, add_text, add_job):
    text = add_text(prose("A"), title="Confidential")
    told = _("Cannot use %(text)s: %(why)s", text=text.title, why=_("“%(word)s” is %(size)s", word=text.title, size=7))
    add_job(state="failed", error=told)
    add_job(state="failed", error=text.title)
    add_job(state="failed", error=told, project=None, kind="project-import")
    add_job(state="running", stage=told)
    pages = {page: desk.get(page).text for page in (*PAGES, f"/admin/users/{owner.pk}/")}
    assert [page for page, html in pages.items() if text.title in html] == []
    assert "Cannot use <bdi>[…]</bdi>: “<bdi>[…]</bdi>” is 7" in pages["/admin/failures/"]
    assert desk.get(text.get_absolute_url()).status_code == 404


def test_an_admin_who_is_a_member_reads_the_whole_reason(admin, desk, add_job):
    add_job(state="failed", error=_("Cannot use %(text)s", text="Mine"), project=create_project(admin, "Own"))
    assert "Mine" in desk.get("/admin/failures/").text


def test_names_stay_text(admin, desk, owner, project, add_job):
    markup = "<i>x</i>"
    User.objects.update(name=markup)
    type(project).objects.update(name=markup)
    invitations.invite_to_site(admin, markup)
    add_job()
    add_job(state="failed")
    pages = [desk.get(page) for page in (*PAGES, f"/admin/users/{owner.pk}/")]
    pages += [Client().get("/account/sign-in/"), Client().get(resets.issue(owner, by=admin))]
    assert [(markup in page.text, "&lt;i&gt;x" in page.text) for page in pages] == [(False, True)] * len(pages)


def test_more_users_projects_and_jobs_take_no_more_queries(desk, member, add_job):
    def queries_with(names):
        for name in names:
            user = member(None, name)
            for state in ("queued", "failed"):
                add_job(created_by=user, project=create_project(user, name), state=state)
        with CaptureQueriesContext(connection) as asked:
            assert [desk.get(page).status_code for page in PAGES] == [200] * len(PAGES)
        return len(asked)

    assert queries_with("A") == queries_with("BCDE")


# Accounts


def test_users_are_listed_and_found(desk, owner, project, add_text):
    add_text(prose("A"))
    [(person, size)] = desk.get("/admin/", {"q": "OWNER@"}).context["rows"]
    assert (person, person.projects, size) == (owner, 1, storage.by_project()[project.pk].total())


def test_a_name_from_an_imported_project_is_no_account(desk):
    named = User.objects.create(email=f"1@{PLACEHOLDER_DOMAIN}", name="Stranger", is_active=False)
    assert named.name not in desk.get("/admin/").text
    assert change(desk, named, "open").status_code == 404


def test_a_closed_account_is_shut_out_with_its_tokens_and_links(admin, desk, owner, project, browser):
    bearer = {"Authorization": f"Bearer {tokens.issue(owner, 'script', True)}"}
    links = [invitations.invite(owner, project, "owner"), resets.issue(owner, by=admin)]
    change(desk, owner, "close")
    assert not is_signed_in(browser)
    assert Client().get("/api/v1/projects/", headers=bearer).status_code == 401
    assert sign_in(owner.email, OLD).url == "/account/inactive/"
    assert desk.post(f"/admin/users/{owner.pk}/").status_code == 422
    change(desk, owner, "open")
    assert sign_in(owner.email, OLD).url == "/"
    assert [Client().get(link).status_code for link in links] == [404, 404]


@pytest.mark.parametrize("step", [people.set_admin, people.set_active])
def test_the_last_admin_stays(step, admin, owner):
    User.objects.create(email="former@example.org", name="Former", is_admin=True, is_active=False)
    with pytest.raises(InputError, match="needs an admin"):
        step(admin, admin, False)
    assert list(User.objects.admins()) == [admin]
    people.set_admin(admin, owner, True)
    step(admin, admin, False)
    assert list(User.objects.admins()) == [owner]


def test_an_admins_links_end_with_the_office(admin, desk, owner, browser):
    change(desk, owner, "appoint")
    links = [link_in(desk.post("/admin/")), link_in(desk.post(f"/admin/users/{owner.pk}/"))]
    change(browser, admin, "dismiss")
    assert desk.get("/admin/").status_code == 404
    assert [Client().get(link).status_code for link in links] == [404, 404]


def test_an_invitation_to_the_site_makes_one_plain_account(desk, browser, owner, client):
    link = link_in(desk.post("/admin/", {"note": "A visitor"}))
    # Neither a restart nor someone who has an account uses it up.
    assert invitations.first_account_path() is None
    browser.post(link)
    client.get(link)
    client.post("/account/new/", NEWCOMER)
    assert not User.objects.get(name="Newcomer").memberships.exists()
    assert User.objects.admins().count() == 1
    assert Client().get(link).status_code == 404


def test_an_admin_withdraws_invitations_to_the_site_but_not_to_a_project(admin, desk, owner, project):
    invitations.invite(owner, project, "viewer")
    invitations.invite_to_site(admin)
    for invitation in Invitation.objects.all():
        desk.post(reverse("admin-invitation-withdraw", args=[invitation.pk]))
    assert Invitation.objects.get().project == project


# A forgotten password


def test_a_reset_link_works_once_and_signs_the_old_sessions_out(desk, owner, browser, client):
    tokens.issue(owner, "script", True)
    link = link_in(desk.post(f"/admin/users/{owner.pk}/"))
    assert link.split("/")[-2] not in str(PasswordReset.objects.values().get())
    assert "too short" in client.post(link, {"password": "short"}).text
    assert is_signed_in(browser)
    client.post(link, {"password": NEW})
    assert (is_signed_in(client), is_signed_in(browser), owner.tokens.count()) == (True, False, 0)
    assert [sign_in(owner.email, password).status_code for password in (OLD, NEW)] == [200, 302]
    assert Client().post(link, {"password": OLD}).status_code == 404
    assert "with a link from <bdi>Keeper</bdi>" in client.get("/account/").text


def test_a_reset_link_ends_with_time_a_newer_link_or_a_remembered_password(admin, owner, browser, client):
    first, second = resets.issue(owner, by=admin), resets.issue(owner, by=None)
    assert [client.get(link).status_code for link in (first, second)] == [404, 200]
    PasswordReset.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.get(second).status_code == 404
    third = resets.issue(owner, by=admin)
    browser.post("/account/password/", {"oldpassword": OLD, "password1": NEW, "password2": NEW})
    assert client.get(third).status_code == 404


def test_the_sign_in_page_says_whom_to_ask(admin, client, monkeypatch):
    page = client.get("/account/sign-in/").text
    assert ("ask <bdi>Keeper</bdi>" in page, admin.email in page) == (True, False)
    monkeypatch.setattr(environment, "CONTACT", "the help desk")
    assert "ask <bdi>the help desk</bdi>" in client.get("/account/sign-in/").text


# Wrong passwords


@pytest.fixture
def proxies(monkeypatch):
    monkeypatch.setattr(environment, "PROXIES", [ip_network("127.0.0.1"), ip_network("10.0.0.0/24")])


def is_locked(email, **meta):
    return "Too many failed" in sign_in(email, OLD, **meta).text


def test_five_wrong_passwords_lock_one_account_from_anywhere_for_five_minutes(owner, monkeypatch):
    for number in range(5):
        assert not is_locked(owner.email)
        sign_in(owner.email.upper(), "wrong", REMOTE_ADDR=f"192.0.2.{number}")
    assert (is_locked(owner.email), is_locked("other@example.org")) == (True, False)
    later = timezone.now().timestamp() + 301
    monkeypatch.setattr("time.time", lambda: later)
    assert not is_locked(owner.email)


def test_behind_a_proxy_ten_wrong_passwords_lock_out_their_sender_only(owner, proxies):
    for number in range(10):
        # The first address is the visitor's own claim, and the last is a second proxy.
        sign_in(f"{number}@example.org", "wrong", HTTP_X_FORWARDED_FOR=f"198.51.100.{number}, 192.0.2.1, 10.0.0.9")
    assert is_locked(owner.email, HTTP_X_FORWARDED_FOR="192.0.2.1")
    assert not is_locked(owner.email, HTTP_X_FORWARDED_FOR="192.0.2.2")


@pytest.mark.parametrize("has_proxies", [False, True])
def test_forwarded_headers_count_only_from_a_proxy(owner, has_proxies, request):
    if has_proxies:
        request.getfixturevalue("proxies")
    direct = {"REMOTE_ADDR": "192.0.2.1" if has_proxies else "127.0.0.1", "HTTP_X_FORWARDED_PROTO": "https"}
    for number in range(10):
        answer = sign_in(f"{number}@example.org", "wrong", HTTP_X_FORWARDED_FOR=f"198.51.100.{number}", **direct)
    assert not answer.wsgi_request.is_secure()
    assert is_locked(owner.email, HTTP_X_FORWARDED_FOR="198.51.100.99", **direct)


def test_a_garbled_forwarded_address_counts_as_the_proxys(owner, proxies):
    assert sign_in(owner.email, OLD, HTTP_X_FORWARDED_FOR="unknown").wsgi_request.META["REMOTE_ADDR"] == "127.0.0.1"


# Storage, queues and workers


def test_storage_is_put_down_to_the_project_that_takes_it(desk, owner, project, add_text):
    empty = create_project(owner, "Empty")
    add_text(prose("A", 30_000))
    page = desk.get("/admin/storage/").context
    (first, size, _parts), last = page["rows"]
    assert (first, last[:2]) == (project, (empty, 0))
    assert len(prose("A", 30_000)) < size < page["database"]


def test_queues_and_workers_are_shown_and_a_job_is_cancelled(desk, add_job):
    now = timezone.now()
    Worker.objects.create(name="lab:1", queue="gpu", device="cuda: NVIDIA L4", seen_at=now)
    Worker.objects.create(name="gone:2", queue="cpu", seen_at=now - timedelta(hours=1))
    whole = add_job(queue="gpu", state="running")
    add_job(queue="gpu", whole=whole, number=1, state="running", heartbeat_at=now, worker="lab:1")
    oldest, _next = add_job(), add_job()
    page = desk.get("/admin/jobs/")
    cpu, gpu, _imports = page.context["queues"]
    assert (cpu["workers"], cpu["waiting"], cpu["oldest"]) == (0, 2, oldest.created_at)
    assert (gpu["workers"], gpu["waiting"], gpu["running"]) == (1, 0, 1)
    assert page.context["workers"] == [{"name": "lab:1", "queue": "gpu", "device": "cuda: NVIDIA L4", "job": whole.pk}]
    assert "No worker answers on the queue <bdi>cpu</bdi>" in page.text
    desk.post(reverse("admin-job-cancel", args=[whole.pk]))
    assert set(Job.objects.filter(queue="gpu").values_list("state", flat=True)) == {"cancelled"}


def test_every_kind_of_job_and_every_queue_has_a_name():
    assert (set(work.KINDS), set(work.PURPOSES)) == (set(HANDLERS), set(Queue))
