import os

import pytest
import schemathesis
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import reverse
from django.utils.timezone import now
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from rest_framework.throttling import UserRateThrottle

from nlp import methods
from tests.hadith_samples import as_csv, labelled
from tests.prose import markdown
from tests.web.access import ROLES, cases
from webapp.abjad.tables import add_table
from webapp.analyses.services import start_run
from webapp.annotations import assignments
from webapp.annotations.services import annotate
from webapp.api import reference, tokens
from webapp.api.models import Token
from webapp.archives.services import start_export
from webapp.hadith.models import Collection
from webapp.hadith.training import start_training
from webapp.publications.models import Publication
from webapp.texts.services import exclude

# The route, what its address names, the method, and the least role that may use it.
ROUTES = """
api-projects-detail             project     GET     viewer
api-projects-detail             project     PATCH   owner
api-projects-delete-for-good    project     POST    owner
api-projects-invite             project     POST    owner
api-members-detail              membership  GET     viewer
api-members-detail              membership  PUT     owner
api-members-detail              membership  DELETE  owner
api-jobs-detail                 job         GET     viewer
api-jobs-cancel                 job         POST    owner
api-jobs-resume                 job         POST    owner
api-uploads-list                -           FILES   reviewer
api-uploads-detail              upload      GET     viewer
api-manuscripts-detail          manuscript  GET     viewer
api-manuscripts-detail          manuscript  PATCH   reviewer
api-manuscripts-detail          manuscript  DELETE  reviewer
api-manuscripts-restore         manuscript  POST    reviewer
api-manuscripts-delete-for-good manuscript  POST    owner
api-manuscripts-original        manuscript  GET     viewer
api-authors-detail              author      GET     viewer
api-authors-detail              author      PATCH   reviewer
api-versions-detail             version     GET     viewer
api-versions-text               version     GET     viewer
api-versions-passages           version     GET     viewer
api-versions-pages              version     GET     viewer
api-versions-headings           version     GET     viewer
api-versions-asides             version     GET     viewer
api-versions-correct            version     POST    reviewer
api-exclusions-list             -           POST    reviewer
api-exclusions-detail           exclusion   GET     viewer
api-exclusions-detail           exclusion   DELETE  reviewer
api-search                      -           GET     viewer
api-runs-list                   -           POST    annotator
api-runs-detail                 run         GET     viewer
api-runs-detail                 run         DELETE  owner
api-runs-repeat                 run         POST    annotator
api-runs-inputs                 run         GET     viewer
api-runs-result                 run         GET     viewer
api-runs-shape                  shape       GET     viewer
api-annotations-list            -           POST    annotator
api-annotations-detail          annotation  GET     viewer
api-annotations-edit            annotation  POST    reviewer
api-annotations-decide          annotation  POST    reviewer
api-annotations-remove          annotation  POST    reviewer
api-annotations-restore         annotation  POST    reviewer
api-annotations-history         annotation  GET     viewer
api-annotations-replies         annotation  GET     viewer
api-annotations-replies         annotation  POST    annotator
api-annotations-decide-all      -           POST    reviewer
api-annotations-undo            -           POST    reviewer
api-annotations-export          -           GET     viewer
api-annotations-import-file     -           FILES   reviewer
api-labels-list                 -           POST    reviewer
api-labels-detail               label       GET     viewer
api-labels-detail               label       PATCH   reviewer
api-labels-detail               label       DELETE  reviewer
api-assignments-list            -           POST    owner
api-assignments-detail          assignment  GET     viewer
api-assignments-detail          assignment  DELETE  owner
api-assignments-finish          assignment  POST    annotator
api-assignments-open            assignment  POST    reviewer
api-assignments-status          assignment  GET     viewer
api-assignments-settle          assignment  POST    reviewer
api-assignments-accept-agreed   assignment  POST    reviewer
api-annotations-label-all       -           POST    annotator
api-versions-undo               version     POST    reviewer
api-runs-compare                pair        GET     viewer
api-collections-upload          -           FILES   reviewer
api-collections-cut             -           POST    reviewer
api-collections-copy            -           POST    reviewer
api-collections-detail          collection  GET     viewer
api-collections-detail          collection  DELETE  reviewer
api-collections-again           collection  POST    annotator
api-collections-export          collection  GET     viewer
api-collections-unread          collection  GET     viewer
api-reports-detail              report      GET     viewer
api-reports-analysis            report      GET     viewer
api-reports-boundary            report      POST    annotator
api-reports-propose             report      POST    annotator
api-reports-confirm             report      POST    reviewer
api-topic-models-list           -           POST    annotator
api-topic-models-detail         topic-model GET     viewer
api-topic-models-detail         topic-model DELETE  owner
api-topic-models-quality        topic-model GET     viewer
api-numeral-tables-list         -           POST    annotator
api-numeral-tables-detail       numeral-table GET   viewer
api-numeral-tables-detail       numeral-table DELETE owner
api-numeral-tables-result       numeral-table GET   viewer
api-publications-list           -           POST    owner
api-publications-detail         publication GET     viewer
api-publications-detail         publication DELETE  owner
api-publications-publish        publication POST    owner
api-publications-withdraw       publication POST    owner
api-archives-export             -           POST    owner
"""
EXAMPLES = int(os.environ.get("API_EXAMPLES", "4"))
LISTS = """
    projects members jobs uploads manuscripts authors versions exclusions runs annotations labels assignments
    publications collections reports topic-models numeral-tables
"""
IN_NO_PROJECT = {
    "api-methods",
    "api-atlas",
    "api-uploads-example",
    "api-reports-search",
    "api-notices-list",
    "api-notices-detail",
    "api-notices-read",
    # They are their maker's alone; see test_archives.py.
    *(f"api-archives-{name}" for name in ("list", "detail", "file", "import-file")),
    *(f"api-{name}-list" for name in LISTS.split()),
}


