"""The words of many reports in one set of arrays, so that no step loops over reports or over running words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import Stemmer
from numpy.typing import NDArray
from scipy import sparse

from nlp.hadith.matrices import count
from nlp.text import Tokens, tokenise
from nlp.text.alphabet import without_marks

Keys = NDArray[np.uint64]
Indices = NDArray[np.intp]
Floats = NDArray[np.float32]

_BATCH_CHARACTERS = 2_000_000


@dataclass(frozen=True, eq=False)
class Words:
    tokens: Tokens
    """Of all the texts, joined by line breaks."""
    offsets: Indices
    """Where each text starts in the joined text."""
    firsts: Indices
    """Text i has the words from `firsts[i]` up to `firsts[i + 1]`."""

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Words":
        offsets = np.cumsum([0, *(len(text) + 1 for text in texts)])
        tokens = tokenise("\n".join(texts))
        # A lone waw that ends a text must not be joined to the next text's first word.
        owners = np.searchsorted(offsets, tokens.starts, "right")
        letters = np.frombuffer(tokens.letters, np.uint8)
        lone = (np.diff(tokens.bounds) == 2) & (letters[tokens.bounds[:-1]] == ord("w"))
        others = np.flatnonzero(~lone)
        following = np.append(owners[others], -1)[np.searchsorted(others, np.flatnonzero(lone))]
        keep = np.ones(len(tokens), bool)
        keep[lone] = following == owners[lone]
        tokens = tokens.where(keep).with_waw_attached()
        return cls(tokens, offsets[:-1], np.searchsorted(tokens.starts, offsets))

    @classmethod
    def join(cls, parts: Sequence["Words"]) -> "Words":
        """Of parts `without_text`."""
        starts, ends = (np.concatenate([getattr(part.tokens, name) for part in parts]) for name in ("starts", "ends"))
        tokens = Tokens("", b"".join(part.tokens.letters for part in parts), starts, ends)
        counts = np.concatenate([part.counts for part in parts])
        return cls(tokens, np.zeros(len(counts), np.intp), np.append(0, np.cumsum(counts)))

    def without_text(self) -> "Words":
        """The same words in less memory: the joined text is let go, and each range is within the word's own text."""
        shifts = self.offsets[self.owners].astype(np.int32)
        tokens = Tokens("", self.tokens.letters, self.tokens.starts - shifts, self.tokens.ends - shifts)
        return replace(self, tokens=tokens, offsets=np.zeros_like(self.offsets))

    def spelling(self, word: int, texts: Sequence[str]) -> str:
        offset = self.offsets[owner := self.owners[word]]
        return without_marks(texts[owner][self.tokens.starts[word] - offset : self.tokens.ends[word] - offset])

    def __len__(self) -> int:
        return len(self.offsets)

    @cached_property
    def counts(self) -> Indices:
        return np.diff(self.firsts)

    @cached_property
    def owners(self) -> Indices:
        """For each word, its text."""
        return np.repeat(np.arange(len(self)), self.counts)

    @cached_property
    def positions(self) -> Indices:
        """For each word, how many stand before it in its text."""
        return np.arange(len(self.tokens)) - self.firsts[self.owners]

    @cached_property
    def _distinct(self) -> tuple[Tokens, Indices]:
        keys, kinds = np.unique(self.tokens.keys, return_inverse=True)
        example = np.empty(len(keys), np.intp)
        example[kinds] = np.arange(len(kinds))
        chosen = np.zeros(len(kinds), bool)
        chosen[example] = True
        return self.tokens.where(chosen), np.argsort(np.argsort(example))[kinds]

    @property
    def forms(self) -> Tokens:
        """Each different word once."""
        return self._distinct[0]

    @property
    def kinds(self) -> Indices:
        """For each word, its place among `forms`."""
        return self._distinct[1]

    @cached_property
    def form_counts(self) -> sparse.csr_array:
        """How often each text has each form."""
        return count(self.owners, self.kinds, (len(self), len(self.forms)))

    @cached_property
    def form_stems(self) -> Keys:
        """Snowball's light stem of each form, as the key that the tokeniser gives to those letters."""
        forms = self.forms.words()
        stems = Stemmer.Stemmer("arabic", 0).stemWords(forms)
        return keys_of(" ".join(stem or form for stem, form in zip(stems, forms, strict=True)))

    @cached_property
    def stems(self) -> Keys:
        return self.form_stems[self.kinds]

    def each_form(self) -> "Words":
        """Each different word as a text of its own."""
        return Words(self.forms, self.forms.starts.astype(np.intp), np.arange(len(self.forms) + 1))

    def of_texts(self, keep: NDArray[np.bool_]) -> "Words":
        return Words(
            self.tokens.where(keep[self.owners]), self.offsets[keep], np.append(0, np.cumsum(self.counts[keep]))
        )

    def where(self, keep: NDArray[np.bool_]) -> "Words":
        kept_before = np.concatenate(([0], np.cumsum(keep)))
        return Words(self.tokens.where(keep), self.offsets, kept_before[self.firsts])


def keys_of(words: str) -> Keys:
    return tokenise(words).keys


def look_up(table: NDArray[np.unsignedinteger], keys: NDArray[np.unsignedinteger]) -> Indices:
    """The place of each key in a sorted table, or -1."""
    if not len(table):
        return np.full(keys.shape, -1, np.intp)
    places = np.searchsorted(table, keys)
    return np.where(table.take(places, mode="clip") == keys, places, -1)


def ranges(starts: Indices, counts: Indices) -> Indices:
    """`counts[i]` numbers from `starts[i]` on, for each i in turn."""
    return np.arange(counts.sum()) + np.repeat(starts - np.cumsum(counts) + counts, counts)


def batches(texts: Sequence[str]) -> Iterator[tuple[Sequence[str], float]]:
    """Runs of texts small enough to bound memory, each with the share of all texts that came before it."""
    first = size = 0
    for last, text in enumerate(texts, 1):
        size += len(text) + 200
        if size >= _BATCH_CHARACTERS or last == len(texts):
            yield texts[first:last], first / len(texts)
            first, size = last, 0
