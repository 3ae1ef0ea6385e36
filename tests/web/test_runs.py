import io
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.utils import timezone

from nlp import methods
from nlp.messages import InputError
from nlp.results import Ranking
from tests.prose import prose
from webapp import environment
from webapp.analyses import services
from webapp.analyses import work as analysis
from webapp.analyses.models import Run, StoredResult
from webapp.jobs import attempts, sweeper
from webapp.jobs.models import Job
from webapp.jobs.services import cancel, submit
from webapp.texts import corrections
from webapp.texts import services as texts
from webapp.texts.importing import start_upload


@pytest.fixture
def start(owner, project, corpus):
    return lambda **chosen: services.start_run(owner, project, methods.get("delta"), corpus | chosen)


def ranking(run):
    return [(rank.id, rank.score) for rank in Run.objects.get(pk=run.pk).result.shapes(Ranking)[0].entries]


def fall_silent():
    Job.objects.update(heartbeat_at=timezone.now() - timedelta(hours=1))
    sweeper.sweep()


def test_a_run_ranks_the_true_author_first_and_keeps_its_record(start, work, browser):
    run = start()
    work()
    assert ranking(run)[0][0] == "B"
    record = browser.get(f"/r/{run.pk}/record/").text
    assert all(words in record for words in (run.inputs.first().sha256, "Cosine Delta", "numpy"))


def test_unfit_texts_are_refused_by_name_before_a_job_exists(browser, project, corpus, add_text):
    short = add_text("قال زيد", title="Scrap")
    only = project.manuscripts.filter(author__name="A").values_list("pk", flat=True)
    form = browser.get(f"/p/{project.pk}/runs/new/?method=delta").context["form"]
    fields = {name: field.initial for name, field in form.fields.items() if field.initial is not None}
    jobs = Job.objects.count()
    for questioned, reason in (
        ([short.pk], "<bdi>Scrap</bdi> has too few words"),
        (corpus["questioned"], "is the only candidate"),
    ):
        chosen = {"role-questioned": questioned, "role-known": only}
        assert reason in browser.post(f"/p/{project.pk}/runs/new/?method=delta", fields | chosen).text
    assert Job.objects.count() == jobs


def test_a_questioned_text_is_not_its_own_candidate(start, corpus):
    run = start(questioned=corpus["known"][:1])
    assert run.inputs.filter(role="known").count() == 5


def test_another_projects_text_cannot_be_an_input(start, member, corpus):
    from webapp.projects.services import create_project

    outsider = member(None)
    with pytest.raises(InputError):
        services.start_run(outsider, create_project(outsider, "Other"), methods.get("delta"), corpus)


def test_a_repeat_uses_the_recorded_texts_whatever_has_changed(start, work, owner, project):
    run = start()
    work()
    questioned = project.manuscripts.get(title="Questioned")
    corrections.correct(owner, questioned.version, 0, prose("C", 600))
    again = services.repeat_run(owner, run)
    work()
    assert ranking(again) == ranking(run)


def test_a_result_outlives_its_texts(start, work, owner, project, corpus, browser):
    run = start()
    work()
    texts.trash(owner, project, corpus["questioned"])
    texts.destroy(owner, project, corpus["questioned"])
    assert "Questioned" in browser.get(run.get_absolute_url()).text
    with pytest.raises(InputError, match="deleted"):
        services.repeat_run(owner, run)


def test_a_cancelled_run_saves_nothing(start, owner):
    run = start()
    attempt = attempts.claim(run.job_id)
    cancel(owner, run.job)
    with pytest.raises(attempts.Superseded):
        analysis.perform(attempt)
    assert not StoredResult.objects.exists()


def test_only_the_current_attempt_can_finish(start, work):
    run = start()
    stale = attempts.claim(run.job_id)
    assert attempts.claim(run.job_id) is None
    fall_silent()
    current = attempts.claim(run.job_id)
    with pytest.raises(attempts.Superseded):
        analysis.perform(stale)
    analysis.perform(current)
    assert Job.objects.filter(pk=run.job_id, state="done", attempt=2).exists()
    assert StoredResult.objects.count() == 1


