"""Finding words and phrases, blind to vowel marks, hamza seats, Persian letter forms and a detached waw.

Words here are normal forms in Safe Buckwalter (see `alphabet`).
"""

import re
from itertools import pairwise, product
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from nlp.messages import InputError, _
from nlp.text.tokens import Tokens, mix, tokenise

Affixes = Literal["none", "particles", "pronouns"]
"""What may be attached to each word: nothing; wa, fa, bi, ka, li, sa and the article; or those and pronouns."""

LONGEST_PHRASE = 20
OVERLAP = 2 * LONGEST_PHRASE
"""How many words of the next piece a piece must carry for no phrase to be missed, with every waw detached."""

_HAMZA = re.compile("[ءآأإؤئ\u0654\u0655]")
_SEATS = ("A", "w", "y", "C")
_PRONOUNS = ("h", "hA", "hmA", "hm", "hn", "k", "kmA", "km", "kn", "y", "ny", "nA")


class _Forms:
    """The words that one word of a query stands for."""

    def __init__(self, plain: set[str], reseated: set[str]) -> None:
        """The `reseated` ones count only where a hamza is written, or "well" (bi'r) would find "fallow" (bur)."""
        self.all = plain | reseated
        self._plain, self._reseated = _words(plain).keys, _words(reseated).keys
        self._sieve = np.zeros(2**16, bool)
        self._sieve[_coarse(_words(self.all).keys)] = True

    def match(self, keys: NDArray[np.uint64], has_hamza: NDArray[np.bool_]) -> NDArray[np.bool_]:
        matches = self._sieve.take(_coarse(keys))
        likely = np.flatnonzero(matches)
        keys = keys[likely]
        matches[likely] = np.isin(keys, self._plain) | (has_hamza[likely] & np.isin(keys, self._reseated))
        return matches


