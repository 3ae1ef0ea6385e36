"""Which words are worth the network's time. Most words cannot be numerals, and most that can, such as لا, are not."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from nlp.abjad import cues
from nlp.abjad.letters import ZERO, Order, plain, regular_numerals
from nlp.abjad.number_words import OTHERS
from nlp.abjad.tagger.features import WINDOW, form_of
from nlp.abjad.words import among, keys_of
from nlp.text import Tokens

EVERYDAY = 12.0
"""A word with this many uses in a million words of prose needs a cue beside it to be looked at."""
MARGIN = 7
"""Words at either end of a window that are context only."""

BEFORE_NUMERALS = cues.COORDINATES | cues.NUMBERED | cues.NUMBER | cues.SERIES | cues.SIGNS.keys()
AFTER_NUMERALS = (
    cues.UNITS.keys()
    | cues.COUNTED
    | {word for word, sense in OTHERS.items() if sense.kind in ("power", "coin") and word not in ("شيء", "شي")}
)
_EQUALS = {word for word, sense in OTHERS.items() if sense.kind == "equals"}


@cache
def _numeral_keys(order: Order) -> NDArray[np.uint64]:
    return keys_of(waw + letters for letters in (ZERO, *regular_numerals(order)) for waw in ("", "و"))


def _beside(flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return np.concatenate(([False], flags[:-1])) | np.concatenate((flags[1:], [False]))


def shaped(keys: NDArray[np.uint64], order: Order) -> NDArray[np.bool_]:
    """Which words have the letters of a regular numeral, once hamza and ta marbuta are folded."""
    return among(keys, _numeral_keys(order))


def candidates(tokens: Tokens, everyday: NDArray[np.uint64], order: Order) -> NDArray[np.intp]:
    """The indices of the words that may be numerals."""
    keys, text = tokens.keys, tokens.text
    if not len(keys):
        return np.zeros(0, np.intp)

    def possible(flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
        spans = zip(tokens.starts[flags].tolist(), tokens.ends[flags].tolist(), strict=True)
        kept = flags.copy()
        kept[flags] = [bool(form_of(plain(text[start:end]), order)) for start, end in spans]
        return kept

    is_shaped = shaped(keys, order)
    chosen = is_shaped & ~among(keys, everyday)
    chosen[1:] |= among(keys, keys_of(BEFORE_NUMERALS))[:-1]
    chosen[1:] |= among(keys, keys_of(_EQUALS))[:-1] & is_shaped[1:]
    chosen[:-1] |= among(keys, keys_of(AFTER_NUMERALS))[1:] & is_shaped[:-1]
    chosen[1:-1] |= is_shaped[:-2] & is_shaped[1:-1] & is_shaped[2:]
    rest = np.flatnonzero(is_shaped & ~chosen)
    chosen[rest] = [
        is_set_off(text, start, end)
        for start, end in zip(tokens.starts[rest].tolist(), tokens.ends[rest].tolist(), strict=True)
    ]
    chosen = possible(chosen)
    # A run of numeral-shaped words is read whole if any of it is, and so is a misspelled place beside it.
    chosen |= possible(_beside(chosen) & ~chosen)
    runs = np.cumsum(~(is_shaped | chosen))
    is_read = np.zeros(runs[-1] + 1, bool)
    is_read[runs[chosen]] = True
    return np.flatnonzero(chosen | (is_shaped & is_read[runs]))


def is_set_off(text: str, start: int, end: int) -> bool:
    """In brackets, or alone before a colon or a dash, as the number of an item is."""
    after = text[end : end + 2].lstrip(" ")[:1]
    return after in ")]:-–\n" and text[max(start - 2, 0) : start].rstrip(" ")[-1:] in "([\n.-"


def windows(indices: NDArray[np.intp]) -> tuple[list[int], NDArray[np.intp]]:
    """The first word of each window needed to read these words, and each word's window."""
    firsts: list[int] = []
    owners = []
    for index in indices.tolist():
        if not firsts or index >= firsts[-1] + WINDOW - MARGIN:
            firsts.append(index - MARGIN - 2)
        owners.append(len(firsts) - 1)
    return firsts, np.array(owners, np.intp)
