import gzip
import io
import json
import re
from datetime import timedelta
from pathlib import Path

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import BinaryField
from django.test import Client
from django.utils import timezone
from lxml import etree, html

from nlp.hadith.parallels import Index
from nlp.messages import InputError
from nlp.results import Branch, Edge, Graph, Line, Matrix, Node, Place, Point, Points, Series, Tree
from tests import whole_project
from tests.hadith_samples import SHEET, as_csv, corpus_zip
from tests.web.access import wrong_answers
from tests.web.test_api import client_of
from webapp.accounts.models import User
from webapp.analyses.models import ModelFile, StoredResult
from webapp.annotations import assignments, history
from webapp.annotations import services as annotating
from webapp.annotations.models import Annotation
from webapp.api import tokens
from webapp.archives import contents, markup, services, stream
from webapp.archives.exporting import export_project
from webapp.archives.importing import import_project
from webapp.archives.models import Archive, Piece
from webapp.archives.tables import LEFT_OUT, TABLES
from webapp.hadith import blobs, installing, sheets
from webapp.hadith import services as collecting
from webapp.hadith.models import Blob, Collection, Parallel, Report
from webapp.jobs.attempts import Superseded
from webapp.jobs.models import Job
from webapp.keeping.checking import site_faults
from webapp.projects import invitations
from webapp.projects.models import Membership, Project
from webapp.publications import services as publishing
from webapp.publications.models import Part
from webapp.shapes import charts, drawing
from webapp.texts.models import Block, Original, Passage
from webapp.texts.services import destroy, trash

ROUTES = """
project-export  project  POST  owner
"""
# An archive is its maker's alone, whatever the roles.
IN_NO_PROJECT = {"project-import", "archive", "archive-file", "archive-delete"}
KEPT = Path(__file__).parent / "kept_archives"
FIRST = (KEPT / "format-1.tahqiq").read_bytes()


def exported(user, project, **options):
    file = io.BytesIO()
    export_project(user, project, file, **options)
    return file.getvalue()


def imported(user, data):
    return import_project(user, io.BytesIO(data))


def unpacked(data):
    """The first line, and each table's rows. Written from the docs, without the importer."""
    file = io.BytesIO(gzip.decompress(data))
    heading, tables = json.loads(file.readline()), {}
    for section in heading.pop("sections"):
        rows = tables[section["table"]] = []
        for _ in range(section["rows"]):
            rows.append(row := dict(zip(section["columns"], json.loads(file.readline()), strict=True)))
            if "data" in row:
                row["data"] = file.read(row["data"])
    return heading, tables


def edited(change):
    """The kept archive, after `change` has been at its tables."""
    heading, tables = unpacked(FIRST)
    change(tables)
    sections = [{"table": name, "columns": list(rows[0]), "rows": len(rows)} for name, rows in tables.items()]
    lines = [json.dumps(heading | {"sections": sections}).encode() + b"\n"]
    for section in sections:
        for row in tables[section["table"]]:
            values = [len(row[name]) if name == "data" else row[name] for name in section["columns"]]
            lines += [json.dumps(values).encode() + b"\n", row.get("data", b"")]
    return gzip.compress(b"".join(lines), 1)


def faults():
    return [f"{fault.what}: {fault.problem}" for fault in site_faults()]


def counts():
    return {model: model._base_manager.count() for model in apps.get_models()}


def own_values(project):
    """All that is stored in the project's rows, tokens included, apart from what holds an id."""
    differing = {
        "pk",
        "id",
        "place",
        "slug",
        "published_at",
        "is_undoable",
        "json",
        "before",
        "choices",
        "collection_ids",
    }
    of_workers = {"attempt", "worker", "stage", "available_at", "heartbeat_at", "state", "finished_at"}
    found = {}
    for table in (table for table in TABLES if table.paths):
        skipped = differing | {Job: of_workers, Part: {"data"}, Blob: {"data"}}.get(table.model, set())
        fields = [each for each in table.model._meta.concrete_fields if not each.is_relation]
        rows = table.in_project(project).order_by("pk").values("pk", *(each.name for each in fields))
        found[table.name] = [{name: value for name, value in row.items() if name not in skipped} for row in rows]
    return found


