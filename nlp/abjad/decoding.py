"""Everything that Tahqiq decodes in one text."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from nlp.abjad.chronogram_search import Chronogram, find_chronograms
from nlp.abjad.equations import Equation, find_equations
from nlp.abjad.letters import OVERLINE, Order, read
from nlp.abjad.quantities import Quantity
from nlp.abjad.runs import quantities
from nlp.abjad.tagger.features import numeral_part
from nlp.abjad.words import CUT, Words
from nlp.text import Tokens, tokenise

if TYPE_CHECKING:
    from nlp.abjad.tagger.model import Tagger


@dataclass(frozen=True)
class Decoding:
    quantities: list[Quantity]
    chronograms: list[Chronogram]
    equations: list[Equation]


def words_of(text: str) -> Words:
    # The tokeniser would end a word at an overline. A tatweel is as long, and is passed over.
    return Words(tokenise(text.replace(OVERLINE, "\u0640")))


def included_text(kept: Tokens) -> str:
    """The text at its full length, with each stretch of words that `kept` lacks blanked out."""
    every = tokenise(kept.text)
    if len(every) == len(kept):
        return kept.text
    edges = np.flatnonzero(np.diff(~np.isin(every.starts, kept.starts), prepend=False, append=False))
    parts, at = [], 0
    for first, last in edges.reshape(-1, 2).tolist():
        start, end = every.span(first, last)
        parts += [kept.text[at:start], CUT * (end - start)]
        at = end
    return "".join(parts) + kept.text[at:]


def decode(
    text: str,
    order: Order = "eastern",
    tagger: "Tagger | None" = None,
    progress: Callable[[float], None] = lambda done: None,
) -> Decoding:
    """With the built-in tagger unless another is given."""
    from nlp.abjad.tagger.model import built_in
    from nlp.abjad.tagger.numerals import find_numerals

    words = words_of(text)
    tagged = find_numerals(words, tagger or built_in(), order, progress)
    chronograms = find_chronograms(words, order)
    for chronogram in chronograms:
        for index in range(*np.searchsorted(words.tokens.starts, (chronogram.start, chronogram.end))):
            tagged.pop(index, None)
    readings = {index: read(numeral_part(words.letters(index)), order) for index in tagged}
    values = {index: reading.value for index, reading in readings.items() if reading.regular and reading.value}
    return Decoding(quantities(words, tagged, order), chronograms, find_equations(words, values))
