"""An atlas: authors, and counts and fingerprints of their works. It holds no text."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from nlp.authorship.atlas import files, weights
from nlp.authorship.atlas.weights import Coded, Codes, Vectors
from nlp.authorship.frequencies import Keys
from nlp.authorship.guards import listing
from nlp.authorship.overlap import RUN, Indices, ranges
from nlp.messages import InputError, Message, _
from nlp.text import Tokens
from nlp.text.fingerprints import fingerprints

PATH = files.DATA / "atlas.safetensors"
MOST_WORKS = 10_000
SAMPLE = 20
"""One fingerprint in about this many is kept. The fingerprint itself decides, so all texts keep the same ones."""
_STRETCH = 10
_HITS_IN_STRETCH = 4
_WORK_BITS = np.uint64(0xFFFFFFFF)


class AtlasWork(msgspec.Struct, frozen=True):
    title: str
    words: int


class Entry(msgspec.Struct, frozen=True):
    id: str
    name_arabic: str
    name_latin: str
    """One of the two names may be empty in a user's own atlas."""
    died: int | None
    works: tuple[AtlasWork, ...]

    @property
    def name(self) -> str:
        return self.name_latin or self.name_arabic


class Description(msgspec.Struct):
    weights: str
    """The hash of the weights with which the works were counted."""
    entries: list[Entry]
    common_words: list[str]


def sampled_prints(tokens: Tokens) -> NDArray[np.uint32]:
    prints = fingerprints(tokens.keys, RUN)
    return (prints[prints.astype(np.uint32) < np.uint32(2**32 // SAMPLE)] >> np.uint64(32)).astype(np.uint32)


@dataclass(frozen=True, eq=False)
class Atlas:
    """Works are numbered in the order of `entries`."""

    codes: Codes
    counted: Indices
    """Each work's words without the Qur'an's."""
    reference: Indices
    """The works on which the weights were fitted. Only the built-in atlas has any."""
    reference_products: NDArray[np.float16]
    """Of each work with each of the built-in atlas's reference works."""
    sibling_products: Vectors
    """Of each two works of one author, in the order of `sibling_pairs`."""
    prints: NDArray[np.uint32]
    print_counts: Indices
    common_keys: Keys
    common_codes: NDArray[np.uint8]
    common_steps: Vectors
    """For Delta: a common word's frequency in a work is the square of its code times its step."""
    description: Description
    digest: str = ""

    @property
    def entries(self) -> list[Entry]:
        return self.description.entries

    @cached_property
    def owners(self) -> Indices:
        return np.repeat(np.arange(len(self.entries)), [len(entry.works) for entry in self.entries])

    @cached_property
    def titles(self) -> list[str]:
        return [f"{work.title} ({entry.name})" for entry in self.entries for work in entry.works]

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {entry.id: number for number, entry in enumerate(self.entries)}

    def number(self, atlas_id: str) -> int:
        if atlas_id not in self.numbers:
            raise InputError(
                _(
                    "The atlas has no author “%(id)s”. Give an id such as “%(example)s”, or none.",
                    id=atlas_id,
                    example=self.entries[0].id,
                )
            )
        return self.numbers[atlas_id]

    def died_between(self, first: int, last: int) -> NDArray[np.bool_]:
        """For each author. One whose year of death is unknown stays."""
        within = np.array([entry.died is None or first <= entry.died <= last for entry in self.entries])
        if within.sum() < 2:
            raise InputError(
                _(
                    "Fewer than two authors of the atlas died between %(first)s and %(last)s AH. Widen the years.",
                    first=str(first),
                    last=str(last),
                )
            )
        return within

    def coded(self, fitted: weights.Weights) -> Coded:
        return Coded(fitted, self.codes, self.counted)

    @cached_property
    def _index(self) -> NDArray[np.uint64]:
        works = np.repeat(np.arange(len(self.counted), dtype=np.uint64), self.print_counts)
        return np.sort(self.prints.astype(np.uint64) << np.uint64(32) | works)

    def _hits(self, tokens: Tokens) -> tuple[Indices, Indices, int]:
        """Pairs of a work and one of the text's distinct samples that it holds, and the number of those samples."""
        prints, places = np.unique(sampled_prints(tokens), return_index=True)
        wanted = prints.astype(np.uint64) << np.uint64(32)
        firsts = np.searchsorted(self._index, wanted)
        lengths = np.searchsorted(self._index, wanted | _WORK_BITS, "right") - firsts
        works = (self._index[ranges(firsts, lengths)] & _WORK_BITS).astype(np.intp)
        return works, np.repeat(places, lengths), len(prints)

    def shares(self, tokens: Tokens) -> NDArray[np.float64]:
        """For each work, how much of the shorter of it and the text is in the other."""
        works, _places, samples = self._hits(tokens)
        hits = np.bincount(works, minlength=len(self.counted))
        return (hits > 1) * hits / np.minimum(self.print_counts, samples).clip(min=1)

    def overlapping(self, tokens: Tokens) -> frozenset[int]:
        """The works that share a passage with the text: many samples close together, or much of a short text."""
        works, places, samples = self._hits(tokens)
        needed = min(_HITS_IN_STRETCH, max(-(-samples // 4), 1))
        order = np.lexsort((places, works))
        works, places = works[order], places[order]
        early, late = slice(max(len(works) - needed + 1, 0)), slice(needed - 1, None)
        close = (works[early] == works[late]) & (places[late] - places[early] < _STRETCH)
        return frozenset(works[early][close].tolist())

    def left_out_notes(self, works: frozenset[int]) -> list[Message]:
        titles = listing([self.titles[work] for work in sorted(works)])
        return [_("Left out of the atlas for sharing wording with this text: %(works)s.", works=titles)] * bool(works)

    def save(self, path: Path) -> None:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)[:-2]}
        files.write(path, "atlas", arrays, msgspec.json.encode(self.description))


def sibling_pairs(owners: Indices) -> tuple[Indices, Indices]:
    """Every ordered pair of works with one owner, each work with itself too. `owners` is ascending."""
    sizes = np.bincount(owners)[owners]
    return np.repeat(np.arange(len(owners)), sizes), ranges(np.searchsorted(owners, owners), sizes)


def sibling_products(coded: Coded, owners: Sequence[int] | Indices) -> Vectors:
    groups = np.split(np.arange(len(coded)), np.flatnonzero(np.diff(owners)) + 1)
    return np.concatenate([(vectors @ vectors.T).ravel() for vectors in (coded.take(g).vectors() for g in groups)])


def load(path: Path) -> Atlas:
    return _load(path, path.stat().st_mtime_ns if path.exists() else 0)


@lru_cache(maxsize=2)
def _load(path: Path, changed: int) -> Atlas:
    contents = files.read(path, "atlas")
    description = msgspec.json.decode(contents.description, type=Description)
    if description.weights != weights.built_in().digest:
        raise files.outdated(path)
    return Atlas(**contents.arrays, description=description, digest=contents.digest)


def built_in() -> Atlas:
    return load(PATH)


def in_use() -> Atlas:
    """The atlas that TAHQIQ_ATLAS names, or else the built-in one."""
    return load(Path(os.environ.get("TAHQIQ_ATLAS") or PATH))
