"""Which words of a text are numerals. The network reads only around the words that the gate lets through."""

from collections.abc import Callable

import numpy as np

from nlp.abjad.letters import Order, read
from nlp.abjad.tagger import gate
from nlp.abjad.tagger.features import form_of
from nlp.abjad.tagger.model import Tagger
from nlp.abjad.words import Words

THRESHOLD = 0.5
NEARBY = 10
"""Within so many words of a numeral, everyday words such as سد are looked at too."""
ITEM_REACH = 600
"""The most words between one numbered item and the next."""
ITEM_ODDS = 40.0
"""How much likelier a word is to be a numeral when it is the number missing between two items."""
SURE = 0.9
COMPANY = 1000
"""Words on either side in which other numerals are counted."""
LONELY = 150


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

    values = {index: read(words.letters(index), order).value or 0 for index in accepted()}
    gaps = [
        [index for index in shaped_between(first + 2, last - 1) if read(words.letters(index), order).value == missing]
        for first, last in zip(values, list(values)[1:], strict=False)
        if (missing := values[first] + 1) == values[last] - 1 and 6 < last - first < 2 * ITEM_REACH
    ]
    look_at({index for gap in gaps for index in gap})
    for gap in filter(None, gaps):
        best = max(gap, key=lambda index: chances.get(index, 0.0))
        odds = ITEM_ODDS * chances.get(best, 0.0) / len(gap)
        chances[best] = odds / (odds + 1 - chances.get(best, 0.0))
    return _against_the_odds({index: chances[index] for index in accepted()}, len(words))


def _against_the_odds(chances: dict[int, float], length: int) -> dict[int, float]:
    """The network was trained where numerals are common. In a long stretch that has no others, they are not."""
    indices = np.array(list(chances), np.intp)
    sure = indices[np.array(list(chances.values())) > SURE]
    kept = {}
    for index, chance in chances.items():
        first, last = max(index - COMPANY, 0), min(index + COMPANY, length)
        low, own_low, own_high, high = np.searchsorted(sure, (first, index - 1, index + 2, last))
        others, places = high - low - (own_high - own_low), own_high - own_low
        # A text of LONELY words or fewer says nothing against it. Neighbouring places vouch for each other.
        factor = min((1 + 3 * others + 3 * max(places - 1, 0)) * LONELY / (last - first), 1.0) ** 2
        capped = min(chance, 0.999)
        odds = factor * capped / (1 - capped)
        if odds > 1:
            kept[index] = float(odds / (1 + odds))
    return kept
