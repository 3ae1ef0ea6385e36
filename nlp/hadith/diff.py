"""Where two versions of a report differ, word by word. Vowel marks, hamzas and punctuation are no difference."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from nlp.text import Span, Tokens, tokenise

_LONG = 2000
"""In words. Past it, common words do not anchor a match, which would take quadratic time."""


@dataclass(frozen=True)
class Stretch:
    kind: Literal["equal", "replace", "delete", "insert"]
    """`delete` is in the first text only and `insert` in the second only."""
    first: Span
    second: Span
    """Where a text lacks the words, an empty range at the place where they would stand."""


def diff(first: str, second: str, first_start: int = 0, second_start: int = 0) -> list[Stretch]:
    """Stretches in reading order. Pass the matn starts to leave the chains out; ranges are in the whole texts."""
    one, other = (
        tokenise(text).without([(0, start)]).with_waw_attached()
        for text, start in ((first, first_start), (second, second_start))
    )
    matcher = SequenceMatcher(None, one.keys.tolist(), other.keys.tolist(), autojunk=len(other) > _LONG)
    return [
        Stretch(kind, _span(one, a, b, first_start), _span(other, c, d, second_start))
        for kind, a, b, c, d in matcher.get_opcodes()
    ]


def _span(tokens: Tokens, first: int, last: int, start: int) -> Span:
    if first < last:
        return tokens.span(first, last)
    place = int(tokens.ends[first - 1]) if first else start
    return place, place
