"""Findings as a table for a historian. What the method read and what people settled on have columns of their own."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from nlp.abjad import sexagesimal
from webapp.annotations.exchange.table import in_batches
from webapp.annotations.models import Annotation, Annotations, State
from webapp.shapes.sheets import Row
from webapp.texts import places
from webapp.wording import say

WORDS_AROUND = 8
_REACH = 20 * WORDS_AROUND
"""Characters that hold so many words even with their vowel marks, so that the last is not cut."""


def rows(findings: Annotations, site: str) -> Iterator[Row]:
    yield [
        *(_("Text"), _("Volume"), _("Page"), _("Letters")),
        *(_("Machine value"), _("Machine decimal"), _("Human value"), _("Human decimal")),
        *(_("Words before"), _("Words after"), _("Kind"), _("State"), _("Confidence")),
        *(_("Remarks"), _("Note"), _("Link")),
    ]
    for batch in in_batches(findings):
        pages = places.pages_at([(each.version_id, each.start, each.end) for each in batch])
        befores = places.excerpts([(each.version_id, each.start - _REACH, each.start) for each in batch])
        afters = places.excerpts([(each.version_id, each.end, each.end + _REACH) for each in batch])
        for each, page, before, after in zip(batch, pages, befores, afters, strict=True):
            yield [
                each.version.manuscript.title,
                *((page.volume, page.number) if page else ("", "")),
                each.quote,
                *_with_decimal(each.suggested_value),
                *_with_decimal(_human_value(each)),
                " ".join(before.split()[-WORDS_AROUND:]),
                " ".join(after.split()[:WORDS_AROUND]),
                *(str(each.label), each.get_state_display()),
                None if each.confidence is None else round(each.confidence, 3),
                *(say(each.remark or ""), each.note, site + each.get_absolute_url()),
            ]


def _human_value(finding: Annotation) -> str:
    """One that a person has given, corrected or accepted."""
    return finding.value if finding.state == State.ACCEPTED or finding.value != finding.suggested_value else ""


def _with_decimal(value: str) -> tuple[str, float | None]:
    """An equation has no decimal, nor has a numeral that cannot stand as written."""
    found = sexagesimal.parse(value)
    if not found or max(found[1:], default=0) > 59:
        return value, None
    return value, float(sexagesimal.value_of(found)) if len(found) > 1 else found[0]
