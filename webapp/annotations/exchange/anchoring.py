"""Finding an imported annotation's words in its text."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from nlp.messages import InputError, _
from nlp.text import Span
from webapp.annotations.exchange.w3c_reading import Target

MOST_SEARCHED = 5_000_000_000
"""Characters of one text that may be gone through for quotations that the index cannot place."""

_GRAM = 12
_SCANS_BEFORE_INDEXING = 50
_CHARACTERS_A_TRIAL = 500
"""Trying one place takes as long as scanning this many."""


class Anchorer:
    """After a correction every annotation has moved, and scanning the whole book for each would take hours."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._searched = 0

    def span(self, target: Target) -> Span:
        """By the words with those around them, or else by the words alone if they occur just once."""
        quote, start = target.selector_of("TextQuoteSelector"), target.selector_of("TextPositionSelector").start
        whole = quote.prefix + quote.exact + quote.suffix
        if start is not None and start >= len(quote.prefix) and self._text.startswith(whole, start - len(quote.prefix)):
            return start, start + len(quote.exact)
        for words, before in {whole: len(quote.prefix), quote.exact: 0}.items():
            if len(places := list(islice(self._places(words), 2))) == 1:
                return places[0] + before, places[0] + before + len(quote.exact)
        raise InputError(
            _("Its words, with those around them, are not in the text exactly once: %(words)s", words=quote.exact[:80])
        )

    def _places(self, words: str) -> Iterator[int]:
        if len(words) < 2 * _GRAM or self._searched < _SCANS_BEFORE_INDEXING * len(self._text):
            return self._scan(words)
        return self._look_up(words)

    def _scan(self, words: str) -> Iterator[int]:
        found = -1
        while True:
            self._spend(0)
            start, found = found + 1, self._text.find(words, found + 1)
            self._searched += (len(self._text) if found < 0 else found) - start
            if found < 0:
                return
            yield found

    def _look_up(self, words: str) -> Iterator[int]:
        """Wherever the words stand, one of any _GRAM neighbouring offsets in them begins an indexed stretch."""
        hashes, starts = self._index
        rounds = min((len(words) - _GRAM + 1) // _GRAM, 4)
        wanted = np.array([hash(words[at : at + _GRAM]) for at in range(rounds * _GRAM)]).reshape(rounds, _GRAM)
        firsts, lasts = np.searchsorted(hashes, wanted), np.searchsorted(hashes, wanted, "right")
        for shift, rarest in enumerate((lasts - firsts).argmin(axis=0).tolist()):
            for start in starts[firsts[rarest, shift] : lasts[rarest, shift]]:
                self._spend(_CHARACTERS_A_TRIAL + len(words), MOST_SEARCHED)
                place = int(start) - rarest * _GRAM - shift
                if place >= 0 and self._text.startswith(words, place):
                    yield place

    @cached_property
    def _index(self) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
        """The text cut into stretches of _GRAM characters: their hashes in order, and where each starts."""
        stretches = (self._text[at : at + _GRAM] for at in range(0, len(self._text), _GRAM))
        hashes = np.fromiter(map(hash, stretches), np.int64)
        order = np.argsort(hashes)
        return hashes[order], order * _GRAM

    def _spend(self, characters: int, reserve: int = 0) -> None:
        """The index has a `reserve`, so that short quotations cannot use up what well-quoted ones need."""
        self._searched += characters
        if self._searched > MOST_SEARCHED + reserve:
            raise InputError(
                _(
                    "Too many annotations in this file had to be searched for. Export them with their positions, "
                    "or with more of the words around them."
                )
            )
