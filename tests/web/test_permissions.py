"""Who may use each route. A route that is missing here fails the last test."""

import pytest
from django.urls import get_resolver
from django.utils.timezone import now

from nlp import methods
from tests.prose import markdown
from tests.web import test_api as api
from tests.web import test_archives as archives
from tests.web import test_oversight as oversight
from tests.web import test_rounds as rounds
from tests.web.abjad import test_routes as abjad
from tests.web.access import cases, wrong_answers
from tests.web.hadith import test_routes as hadith
from webapp.analyses.services import repeat_run, start_run
from webapp.annotations import assignments
from webapp.annotations.services import annotate
from webapp.projects import invitations
from webapp.publications.models import Publication
from webapp.texts.services import exclude

# The route, what its address names, the method, and the least role that may use it.
ROUTES = """
project             project     GET   viewer
project-settings    project     GET   owner
project-settings    project     POST  owner
project-delete      project     POST  owner
members             project     GET   viewer
members             project     POST  owner
member-change       membership  POST  owner
invitation-withdraw invitation  POST  owner
job                 job         GET   viewer
job-cancel          job         POST  owner
job-resume          job         POST  owner
texts-describe      project     POST  reviewer
texts-analyse       project     POST  annotator
texts-trash         project     POST  reviewer
trash               project     GET   viewer
trash               project     POST  reviewer
authors             project     GET   viewer
author-names        project     GET   viewer
author              author      GET   viewer
author              author      POST  reviewer
author-proposals    author      GET   viewer
author-link         author      POST  reviewer
texts-add           project     GET   reviewer
texts-add           project     POST  reviewer
example-retry       project     POST  reviewer
upload              upload      GET   viewer
manuscript          manuscript  GET   viewer
manuscript-details  manuscript  GET   viewer
manuscript-details  manuscript  POST  reviewer
manuscript-preview  manuscript  GET   viewer
manuscript-original manuscript  GET   viewer
manuscript-search   manuscript  GET   viewer
project-search      project     GET   viewer
versions            manuscript  GET   viewer
version             version     GET   viewer
passage             passage     GET   viewer
passage-correct     passage     GET   reviewer
passage-correct     passage     POST  reviewer
version-undo        version     POST  reviewer
contents            version     GET   viewer
set-aside           version     GET   viewer
version-text        version     GET   viewer
exclude             version     POST  reviewer
exclude-section     heading     POST  reviewer
include             exclusion   POST  reviewer
runs                project     GET   viewer
run-new             project     GET   annotator
run-new             project     POST  annotator
run                 run         GET   viewer
run-record          run         GET   viewer
run-shape           shape       GET   viewer
run-repeat          run         POST  annotator
run-delete          run         POST  owner
annotations-in-view version     GET   viewer
annotate            version     POST  annotator
annotation          annotation  GET   viewer
annotation-panel    annotation  GET   viewer
annotation-panel    annotation  POST  reviewer
annotations         project     GET   viewer
annotations-export  export      GET   viewer
annotations-import  project     GET   reviewer
annotations-import  project     POST  reviewer
activity            project     GET   viewer
activity            project     POST  viewer
review              project     GET   reviewer
review-step         project     POST  reviewer
review-bulk         project     GET   reviewer
labels              project     GET   viewer
labels              project     POST  reviewer
label               label       POST  reviewer
occurrences         project     GET   annotator
occurrences         project     POST  annotator
assignments         project     GET   viewer
assignments         project     POST  owner
assignment          assignment  GET   viewer
assignment          assignment  POST  owner
runs-compare        project     GET   viewer
publications        project     GET   viewer
publication-new     project     GET   owner
publication-new     project     POST  owner
publication-change  publication POST  owner
"""
IN_NO_PROJECT = {
    *("home", "search", "example", "profile", "atlas", "atlas-author", "health", "join"),
    *("preferences", "tokens", "token-revoke", "api-reference", "api-schema", "my-publications", "gallery"),
    *("publication", "publication-preview", "publication-citation", "publication-text", "publication-part"),
    *("orcid_login", "orcid_callback", "socialaccount_signup", "socialaccount_connections", "account_set_password"),
    *("socialaccount_login_cancelled", "socialaccount_login_error"),
    *("account_login", "account_logout", "account_signup", "account_change_password", "account_inactive"),
}
FIELDS = {"role": "viewer", "name": "x", "start": 0, "end": 3, "revision": 1, "q": "قال"}
ACTIONS = {
    "run-shape": {"part": "table"},
    "annotation-panel": {"action": "delete"},
    "assignment": {"action": "withdraw"},
}


@pytest.fixture
def arguments(owner, project, corpus, upload, work, scheme, member):
    started = upload({"book": markdown("### | باب\n# قال زيد PageV01P001")})
    manuscript = started.outcomes.get().manuscript
    version = manuscript.version
    run = start_run(owner, project, methods.get("delta"), corpus)
    work()
    again = repeat_run(owner, run)
    work()
    invitations.invite(owner, project, "viewer")
    rows = {
        "project": project,
        "membership": member("viewer", "Bystander").memberships.get(),
        "invitation": project.invitations.get(),
        "job": run.job,
        "author": manuscript.author,
        "upload": started,
        "manuscript": manuscript,
        "version": version,
        "heading": version.headings.get(),
        "exclusion": exclude(owner, version, 0, 3),
        "run": run,
        "annotation": annotate(owner, version, 0, 3, "باب", scheme["Remark"]),
        "publication": Publication.objects.create(slug="x", project=project, created_by=owner, published_at=now()),
        "label": scheme["Date"],
        "assignment": assignments.assign(owner, version, 0, 3, [owner]),
    }
    others = {
        "passage": [version.pk, 0],
        "shape": [run.pk, 0, 1],
        "export": [project.pk, "csv"],
        "runs": [run.pk, again.pk],
    }
    return {name: [row.pk] for name, row in rows.items()} | others


def test_each_route_lets_in_the_roles_that_it_should(arguments, member):
    def fields(name):
        return FIELDS | ACTIONS.get(name, {}) | {"run": arguments["runs"]}

    assert wrong_answers(ROUTES, arguments, fields, member, {"run": arguments["run"]}) == []


def test_every_route_is_in_a_table():
    routes = {name for name in get_resolver().reverse_dict if isinstance(name, str)}
    tables = (ROUTES, *(module.ROUTES for module in (abjad, api, archives, hadith, rounds)))
    apart = (IN_NO_PROJECT, *(module.IN_NO_PROJECT for module in (abjad, api, archives, hadith, oversight)))
    assert routes == {case[0] for table in tables for case in cases(table)}.union(*apart)
