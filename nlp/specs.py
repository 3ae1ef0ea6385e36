"""How a method is declared. One spec drives the web form, the command line and the checks before a run."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pkgutil import resolve_name
from typing import Any, Literal

from nlp.messages import InputError, Message, _, ngettext
from nlp.results import Result
from nlp.rounds import Rounds
from nlp.text import Span
from nlp.works import Work, by_author

Value = bool | int | float | str
Inputs = Mapping[str, Sequence[Work]]
Progress = Callable[[Message, float], None]
"""Called with the current stage and the share of the whole that is done. It may raise to stop the work."""

Question = Literal["attribute", "verify", "explore", "compare", "find"]


@dataclass(frozen=True)
class Parameter:
    """A setting whose type is that of its default. Numbers have bounds and strings have choices."""

    name: str
    label: Message
    default: Value
    help: Message
    bounds: tuple[float, float] | None = None
    choices: Mapping[str, Message] = field(default_factory=dict)
    advanced: bool = True

    def clean(self, value: Value) -> Value:
        kind = type(self.default)
        if kind is float and type(value) is int:
            value = float(value)
        if type(value) is not kind or (isinstance(value, float) and not math.isfinite(value)):
            raise InputError(
                _("“%(value)s” is not a possible value of “%(setting)s”.", value=str(value), setting=self.label)
            )
        if self.choices and value not in self.choices:
            raise InputError(
                _("“%(setting)s” must be one of: %(choices)s.", setting=self.label, choices=", ".join(self.choices))
            )
        if self.bounds and not self.bounds[0] <= float(value) <= self.bounds[1]:
            low, high = self.bounds
            raise InputError(
                _("“%(setting)s” must lie between %(low)s and %(high)s.", setting=self.label, low=low, high=high)
            )
        return value


class Configurable:
    """Whatever is chosen by its id and has settings."""

    id: str
    parameters: tuple[Parameter, ...]

    def settings(self, given: Mapping[str, Value]) -> dict[str, Value]:
        """Every parameter's value: the given one, checked, or the default."""
        known = {parameter.name: parameter for parameter in self.parameters}
        for name in given.keys() - known.keys():
            raise InputError(_("The method %(method)s has no setting “%(setting)s”.", method=self.id, setting=name))
        return {name: parameter.clean(given.get(name, parameter.default)) for name, parameter in known.items()}


@dataclass(frozen=True)
class Role:
    """One of a method's inputs: a set of works that play the same part."""

    name: str
    label: Message
    help: Message
    authorship: Literal["questioned", "secure", "any"] = "any"
    """`questioned` works reach the method without their author; `secure` works must have one."""
    min_works: int = 1
    max_works: int = 5000
    min_words: int = 1
    min_authors: int = 0
    one_author: bool = False

    def problems(self, works: Sequence[Work]) -> list[Message]:
        found = [
            _(
                "%(title)s has too few words for this method: %(words)s, where at least %(least)s are needed.",
                title=work.title,
                words=work.words,
                least=self.min_words,
            )
            for work in works
            if work.words < self.min_words
        ]
        if self.authorship == "secure":
            found += [
                _("%(title)s has no secure author, so it cannot stand for one.", title=work.title)
                for work in works
                if not work.author
            ]
        authors = [author.name for author in by_author(works)]
        if len(works) < self.min_works:
            found.append(
                ngettext(
                    "%(role)s: choose at least one text.",
                    "%(role)s: choose at least %(count)s texts.",
                    self.min_works,
                    role=self.label,
                )
            )
        elif len(works) > self.max_works:
            found.append(
                ngettext(
                    "%(role)s: choose one text only.",
                    "%(role)s: choose at most %(count)s texts.",
                    self.max_works,
                    role=self.label,
                )
            )
        elif len(authors) == 1 < self.min_authors:
            found.append(
                _(
                    "%(author)s is the only candidate, and would come first whoever wrote the text. "
                    "Add works by another author.",
                    author=authors[0],
                )
            )
        elif len(authors) < self.min_authors:
            found.append(
                _("%(role)s: choose works by at least %(least)s authors.", role=self.label, least=self.min_authors)
            )
        elif self.one_author and len(authors) > 1:
            found.append(_("%(role)s: choose works by one author only.", role=self.label))
        return found


