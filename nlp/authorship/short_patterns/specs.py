from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from nlp.authorship import roles
from nlp.messages import Message, _
from nlp.rounds import Rounds
from nlp.specs import Inputs, Method, Parameter, Role

ID = "short-patterns"
FEWEST_CHUNKS = 20
"""On each side."""
MOST_WORDS = 10_000_000

QUESTIONED = replace(roles.QUESTIONED, min_words=500, max_works=100)
KNOWN = roles.SECURE_WORKS
ALTERNATIVE = Role(
    "alternative",
    _("The alternative set"),
    _("Works that he did not write, such as those falsely ascribed to him. Three or more give a sounder test."),
    max_works=KNOWN.max_works,
    min_words=KNOWN.min_words,
)
KNOWN_ANCHOR = Role(
    "anchor_known",
    _("Anchor for the author"),
    _("A further work that he certainly wrote, to tell which cluster is his. Without one, held-out works serve."),
    min_works=0,
    max_works=1,
    min_words=QUESTIONED.min_words,
)
ALTERNATIVE_ANCHOR = replace(
    KNOWN_ANCHOR,
    name="anchor_alternative",
    label=_("Anchor for the alternative"),
    help=_("A further work of the alternative kind. Without one, held-out works serve."),
)
CONTROLS = replace(
    KNOWN_ANCHOR,
    name="controls",
    label=_("Control texts"),
    help=_("Works by unrelated authors. They show whether a text can come close to the author without being his."),
    max_works=50,
)
TESTED = (QUESTIONED, KNOWN_ANCHOR, ALTERNATIVE_ANCHOR, CONTROLS)

PARAMETERS = (
    Parameter(
        "preset",
        _("Network"),
        "quick",
        _("The paper's network has 500 filters of each width over 300 dimensions. The quick one is far smaller."),
        choices={"quick": _("Quick"), "paper": _("The paper's")},
        advanced=False,
    ),
    Parameter(
        "mask_source_notes",
        _("Set aside notes on the sources of hadith"),
        True,
        _("Some editions run a later scholar's notes into the text, and the network would learn his style."),
        advanced=False,
    ),
    Parameter(
        "vectors",
        _("Word vectors"),
        "texts",
        _("Vectors from the texts themselves know their vocabulary. An admin can install others, such as AraVec."),
        choices={"texts": _("Trained on this run's texts"), "installed": _("Installed by an admin")},
    ),
    Parameter("rounds", _("Rounds"), 20, _("How many networks are trained, each on another sample."), bounds=(3, 100)),
    Parameter(
        "chunk_words", _("Words in a chunk"), 128, _("The network judges one chunk at a time."), bounds=(32, 256)
    ),
    Parameter(
        "undersampling",
        _("Undersampling rate"),
        2.0,
        _("A round draws at most this many chunks from the larger side for each chunk of the smaller."),
        bounds=(1, 10),
    ),
    Parameter(
        "accuracy",
        _("Accuracy threshold"),
        0.65,
        _("A round counts only if its network tags this share of unseen chunks rightly. Guessing reaches 0.5."),
        bounds=(0.55, 0.99),
    ),
    Parameter(
        "silhouette",
        _("Silhouette threshold"),
        0.75,
        _("How clearly, from 0 to 1, the texts must fall into two clusters for any to be placed."),
        bounds=(0, 1),
    ),
)


def _problems(inputs: Inputs, settings: Mapping[str, Any]) -> list[Message]:
    length = settings["chunk_words"]
    found = [
        _("%(role)s: choose at least %(least)s words in all.", role=role.label, least=FEWEST_CHUNKS * length)
        for role in (KNOWN, ALTERNATIVE)
        if sum(work.words for work in inputs[role.name]) < FEWEST_CHUNKS * length
    ]
    if sum(work.words for works in inputs.values() for work in works) > MOST_WORDS:
        found.append(_("This method takes at most %(most)s words in all. Choose fewer texts.", most=MOST_WORDS))
    return found


SHORT_PATTERNS = Method(
    id=ID,
    version=1,
    question="verify",
    title=_("Short patterns"),
    summary=_(
        "Trains networks to tell an author's works from an alternative set by their short phrases, and shows to "
        "which side each passage of a text is closer."
    ),
    citation=(
        "Volkovich, Z. (2020). A Short-Patterning of the Texts Attributed to Al Ghazali: A “Twitter Look” at the "
        "Problem. Mathematics 8(11), 1937."
    ),
    roles=(QUESTIONED, KNOWN, ALTERNATIVE, *TESTED[1:]),
    parameters=PARAMETERS,
    function=Rounds("nlp.authorship.short_patterns.study"),
    queue="gpu",
    extra_problems=_problems,
)

METHODS: tuple[Method, ...] = (SHORT_PATTERNS,)