def page_texts(client, project):
    """What a reader sees on the page of each thing in the project."""
    things = [
        *project.manuscripts.order_by("pk"),
        *project.runs.order_by("pk"),
        *project.assignments.all(),
        *project.numeral_tables.all(),
        *project.collections.all(),
        *project.topic_trainings.all(),
        *Report.objects.filter(collection__project=project).order_by("pk")[:1],
    ]
    pages = [client.get(each.get_absolute_url(), follow=True) for each in things]
    assert {page.status_code for page in pages} == {200}
    found = [html.fromstring(page.text).find(".//main") for page in pages]
    for main in found:
        # They list the members.
        etree.strip_elements(main, "script")
    return found


def drawn(body):
    """Its elements, attributes and text, whatever the spelling."""
    tree = html.fragment_fromstring(body.decode(), create_parent=True)
    return [(each.tag, dict(each.attrib), each.text, each.tail) for each in tree.iter()]


@pytest.fixture
def stranger(member):
    return member(None)


@pytest.fixture
def arrived(stranger):
    return imported(stranger, FIRST)


def test_every_model_is_exported_or_deliberately_left_out():
    named = [*(table.model._meta.label for table in TABLES), *" ".join(LEFT_OUT.values()).split()]
    assert sorted(named) == sorted(model._meta.label for model in apps.get_models())


def test_every_field_is_exported_or_deliberately_left_out():
    for table in TABLES:
        fields = {each.name for each in (*table.model._meta.concrete_fields, *table.model._meta.many_to_many)}
        assert sorted([*table.columns, *table.left_out.split()]) == sorted(fields - {"id", "project"}), table.name
        assert all(name == "data" for name in table.columns if isinstance(table.field(name), BinaryField))
    assert set(contents.Before.__annotations__) == set(history.TRACKED)


def test_a_change_to_the_tables_comes_with_a_new_format_and_an_archive_of_it():
    heading, tables = unpacked((KEPT / f"format-{stream.FORMAT}.tahqiq").read_bytes())
    assert heading["format"] == stream.FORMAT
    assert {name: set(rows[0]) for name, rows in tables.items()} == {each.name: set(each.columns) for each in TABLES}


@pytest.mark.parametrize("path", sorted(KEPT.glob("*.tahqiq")), ids=lambda path: path.stem)
def test_an_archive_of_every_format_still_imports_whole(path, stranger, as_user):
    project, (_heading, tables) = imported(stranger, path.read_bytes()), unpacked(path.read_bytes())
    stored = {table.name: table.in_project(project).count() for table in TABLES if table.paths}
    assert {name: len(rows) for name, rows in tables.items() if name != "people"}.items() <= stored.items()
    assert faults() == []
    client = as_user(stranger)
    assert "Questioned" in "".join(page.text_content() for page in page_texts(client, project))
    assert "a second thought" in client.get(f"/p/{project.pk}/annotations/").text
    assert all("Methods" in client.get(each.get_absolute_url()).text for each in project.publications.all())


def test_a_project_is_exported_wiped_and_imported_whole(owner, project, stranger, as_user, work):
    whole_project.fill(owner, project)
    invitations.invite(owner, project, "viewer")
    tokens.issue(owner, "script", False)
    owner.set_password("a long password")
    owner.save()
    secrets = [owner.password, owner.email, owner.tokens.get().hash, project.invitations.get().token_hash]
    slugs = list(project.publications.order_by("pk").values_list("slug", flat=True))
    parts = list(Part.objects.order_by("pk").values_list("name", "data"))
    before, data = own_values(project), exported(owner, project)
    shown = [page.text_content().split() for page in page_texts(as_user(owner), project)]
    assert [secret for secret in (*secrets, *slugs) if secret.encode() in gzip.decompress(data)] == []
    assert [name for name, rows in unpacked(data)[1].items() if not rows] == []
    project.publications.all().delete()
    project.delete()

    again = imported(stranger, data)
    assert own_values(again) == before
    assert faults() == []
    client = as_user(stranger)
    for page, words in zip(page_texts(client, again), shown, strict=True):
        assert page.text_content().split() == words
    renamed = dict(zip(slugs, again.publications.order_by("pk").values_list("slug", flat=True), strict=True))
    for (name, old), new in zip(parts, Part.objects.order_by("pk").values_list("data", flat=True), strict=True):
        old = re.sub("|".join(slugs).encode(), lambda slug: renamed[slug[0].decode()].encode(), bytes(old))
        if name.endswith(("body", ".svg")):
            assert drawn(bytes(new)) == drawn(re.sub(rb' xmlns:xlink="[^"]*"', b"", old)), name
        else:
            assert bytes(new) == old


