"""Runs in rounds. The method is a stand-in, and this module holds its three steps."""

from datetime import timedelta

import pytest
from django.utils import timezone

from nlp import methods
from nlp.authorship.roles import QUESTIONED
from nlp.messages import InputError, _
from nlp.results import Line, Place, Result, Section, Series, Verdict
from nlp.rounds import Plan, Played, Prepared, Rounds
from nlp.specs import Method
from tests.prose import prose
from tests.web.access import wrong_answers
from webapp import environment
from webapp.analyses import services
from webapp.analyses.models import InstalledModel, Preparation, Round, Run
from webapp.jobs import attempts
from webapp.jobs.models import Job, Worker
from webapp.jobs.services import cancel, resume, submit
from webapp.jobs.sweeper import sweep

METHOD = Method("counting", 1, "verify", _("Counting"), _(""), "", (QUESTIONED,), (), Rounds(__name__), queue="gpu")
played = []
ROUTES = """
run-rounds   under_way  GET  viewer
run-shading  series     GET  viewer
"""


def prepare(request):
    return Prepared(Plan(4, ["Square"], "Value"), request.models.get("counting", b"built in"))


def play(prepared, number, progress):
    played.append(number)
    if prepared == b"faulty":
        raise InputError(_("No good."))
    return Played([number**2], str(number).encode())


def conclude(request, prepared, outcomes):
    work = request.inputs["questioned"][0].id
    sentence = _("%(text)s", text=b" ".join([prepared.data, *(each.data for each in outcomes)]).decode())
    places = [Place(work, start, start + 9) for start in (0, 10, 20)]
    series = Series(x=[1, 2, 3], lines=[Line("", [0, 0.3, 1])], x_label="", y_label="Score", places=places, rule=0.2)
    return Result([Section([Verdict(sentence=sentence, trust=_("")), series], work=work)])


@pytest.fixture
def run(monkeypatch, owner, project, add_text):
    monkeypatch.setattr(methods, "METHODS", (*methods.METHODS, METHOD))
    played.clear()
    return services.start_run(owner, project, METHOD, {"questioned": [add_text(prose("A")).pk]})


def waiting():
    return list(Job.objects.filter(state="queued").order_by("pk"))


def finish(run):
    while jobs := waiting():
        attempts.perform(jobs[-1].pk)
    return Run.objects.get(pk=run.pk)


@pytest.mark.parametrize("workers", [1, 2])
def test_rounds_spread_over_the_workers_and_give_the_same_result(run, work, workers):
    for number in range(workers):
        Worker.objects.create(name=str(number), queue="gpu", seen_at=timezone.now())
    work()
    assert [job.number for job in waiting()] == list(range(workers))
    run = finish(run)
    assert (run.job.state, str(run.finding)) == ("done", "built in 0 1 2 3")
    assert (played == [0, 1, 2, 3]) == (workers == 1)
    assert not Round.objects.exists()
    assert not Preparation.objects.exists()


def test_a_short_job_waits_for_one_round_and_rounds_do_not_count_as_waiting_jobs(
    run, work, owner, project, monkeypatch
):
    monkeypatch.setattr(environment, "WAITING_JOBS", 2)
    work()
    short = submit(owner, project, "run", "gpu")
    attempts.perform(waiting()[0].pk)
    assert waiting()[0] == short


def test_finished_rounds_survive_a_crash(run, work):
    work()
    work()
    crashed = attempts.claim(waiting()[0].pk)
    crashed.row().update(heartbeat_at=timezone.now() - timedelta(hours=1))
    sweep()
    assert waiting() == [crashed.job]
    assert finish(run).job.is_done
    assert played == [0, 1, 2, 3]


def test_cancel_stops_all_rounds(run, work, owner):
    work()
    under_way = attempts.claim(waiting()[0].pk)
    cancel(owner, run.job)
    assert set(Job.objects.filter(kind="run").values_list("state", flat=True)) == {"cancelled"}
    with pytest.raises(attempts.Superseded), under_way.finishing():
        pass


def test_a_cancelled_run_goes_on_with_the_rounds_that_it_lacks(run, work, owner):
    work()
    work()
    cancel(owner, run.job)
    resume(owner, run.job)
    assert str(finish(run).finding) == "built in 0 1 2 3"
    assert played == [0, 1, 2, 3]


def test_a_run_fails_with_its_round_and_an_installed_model_reaches_it(run):
    InstalledModel.objects.create(method_id="counting", data=b"faulty")
    job = finish(run).job
    assert (job.state, str(job.error), played) == ("failed", "No good.", [0])


def test_the_page_shows_rounds_as_they_finish_with_the_time_left(run, work, browser):
    address = f"/r/{run.pk}/rounds/"
    work()
    assert browser.get(address).status_code == 204
    work()
    page = browser.get(run.get_absolute_url()).text
    assert "Rounds finished: 1 of 4. About a minute is left." in page
    assert address in page
    fragment = browser.get(address, {"seen": 0}).text
    assert "seen=1" in fragment
    assert "Round 1" in fragment
    assert browser.get(address, {"seen": 1}).status_code == 204


def test_a_series_shades_the_reader(run, browser):
    finish(run)
    address = f"/r/{run.pk}/0/1/"
    assert f"shade={run.pk}-0-1" in browser.get(address, {"part": "table"}).text
    assert [span[3] for span in browser.get(f"{address}shading/").json()["spans"]] == [-1, 0.12, 1]
    assert browser.get(f"/r/{run.pk}/0/0/shading/").status_code == 404


def test_each_route_lets_in_the_roles_that_it_should(run, owner, work, member):
    again = services.repeat_run(owner, finish(run))
    work()
    work()
    assert wrong_answers(ROUTES, {"under_way": [again.pk], "series": [run.pk, 0, 1]}, lambda name: {}, member) == []
