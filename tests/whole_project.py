"""A small project of made-up text with a row in every table that an archive holds."""

import hashlib

import msgspec

from nlp import methods
from nlp.abjad.specs import ABJAD
from nlp.messages import _
from nlp.results import Result, Section, Verdict
from tests.hadith_samples import as_csv, labelled
from tests.prose import markdown, prose
from webapp.abjad.tables import add_table
from webapp.accounts.models import User
from webapp.analyses.models import ModelFile, TrainedModel
from webapp.analyses.services import start_run
from webapp.annotations import assignments, labels, review
from webapp.annotations import services as annotating
from webapp.hadith import services as collecting
from webapp.hadith import sheets
from webapp.hadith.training import start_training
from webapp.jobs import attempts
from webapp.jobs.models import Job
from webapp.projects.models import Membership
from webapp.publications import services as publishing
from webapp.texts.corrections import correct
from webapp.texts.importing import start_upload
from webapp.texts.services import exclude
from webapp.texts.store import load_pieces

BOOK = markdown(
    "### | باب القلم\n# ورصدنا الميل كله فوجدناه كج له بالتقريب.\nPageV01P001\n"
    "# مال وعشرة أجذاره يعدل تسعة وثلاثين درهما.\nPageV01P002\n"
    + "".join(f"# {line}\n" for line in prose("C", 2200).splitlines())
)
NOTED = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>
<p>هذا كتاب في الورق والقلم<note place="foot">في نسخة أخرى</note> وما يتصل بهما</p></body></text></TEI>"""


def work():
    for pk in Job.objects.filter(state="queued").order_by("pk").values_list("pk", flat=True):
        attempts.perform(pk)
    assert not Job.objects.filter(state="failed").values_list("kind", "error")


def fill(owner, project):
    colleague = User.objects.create(email="colleague@example.org", name="Colleague")
    Membership.objects.create(project=project, user=colleague, role="reviewer")
    files = {f"{author}/{author}{n}.txt": prose(author, 600, n) for author in "AB" for n in (1, 2)}
    files |= {"Questioned.txt": prose("B", 600, 3), "book": BOOK, "noted.xml": NOTED}
    start_upload(owner, project, [(path, text.encode()) for path, text in files.items()], {})
    work()
    book = project.manuscripts.get(original__name="book")
    _annotate(owner, colleague, book)
    book.refresh_from_db()
    known = project.manuscripts.filter(author__name__in="AB").values_list("pk", flat=True)
    questioned = project.manuscripts.get(title="Questioned")
    run = start_run(owner, project, methods.get("delta"), {"questioned": [questioned.pk], "known": list(known)})
    decoding = start_run(colleague, project, ABJAD, {"texts": [book.pk]})
    add_table(owner, project, "Sines", [["ا ب ن"], ["ب ه لح"]])
    _sort_reports(owner, project)
    _keep_model(owner, project)
    first = publishing.draft(owner, project, {"run": run.pk}, "Who wrote it", "Owner", audience="listed")
    choices = {"run": decoding.pk, "texts": [str(book.current_id)]}
    second = publishing.draft(owner, project, choices, "Its numerals", audience="referees")
    work()
    for publication in (first, second):
        publication.refresh_from_db()
        publishing.publish(owner, publication)
    # Too large to be read at once, so it is still waiting.
    start_upload(owner, project, [("later.zip", b"PK")], {})


def _annotate(owner, colleague, book):
    scheme, version = {label.name: label for label in labels.scheme(book.project)}, book.version
    exclude(owner, version, 0, 3, "A heading")
    assignments.assign(owner, version, 0, 50, [colleague], instructions="Mark the pens")
    pen = annotating.annotate(colleague, version, 4, 9, "القلم", scheme["Remark"], "a first thought")
    annotating.edit(colleague, pen, 1, {"note": "a second thought", "label": scheme["Person"]})
    annotating.reply(owner, pen, "agreed")
    review.decide(owner, pen, 2, "accepted")
    annotating.annotate(colleague, version, 10, 16, "ورصدنا", scheme["Remark"], "lost in the correction")
    correct(owner, version, 0, load_pieces(version)[0].replace("ورصدنا", "ثم رصدنا"), "A slip")


def _sort_reports(owner, project):
    header, *rows = labelled(5)
    rows = [[*header, "chapter"], *([*row, row[1]] for row in [*rows, rows[0]]), ["to be typed", "", ""]]
    collection = sheets.receive(owner, project, "Reports.csv", as_csv(rows))
    collecting.read_sheet_as(owner, collection, "Reports", collection.sheet.header, collection.sheet.columns)
    work()
    training = start_training(owner, project, "Mine", "own", [collection.pk])
    work()
    collection.refresh_from_db()
    training.job.refresh_from_db()
    collecting.run_again(owner, collection, training)
    work()


def _keep_model(owner, project):
    """Fine-tuning takes too long for a test, and an archive does not look into the file."""
    job = Job.objects.create(project=project, created_by=owner, kind="training", queue="gpu", state="done")
    report = msgspec.json.encode(Result([Section([Verdict(sentence=_("Yes"), trust=_("No"))])])).decode()
    digest = hashlib.sha256(b"weights").hexdigest()
    model = TrainedModel.objects.create(project=project, job=job, method_id="abjad", sha256=digest, report_json=report)
    ModelFile.objects.create(model=model, data=b"weights")