def test_references_inside_values_lead_to_the_new_rows(arrived, stranger, as_user, work):
    second = imported(stranger, FIRST)
    versions = {str(pk) for pk in second.manuscripts.values_list("versions", flat=True)}
    for run in second.runs.all():
        works = set(re.findall(r'"work":"([^"]+)"', StoredResult.objects.get(run=run).json))
        assert works and works <= versions
    collection = second.collections.get()
    assert Index.from_bytes(blobs.load(collection, "index")).ids == [
        str(each.pk) for each in collection.reports.shown()
    ]
    assert second.topic_trainings.get().collection_ids == [collection.pk]
    assert {each.choices["run"] for each in second.publications.all()} == {run.pk for run in second.runs.all()}
    pen = second.annotations.get(quote="القلم")
    annotating.restore(stranger, pen.changes.get(action="edited"), pen.revision)
    pen.refresh_from_db()
    assert (pen.note, pen.label.name, pen.label.project) == ("a first thought", "Remark", second)
    assert exported(stranger, arrived) == exported(stranger, imported(stranger, exported(stranger, arrived)))


def test_a_result_on_a_deleted_text_does_not_lead_into_another(arrived, stranger):
    questioned = [arrived.manuscripts.get(title="Questioned").pk]
    trash(stranger, arrived, questioned)
    destroy(stranger, arrived, questioned)
    run = imported(stranger, exported(stranger, arrived)).runs.get(method_id="delta")
    assert run.result.sections[0].work.startswith("gone-")


def test_people_arrive_as_names_and_nothing_is_public_or_started(owner, arrived, stranger):
    named = User.objects.exclude(pk__in=[owner.pk, stranger.pk])
    assert sorted(each.name for each in named) == ["Colleague", "Owner"]
    assert not any(each.is_active or each.is_admin or each.has_usable_password() for each in named)
    assert list(arrived.memberships.values_list("user", "role")) == [(stranger.pk, "owner")]
    assert not arrived.jobs.filter(state__in=["queued", "running"]).exists()
    for publication in arrived.publications.all():
        assert Client().get(publication.get_absolute_url()).status_code == 404
        publishing.publish(stranger, publication)
        assert Client().get(publication.get_absolute_url()).status_code == 200


def test_private_notes_and_unopened_blind_work_stay_behind(owner, project, add_text, scheme, member, stranger):
    version, one, other = add_text("قال زيد إن القلم في الدار").version, member("annotator"), member("reviewer")

    def note(user, words, **options):
        return annotating.annotate(user, version, 0, 3, "قال", scheme["Remark"], words, **options)

    annotating.reply(one, note(one, "SECRET note", is_private=True), "SECRET reply")
    annotating.edit(one, note(one, "SECRET draft", is_private=True), 1, {"note": "shared", "is_private": False})
    note(owner, "MINE alone", is_private=True)
    assignments.assign(owner, version, 4, 20, [owner, other], is_blind=True, instructions="SECRET task")
    for user in (owner, other):
        annotating.annotate(user, version, 4, 7, "زيد", scheme["Person"], "SECRET blind")

    plain, fuller = exported(owner, project), exported(owner, project, with_private_notes=True)
    assert not re.search(b"SECRET|MINE", gzip.decompress(plain))
    assert b"SECRET" not in gzip.decompress(fuller)
    found = Annotation.objects.visible_to(stranger).filter(project=imported(stranger, fuller))
    assert sorted(found.values_list("note", "is_private")) == [("MINE alone", True), ("shared", False)]


def test_parallels_find_the_library_under_other_ids_or_do_without(owner, project, stranger, work):
    def install():
        installing.start_install(User.objects.get_or_create(email="a@example.org", is_admin=True)[0], corpus_zip())
        work()

    def in_library(project):
        found = Parallel.objects.filter(report__collection__project=project, other__collection__project=None)
        return sorted(found.values_list("report__position", "other__collection__slug", "other__key"))

    install()
    draft = sheets.receive(owner, project, "Reports.csv", as_csv(SHEET))
    collecting.read_sheet_as(owner, draft, "Reports", draft.sheet.header, draft.sheet.columns)
    work()
    links, data = in_library(project), exported(owner, project)
    Collection.objects.books().delete()
    without = imported(stranger, data)
    assert (in_library(without), without.collections.get().library_size) == ([], 0)
    install()
    assert in_library(imported(stranger, data)) == links != []
    assert faults() == []


def setting(table, **values):
    return lambda tables: tables[table][0].update(values)


def sentence(template, **values):
    return {"type": "message", "template": template, "values": values}


