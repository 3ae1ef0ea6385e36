"""What an annotation's panel shows of its value."""

from django import template

from nlp.abjad import calculator, notation, specs
from webapp.annotations.models import Annotation

register = template.Library()
register.filter("formula", notation.parse)


@register.simple_tag
def other_readings(annotation: Annotation) -> list[calculator.Written]:
    if str(specs.NUMERAL) not in (annotation.label.source, annotation.label.name):
        return []
    readings = calculator.readings(annotation.quote, annotation.suggested_value)
    return [reading for reading in readings if reading.notation != annotation.value]
