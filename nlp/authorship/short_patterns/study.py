"""The three steps of a run, as `nlp.rounds.Rounds` asks for them."""

from collections.abc import Sequence

from msgspec import msgpack

from nlp.authorship.short_patterns.figures import SHARE
from nlp.authorship.short_patterns.material import Material, gather
from nlp.authorship.short_patterns.one_round import Outcome, play_round
from nlp.authorship.short_patterns.report import report
from nlp.authorship.short_patterns.training import Learner
from nlp.device import best_device
from nlp.messages import _
from nlp.results import Label, Result
from nlp.rounds import Plan, Played, Prepared, round_stage
from nlp.specs import Progress, Request


def prepare(request: Request) -> Prepared:
    material = gather(request)
    columns: list[Label] = [text.title for text in material.about.scored]
    columns += [_("Held out: the author"), _("Held out: the alternative")]
    plan = Plan(request.parameters["rounds"], columns, SHARE)
    return Prepared(plan, material.to_bytes())


def play(prepared: bytes, number: int, progress: Progress) -> Played:
    material = Material.from_bytes(prepared)
    stage = round_stage(number, material.about.settings["rounds"])
    outcome = play_round(material, number, Learner(material, best_device(), lambda: progress(stage, 0)))
    figures: list[float | None] = [*outcome.shares] or [None] * (len(material.about.scored) + 2)
    return Played(figures, msgpack.encode(outcome))


def conclude(request: Request, prepared: Prepared, played: Sequence[Played]) -> Result:
    outcomes = [msgpack.decode(each.data, type=Outcome) for each in played]
    return report(request, Material.from_bytes(prepared.data), prepared.plan, outcomes)
