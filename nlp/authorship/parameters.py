"""The settings that authorship methods share."""

from collections.abc import Mapping
from typing import Any

from nlp.authorship.roles import CANDIDATES
from nlp.messages import Message, _
from nlp.specs import Inputs, Parameter

MEASURE = Parameter(
    "measure",
    _("Distance"),
    "cosine",
    _("How two texts' frequencies are compared. Cosine Delta is usually the most accurate."),
    choices={"cosine": _("Cosine Delta"), "burrows": _("Burrows's Delta"), "eder": _("Eder's Delta")},
)
COMMONEST = Parameter(
    "commonest",
    _("Commonest words"),
    500,
    _("How many of the commonest words are compared. With more, the subject of a book weighs more."),
    bounds=(10, 5000),
)
DIED_FROM = Parameter(
    "died_from",
    _("Atlas authors who died in or after (AH)"),
    0,
    _("Leaves earlier authors of the atlas out of the candidates. Your own authors always stay."),
    bounds=(0, 1500),
    advanced=False,
)
DIED_TO = Parameter(
    "died_to",
    _("Atlas authors who died in or before (AH)"),
    1500,
    _("Leaves later authors of the atlas out of the candidates. Your own authors always stay."),
    bounds=(0, 1500),
    advanced=False,
)


def among(inputs: Inputs, settings: Mapping[str, Any]) -> str:
    """Where the candidates come from: `project`, `atlas` or `both`."""
    chosen: str = settings.get("candidates", "auto")
    return chosen if chosen != "auto" else "project" if inputs["known"] else "atlas"


def candidate_problems(inputs: Inputs, settings: Mapping[str, Any]) -> list[Message]:
    if among(inputs, settings) == "project":
        return CANDIDATES.problems(inputs["known"])
    if settings["died_from"] > settings["died_to"]:
        return [_("The first year of death is later than the last. Exchange them.")]
    return []
