"""A run whose method works in rounds. Its own job prepares; each round, and then the conclusion, is a part of it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from django.db.models import Avg, F
from django.db.models.functions import Now

from nlp.messages import Message, _, ngettext
from nlp.results import Matrix, Result
from nlp.rounds import PLAYED_AT, PREPARED_AT, Plan, Played, Prepared, Rounds
from nlp.specs import Request
from webapp.analyses.models import Preparation, Round, Run
from webapp.database import fetch_binary
from webapp.jobs import parts
from webapp.jobs.attempts import Attempt, Superseded
from webapp.jobs.models import ACTIVE, State


def plan_of(run: Run) -> Plan | None:
    stored = Preparation.objects.filter(run=run).values_list("plan", flat=True).first()
    return msgspec.json.decode(stored, type=Plan) if stored else None


def so_far(run: Run) -> Matrix | None:
    """The rounds that have finished, while the run lasts."""
    plan, figures = plan_of(run), dict(run.rounds.values_list("number", "figures"))
    return plan.matrix(figures) if plan and figures else None


def prepare(attempt: Attempt, run: Run, rounds: Rounds, request: Request) -> None:
    prepared = rounds.prepare(request)
    with _locked(run):
        with attempt.saving():
            Preparation.objects.create(run=run, plan=msgspec.json.encode(prepared.plan).decode(), data=prepared.data)
        parts.hand_over(run.job)
        _go_on(run, prepared.plan)


def play(attempt: Attempt, run: Run, rounds: Rounds, plan: Plan) -> None:
    played = rounds.play(_prepared(run), attempt.job.number, attempt.progress)
    with _locked(run):
        with attempt.finishing():
            run.rounds.create(number=attempt.job.number, figures=played.figures, data=played.data)
        _go_on(run, plan)


def conclude(run: Run, rounds: Rounds, plan: Plan, request: Request) -> Result:
    played = [Played(each.figures, bytes(each.data)) for each in run.rounds.order_by("number")]
    return rounds.conclude(request, Prepared(plan, _prepared(run)), played)


@contextmanager
def finishing(attempt: Attempt, run: Run) -> Iterator[None]:
    """The conclusion's success is the whole run's, and the rounds have then served their purpose."""
    with _locked(run), attempt.finishing():
        yield
        Round.objects.filter(run=run).delete()
        Preparation.objects.filter(run=run).delete()
        parts.running(run.job).update(state=State.DONE, progress=1, finished_at=Now())


@contextmanager
def _locked(run: Run) -> Iterator[None]:
    with parts.locked(run.job) as is_wanted:
        if not is_wanted:
            raise Superseded
        yield


def _prepared(run: Run) -> bytes:
    return bytes(fetch_binary(Preparation.objects.filter(run=run).values_list("data"))[0][0])


def _go_on(run: Run, plan: Plan) -> None:
    whole, width = run.job, parts.width(run.job)
    finished, started = run.rounds.count(), whole.parts.count()
    free = width - whole.parts.filter(state__in=ACTIVE).count()
    parts.start(whole, [plan.rounds] if finished == plan.rounds else range(started, min(started + free, plan.rounds)))
    usual = whole.parts.filter(state=State.DONE).aggregate(time=Avg(F("finished_at") - F("started_at")))["time"]
    left = usual.total_seconds() * math.ceil((plan.rounds - finished) / width) if usual else None
    done = PREPARED_AT + (PLAYED_AT - PREPARED_AT) * finished / plan.rounds
    parts.running(whole).update(stage=_stage(finished, plan.rounds, left), progress=done)


def _stage(finished: int, rounds: int, seconds_left: float | None) -> Message:
    if finished == rounds:
        return _("Drawing the conclusion")
    stage = _("Rounds finished: %(finished)s of %(rounds)s.", finished=finished, rounds=rounds)
    if seconds_left is None:
        return stage
    minutes = max(round(seconds_left / 60), 1)
    return ngettext(
        "%(stage)s About a minute is left.", "%(stage)s About %(count)s minutes are left.", minutes, stage=stage
    )
