"""Where two versions of a report differ, word by word. Vowel marks, hamzas and punctuation are no difference."""

from dataclasses import dataclass
from itertools import groupby
from typing import Literal, cast

from rapidfuzz.distance import Indel

from nlp.text import Span, Tokens, tokenise

Kind = Literal["equal", "replace", "delete", "insert"]


@dataclass(frozen=True)
class Stretch:
    kind: Kind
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
    # difflib takes cubic time over words that repeat.
    steps = Indel.opcodes(one.keys.tolist(), other.keys.tolist())
    stretches = []
    for _equal, group in groupby(steps, lambda step: step.tag == "equal"):
        run = list(group)
        stretches.append(
            Stretch(
                cast(Kind, run[0].tag) if len(run) == 1 else "replace",
                _span(one, run[0].src_start, run[-1].src_end, first_start),
                _span(other, run[0].dest_start, run[-1].dest_end, second_start),
            )
        )
    return stretches


def _span(tokens: Tokens, first: int, last: int, start: int) -> Span:
    if first < last:
        return tokens.span(first, last)
    place = int(tokens.ends[first - 1]) if first else start
    return place, place
