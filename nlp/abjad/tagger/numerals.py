"""Which words of a text are numerals. The network reads only around the words that the gate lets through."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from nlp.abjad import cues
from nlp.abjad.letters import ZERO, Order, read
from nlp.abjad.tagger import gate
from nlp.abjad.tagger.features import Form, form_of
from nlp.abjad.tagger.model import Tagger
from nlp.abjad.tagger.support import supported
from nlp.abjad.words import Words

THRESHOLD = 0.5
NEARBY = 10
"""Within so many words of a numeral, everyday words such as سد are looked at too."""
ITEM_REACH = 600
"""The most words between one numbered item and the next."""
ITEM_ODDS = 40.0
"""How much likelier a word is to be a numeral when it is the number missing between two items."""
RUN_ODDS = 4.0
"""The same for a word that would be the next place of a run. A run cut short would give a wrong value."""
LETTER_ODDS = 1000.0
"""The same for a lone letter after two places of a run: it is no word, and names of points do not follow numbers.

Also for the zero sign before a place.
"""
CLOSING_ODDS = 40.0
"""The same for a next place that ends its clause, which ما, لا and لو as words cannot."""
ECHO = 100
"""Words within which the letters of a run, when they come again, are the same number."""
ECHO_SHARE = 0.75
"""How much of the first run's probability the second gets."""
SURE = 0.9
COMPANY = 1000
"""Words on either side in which other numerals are counted."""
LONELY = 150
"""A text of so many words or fewer is too short for its lack of other numerals to count against one."""


def find_numerals(
    words: Words, tagger: Tagger, order: Order, progress: Callable[[float], None] = lambda done: None
) -> dict[int, float]:
    """The index of each word that is a numeral, with its probability."""
    tokens = words.tokens
    chances = tagger.numerals(tokens, tagger.candidates(tokens, order), order, progress)

    def look_at(indices: set[int]) -> None:
        unread = sorted(index for index in indices - chances.keys() if form_of(words.letters(index), order))
        chances.update(tagger.numerals(tokens, np.array(unread, np.intp), order))

    def accepted() -> list[int]:
        return sorted(index for index, chance in chances.items() if chance > THRESHOLD)

    shaped = np.flatnonzero(gate.shaped(tokens.keys, order)) if accepted() else np.zeros(0, np.intp)

    def shaped_between(first: int, last: int) -> list[int]:
        return list(shaped[slice(*np.searchsorted(shaped, (first, last)))].tolist())

    look_at({near for index in accepted() for near in shaped_between(index - NEARBY, index + NEARBY + 1)})

    for index in sorted(chances):
        if chances[index] <= THRESHOLD < chances.get(index - 1, 0.0) and _may_follow(words, index, order):
            is_in_run = chances.get(index - 2, 0.0) > THRESHOLD and words.gap(index - 1) == " "
            is_lone_letter = len(words.letters(index)) == 1 and len(words.letters(index + 1)) != 1
            odds = CLOSING_ODDS if _ends_clause(words, index, tagger) else RUN_ODDS
            chances[index] = _weighed(chances[index], LETTER_ODDS if is_in_run and is_lone_letter else odds)
        elif chances[index] <= THRESHOLD < chances.get(index + 1, 0.0) and _is_leading_zero(words, index, order):
            chances[index] = _weighed(chances[index], LETTER_ODDS)
    chances.update(_echoes(words, chances))

    values = {index: read(words.letters(index), order).value or 0 for index in accepted()}
    gaps = [
        [index for index in shaped_between(first + 2, last - 1) if read(words.letters(index), order).value == missing]
        for first, last in pairwise(values)
        if (missing := values[first] + 1) == values[last] - 1 and 6 < last - first < 2 * ITEM_REACH
    ]
    look_at({index for gap in gaps for index in gap})
    for gap in filter(None, gaps):
        best = max(gap, key=lambda index: chances.get(index, 0.0))
        chances[best] = _weighed(chances.get(best, 0.0), ITEM_ODDS / len(gap))
    return supported(words, _in_company(words, {index: chances[index] for index in accepted()}), tagger, order)


def _may_follow(words: Words, index: int, order: Order) -> bool:
    """Whether the word could be the place after the numeral before it, or the rest of ر ع."""
    letters = words.letters(index)
    is_place = form_of(letters, order) in (Form.LETTER, Form.BELOW_60) or words.letters(index - 1) == "ر"
    return is_place and not letters.startswith("و") and words.gap(index) == " "


def _ends_clause(words: Words, index: int, tagger: Tagger) -> bool:
    """Before a stop or a conjunction. The waw of وصفنا is none, for the rest is no word."""
    following = words.letters(index + 1)
    is_joined = len(following) > 3 and following[0] in "وف" and tagger.lexicon.knows(following[1:])
    return is_joined or words.gap(index + 1).lstrip(" ").startswith((".", "،", "؛"))


def _is_leading_zero(words: Words, index: int, order: Order) -> bool:
    """The zero sign between a diagram's letters and a place. It names no point, and here it ends no broken word."""
    return words.letters(index) == ZERO and len(words.letters(index - 1)) == 1 and _may_follow(words, index + 1, order)


def _echoes(words: Words, chances: dict[int, float]) -> dict[int, float]:
    """The places of runs that were passed over, though the same run was found close by."""
    stretches: list[list[int]] = []
    for index in sorted(chances):
        if words.letters(index).startswith("و"):
            continue
        if stretches and stretches[-1][-1] == index - 1 and words.gap(index) == " ":
            stretches[-1].append(index)
        else:
            stretches.append([index])
    sure: dict[tuple[str, ...], list[int]] = {}
    missed = []
    for stretch in stretches:
        found = [index for index in stretch if chances[index] > SURE]
        if len(found) > 1 and found[-1] - found[0] == len(found) - 1:
            sure.setdefault(tuple(map(words.letters, found)), []).append(found[0])
        elif len(stretch) > 1 and words.normal(stretch[0] - 1) not in cues.FIGURES:
            missed.append(stretch)
    echoes: dict[int, float] = {}
    for stretch in missed:
        firsts = sure.get(tuple(map(words.letters, stretch)), [])
        at = bisect_left(firsts, stretch[0] - ECHO)
        if at < len(firsts) and firsts[at] <= stretch[0] + ECHO:
            echoes |= {index: max(chances[index], ECHO_SHARE * chances[firsts[at]]) for index in stretch}
    return echoes


def _weighed(chance: float, factor: float) -> float:
    """The probability after its odds are multiplied."""
    return factor * chance / (factor * chance + 1 - chance)


def _in_company(words: Words, chances: dict[int, float]) -> dict[int, float]:
    """The network was trained where numerals are common. In a long stretch that has no others, they are not.

    The same letters again are no company: an editor's sign recurs, as numbers do not.
    """
    sure = [index for index, chance in chances.items() if chance > SURE]
    spellings = [words.letters(index) for index in sure]
    kept = {}
    for index, chance in chances.items():
        letters, first, last = words.letters(index), max(index - COMPANY, 0), min(index + COMPANY, len(words))
        others = len(set(spellings[bisect_left(sure, first) : bisect_left(sure, last)]) - {letters})
        factor = min((1 + 3 * others) * LONELY / (last - first), 1.0) ** 2
        weighed = _weighed(min(chance, 0.99 if len(letters) == 1 else 0.999), factor)
        if weighed > THRESHOLD:
            kept[index] = weighed
    return kept
