"""What an annotation's panel shows of its value."""

import json

from django import template

from nlp.abjad import calculator, notation, specs
from webapp.analyses.training import standing
from webapp.annotations.models import Annotation, State
from webapp.texts import places

_NEXT_WORD = 20
"""Characters enough to show where the next word ends."""

register = template.Library()
register.filter("formula", notation.parse)


@register.filter
def accepting(fields: dict[str, str | int]) -> str:
    """A change as the values of a review's step."""
    return json.dumps(fields | {"action": "accept"})


def _is_numeral(annotation: Annotation) -> bool:
    return str(specs.NUMERAL) in (annotation.label.source, annotation.label.name)


@register.simple_tag
def with_next_word(annotation: Annotation) -> dict[str, str | int]:
    """The fields of a change that takes in the next word as one more place, if it can be one and is not marked."""
    if not _is_numeral(annotation) or annotation.is_orphan:
        return {}
    version, start, end = annotation.version_id, annotation.start, annotation.end
    following = places.excerpts([(version, end, end + _NEXT_WORD)])[0]
    longer = calculator.with_next_word(annotation.quote, annotation.value, following)
    if not longer:
        return {}
    stop = start + len(longer.letters)
    marked = standing(annotation.project).touching(version, end + 1, stop).filter(label=annotation.label_id)
    if marked.exclude(state=State.REJECTED).exists():
        return {}
    return {"version": version, "start": start, "end": stop, "quote": longer.letters, "value": longer.notation}


@register.simple_tag
def other_readings(annotation: Annotation) -> list[calculator.Written]:
    if not _is_numeral(annotation):
        return []
    readings = calculator.readings(annotation.quote, annotation.suggested_value)
    return [reading for reading in readings if reading.notation != annotation.value]