def result_of(shape):
    return setting("results", json=json.dumps({"sections": [{"shapes": [shape]}]}))


EDITS = {
    "not in the archive": setting("annotations", version=10**6),
    "refers to label -1": setting("annotations", label=-1),
    "refers to user 3": setting("comments", created_by=3),
    "refers to version 0": lambda tables: tables["changes"][1]["before"].update(version_id=0),
    "“people” is not one": lambda tables: [row.update(is_admin=True) for row in tables["people"]],
    "“publications” is not one": lambda tables: [row.update(slug="taken") for row in tables["publications"]],
    "“sessions” is not one": lambda tables: tables.update(sessions=[{"session_key": "x"}]),
    "one project": lambda tables: tables["project"].append(tables["project"][0]),
    "Invalid enum value 'book'": setting("collections", kind="book"),
    "belongs to nothing": setting("unread-rows", collection=None),
    "not a project's": setting("jobs", kind="hadith-install"),
    "wording has been altered": lambda tables: tables["blocks"][0].update(text=tables["blocks"][0]["text"][::-1]),
    "file has been altered": setting("originals", data=b"other"),
    "an_annotation_has_length": setting("annotations", start=9, end=9),
    "0x00": setting("project", name="\0"),
    "cannot be filled in": setting("runs", finding=sentence("%(a).1simg src=x onerror=alert(1) ", a="x")),
    "repeats itself": setting("runs", finding=sentence("%(a)s" * 9, a=sentence("%(b)s" * 9, b="x"))),
    "has a loop": result_of({"shape": "tree", "leaves": [{}], "branches": [{"children": [0, 1], "height": 1}]}),
    "date is out of range": setting("jobs", finished_at="9999-12-31T23:59:59Z"),
    "cut short": setting("publication-parts", name="en/9.svg", data=b"<a " * 100_000),
    "no such part": setting("publication-parts", name="en/1.pdf"),
}


@pytest.mark.parametrize("cause", EDITS)
def test_an_edited_archive_is_refused_with_the_cause_and_leaves_nothing(cause, stranger):
    before = counts()
    with pytest.raises(InputError, match=re.escape(cause)):
        imported(stranger, edited(EDITS[cause]))
    assert counts() == before


def test_loose_ids_in_an_edited_archive_do_not_reach_another_project(arrived, owner):
    theirs = arrived.collections.get()
    report, version = theirs.reports.latest("pk").pk + 1000, arrived.manuscripts.latest("pk").current_id
    Report.objects.create(pk=report, collection=theirs, position=999, matn_start=0, terms=[])

    def point_outside(tables):
        tables["collections"][0]["copied_ids"] = [report, ":"]
        tables["parallels"][0]["other"] = report
        tables["publications"][0]["choices"] = {"run": 10**6, "texts": [version + 1000]}

    mine = imported(owner, edited(point_outside))
    assert mine.collections.get().copied_ids == []
    assert not Parallel.objects.filter(other=report).exists()
    assert mine.publications.earliest("pk").choices == {"run": 0, "texts": []}


def test_an_archive_that_lacks_a_later_table_or_column_imports(stranger):
    def as_if_older(tables):
        del tables["numeral-tables"]
        for row in tables["labels"]:
            del row["colour"]

    assert set(imported(stranger, edited(as_if_older)).labels.values_list("colour", flat=True)) == {"grey"}


@pytest.mark.parametrize(
    ("planted", "left"),
    [
        ("<script>alert(1)</script><img src=x onerror=alert(1)>", "alert(1)"),
        ('<a href="javascript:alert(1)" hx-post="/p/1/delete/" hx-trigger="load">x</a>', "<a>x</a>"),
        ('<a href="/pub/-/../../p/1/">x</a><a href="//elsewhere.example/">y</a>', "<a>x</a><a>y</a>"),
        ('<a href="/pub/-/en/1/?part=csv">x</a>', '<a href="/pub/new/en/1/?part=csv">x</a>'),
        ('</div></main><form action="/x"><p id="main" style="color:red">x', "<p>x</p>"),
        ('<rect fill="URL(https://elsewhere.example/)" onload="x()"/><image href="/etc/passwd"/>', "<rect></rect>"),
        ("<math><style><!--</style><img src=x>--></style></math>", "<math>&lt;!----&gt;</math>"),
        ("<g aria-label='\"><b>'/>", '<g aria-label="&quot;&gt;&lt;b&gt;"></g>'),
        ('<svg width="80000" height="40000"/>', '<svg width="4000" height="2000"></svg>'),
    ],
)
def test_markup_planted_in_a_publication_is_made_harmless(planted, left):
    assert markup.safe_part("en/body", planted.encode(), "new").decode() == left


