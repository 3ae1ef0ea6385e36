"""Correcting a passage, which makes a new version. The versions before it stay as they were."""

from pkgutil import resolve_name

from django.db import transaction

from nlp.formats.characters import clean
from nlp.messages import InputError, _
from nlp.text.edits import Edit
from nlp.text.pieces import PIECE_LENGTH
from webapp.accounts.models import User
from webapp.database import copy_rows
from webapp.projects.policy import Permission, require
from webapp.texts import store
from webapp.texts.models import Aside, Exclusion, Heading, Page, Passage, Version
from webapp.texts.services import hold_current, words_in
from webapp.wording import say

LONGEST_PASSAGE = 10 * PIECE_LENGTH
# What else points into a version. By name, because those apps build on this one. Each takes (user, old, new, edit).
FOLLOWERS = ("webapp.hadith.following:follow", "webapp.annotations.following:follow")


@transaction.atomic
def correct(user: User, version: Version, number: int, text: str, note: str = "") -> Version:
    """Replace one passage's text. The white space at its end stays, since it parts it from the next."""
    require(user, Permission.EDIT, version.manuscript.project)
    manuscript = hold_current(version)
    pieces = store.load_pieces(version)
    old = pieces[number]
    new = clean(text).rstrip()
    if not new:
        raise InputError(_("A passage cannot be left empty. To keep it out of analyses, exclude it instead."))
    if len(new) > LONGEST_PASSAGE:
        raise InputError(
            _("A passage may hold %(limit)s characters. Upload so much as a new text.", limit=LONGEST_PASSAGE)
        )
    pieces[number] = new = new + old[len(old.rstrip()) :]
    if new == old:
        raise InputError(_("Nothing was changed."))
    # The block before carries this one's first words for searching.
    store.save_blocks(manuscript, pieces, range(max(number - 1, 0), number + 1))
    corrected = store.save_version(user, manuscript, pieces, note)
    edit = Edit(old, new, sum(map(len, pieces[:number])))
    _carry_structure(version, corrected, edit)
    for follower in FOLLOWERS:
        resolve_name(follower)(user, version, corrected, edit)
    return corrected


def _carry_structure(old: Version, new: Version, edit: Edit) -> None:
    for model, fields in ((Page, ("volume", "number")), (Aside, ("kind", "text"))):
        rows = list(model.objects.filter(version=old).values_list("start", *fields))
        copy_rows(
            model, ("version", "start", *fields), ((new.pk, edit.position(start), *rest) for start, *rest in rows)
        )
    headings = [(new.pk, *edit.stretch(each.start, each.end), each.level) for each in old.headings.all()]
    copy_rows(Heading, ("version", "start", "end", "level"), (row for row in headings if row[1] < row[2]))
    for exclusion in old.exclusions.all():
        start, end = edit.stretch(exclusion.start, exclusion.end)
        if start < end:
            words = words_in(new, start, end)
            Exclusion.objects.create(version=new, start=start, end=end, words=words, reason=exclusion.reason)


def changes(version: Version) -> list[tuple[Passage, Edit]]:
    """How a version differs from the one before it."""
    before = Passage.objects.filter(version__manuscript=version.manuscript_id, version__number=version.number - 1)
    if version.number == 1:
        return []
    replaced = version.passages.exclude(block__in=before.values("block")).select_related("block")
    pairs = ((passage, before.select_related("block").get(number=passage.number).block.text) for passage in replaced)
    return [
        (passage, Edit(old, passage.block.text, passage.start)) for passage, old in pairs if old != passage.block.text
    ]


def undo(user: User, version: Version) -> Version:
    """Take back the newest correction, as one more version."""
    require(user, Permission.EDIT, version.manuscript.project)
    for passage, edit in changes(version):
        return correct(
            user, version, passage.number, edit.old, say(_("Version %(number)s undone", number=version.number))
        )
    raise InputError(_("This is the text as it was imported, so there is nothing to undo."))
