"""A run's record in words, for its own page, a comparison and a publication."""

from collections import Counter

from nlp.messages import _
from nlp.results import Label
from webapp.analyses.models import Run, RunInput

NOT_TWO = _("Tick exactly two finished runs to compare.")


def settings(run: Run) -> list[tuple[Label, Label]]:
    """A setting that the method no longer has goes by its name."""
    declared = {parameter.name: parameter for parameter in run.method.parameters} if run.method else {}
    worded: list[tuple[Label, Label]] = []
    for name in sorted(run.parameters, key=lambda name: [*declared, name].index(name)):
        value, parameter = run.parameters[name], declared.get(name)
        shown: Label = (_("Yes") if value else _("No")) if isinstance(value, bool) else str(value)
        worded.append((parameter.label, parameter.choices.get(value, shown)) if parameter else (name, shown))
    return [*worded, (_("Seed"), str(run.seed))]


def inputs(run: Run) -> list[tuple[Label, RunInput]]:
    roles = {role.name: role.label for role in run.method.roles} if run.method else {}
    return [(roles.get(each.role, each.role), each) for each in run.inputs.all()]


def differences(one: Run, other: Run) -> list[tuple[Label, Label | None, Label | None]]:
    """Each entry of the record that is not the same in both, with None where a run lacks it."""
    first, second = _entries(one), _entries(other)
    return [
        (label, first.get(key, (label, None))[1], second.get(key, (label, None))[1])
        for key, (label, _value) in (first | second).items()
        if first.get(key) != second.get(key)
    ]


def _entries(run: Run) -> dict[tuple[str, int], tuple[Label, Label]]:
    texts = [
        (
            each.title,
            _(
                "%(role)s: %(author)s %(words)s words, hash %(hash)s",
                role=role,
                author=each.author,
                words=each.words,
                hash=each.sha256[:8],
            ),
        )
        for role, each in inputs(run)
    ]
    method = (_("Method"), _("%(method)s, version %(number)s", method=run.method_title, number=run.method_version))
    entries: dict[tuple[str, int], tuple[Label, Label]] = {}
    # Two texts may have one title.
    seen: Counter[str] = Counter()
    for label, value in [method, *settings(run), *run.software.items(), *texts]:
        seen[str(label)] += 1
        entries[str(label), seen[str(label)]] = (label, value)
    return entries