def test_every_kind_of_chart_comes_through_unchanged():
    place, axes, nodes = Place("1", 0, 3), {"x_label": "x", "y_label": "y"}, [Node("a"), Node("<b>")]
    shapes = [
        Series(x=[1, 2], lines=[Line("a", [1, 2], errors=[0.1, 0.1])], places=[place, place], rule=1, **axes),
        Matrix(rows=["a"], columns=["b", "c"], values=[[1, 2]], value_label="v"),
        Points(points=[Point(1, 2, "a", "g", True, place)], **axes),
        Tree(leaves=nodes, branches=[Branch([0, 1], 1, 0.5)]),
        Graph(nodes=nodes, edges=[Edge(0, 1, 1)], layered=True),
    ]
    for shape in shapes:
        svg = drawing.svg(charts.chart(shape, lambda place: "/pub/new/text/0/?at=0-3#passage")).encode()
        safe = markup.safe_part("en/0.svg", svg, "new")
        assert etree.canonicalize(safe.decode()) == etree.canonicalize(svg.decode())


def test_a_withdrawn_publication_arrives_withdrawn(arrived, stranger, as_user):
    publishing.publish(stranger, publication := arrived.publications.earliest("pk"))
    publishing.withdraw(stranger, publication, "A mistake")
    page = imported(stranger, exported(stranger, arrived)).publications.earliest("pk").get_absolute_url()
    assert (Client().get(page).status_code, "A mistake" in as_user(stranger).get(page).text) == (404, True)


def test_an_export_that_is_stopped_in_mid_table_leaves_the_connection_usable(arrived, stranger):
    def stop(stage, done):
        if done > 0.2:
            raise Superseded

    with pytest.raises(Superseded):
        exported(stranger, arrived, progress=stop)
    assert stranger.memberships.get().project == arrived


def test_planted_markup_does_not_reach_the_page(stranger, as_user):
    def plant(tables):
        for row in tables["publication-parts"]:
            if row["name"].endswith(("body", ".svg")):
                row["data"] += b'<p onclick="planted()"><script src="planted.js"></script>'

    page, client = imported(stranger, edited(plant)).publications.earliest("pk").get_absolute_url(), as_user(stranger)
    assert [address for address in (page, f"{page}en/1/?part=svg") if "planted" in client.get(address).text] == []


def test_a_damaged_newer_or_swollen_file_is_refused_with_the_cause(stranger, monkeypatch):
    whole, middle = gzip.decompress(FIRST), len(FIRST) // 2
    monkeypatch.setattr(stream, "MAX_UNPACKED_BYTES", 10**7)
    monkeypatch.setattr(stream, "LONGEST_ROW", 10**6)
    heading = whole[: whole.index(b"\n") + 1]
    files = [
        ("not a project's archive", b""),
        ("not a project's archive", gzip.compress(b"[" * 10**6)),
        ("its end is missing", FIRST[:middle]),
        ("its end is missing", gzip.compress(whole[:-10], 1)),
        ("checksum", FIRST[:middle] + bytes([FIRST[middle] ^ 1]) + FIRST[middle + 1 :]),
        ("after its last row", gzip.compress(whole + b"[]\n", 1)),
        ("newer Tahqiq", gzip.compress(whole.replace(b'"format":1', b'"format":99', 1), 1)),
        ("may hold 20,000,000 rows", gzip.compress(heading.replace(b'"rows":2', b'"rows":2000000000'))),
        ("unpacks to more", gzip.compress(heading + bytes(2 * 10**7), 1)),
        ("larger than", gzip.compress(heading + bytes(2 * 10**6), 1)),
    ]
    for cause, data in files:
        with pytest.raises(InputError, match=cause):
            imported(stranger, data)
    assert not stranger.memberships.exists()


def test_each_route_lets_in_the_roles_that_it_should(project, member):
    assert wrong_answers(ROUTES, {"project": [project.pk]}, lambda name: {}, member) == []


