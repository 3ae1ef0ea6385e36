"""Annotations as rows. What a method said and what people said stand in columns of their own."""

from collections.abc import Iterator
from itertools import islice

from django.utils.translation import gettext as _

from webapp.annotations.models import Annotation, Annotations, State
from webapp.shapes.sheets import Row
from webapp.texts import places
from webapp.wording import say

BATCH = 2000


def in_batches(annotations: Annotations) -> Iterator[list[Annotation]]:
    """In reading order, with all that an export needs."""
    related = annotations.select_related("label", "created_by", "version__manuscript__current").prefetch_related(
        "comments__created_by"
    )
    rows = related.order_by("version__manuscript", "is_orphan", "start", "end", "pk").iterator(BATCH)
    while batch := list(islice(rows, BATCH)):
        yield batch


def rows(annotations: Annotations, site: str) -> Iterator[Row]:
    yield [
        *(_("Text"), _("Version"), _("Volume"), _("Page"), _("Start"), _("End"), _("Words"), _("State"), _("Origin")),
        *(_("Human label"), _("Human value"), _("Note"), _("Annotator"), _("Reviewer")),
        *(_("Machine label"), _("Machine value"), _("Machine remark"), _("Confidence"), _("Method")),
        *(_("Replies"), _("Private"), _("Orphan"), _("Created"), _("Link")),
    ]
    for batch in in_batches(annotations):
        for each, page in zip(batch, places.pages_at([(a.version_id, a.start, a.end) for a in batch]), strict=True):
            # A suggestion has a human label only once a person has accepted it.
            is_human = not each.method or each.state == State.ACCEPTED
            yield [
                *(
                    each.version.manuscript.title,
                    each.version.number,
                ),
                *((page.volume, page.number) if page else ("", "")),
                *(each.start, each.end, each.quote, each.state, "machine" if each.method else "human"),
                *((each.label.name, each.value) if is_human else ("", "")),
                *(each.note, each.maker, each.decided_by),
                *(each.suggested_label, each.suggested_value, say(each.remark or ""), each.confidence, each.method),
                "\n".join(f"{comment.maker}: {comment.text}" for comment in each.comments.all()),
                *(int(each.is_private), int(each.is_orphan), each.created_at.isoformat(timespec="seconds")),
                site + each.get_absolute_url(),
            ]
