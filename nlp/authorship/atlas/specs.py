from nlp.authorship.parameters import DIED_FROM, DIED_TO, candidate_problems
from nlp.authorship.roles import CANDIDATES_OR_ATLAS, QUESTIONED, SECURE_WORKS
from nlp.messages import _
from nlp.specs import Method, Parameter

CITATION = (
    "Tahqiq's own method, after Hatch, A., Kajarekar, S. and Stolcke, A. (2006). Within-class covariance "
    "normalization for SVM-based speaker recognition. Interspeech; and Koppel, M. and Winter, Y. (2014). "
    "Determining if two documents are written by the same author. JASIST 65(1), 178-187."
)

AMONG = Parameter(
    "candidates",
    _("Look among"),
    "auto",
    _("Your own authors, the authors of the atlas, or both."),
    choices={
        "auto": _("Your authors if you chose any, otherwise the atlas"),
        "project": _("Your authors"),
        "atlas": _("The atlas"),
        "both": _("Your authors and the atlas"),
    },
    advanced=False,
)
ABSENT = Parameter(
    "absent",
    _("Chance that the author is no candidate"),
    0.0,
    _(
        "What you would have said before seeing the result, as a share of 1. Raise it if the candidates are a guess. "
        "At 0 it is chosen for you: from 0.25 for a few authors of your own to 0.05 for many, and 0.2 with the atlas."
    ),
    bounds=(0, 0.99),
)

ATTRIBUTION = Method(
    id="style",
    version=1,
    question="attribute",
    title=_("Style profile"),
    summary=_(
        "Compares habits of wording, discounts what varies between one author's books, and gives probabilities. "
        "It can answer “none of these” and “cannot tell”."
    ),
    citation=CITATION,
    roles=(QUESTIONED, CANDIDATES_OR_ATLAS),
    parameters=(AMONG, DIED_FROM, DIED_TO, ABSENT),
    function="nlp.authorship.atlas.attribution:attribute",
    extra_problems=candidate_problems,
)
VERIFICATION = Method(
    id="style-check",
    version=2,
    question="verify",
    title=_("Style check"),
    summary=_("Asks whether a text is more like one author's secure works than like impostors from the atlas."),
    citation=CITATION,
    roles=(QUESTIONED, SECURE_WORKS),
    parameters=(),
    function="nlp.authorship.atlas.verification:verify",
)

METHODS: tuple[Method, ...] = (ATTRIBUTION, VERIFICATION)
