"""What a worker does with a run."""

import sys
from importlib.metadata import version

import msgspec

import nlp
from nlp import methods
from nlp.results import Finding, Result, Spans, Verdict
from webapp.analyses.inputs import as_works
from webapp.analyses.models import Run, StoredResult
from webapp.annotations.suggestions import suggest
from webapp.jobs.attempts import Attempt
from webapp.texts.models import Version

LIBRARIES = ("numpy", "scipy", "scikit-learn", "torch", "camel-tools")


def perform(attempt: Attempt) -> None:
    run = attempt.job.run
    method = methods.get(run.method_id)
    models = {method.id: run.model.read()} if run.model else {}
    result = method.run(
        as_works(run.inputs.all()), run.parameters, seed=run.seed, progress=attempt.progress, models=models
    )
    verdicts = result.shapes(Verdict)
    run.finding = verdicts[0].sentence if verdicts else None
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
    with attempt.finishing():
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
