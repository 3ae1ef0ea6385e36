"""How a method does on the run's own secure works, each left out in turn."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nlp.authorship.overlap import Indices
from nlp.messages import Message, _, ngettext
from nlp.results import AnyShape, Label, Matrix, Section, Verdict

MOST_AUTHORS_SHOWN = 100


@dataclass(frozen=True)
class SelfTest:
    section: Section
    trust: Message
    """One sentence for `Verdict.trust`."""
    accuracy: float | None
    """None when no work could be tested."""


def can_be_tested(authors: Sequence[str], families: Indices) -> list[int]:
    """The known works whose author still has a work when they and their other editions are left out."""
    works = Counter(author for author, _family in set(zip(authors, np.asarray(families).tolist(), strict=True)))
    return [number for number, author in enumerate(authors) if works[author] > 1]


def self_test(pairs: Sequence[tuple[str, str]], notes: Sequence[Message] = ()) -> SelfTest:
    """From a (true author, author who came first) pair for each work tested. `notes` are `Guarded.notes`."""
    title = _("The method on the secure works")
    if not pairs:
        sentence = _("The method could not be tested on these texts, since no author has two different works.")
        advice = _("Add a second secure work by each author to see how well they can be told apart.")
        return SelfTest(Section([Verdict(sentence=sentence, trust=advice, notes=list(notes))], title), sentence, None)
    right = sum(true == found for true, found in pairs)
    sentence = ngettext(
        "Tested on one secure work, the method put the right author first for %(right)s.",
        "Tested on %(count)s secure works, each left out in turn, "
        "the method put the right author first for %(right)s (%(percent)s%%).",
        len(pairs),
        right=right,
        percent=round(100 * right / len(pairs)),
    )
    caution = _(
        "Only authors with two different works or more can be tested. "
        "Parts of one book are much easier to match than different books, so they flatter the result."
    )
    shapes: list[AnyShape] = [Verdict(sentence=sentence, trust=caution, notes=list(notes)), _confusion(pairs)]
    return SelfTest(Section(shapes, title), sentence, right / len(pairs))


def _confusion(pairs: Sequence[tuple[str, str]]) -> Matrix:
    counts = Counter(pairs)
    mistakes = Counter(true for true, found in pairs if true != found)
    tested = sorted({true for true, _found in pairs})
    rows = sorted(sorted(tested, key=lambda author: -mistakes[author])[:MOST_AUTHORS_SHOWN])
    columns = rows + sorted({found for true, found in counts if true in rows} - set(rows))
    caption: Label = _("Works on the diagonal were given to their true author; the others show who is taken for whom.")
    if len(rows) < len(tested):
        caption = _("%(caption)s Only the authors most often mistaken are shown.", caption=caption)
    return Matrix(
        title=_("Who is taken for whom"),
        caption=caption,
        rows=list(rows),
        columns=list(columns),
        values=[[counts[true, found] for found in columns] for true in rows],
        value_label=_("Works"),
        row_label=_("True author"),
        column_label=_("Came first"),
    )
