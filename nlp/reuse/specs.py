from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from nlp.messages import Message, _
from nlp.specs import Inputs, Method, Parameter, Role

MOST_WORDS = 30_000_000


def _too_many_words(inputs: Inputs, settings: Mapping[str, Any]) -> list[Message]:
    words = sum(work.words for works in inputs.values() for work in works)
    problem = _(
        "These texts have %(words)s words, and one run compares at most %(most)s. Choose fewer texts.",
        words=words,
        most=MOST_WORDS,
    )
    return [problem] if words > MOST_WORDS else []


SHARED_PASSAGES = Method(
    id="shared-passages",
    version=1,
    question="compare",
    title=_("Shared passages"),
    summary=_("Finds the passages that any two of the texts have in common, and sets their wordings side by side."),
    citation="",
    roles=(Role("texts", _("Texts"), _("Each is compared with every other."), min_works=2, max_works=1000),),
    parameters=(
        Parameter(
            "shortest",
            _("Shortest passage"),
            12,
            _("How many words must agree, stock formulae aside. With fewer, proverbs and chance echoes appear too."),
            bounds=(5, 1000),
        ),
    ),
    function="nlp.reuse.shared.report:compare",
    extra_problems=_too_many_words,
)
SOURCES = replace(
    SHARED_PASSAGES,
    id="sources",
    title=_("Sources and borrowers"),
    summary=_(
        "Finds the passages that your text shares with a set of others, which are not compared among themselves."
    ),
    roles=(
        Role("texts", _("Texts"), _("The texts whose sources or borrowers you seek."), max_works=100),
        Role("others", _("Compare with"), _("The texts to search."), max_works=1000),
    ),
)
QURAN = Method(
    id="quran",
    version=1,
    question="find",
    title=_("Qur'an quotations"),
    summary=_("Suggests the passages that quote the Qur'an, each with its sura and verse."),
    citation="Tanzil Quran Text (Simple Clean, version 1.1). Tanzil Project, tanzil.net. CC BY 3.0.",
    roles=(Role("texts", _("Texts"), _("The texts to search for quotations."), max_works=200),),
    parameters=(
        Parameter(
            "least_confidence",
            _("Least confidence"),
            0.5,
            _("Lower it to see more short quotations, and with them more phrases that only resemble one."),
            bounds=(0.05, 0.99),
        ),
    ),
    function="nlp.reuse.quran.finding:find",
)

METHODS: tuple[Method, ...] = (SHARED_PASSAGES, SOURCES, QURAN)