def client_of(user, is_read_only=False):
    return Client(headers={"Authorization": f"Bearer {tokens.issue(user, 'test', is_read_only)}"})


@pytest.fixture
def people(member):
    return {who: member(who if who in ROLES else None, f"The {who}") for who in (*ROLES, "outsider")}


@pytest.fixture
def rows(owner, project, corpus, upload, work, scheme, member, people):
    started = upload({"book": markdown("### | باب\n# قال زيد PageV01P001")})
    manuscript = started.outcomes.get().manuscript
    version = manuscript.version
    run = start_run(owner, project, methods.get("delta"), corpus)
    work()
    annotation = annotate(owner, version, 0, 3, "باب", scheme["Remark"])
    client_of(owner).post(
        f"/api/v1/annotations/{annotation.pk}/edit/", {"revision": 1, "note": "x"}, "application/json"
    )
    sheet = {"project": project.pk, "file": SimpleUploadedFile("mine.csv", as_csv(labelled(5)))}
    collection = Collection.objects.get(pk=client_of(owner).post("/api/v1/collections/upload/", sheet).json()["id"])
    work()
    model = start_training(owner, project, "Mine", "own", [collection.pk])
    archive = start_export(owner, project)
    work()
    found = {
        "archive": archive,
        "collection": collection,
        "report": collection.reports.first(),
        "topic-model": model,
        "numeral-table": add_table(owner, project, "Sines", [["ا ب ن"], ["ب ه لح"]]),
        "project": project,
        "membership": member("viewer", "Bystander").memberships.get(),
        "job": run.job,
        "author": manuscript.author,
        "upload": started,
        "manuscript": manuscript,
        "version": version,
        "exclusion": exclude(owner, version, 0, 3),
        "run": run,
        "annotation": annotation,
        "step": annotation.changes.latest("pk"),
        "label": scheme["Date"],
        "assignment": assignments.assign(owner, version, 0, 3, [people[role] for role in ROLES[1:]]),
        "publication": Publication.objects.create(slug="x", project=project, created_by=owner, published_at=now()),
    }
    return {name: row.pk for name, row in found.items()}


def wrong_api_answers(table, arguments, body, people):
    clients = {who: client_of(user) for who, user in people.items()} | {
        "stranger": Client(),
        "reader": client_of(people["owner"], True),
    }
    wrong = []
    for name, about, method, least in cases(table):
        address = reverse(name, args=arguments[about])
        for who, client in clients.items():
            with transaction.atomic():
                if method == "FILES":
                    files = {field: SimpleUploadedFile("a.txt", "باب".encode()) for field in ("files", "file")}
                    status = client.post(address, {"project": body["project"], **files}).status_code
                else:
                    kind = {} if method == "GET" else {"content_type": "application/json"}
                    sent = {
                        key: value for key, value in body.items() if method != "GET" or isinstance(value, int | str)
                    }
                    if name in ("api-annotations-export", "api-publications-list"):
                        sent = {key: value for key, value in sent.items() if key not in ("text", "manuscript")}
                    status = getattr(client, method.lower())(address, sent, **kind).status_code
                transaction.set_rollback(True)
            is_allowed = method == "GET" if who == "reader" else who in ROLES[ROLES.index(least) :]
            refusal = {"stranger": 401, "outsider": 404}.get(who, 403)
            if status not in ((200, 201, 204, 400) if is_allowed else (refusal,)):
                wrong.append((method, name, who, status))
    return wrong


def test_each_route_lets_in_the_roles_that_it_should(rows, people, corpus, owner):
    arguments = {name: [pk] for name, pk in rows.items()} | {
        "-": [],
        "pair": [rows["run"]] * 2,
        "shape": [rows["run"], 0, 1],
    }
    body = {name: rows[name] for name in ("project", "manuscript", "version", "label", "run", "step")} | {
        **{"name": "x", "role": "viewer", "title": "x", "authors": "x", "text": "قال", "q": "قال", "passage": 0},
        **{"start": 0, "end": 3, "quote": "باب", "revision": 2, "state": "accepted", "ids": [], "people": [owner.pk]},
        **{"matn_start": 0, "stamp": "", "topics": [], "teaching": "own", "collection_ids": [], "cells": [["ا"]]},
        **{"winners": [], "ranges": [], "inputs": corpus, "part": "csv", "extension": "csv"},
    }
    assert wrong_api_answers(ROUTES, arguments, body, people) == []


