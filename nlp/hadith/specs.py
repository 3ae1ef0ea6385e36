"""The ways to train a topic model, each declared once for the command line and the web form."""

from dataclasses import dataclass

from nlp.messages import InputError, Message, _
from nlp.specs import Configurable, Parameter

_PAPER = "Predicting Semantic Categories in Text Based on Knowledge Graph Combined with Machine Learning Techniques."


@dataclass(frozen=True)
class Trainer(Configurable):
    id: str
    version: int
    """Raised whenever the same table would give another model."""
    title: Message
    summary: Message
    citation: str
    parameters: tuple[Parameter, ...]
    module: str
    """Holds `fit` and `Scorer` (see `topics.lessons`). A name, so that listing the trainers imports none of them."""


CHECKED = Parameter(
    "checked",
    _("Reports to check"),
    4000,
    _("Cross-validation holds out one fifth after another, and stops once this many reports have been checked."),
    bounds=(100, 200_000),
)

ENSEMBLE = Trainer(
    id="ensemble",
    version=1,
    title=_("Words, meanings and parallels"),
    summary=_("The most accurate: weighs a report's words, their meanings, and the topics of similar reports."),
    citation="",
    parameters=(
        Parameter(
            "weights",
            _("Weights kept"),
            4_000_000,
            _("The most weights that the model keeps. Fewer make a smaller and slightly less accurate model."),
            bounds=(10_000, 20_000_000),
        ),
        CHECKED,
    ),
    module="nlp.hadith.topics.ensemble",
)

GRAPH = Trainer(
    id="graph",
    version=1,
    title=_("Knowledge graph"),
    summary=_("Weighs terms by their paths to each topic in a graph of co-occurrences, then trains a classifier."),
    citation=_PAPER,
    parameters=(
        Parameter(
            "classifier",
            _("Classifier"),
            "forest",
            _("What is trained on the weighted terms."),
            choices={"forest": _("Random forest"), "tree": _("Decision tree"), "bayes": _("Naive Bayes")},
            advanced=False,
        ),
        Parameter(
            "pivots",
            _("Choice of pivot terms"),
            "tfidf",
            _("Terms with the highest TF-IDF, or those spread over the fewest topics."),
            choices={"tfidf": _("TF-IDF"), "entropy": _("Entropy")},
        ),
        Parameter(
            "pivot_share",
            _("Share of pivot terms"),
            0.1,
            _("The share of all terms that enter the graph. At least 200 do, and at most 10,000."),
            bounds=(0.01, 1),
        ),
        Parameter(
            "together",
            _("Fewest shared reports"),
            2,
            _("Two nodes are linked if they occur together in this many reports."),
            bounds=(1, 100),
        ),
        Parameter("hops", _("Longest path"), 2, _("The most links between a term and a topic."), bounds=(1, 4)),
        Parameter("decay", _("Decay"), 0.5, _("Each link multiplies a path's score by this."), bounds=(0.01, 1)),
        Parameter("damping", _("Damping"), 0.85, _("The damping factor of the term rank."), bounds=(0.01, 1)),
        CHECKED,
    ),
    module="nlp.hadith.topics.graph",
)

RULES = Trainer(
    id="rules",
    version=1,
    title=_("Association rules"),
    summary=_("The knowledge graph's baseline: the surest rule from one or two terms to a topic decides."),
    citation=_PAPER,
    parameters=(
        Parameter("support", _("Support"), 3, _("The fewest reports that must bear a rule out."), bounds=(1, 1000)),
        Parameter(
            "confidence",
            _("Confidence"),
            0.1,
            _("The least share of the reports with a rule's terms that must have its topic."),
            bounds=(0.01, 1),
        ),
        CHECKED,
    ),
    module="nlp.hadith.topics.rules",
)

TRAINERS = (ENSEMBLE, GRAPH, RULES)
"""The first is the default."""


def get(trainer_id: str) -> Trainer:
    for trainer in TRAINERS:
        if trainer.id == trainer_id:
            return trainer
    choices = ", ".join(trainer.id for trainer in TRAINERS)
    raise InputError(
        _("There is no method “%(method)s”. Choose from: %(choices)s.", method=trainer_id, choices=choices)
    )
