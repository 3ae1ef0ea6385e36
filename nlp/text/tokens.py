"""The tokeniser. It works on whole arrays and makes no Python object per word."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nlp.text.alphabet import IGNORED, LIGATURE, LIGATURES, SPACE, TABLE, to_arabic, without_marks

Span = tuple[int, int]
"""A half-open range of code points."""

_MASKS = np.array([(1 << 8 * length) - 1 for length in range(9)], np.uint64)
_HASHED = np.uint64(1 << 63)
_LONGEST_HASHED = 32


@dataclass(frozen=True, eq=False)
class Tokens:
    """The Arabic words of a text. Digits, punctuation and other scripts separate words and are not words."""

    text: str
    letters: bytes
    """Every word's normal form (see `alphabet`), each followed by one space."""
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    """Each word's range in `text`, vowel marks included. The words of one ligature share its range."""

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def bounds(self) -> NDArray[np.intp]:
        """Word i is `letters[bounds[i] : bounds[i + 1] - 1]`."""
        return np.concatenate(([0], np.flatnonzero(np.frombuffer(self.letters, np.uint8) == SPACE) + 1))

    @cached_property
    def keys(self) -> NDArray[np.uint64]:
        """A number for each word that is the same in every text: its letters or, past eight, a hash of them."""
        firsts, lengths = self.bounds[:-1], np.diff(self.bounds) - 1
        windows: NDArray[np.uint64] = np.ndarray(len(self.letters), "<u8", self.letters + bytes(8), strides=(1,))
        keys = windows[firsts] & _MASKS.take(lengths, mode="clip")
        longer = np.flatnonzero(lengths > 8)
        for offset in range(8, _LONGEST_HASHED, 8):
            longer = longer[lengths[longer] > offset]
            if not len(longer):
                break
            rest = windows[firsts[longer] + offset] & _MASKS.take(lengths[longer] - offset, mode="clip")
            keys[longer] = (mix(keys[longer]) ^ rest) | _HASHED
        return keys

    def words(self) -> list[str]:
        """The normal forms in Arabic script."""
        return to_arabic(self.letters).split()

    def spelling(self, first: int, count: int = 1) -> str:
        """Words as this text spells them, without vowel marks: the form to show to a reader."""
        return " ".join(self._spelling(index) for index in range(first, first + count))

    def _spelling(self, index: int) -> str:
        written = "".join(without_marks(self.text[self.starts[index] : self.ends[index]]).split())
        normal = self.letters[self.bounds[index] : self.bounds[index + 1] - 1]
        return written if len(written) == len(normal) else to_arabic(normal)

    def span(self, first: int, last: int) -> Span:
        """The range of text from word `first` up to, not including, word `last`."""
        return int(self.starts[first]), int(self.ends[last - 1])

    def slice(self, first: int, last: int) -> "Tokens":
        last = min(last, len(self))
        letters = self.letters[self.bounds[first] : self.bounds[last]]
        return Tokens(self.text, letters, self.starts[first:last], self.ends[first:last])

    def where(self, keep: NDArray[np.bool_]) -> "Tokens":
        """The words for which `keep` is true, still pointing into the same text."""
        if keep.all():
            return self
        letters = np.frombuffer(self.letters, np.uint8)[np.repeat(keep, np.diff(self.bounds))]
        return Tokens(self.text, letters.tobytes(), self.starts[keep], self.ends[keep])

    def without(self, spans: Iterable[Span]) -> "Tokens":
        """The words that touch none of the ranges."""
        keep = np.ones(len(self), bool)
        for start, end in spans:
            keep[np.searchsorted(self.ends, start, "right") : np.searchsorted(self.starts, end)] = False
        return self.where(keep)

    def with_waw_attached(self) -> "Tokens":
        """Join a lone waw to the next word. Whether it stands apart is the typist's habit."""
        lone = self.keys == ord("w")
        lone[-1:] = False
        if not lone.any():
            return self
        letters = np.delete(np.frombuffer(self.letters, np.uint8), self.bounds[1:][lone] - 1)
        return Tokens(self.text, letters.tobytes(), self.starts[~np.roll(lone, 1)], self.ends[~lone])


def mix(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Scramble the bits, one to one (the finaliser of SplitMix64)."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))


def tokenise(text: str) -> Tokens:
    # The added spaces give every word a separator on both sides.
    codes = np.frombuffer(f" {text} ".encode("utf-32-le", "surrogatepass"), np.uint32)
    forms = TABLE.take(codes, mode="clip")
    origins = None
    if forms.min() <= LIGATURE:
        forms, origins = _resolve(codes, forms)
    is_letter = forms != SPACE
    edges = np.flatnonzero(is_letter[1:] != is_letter[:-1])
    starts, ends = edges[::2], edges[1::2]
    if origins is not None:
        # A word runs up to the next separator, which takes in its last marks, and covers all of a last ligature.
        starts, ends = origins[starts + 1] - 1, np.maximum(origins[ends + 1] - 1, origins[ends])
    letters = forms[1:][is_letter[1:] | is_letter[:-1]]
    return Tokens(text, letters.tobytes(), starts.astype(np.int32), ends.astype(np.int32))


def _resolve(codes: NDArray[np.uint32], forms: NDArray[np.uint8]) -> tuple[NDArray[np.uint8], NDArray[np.intp]]:
    """Drop marks and spell out ligatures. Also gives the position that each remaining form came from."""
    origins = np.flatnonzero(forms != IGNORED)
    forms = forms[origins]
    is_ligature = forms == LIGATURE
    if is_ligature.any():
        spelled = [LIGATURES[chr(code)] for code in codes[origins[is_ligature]].tolist()]
        widths = np.ones(len(forms), np.intp)
        widths[is_ligature] = [len(letters) for letters in spelled]
        forms, origins = np.repeat(forms, widths), np.repeat(origins, widths)
        forms[forms == LIGATURE] = np.frombuffer("".join(spelled).encode("ascii"), np.uint8)
    return forms, origins


def normalise(text: str) -> str:
    """The text's words in their normal forms, joined by spaces."""
    return " ".join(tokenise(text).words())
