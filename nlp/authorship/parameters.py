"""The settings that the Delta family of methods share."""

from nlp.messages import _
from nlp.specs import Parameter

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
