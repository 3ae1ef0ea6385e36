from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from nlp.authorship.parameters import COMMONEST, MEASURE
from nlp.authorship.roles import CANDIDATES, QUESTIONED, SECURE_WORKS
from nlp.messages import Message, _
from nlp.specs import Inputs, Method, Parameter, Role

MOST_LEAVES = 300

FEATURES = Parameter(
    "features",
    _("What to count"),
    "words",
    _("Runs of letters also catch prefixes and endings. Runs of words need long texts."),
    choices={
        "words": _("Words"),
        "words-2": _("Pairs of words"),
        "words-3": _("Runs of three words"),
        "letters-2": _("Pairs of letters"),
        "letters-3": _("Runs of three letters"),
        "letters-4": _("Runs of four letters"),
        "letters-5": _("Runs of five letters"),
    },
)
CULLING = Parameter(
    "culling",
    _("Culling"),
    0,
    _("Count only what occurs in at least this percentage of the texts or samples. It weakens the pull of subject."),
    bounds=(0, 100),
)
SAMPLING = (
    Parameter(
        "sampling",
        _("Sampling"),
        "whole",
        _("Samples show whether a text is of one piece, and put long and short texts on an equal footing."),
        choices={"whole": _("Whole texts"), "slices": _("Slices of each text"), "random": _("Random samples")},
    ),
    Parameter("sample_words", _("Words in a sample"), 5000, _("A shorter text stays whole."), bounds=(200, 100_000)),
    Parameter(
        "samples", _("Samples of each text"), 5, _("At most this many, from all over it."), bounds=(1, MOST_LEAVES)
    ),
)
TEXTS = Role(
    "texts",
    _("Texts"),
    _("At least three texts, or fewer if they are cut into samples. Those with a secure author are marked with it."),
    min_words=200,
    max_works=MOST_LEAVES,
)
_STYLO = "Eder, M., Rybicki, J. and Kestemont, M. (2016). Stylometry with R. The R Journal 8(1), 107-121."


def _drawable(inputs: Inputs, settings: Mapping[str, Any]) -> list[Message]:
    size, most = settings["sample_words"], settings["samples"]
    count = sum(
        {"whole": 1, "slices": min(max(work.words // size, 1), most), "random": most if work.words > size else 1}[
            settings["sampling"]
        ]
        for work in inputs["texts"]
    )
    if count < 3:
        return [_("At least three texts or samples are needed. Add a text, or cut the texts into samples.")]
    problem = _(
        "That makes %(samples)s samples, and at most %(most)s can be drawn. Take fewer samples of each text.",
        samples=count,
        most=MOST_LEAVES,
    )
    return [problem] if count > MOST_LEAVES else []


def _long_enough(inputs: Inputs, settings: Mapping[str, Any]) -> list[Message]:
    """For the methods that cut texts into windows or segments."""
    least = settings.get("segment_words") or 3 * settings["window"] // 2
    return [
        _(
            "%(title)s has %(words)s words, and these settings need %(least)s. Choose shorter windows or segments.",
            title=work.title,
            words=work.words,
            least=least,
        )
        for role, works in inputs.items()
        for work in works
        if role != "known" and work.words < least
    ]


OVERVIEW = Method(
    id="overview",
    version=1,
    question="explore",
    title=_("Tree and map"),
    summary=_("Shows which texts are alike in style: as a cluster tree, a map and a heat map of distances."),
    citation=_STYLO,
    roles=(TEXTS,),
    parameters=(FEATURES, COMMONEST, CULLING, MEASURE, *SAMPLING),
    function="nlp.authorship.explore.overview:overview",
    extra_problems=_drawable,
)
CONSENSUS = Method(
    id="consensus",
    version=1,
    question="explore",
    title=_("Consensus tree"),
    summary=_("Grows the tree many times from different words, and keeps only the groupings that hold."),
    citation="Eder, M. (2017). Visualization in stylometry: cluster analysis using networks. "
    "Digital Scholarship in the Humanities 32(1), 50-64.",
    roles=(TEXTS,),
    parameters=(
        FEATURES,
        replace(COMMONEST, default=1000),
        CULLING,
        MEASURE,
        *SAMPLING,
        Parameter("rounds", _("Trials"), 100, _("How many times the comparison is repeated."), bounds=(10, 1000)),
        Parameter(
            "agreement",
            _("Agreement"),
            50,
            _("A grouping is kept if it holds in more than this percentage of the trials."),
            bounds=(50, 99),
        ),
    ),
    function="nlp.authorship.explore.consensus:consensus",
    extra_problems=_drawable,
)
ROLLING = Method(
    id="rolling",
    version=1,
    question="explore",
    title=_("Rolling attribution"),
    summary=_("Moves along one text and shows which candidate each passage stands closest to."),
    citation="Eder, M. (2016). Rolling stylometry. Digital Scholarship in the Humanities 31(3), 457-469.",
    roles=(
        replace(QUESTIONED, label=_("Questioned text"), help=_("The text to move along."), max_works=1),
        replace(CANDIDATES, max_works=1000),
    ),
    parameters=(
        Parameter(
            "window",
            _("Words in a window"),
            2000,
            _("Shorter windows place a change more exactly, but are more often wrong."),
            bounds=(200, 20_000),
            advanced=False,
        ),
        FEATURES,
        COMMONEST,
        CULLING,
        MEASURE,
    ),
    function="nlp.authorship.explore.rolling:rolling",
    extra_problems=_long_enough,
)
ZETA = Method(
    id="zeta",
    version=1,
    question="explore",
    title=_("Keywords (Zeta)"),
    summary=_("Lists the words that one set of texts uses steadily and another avoids."),
    citation="Craig, H. and Kinney, A. F. (2009). Shakespeare, Computers, and the Mystery of Authorship. "
    "Cambridge University Press.",
    roles=(
        Role("texts", _("First set"), _("Such as one author's works."), min_words=200, max_works=1000),
        Role("others", _("Second set"), _("The texts to contrast them with."), min_words=200, max_works=1000),
    ),
    parameters=(
        Parameter(
            "segment_words",
            _("Words in a segment"),
            1000,
            _("Longer segments bring out rarer words."),
            bounds=(100, 20_000),
        ),
        FEATURES,
    ),
    function="nlp.authorship.explore.zeta:keywords",
    extra_problems=_long_enough,
)

IMPOSTERS = Method(
    id="imposters",
    version=1,
    question="verify",
    title=_("General Imposters"),
    summary=_("The classic test, as in stylo: how often the author stands closer to the text than a crowd of others."),
    citation="Koppel, M. and Winter, Y. (2014). Determining if two documents are written by the same author. "
    "JASIST 65(1), 178-187.",
    roles=(QUESTIONED, SECURE_WORKS),
    parameters=(),
    function="nlp.authorship.explore.imposters:verify",
)

METHODS: tuple[Method, ...] = (OVERVIEW, CONSENSUS, ROLLING, ZETA, IMPOSTERS)
