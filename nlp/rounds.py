"""Work made of a preparation, rounds that do not depend on each other, and a conclusion.

What passes between the steps is bytes, so that the site can store it and give each round to another worker.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from msgspec import Struct

from nlp.messages import Message, _
from nlp.results import Label, Matrix, Result

if TYPE_CHECKING:
    from nlp.specs import Progress, Request

PREPARED_AT, PLAYED_AT = 0.1, 0.95
"""The shares of the whole work that are done when the rounds begin and when they end."""


class Plan(Struct):
    """How many rounds there are, and what the figures are that each reports as it finishes."""

    rounds: int
    columns: list[Label]
    value_label: Label

    def matrix(self, figures: dict[int, list[float | None]]) -> Matrix:
        """Of the rounds with the given numbers, which count from 0."""
        return Matrix(
            title=_("Round by round"),
            rows=[_("Round %(number)s", number=number + 1) for number in sorted(figures)],
            columns=self.columns,
            values=[figures[number] for number in sorted(figures)],
            value_label=self.value_label,
        )


@dataclass(frozen=True)
class Prepared:
    plan: Plan
    data: bytes


@dataclass(frozen=True)
class Played:
    figures: list[float | None]
    """One for each of the plan's columns."""
    data: bytes


@dataclass(frozen=True)
class Rounds:
    module: str
    """Has the functions `prepare`, `play` and `conclude`. A name, so that listing methods does not import it."""

    def run(self, request: "Request") -> Result:
        """All of it in this process."""
        prepared = self.prepare(request)
        bounds = [
            PREPARED_AT + (PLAYED_AT - PREPARED_AT) * n / prepared.plan.rounds for n in range(prepared.plan.rounds + 1)
        ]
        played = [
            self.play(prepared.data, number, _within(request, *bounds[number : number + 2]).progress)
            for number in range(prepared.plan.rounds)
        ]
        return self.conclude(request, prepared, played)

    def prepare(self, request: "Request") -> Prepared:
        prepared: Prepared = resolve_name(self.module).prepare(_within(request, 0, PREPARED_AT))
        return prepared

    def play(self, prepared: bytes, number: int, progress: "Progress") -> Played:
        """The outcome depends on `prepared` and `number` alone."""
        played: Played = resolve_name(self.module).play(prepared, number, progress)
        return played

    def conclude(self, request: "Request", prepared: Prepared, played: Sequence[Played]) -> Result:
        result: Result = resolve_name(self.module).conclude(_within(request, PLAYED_AT, 1), prepared, played)
        return result


def round_stage(number: int, rounds: int) -> Message:
    return _("Round %(number)s of %(rounds)s", number=number + 1, rounds=rounds)


def _within(request: "Request", start: float, end: float) -> "Request":
    return replace(request, progress=lambda stage, done: request.progress(stage, start + (end - start) * done))
