"""What a worker does with a run."""

import sys
from contextlib import AbstractContextManager
from importlib.metadata import version

import msgspec

import nlp
from nlp import methods
from nlp.results import Finding, Result, Spans, headline
from nlp.rounds import Rounds
from nlp.specs import Method
from webapp.analyses import rounds
from webapp.analyses.inputs import as_works
from webapp.analyses.models import InstalledModel, Run, StoredResult
from webapp.annotations.suggestions import suggest
from webapp.database import fetch_binary
from webapp.jobs.attempts import Attempt
from webapp.texts.models import Version

LIBRARIES = ("numpy", "scipy", "scikit-learn", "torch", "camel-tools")


def perform(attempt: Attempt) -> None:
    run = (attempt.job.whole or attempt.job).run
    method = methods.get(run.method_id)
    inputs, steps = as_works(run.inputs.all()), method.function
    if not isinstance(steps, Rounds):
        result = method.run(inputs, run.parameters, seed=run.seed, progress=attempt.progress, models=_models(run))
        _store(run, method, result, attempt.finishing())
    elif (plan := rounds.plan_of(run)) is None:
        request = method.request(inputs, run.parameters, run.seed, attempt.progress, models=_models(run))
        rounds.prepare(attempt, run, steps, request)
    elif attempt.job.number < plan.rounds:
        rounds.play(attempt, run, steps, plan)
    else:
        result = rounds.conclude(run, steps, plan, method.request(inputs, run.parameters, run.seed, attempt.progress))
        _store(run, method, result, rounds.finishing(attempt, run))


def _models(run: Run) -> dict[str, bytes]:
    """The project's own model or, failing that, the one installed for the site."""
    if run.model:
        return {run.method_id: run.model.read()}
    return dict(fetch_binary(InstalledModel.objects.filter(pk=run.method_id).values_list("method_id", "data")))


def _store(run: Run, method: Method, result: Result, finishing: AbstractContextManager[None]) -> None:
    run.finding = headline(result.sections)
    # The site may have been upgraded while the run waited.
    run.method_version = method.version
    python = ".".join(map(str, sys.version_info[:3]))
    run.software = {
        "Tahqiq": nlp.__version__,
        "Python": python,
        **{name: version(name) for name in LIBRARIES},
        **result.models,
    }
    stored = msgspec.json.encode(result).decode()
    with finishing:
        run.save(update_fields=["finding", "method_version", "software"])
        StoredResult.objects.create(run=run, json=stored)
        _suggest(run, result)


def _suggest(run: Run, result: Result) -> None:
    found: dict[str, list[Finding]] = {}
    for shape in result.shapes(Spans):
        if shape.suggest:
            for track in shape.tracks:
                found.setdefault(track.work, [])
            for finding in shape.findings:
                found[finding.place.work].append(finding)
    read = Version.objects.filter(pk__in=run.inputs.values("version")).order_by("manuscript")
    for text in read.filter(pk__in=found):
        suggest(run.job, run.method_id, text, found[str(text.pk)])
