"""Nearness to one side is no proof of authorship, so a verdict needs the default verifier to agree."""

from nlp import methods
from nlp.authorship.guards import part
from nlp.authorship.short_patterns.material import Text, without_source_notes
from nlp.authorship.short_patterns.specs import KNOWN, TESTED
from nlp.messages import Message, _
from nlp.results import Verdict
from nlp.specs import Request

AGREEING = {"known": "same", "alternative": "different"}
_OPINIONS = {
    "same": _("The default verifier finds it in the author's style."),
    "different": _("The default verifier does not find it in the author's style."),
    "undecided": _("The default verifier cannot tell."),
}


def second_opinions(request: Request) -> tuple[dict[str, Verdict], dict[str, str]]:
    """The default verifier's verdict on each tested text, by id, and the models that it used."""
    tested = [work for role in TESTED for work in request.inputs[role.name]]
    inputs = {"questioned": tested, "known": request.inputs[KNOWN.name]}
    result = methods.for_question("verify")[0].run(
        {role: without_source_notes(works, request) for role, works in inputs.items()},
        seed=request.seed,
        progress=part(request.progress, 0, 0.9),
        explain=False,
    )
    found = {each.work: shape for each in result.sections for shape in each.shapes if isinstance(shape, Verdict)}
    return found, result.models


def answer(side: str | None, opinion: Verdict, control_passed: bool = False) -> str:
    """Where a control text would pass as the author's, `same` means nothing and is given to none."""
    agreed = AGREEING[side] if side and opinion.answer == AGREEING[side] else "undecided"
    return "undecided" if agreed == "same" and control_passed else agreed


def verdict(
    text: Text, share: float | None, side: str | None, opinion: Verdict, given: str, notes: list[Message]
) -> Verdict:
    sentence = {
        ("known", "same"): _("%(title)s is closer to the author's works, and is in his style.", title=text.title),
        ("alternative", "different"): _(
            "%(title)s is closer to the alternative set, and is not in the author's style.", title=text.title
        ),
        ("known", "undecided"): _(
            "%(title)s is closer to the author's works, but that does not show that he wrote it.", title=text.title
        ),
        ("alternative", "undecided"): _(
            "%(title)s is closer to the alternative set, but that does not show that another wrote it.",
            title=text.title,
        ),
        (None, "undecided"): _("%(title)s cannot be placed on either side.", title=text.title),
    }[side, given]
    trust = _OPINIONS[opinion.answer or "undecided"]
    if share is not None:
        trust = _(
            "The networks took %(percent)s%% of its chunks for the alternative's. %(opinion)s A verdict is given "
            "only where the two agree.",
            percent=round(100 * share),
            opinion=trust,
        )
    return Verdict(
        sentence=sentence,
        trust=trust,
        answer=given,
        tone="open" if given == "undecided" else opinion.tone,
        notes=[*notes, *text.notes],
        measures={"alternative_share": share, "cluster": side, "verifier": opinion.answer},
    )