class Query:
    def __init__(self, text: str, affixes: Affixes = "none") -> None:
        tokens = tokenise(text).with_waw_attached()
        if not len(tokens):
            raise InputError(_("Type a word or a phrase in Arabic script."))
        if len(tokens) > LONGEST_PHRASE:
            raise InputError(_("A phrase may have %(limit)s words. Search for a part of it.", limit=LONGEST_PHRASE))
        self._is_waw = tokens.letters == b"w "
        self._words = []
        for index, word in enumerate(tokens.letters.decode().split()):
            written = tokens.spelling(index)
            plain, reseated = (
                {form for stem in stems for form in _with_affixes(stem, written, affixes)}
                for stems in ({word}, _reseated(word, written))
            )
            self._words.append(_Forms(plain, reseated))

    def terms(self) -> list[list[int]]:
        """A piece can hold a hit only if its `index_terms` meet every one of these lists."""
        words = [forms.all for forms in self._words]
        endings = [np.unique(_endings(_words(forms | {f"w{form}" for form in forms}))) for forms in words]
        pairs = [_pairs(*(each.ravel() for each in np.meshgrid(one, other))) for one, other in pairwise(endings)]
        return [_distinct(terms).tolist() for terms in (*(_terms(_words(forms).keys) for forms in words), *pairs)]

    def find(self, letters: bytes, has_hamza: NDArray[np.bool_]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The first word of each hit and the word after its last."""
        numbers = np.arange(len(has_hamza), dtype=np.int32)
        written = Tokens("", letters, numbers, numbers + 1)
        joined = written if self._is_waw else written.with_waw_attached()
        count = max(len(joined) - len(self._words) + 1, 0)
        bare = joined.ends - 1
        has_hamza = has_hamza[bare]
        # A phrase may start after a detached waw as well as with it.
        after_waw = self._words[0].match(written.keys[bare], has_hamza)
        hits = np.flatnonzero(
            (after_waw if joined is written else after_waw | self._words[0].match(joined.keys, has_hamza))[:count]
        )
        for offset, forms in enumerate(self._words[1:], 1):
            hits = hits[forms.match(joined.keys[hits + offset], has_hamza[hits + offset])]
        return np.where(after_waw[hits], bare[hits], joined.starts[hits]), joined.ends[hits + len(self._words) - 1]


def index_terms(tokens: Tokens) -> NDArray[np.int64]:
    """A number for each word, and one for each two that follow each other, which narrows the search for a phrase."""
    joined = tokens.with_waw_attached()
    endings = _endings(joined)
    return _distinct(np.concatenate((_terms(tokens.keys), _terms(joined.keys), _pairs(endings[:-1], endings[1:]))))


def hamza_flags(tokens: Tokens) -> NDArray[np.bool_]:
    """For each word, whether it is written with a hamza."""
    places = np.array([match.start() for match in _HAMZA.finditer(tokens.text)], np.int32)
    return np.searchsorted(places, tokens.starts) < np.searchsorted(places, tokens.ends)


def _terms(keys: NDArray[np.uint64]) -> NDArray[np.int64]:
    """31 bits fit Postgres's integer. A collision only adds a piece to look through."""
    return (mix(keys) >> np.uint64(33)).astype(np.int64)


def _endings(tokens: Tokens) -> NDArray[np.uint64]:
    """Each word's last three letters, which no particle changes, so that all its forms make few different pairs."""
    letters, ends = np.frombuffer(tokens.letters, np.uint8), tokens.bounds[1:]
    last = [letters[np.maximum(ends - back, tokens.bounds[:-1])].astype(np.uint64) for back in (2, 3, 4)]
    return last[0] | last[1] << np.uint64(8) | last[2] << np.uint64(16)


def _pairs(first: NDArray[np.uint64], second: NDArray[np.uint64]) -> NDArray[np.int64]:
    """Negative, apart from the words, and of 17 bits only, which keeps the index small and quick to write."""
    return -1 - (mix(first | second << np.uint64(24)) >> np.uint64(47)).astype(np.int64)


def _distinct(terms: NDArray[np.int64]) -> NDArray[np.int64]:
    terms = np.sort(terms)
    return terms[np.diff(terms, prepend=terms[:1] - 1) != 0]


def _words(forms: set[str]) -> Tokens:
    nowhere = np.zeros(len(forms), np.int32)
    return Tokens("", "".join(f"{form} " for form in forms).encode(), nowhere, nowhere)


def _coarse(keys: NDArray[np.uint64]) -> NDArray[np.int64]:
    return (keys * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(48)).view(np.int64)


def _reseated(word: str, written: str) -> set[str]:
    # A word's first hamza always sits on an alif, and no word has more than two others.
    places = [match.start() for match in _HAMZA.finditer(written, 1)][-2:]
    forms = {
        "".join(letters) for letters in product(*(_SEATS if i in places else letter for i, letter in enumerate(word)))
    }
    # The hamza of "shay'" is written after the ya or on it.
    if written.endswith(("يء", "ىء")):
        forms.add(word[:-1])
    elif written.endswith("ئ"):
        forms.add(f"{word}C")
    return forms - {word}


def _with_affixes(word: str, written: str, affixes: Affixes) -> set[str]:
    if affixes == "none":
        return {word}
    is_definite = word.startswith("Al") and written[0] not in "أإآ"
    indefinite = set() if is_definite else {word}
    if indefinite and affixes == "pronouns":
        stem = f"{word[:-1]}t" if written.endswith("ة") else word
        indefinite |= {stem + pronoun for pronoun in _PRONOUNS}
    definite = word if is_definite else f"Al{word}"
    forms = {preposition + form for preposition in ("", "b", "k", "l") for form in indefinite}
    forms |= {f"s{form}" for form in indefinite if form[0] in "Aytn"}
    # After li the article loses its alif, and before a lam its lam too.
    forms |= {
        definite,
        f"b{definite}",
        f"k{definite}",
        definite[1:] if definite.startswith("All") else f"l{definite[1:]}",
    }
    return {conjunction + form for conjunction in ("", "w", "f") for form in forms}