def test_lists_hold_only_ones_own_projects(rows, people):
    insider, outsider = client_of(people["viewer"], True), client_of(people["outsider"])
    for name in LISTS.split():
        assert insider.get(f"/api/v1/{name}/").json()["results"], name
        assert outsider.get(f"/api/v1/{name}/").json()["results"] == [], name


def test_lists_are_filtered_and_paged(corpus, owner):
    client, address, seen = client_of(owner), "/api/v1/manuscripts/?ascription=secure&page_size=4", []
    while address:
        page = client.get(address).json()
        address, seen = page["next"], [*seen, [each["id"] for each in page["results"]]]
    assert seen == [sorted(corpus["known"])[:4], sorted(corpus["known"])[4:]]


def test_a_stale_revision_is_a_conflict_and_a_private_note_is_not_found(rows, owner, people):
    client, address = client_of(owner), f"/api/v1/annotations/{rows['annotation']}/"
    assert client.post(f"{address}edit/", {"revision": 1, "note": "late"}, "application/json").status_code == 409
    assert (
        client.post(f"{address}edit/", {"revision": 2, "is_private": True}, "application/json").json()["revision"] == 3
    )
    assert client_of(people["owner"]).get(address).status_code == 404


def test_a_report_is_found_reviewed_and_exported(rows, owner):
    client, address = client_of(owner), f"/api/v1/reports/{rows['report']}/"
    report = client.get(address).json()
    found = client.get("/api/v1/reports/search/", {"q": " ".join(report["text"].split()[-3:])}).json()["results"]
    assert report in found
    review = {"matn_start": report["matn_start"], "stamp": report["stamp"], "topics": ["My own"]}
    confirmed = client.post(f"{address}confirm/", review, "application/json").json()
    assert [(each["topic"], each["state"]) for each in confirmed["topics"]] == [("My own", "accepted")]
    assert b"My own" in client.get(f"/api/v1/collections/{rows['collection']}/export/?extension=csv").getvalue()


def test_a_notice_is_for_its_reader_alone(rows, people):
    (notice,) = client_of(people["annotator"]).get("/api/v1/notices/").json()["results"]
    address = f"/api/v1/notices/{notice['id']}/read/"
    assert client_of(people["owner"]).post(address).status_code == 404
    assert client_of(people["annotator"]).post(address).json()["is_read"]


def test_a_token_is_shown_once_stored_hashed_and_revocable(browser):
    secret = browser.post("/account/tokens/", {"name": "script"}).context["secret"]
    assert secret not in browser.get("/account/tokens/").text + str(Token.objects.values().get())
    client = Client(headers={"Authorization": f"Bearer {secret}"})
    assert (client.get("/api/v1/methods/").status_code, browser.get("/api/v1/methods/").status_code) == (200, 401)
    browser.post(f"/account/tokens/{Token.objects.get().pk}/revoke/")
    assert client.get("/api/v1/methods/").status_code == 401


def test_too_many_requests_are_refused_with_the_time_to_wait(owner, monkeypatch):
    monkeypatch.setattr(UserRateThrottle, "rate", "2/minute", raising=False)
    client = client_of(owner)
    responses = [client.get("/api/v1/projects/") for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert int(responses[-1]["Retry-After"]) > 0


def test_schemathesis_finds_no_server_error(rows, owner, monkeypatch):
    """Generated requests, with real ids put in for half of them so that they get past the look-up."""
    monkeypatch.setattr(UserRateThrottle, "allow_request", lambda *args: True)
    from django.core.signals import request_finished, request_started
    from django.db import close_old_connections

    from webapp.wsgi import application

    # As Django's own test client does, since closing the connection would end the test's transaction.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    schema = schemathesis.openapi.from_dict(reference.document())
    headers = {"Authorization": f"Bearer {tokens.issue(owner, 'test', False)}", "Host": "testserver"}
    ids = {f"{name}s": pk for name, pk in rows.items()} | {"members": rows["membership"]}
    statuses = []
    for operation in (each.ok() for each in schema.get_all_operations()):
        modes = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

        @settings(
            max_examples=EXAMPLES,
            derandomize=True,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(st.one_of(modes), st.booleans())
        def check(case, is_real):
            if is_real and "id" in (case.path_parameters or {}):
                case.path_parameters["id"] = ids.get(case.path.split("/")[3], 1)
            for values in (case.body, case.query) if is_real else ():
                if isinstance(values, dict):
                    values.update({name: pk for name, pk in rows.items() if name in values and name != "author"})
            with transaction.atomic():
                statuses.append(case.call(app=application, headers=headers).status_code)
                transaction.set_rollback(True)
            assert statuses[-1] < 500, case.as_curl_command()

        check()
    assert {200, 201, 400, 404} <= set(statuses)
