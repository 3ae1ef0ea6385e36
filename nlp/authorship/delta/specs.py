from nlp.authorship.parameters import COMMONEST, DIED_FROM, DIED_TO, MEASURE, candidate_problems
from nlp.authorship.roles import CANDIDATES_OR_ATLAS, QUESTIONED
from nlp.messages import _
from nlp.specs import Method

DELTA = Method(
    id="delta",
    version=1,
    question="attribute",
    title=_("Delta"),
    summary=_("The classic measure, as in stylo: ranks the candidates by how they use the commonest words."),
    citation="Burrows, J. (2002). 'Delta': a measure of stylistic difference and a guide to likely authorship. "
    "Literary and Linguistic Computing 17(3), 267-287.",
    roles=(QUESTIONED, CANDIDATES_OR_ATLAS),
    parameters=(DIED_FROM, DIED_TO, MEASURE, COMMONEST),
    function="nlp.authorship.delta.attribution:attribute",
    extra_problems=candidate_problems,
)