def test_by_page_an_export_is_its_makers_alone_and_imports(browser, owner, project, add_text, member, as_user, work):
    add_text("قال زيد")
    page = browser.post(f"/p/{project.pk}/export/").url
    assert "<progress" in browser.get(page).text
    work()
    assert f"{page}file/" in browser.get(page).text
    data, other = browser.get(f"{page}file/").getvalue(), as_user(member("owner", "Second"))
    assert {other.get(page).status_code, other.get(f"{page}file/").status_code} == {404}
    assert other.post(f"{page}delete/").status_code == 404
    Membership.objects.filter(user=owner).update(role="viewer")
    assert browser.get(f"{page}file/").status_code == 404

    waiting = other.post("/archives/", {"files": SimpleUploadedFile("<b>.tahqiq", data)}).url
    job = Job.objects.get(kind="project-import")
    assert (other.get(f"/jobs/{job.pk}/").status_code, browser.get(waiting).status_code) == (200, 404)
    work()
    made = Project.objects.latest("pk")
    assert made != project and made.manuscripts.count() == 1
    assert made.get_absolute_url() in other.get(waiting).text and "<b>" not in other.get(waiting).text
    assert not Piece.objects.filter(archive=job.pk).exists()


def test_by_api_a_project_leaves_and_comes_back(arrived, stranger, owner, work):
    client = client_of(stranger)
    made = client.post("/api/v1/archives/export/", {"project": arrived.pk}, "application/json").json()
    address = f"/api/v1/archives/{made['id']}/"
    assert client.get(f"{address}file/").status_code == 400
    work()
    data = client.get(f"{address}file/").getvalue()
    assert client_of(owner).get(f"{address}file/").status_code == 404
    assert client_of(owner).get("/api/v1/archives/").json()["results"] == []
    assert (client.delete(address).status_code, Piece.objects.count()) == (204, 0)

    def send(data):
        return client.post("/api/v1/archives/import/", {"file": SimpleUploadedFile("a.tahqiq", data)})

    assert send(b"no archive").status_code == 400
    cut, whole = (f"/api/v1/archives/{send(each).json()['id']}/" for each in (data[:-100], data))
    work()
    assert "its end is missing" in client.get(cut).json()["job"]["error"]
    assert client.get(f"/api/v1/projects/{client.get(whole).json()['imported']}/").json()["name"] == arrived.name
    assert not Piece.objects.exists()


def test_files_are_cleared_out_after_a_day_or_a_cancellation(owner, project, browser, work):
    old = services.start_export(owner, project)
    work()
    cancelled = services.start_import(owner, "a", io.BytesIO(FIRST))
    browser.post(f"/jobs/{cancelled.pk}/cancel/")
    services.clear_out()
    assert set(Piece.objects.values_list("archive", flat=True)) == {old.pk}
    Job.objects.filter(pk=old.pk).update(finished_at=timezone.now() - timedelta(hours=25))
    services.clear_out()
    assert (list(Archive.objects.all()), Piece.objects.count()) == ([cancelled], 0)


def test_check_names_each_thing_that_is_missing_or_altered(arrived, stranger):
    texts = {each.title: each for each in arrived.manuscripts.all()}
    Original.objects.filter(manuscript=texts["A1"]).update(data=b"other")
    Original.objects.filter(manuscript=texts["A2"]).delete()
    Block.objects.filter(manuscript=texts["B1"]).update(text="غيره")
    Passage.objects.filter(version__manuscript=texts["B2"]).delete()
    Block.objects.filter(manuscript=texts["Questioned"]).update(terms=[1])
    arrived.annotations.filter(quote="القلم").update(quote="الورق")
    Report.objects.filter(position=2).update(text="غيره")
    Report.objects.filter(position=3).delete()
    ModelFile.objects.update(data=b"other")
    Blob.objects.filter(kind="model").update(data=b"other")
    StoredResult.objects.filter(run__method_id="delta").delete()
    parts = arrived.publications.earliest("pk").parts
    parts.filter(name="en/1.svg").delete()
    parts.filter(name="ar/1.rows").update(data=b"[[")
    expected = [
        "“A1”: the uploaded file has been altered",
        "“A2”: the uploaded file is missing",
        "“B1”, version 1: its wording has been altered",
        "“B2”, version 1: passage 1 of 1 is missing",
        "“B1”, version 1: the words stored for passage 1",
        "“Questioned”, version 1: the words stored for passage 1",
        "the text no longer has its words there",
        "“Reports”: it has 10 reports, and should have 11",
        "its wording is not that of the text",
        "its file has been altered",
        "topic model of “Mine”: its file has been altered",
        "its result is missing",
        "its part ar/1.rows has been altered",
        "its part en/1.svg is missing",
    ]
    for found, words in zip(faults(), expected, strict=True):
        assert words in found
    with pytest.raises(InputError, match="“A1”: the uploaded file has been altered"):
        exported(stranger, arrived)
