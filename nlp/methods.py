"""Every method that Tahqiq offers. The first one for a question is its default."""

from nlp.abjad import specs as abjad
from nlp.authorship.atlas import specs as atlas
from nlp.authorship.delta.specs import DELTA
from nlp.authorship.explore import specs as explore
from nlp.authorship.short_patterns import specs as short_patterns
from nlp.authorship.two_level import specs as two_level
from nlp.messages import InputError, _
from nlp.reuse import specs as reuse
from nlp.specs import Method, Question

METHODS: tuple[Method, ...] = (
    *atlas.METHODS,
    DELTA,
    *two_level.METHODS,
    *short_patterns.METHODS,
    *explore.METHODS,
    *reuse.METHODS,
    *abjad.METHODS,
)


def for_question(question: Question) -> list[Method]:
    return [method for method in METHODS if method.question == question]


def get(method_id: str) -> Method:
    for method in METHODS:
        if method.id == method_id:
            return method
    choices = ", ".join(method.id for method in METHODS)
    raise InputError(_("There is no method “%(method)s”. Choose from: %(choices)s.", method=method_id, choices=choices))
