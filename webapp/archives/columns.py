"""What a column may hold in an archive. Most of that follows from the model's field."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from django.contrib.postgres.fields import ArrayField
from django.db import connection, models
from msgspec import Meta

from nlp.messages import Message
from webapp.archives import contents
from webapp.archives.references import Leaving, References
from webapp.wording import MessageField


@dataclass(frozen=True)
class Column:
    type: Any
    """For msgspec, which holds each value to it on the way out and on the way in."""
    carry: Callable[[Any, References], Any] | None = None
    """Translates the references in a value that is not null, and raises ValueError for one that is unsafe."""


_PLAIN: list[tuple[type, Any]] = [
    (models.BooleanField, bool),
    (models.FloatField, float),
    (models.DateField, date),
    (models.UUIDField, UUID),
    (models.BinaryField, bytes),
    (models.TextField, str),
]


def column_of(field: Any) -> Column:
    if field.is_relation:
        return Column(int, lambda value, references: _follow(field, value, references))
    if isinstance(field, MessageField):
        return Column(Message | str, contents.wording)
    if isinstance(field, ArrayField) and isinstance(field.base_field, models.TextField):
        return Column(list[str])
    if isinstance(field, models.DateTimeField):
        return Column(Annotated[datetime, Meta(tz=True)], _moment)
    if field.choices:
        return Column(Literal[tuple(str(value) for value, _label in field.choices)])
    if isinstance(field, models.CharField):
        return Column(Annotated[str, Meta(max_length=field.max_length)])
    if isinstance(field, models.IntegerField):
        least, most = connection.ops.integer_field_range(field.get_internal_type())
        return Column(Annotated[int, Meta(ge=least, le=most)])
    for kind, plain in _PLAIN:
        if isinstance(field, kind):
            return Column(plain)
    # JSON and arrays may hide ids, which no field declares.
    raise TypeError(f"Say in its table's `special` what {field} holds.")


def _moment(value: datetime, references: References) -> datetime:
    """Near the ends of the calendar, showing one in another time zone or by the Hijri year fails."""
    if not 1000 <= value.year < 3000:
        raise ValueError("a date is out of range")
    return value


def _follow(field: Any, value: int, references: References) -> int | None:
    """A link to a row that stays behind is dropped, where it can be."""
    if field.null and isinstance(references, Leaving):
        return references.find(field.related_model, value)
    return references.require(field.related_model, value)