@dataclass(frozen=True)
class Request:
    """All that a method's function is given."""

    inputs: Inputs
    parameters: Mapping[str, Any]
    seed: int
    progress: Progress
    explain: bool
    """False when the caller wants verdicts and rankings only, so the evidence need not be worked out."""
    models: Mapping[str, bytes] = field(default_factory=dict)
    """The user's own trained models, by the id of the method whose built-in model each replaces."""


@dataclass(frozen=True)
class Reviewed:
    """A work with the ranges that people accepted as findings and those that they rejected."""

    work: Work
    accepted: Sequence[Span]
    rejected: Sequence[Span]
    parameters: Mapping[str, Any]
    """The method's settings for this work."""


@dataclass(frozen=True)
class Trained:
    model: bytes
    """For `Method.run(models=...)`."""
    report: Result
    """How it does against the built-in model on findings that it was not shown."""


@dataclass(frozen=True)
class Trainer:
    """How a method learns from the reviews of its findings."""

    label: Message
    """That of the findings from which it learns."""
    function: str
    """`module:name` of a function from the Reviewed works and a Progress to Trained."""
    min_findings: int
    max_findings: int

    def problem(self, findings: int) -> Message | None:
        if findings < self.min_findings:
            return _(
                "Fine-tuning needs at least %(least)s reviewed findings, so that some can be kept back to test it. "
                "Accept or reject more of the suggestions.",
                least=self.min_findings,
            )
        if findings > self.max_findings:
            return _("Fine-tuning takes at most %(most)s reviewed findings.", most=self.max_findings)
        return None

    def train(self, reviewed: Sequence[Reviewed], progress: Progress = lambda stage, done: None) -> Trained:
        if problem := self.problem(sum(len(each.accepted) + len(each.rejected) for each in reviewed)):
            raise InputError(problem)
        trained: Trained = resolve_name(self.function)(reviewed, progress)
        return trained


@dataclass(frozen=True)
class Method(Configurable):
    id: str
    version: int
    """Raised whenever the same request would give another result."""
    question: Question
    title: Message
    summary: Message
    citation: str
    roles: tuple[Role, ...]
    parameters: tuple[Parameter, ...]
    function: str | Rounds
    """`module:name` of a function from Request to Result (a name, so that listing methods imports none), or rounds."""
    queue: Literal["cpu", "gpu"] = "cpu"
    extra_problems: Callable[[Inputs, Mapping[str, Any]], list[Message]] | None = None
    """Checks that the roles cannot express. They run before a job is queued, so they must not load tokens."""
    trainer: Trainer | None = None

    def problems(self, inputs: Inputs, settings: Mapping[str, Value]) -> list[Message]:
        """Every reason not to start, each naming its text."""
        found = [problem for role in self.roles for problem in role.problems(inputs.get(role.name, ()))]
        seen: set[str] = set()
        for work in (work for works in inputs.values() for work in works):
            if work.id in seen:
                found.append(_("%(title)s is chosen twice. A text cannot be compared with itself.", title=work.title))
            seen.add(work.id)
        if not found and self.extra_problems:
            found = self.extra_problems({role.name: inputs.get(role.name, ()) for role in self.roles}, settings)
        return found

    def run(
        self,
        inputs: Inputs,
        parameters: Mapping[str, Value] | None = None,
        *,
        seed: int = 0,
        progress: Progress = lambda stage, done: None,
        explain: bool = True,
        models: Mapping[str, bytes] | None = None,
    ) -> Result:
        request = self.request(inputs, parameters, seed, progress, explain, models)
        if isinstance(self.function, Rounds):
            return self.function.run(request)
        result: Result = resolve_name(self.function)(request)
        return result

    def request(
        self,
        inputs: Inputs,
        parameters: Mapping[str, Value] | None,
        seed: int,
        progress: Progress,
        explain: bool = True,
        models: Mapping[str, bytes] | None = None,
    ) -> Request:
        """The checked request that `run` carries out."""
        settings = self.settings(parameters or {})
        for name in inputs.keys() - {role.name for role in self.roles}:
            raise InputError(_("The method %(method)s takes no input “%(role)s”.", method=self.id, role=name))
        for problem in self.problems(inputs, settings):
            raise InputError(problem)
        given = {
            role.name: [
                replace(work, author=None) if role.authorship == "questioned" else work
                for work in inputs.get(role.name, ())
            ]
            for role in self.roles
        }
        return Request(given, settings, seed, progress, explain, models or {})
