import msgspec

from nlp.results import Result, Section, Table
from tests.web.access import wrong_answers
from webapp.abjad.tables import add_table
from webapp.analyses.models import ModelFile, TrainedModel
from webapp.jobs.models import Job

ROUTES = """
abjad-findings      project     GET   viewer
abjad-export        export      GET   viewer
abjad-tables        project     GET   viewer
abjad-table-add     project     GET   annotator
abjad-table-add     project     POST  annotator
abjad-table         table       GET   viewer
abjad-table-shape   column      GET   viewer
abjad-table-copy    table       GET   annotator
abjad-table-copy    table       POST  annotator
abjad-table-delete  table       POST  owner
abjad-tuning        project     GET   viewer
abjad-tuning        project     POST  reviewer
abjad-model         model       GET   viewer
abjad-model         model       POST  reviewer
abjad-model-shape   report      GET   viewer
abjad-model-file    model       GET   viewer
"""
IN_NO_PROJECT = {"abjad-calculator"}


def test_each_route_lets_in_the_roles_that_it_should(owner, project, member):
    table = add_table(owner, project, "Sines", [["ا ب ن"], ["ب ه لح"]])
    job = Job.objects.create(project=project, created_by=owner, kind="training", queue="gpu", state="done")
    report = msgspec.json.encode(Result([Section([Table(columns=[], rows=[])])])).decode()
    model = TrainedModel.objects.create(project=project, job=job, method_id="abjad", report_json=report)
    ModelFile.objects.create(model=model, data=b"weights")
    arguments = {
        "project": [project.pk],
        "export": [project.pk, "csv"],
        "table": [table.pk],
        "column": [table.pk, 1, 0],
        "model": [model.pk],
        "report": [model.pk, 0, 0],
    }
    assert wrong_answers(ROUTES, arguments, lambda name: {"part": "table", "action": "use"}, member) == []