def test_a_job_that_keeps_killing_its_worker_ends_as_a_failure(start, browser):
    run = start()
    for _ in range(attempts.MOST_INTERRUPTIONS):
        assert attempts.claim(run.job_id)
        fall_silent()
    assert "stopped each of the 3 times" in browser.get(run.get_absolute_url()).text


def test_an_overdue_job_fails(start):
    run = start()
    attempts.claim(run.job_id)
    Job.objects.update(started_at=timezone.now() - timedelta(days=2))
    sweeper.sweep()
    assert "limit of" in str(Job.objects.get(pk=run.job_id).error)


def test_one_user_cannot_fill_the_queue(start, monkeypatch):
    monkeypatch.setattr(environment, "WAITING_JOBS", 1)
    start()
    with pytest.raises(InputError, match="jobs waiting"):
        start()


def test_users_take_turns_however_many_jobs_one_has_queued(owner, project, member):
    colleague = member("annotator")
    theirs = [submit(owner, project, "run", "cpu") for _ in range(4)]
    first = attempts.claim_next("cpu")
    late = [submit(colleague, project, "run", "cpu") for _ in range(2)]
    first.row().update(state="done")
    served = []
    while attempt := attempts.claim_next("cpu"):
        served.append(attempt.job)
        attempt.row().update(state="done")
    assert served == [late[0], theirs[1], late[1], theirs[2], theirs[3]]


def test_a_free_worker_goes_to_whoever_holds_none(owner, project, member):
    colleague = member("annotator")
    submit(owner, project, "run", "cpu")
    attempts.claim_next("cpu")
    submit(owner, project, "run", "cpu")
    _short, wanted = (submit(colleague, project, "run", "cpu") for _ in range(2))
    attempts.claim_next("cpu").row().update(state="done")
    assert attempts.claim_next("cpu").job == wanted


def test_a_cancelled_upload_goes_on_from_where_it_stopped(owner, project, browser, work):
    upload = start_upload(owner, project, [(f"{name}.txt", prose(name).encode()) for name in "AB"], {})
    cancel(owner, upload.job)
    assert "Go on from where it stopped" in browser.get(upload.get_absolute_url()).text
    browser.post(f"/jobs/{upload.pk}/resume/")
    work()
    assert project.manuscripts.count() == 2
    assert browser.post(f"/jobs/{upload.pk}/resume/").status_code == 422


def test_users_text_stays_text_in_pages_charts_and_sheets(start, work, project, browser):
    project.authors.filter(name="A").update(name="<script>alert(1)</script>")
    project.authors.filter(name="B").update(name="=1+1")
    run = start()
    work()
    shape = f"/r/{run.pk}/0/1/?part="
    for address in (run.get_absolute_url(), f"{shape}chart", f"/p/{project.pk}/"):
        page = browser.get(address).text
        assert "&lt;script&gt;" in page
        assert "<script>alert" not in page
    assert b",'=1+1," in browser.get(f"{shape}csv").getvalue()
    sheet = ZipFile(io.BytesIO(browser.get(f"{shape}xlsx").getvalue())).read("xl/worksheets/sheet1.xml")
    assert b"<t>=1+1</t>" in sheet
    assert b"<f>" not in sheet


def test_with_one_author_the_form_opens_on_the_atlas_too(browser, project, add_text):
    add_text(prose("A"), author="Only")
    add_text(prose("B"), title="Questioned")
    assert '<option value="both" selected>' in browser.get(f"/p/{project.pk}/runs/new/").text
    add_text(prose("C"), title="Another")
    assert '<option value="both" selected>' in browser.get(f"/p/{project.pk}/runs/new/").text


def test_a_projects_only_text_is_questioned_and_cannot_vouch_for_itself(browser, owner, project, add_text):
    only = add_text(prose("A"), author="Supposed")
    initial = browser.get(f"/p/{project.pk}/runs/new/").context["form"].initial
    assert (initial["role-questioned"], initial["role-known"]) == ([only.pk], [])
    with pytest.raises(InputError, match="cannot be its own evidence"):
        services.start_run(owner, project, methods.get("style-check"), {"questioned": [only.pk], "known": [only.pk]})
