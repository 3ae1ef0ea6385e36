"""Two wordings of one passage, side by side."""

from difflib import SequenceMatcher

from nlp.results import Place
from nlp.reuse.forms import stems
from nlp.works import Work

WORDS_SHOWN = 80

Stretch = tuple[Work, int, int]
"""A range of a work's words."""


def side_by_side(one: Stretch, other: Stretch) -> tuple[Place, Place]:
    """Each wording, with marks on the words that the other lacks. A long passage shows its opening."""
    openings = [work.tokens.slice(first, min(last, first + WORDS_SHOWN)) for work, first, last in (one, other)]
    ours, theirs = (stems(tokens).keys.tolist() for tokens in openings)
    edits = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    # Where the wordings were cut, what follows the last agreement differs only because of the cut.
    if max(last - first for _work, first, last in (one, other)) > WORDS_SHOWN and edits[-1][0] != "equal":
        edits = edits[:-1] or edits
    return (
        _place(one, [(kind, first, last) for kind, first, last, _first, _last in edits]),
        _place(other, [(kind, first, last) for kind, _first, _last, first, last in edits]),
    )


def _place(stretch: Stretch, edits: list[tuple[str, int, int]]) -> Place:
    work, first, last = stretch
    label, marks = "", []
    for kind, start, end in edits:
        if end > start:
            words = work.tokens.spelling(first + start, end - start)
            if kind != "equal":
                marks.append((len(label), len(label) + len(words)))
            label += f"{words} "
    label = f"{label}…" if edits[-1][2] < last - first else label.rstrip()
    return Place(work.id, *work.tokens.span(first, last), label, tuple(marks))
