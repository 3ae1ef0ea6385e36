from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from nlp.authorship.roles import CANDIDATES, QUESTIONED
from nlp.messages import Message, _
from nlp.specs import Inputs, Method, Parameter
from nlp.works import by_author

MOST_AUTHORS = 100
FEWEST_PASSAGES = 5


def _problems(inputs: Inputs, settings: Mapping[str, Any]) -> list[Message]:
    authors, least = by_author(inputs["known"]), FEWEST_PASSAGES * settings["passage_words"]
    if len(authors) > MOST_AUTHORS:
        return [_("This method takes at most %(most)s candidates. Choose fewer, or another method.", most=MOST_AUTHORS)]
    return [
        _(
            "The classifier needs %(least)s words by each candidate to learn from, and %(author)s has %(words)s. "
            "Add a work, or choose shorter passages.",
            least=least,
            author=author.name,
            words=words,
        )
        for author, works in authors.items()
        if (words := sum(work.words for work in works)) < least
    ]


TWO_LEVEL = Method(
    id="two-level",
    version=1,
    question="attribute",
    title=_("Two-level classifier"),
    summary=_("Ranks the candidates by their vocabulary and their grammatical habits, and shows each one's profile."),
    citation="Taha, A., Khalil, H. M. and El-shishtawy, T. (2021). A two level learning model for authorship "
    "authentication. PLoS ONE 16(8), e0255661.",
    roles=(replace(QUESTIONED, max_works=1000), CANDIDATES),
    parameters=(
        Parameter(
            "ensemble",
            _("Classifier"),
            "adaboost",
            _("How the second level's decision trees are combined."),
            choices={"adaboost": _("AdaBoost"), "bagging": _("Bagging")},
        ),
        Parameter("trees", _("Trees"), 100, _("How many decision trees vote."), bounds=(10, 500)),
        Parameter(
            "passage_words",
            _("Words in a passage"),
            450,
            _("Texts are cut into passages of about this length, and each is judged by itself."),
            bounds=(100, 5000),
        ),
        Parameter(
            "punctuation",
            _("Use punctuation"),
            False,
            _("Only for texts that their authors punctuated. In a classical text the marks are the editor's."),
        ),
        Parameter(
            "analyser",
            _("Grammar from"),
            "built-in",
            _("CAMeL's analyser gives true lemmas, but is slower and needs its database installed."),
            choices={"built-in": _("The built-in tagger"), "camel": _("CAMeL Tools")},
        ),
    ),
    function="nlp.authorship.two_level.attribution:attribute",
    extra_problems=_problems,
)

METHODS: tuple[Method, ...] = (TWO_LEVEL,)
