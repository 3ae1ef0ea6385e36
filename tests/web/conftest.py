"""Tests of the services and pages, on a private Postgres. Jobs are carried out by calling `work`."""

import pytest
from django.test import Client

from tests.prose import prose
from webapp.accounts.models import User
from webapp.annotations import labels
from webapp.jobs import attempts
from webapp.jobs.models import Job
from webapp.local import postgres
from webapp.projects.models import Membership
from webapp.projects.services import create_project
from webapp.texts.importing import start_upload


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    with postgres.running():
        yield


@pytest.fixture(autouse=True)
def _database(db):
    pass


@pytest.fixture
def work():
    def perform_all():
        for pk in Job.objects.filter(state="queued").order_by("pk").values_list("pk", flat=True):
            attempts.perform(pk)

    return perform_all


@pytest.fixture
def owner():
    return User.objects.create(email="owner@example.org", name="Owner")


@pytest.fixture
def project(owner):
    return create_project(owner, "Inquiry")


@pytest.fixture
def member(project):
    def add(role, name=None):
        name = name or (role or "outsider").title()
        user = User.objects.create(email=f"{name.lower().replace(' ', '.')}@example.org", name=name)
        if role:
            Membership.objects.create(project=project, user=user, role=role)
        return user

    return add


@pytest.fixture
def as_user():
    def sign_in(user):
        client = Client()
        client.force_login(user)
        return client

    return sign_in


@pytest.fixture
def browser(as_user, owner):
    """Django's test client, signed in as the owner."""
    return as_user(owner)


@pytest.fixture
def upload(owner, project, work):
    def send(files, **details):
        encoded = [(path, data.encode() if isinstance(data, str) else data) for path, data in files.items()]
        started = start_upload(owner, project, encoded, details)
        work()
        started.job.refresh_from_db()
        assert started.job.is_done, started.job.error
        return started

    return send


@pytest.fixture
def add_text(upload):
    def add(text, title="Text", **details):
        outcome = upload({f"{title}.txt": text}, **details).outcomes.get()
        assert not outcome.problem, outcome.problem
        return outcome.manuscript

    return add


@pytest.fixture
def corpus(upload, project):
    """Two works each by three authors, and a questioned text by the second. Gives the ids for each role."""
    files = {f"{author}/{author}{n}.txt": prose(author, seed=n) for author in "ABC" for n in (1, 2)}
    upload(files | {"Questioned.txt": prose("B", seed=3)})
    secure = project.manuscripts.filter(ascription="secure").values_list("pk", flat=True)
    return {"questioned": [project.manuscripts.get(title="Questioned").pk], "known": list(secure)}


@pytest.fixture
def scheme(project):
    return {label.name: label for label in labels.scheme(project)}
