"""Sets a text beside the known authors and the atlas's, and gathers the signals that probabilities rest on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nlp.authorship.atlas.space import Profiles, Shelf, Space
from nlp.authorship.atlas.store import Atlas
from nlp.authorship.atlas.weights import Vectors
from nlp.authorship.overlap import Indices
from nlp.text import Tokens

FEWEST_IMPOSTORS = 100
NEIGHBOURS = 10
COMPANY = 7
"""The signal for how far an author writes the text's kind of book."""
_BATCH = 160
_ERA_SCALE = 26
"""Brings a questioned text's era to the spread that known works have."""

Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Group:
    """Authors that a text is compared with: the project's, or an atlas's."""

    shelf: Shelf
    families: Indices
    """Works with the same number are editions of one text, and together count once."""
    selves: Flags
    """For each author, the landmarks that may be himself."""
    hidden: Flags
    """Authors who may be one of the project's, and so are neither impostors nor rivals."""
    atlas: Atlas | None = None

    def counting(self, left_out: frozenset[int]) -> Vectors:
        kept = ~np.isin(np.arange(len(self.families)), list(left_out))
        _keys, copies = np.unique(self.shelf.owners * len(kept) + self.families, return_inverse=True)
        return (kept / np.bincount(copies, kept)[copies].clip(min=1)).astype(np.float32)

    @cached_property
    def profiles(self) -> Profiles:
        """With no work left out."""
        return self.shelf.profiles(self.counting(frozenset()))


def known_group(shelf: Shelf, families: Indices, same: Sequence[set[int]]) -> Group:
    """`same` gives, for each author, the authors of the built-in atlas who may be he."""
    selves = np.array([np.isin(shelf.space.landmarks[0], list(authors)) for authors in same])
    return Group(shelf, families, selves, np.zeros(len(same), bool))


def atlas_group(shelf: Shelf, atlas: Atlas, hidden: set[int]) -> Group:
    at_home = np.array([shelf.space.home.numbers.get(entry.id, -1) for entry in atlas.entries])
    selves = at_home[:, None] == shelf.space.landmarks[0]
    return Group(shelf, np.arange(len(atlas.counted)), selves, np.isin(np.arange(len(selves)), list(hidden)), atlas)


@dataclass(frozen=True, eq=False)
class Standing:
    """One text against one group. Arrays have an entry for each author."""

    group: Group
    left_out: frozenset[int]
    profiles: Profiles
    likeness: Vectors
    raw_likeness: Vectors
    """With nothing discounted."""

    @property
    def present(self) -> Flags:
        return (self.profiles.works > 0) & ~self.group.hidden


@dataclass(frozen=True, eq=False)
class Measurement:
    tokens: Tokens
    vector: Vectors
    standings: dict[Group, Standing]
    restoring: tuple[Indices, Vectors]
    landmarks: Vectors
    """The text's likeness to each reference author, in standard deviations."""
    era: float
    """How late the text sounds, on the scale of `Space.era` for known works."""

    @cached_property
    def impostors(self) -> Vectors:
        """The likeness of each author who stands for "anyone else", highest first.

        The very closest is dropped: he may be the true author, or the candidate under another name.
        """
        found = [s.likeness[s.present] for s in self.standings.values() if s.group.atlas]
        if sum(map(len, found)) < FEWEST_IMPOSTORS:  # The project holds most of the atlas's authors.
            found = [s.likeness[s.present] for s in self.standings.values()]
        return np.sort(np.concatenate(found))[-2::-1]

    def deviations(self, likeness: Vectors) -> Vectors:
        return (likeness - self.impostors.mean()) / self.impostors.std().clip(min=1e-9)

    @cached_property
    def closest(self) -> float:
        """The mean likeness of the few closest impostors, in standard deviations."""
        return float(self.deviations(self.impostors[: max(round(len(self.impostors) / 60), 1)]).mean())

    def signals(self, group: Group) -> Vectors:
        """A row for each author. Beside his likeness it tells how much of that the text's kind explains.

        A text of law is like every jurist. So the row has the level of the closest impostors, and how far the
        author keeps the same company among the landmarks, and sounds as early or late, as the text does.
        """
        standing = self.standings[group]
        profiles, impostors = standing.profiles, self.deviations(self.impostors)
        company = group.shelf.by_author(profiles.shares[:, None] * group.shelf.to_landmarks)
        company = np.where(group.selves, company.mean(axis=1, keepdims=True), company)
        spread, company = company.std(axis=1), _standardised(company)
        his = np.argpartition(-company, NEIGHBOURS, axis=1)[:, :NEIGHBOURS]
        its = np.argpartition(-self.landmarks, NEIGHBOURS)[:NEIGHBOURS]
        # The shares add up to less, the more an author's works agree.
        total = group.shelf.by_author(profiles.shares)
        eras = group.shelf.by_author(profiles.shares * (group.shelf.to_reference @ group.shelf.space.era)) / (
            total + 1e-9
        )
        columns = (
            self.deviations(standing.likeness),
            (standing.raw_likeness - standing.likeness) / self.impostors.std().clip(min=1e-9),
            self.closest,
            impostors[: max(len(impostors) // 10, 1)].mean(),
            np.log(self.impostors.std() / np.linalg.norm(self.vector) + 1e-9),
            np.log(spread + 1e-9),
            np.take_along_axis(company, his, 1).mean(axis=1),
            company @ self.landmarks / len(self.landmarks),
            company[:, its].mean(axis=1),
            self.landmarks[his].mean(axis=1),
            np.log(total + 1e-9),
            eras - self.era,
            (eras - self.era) ** 2,
            np.log(max(len(self.tokens), 1)),
            np.log(profiles.words.clip(min=1)),
            np.log(profiles.works.clip(min=1)),
        )
        return np.stack(np.broadcast_arrays(*columns), axis=1, dtype=np.float32)

    def direction(self, group: Group, author: int) -> Vectors:
        return group.shelf.direction(author, self.standings[group].profiles, self.restoring)


def _standardised(rows: Vectors) -> Vectors:
    """Along the last axis, with the highest value cut down to the second for the reason given at `impostors`."""
    rows = np.minimum(rows, np.partition(rows, -2, axis=-1)[..., -2:-1])
    return (rows - rows.mean(axis=-1, keepdims=True)) / rows.std(axis=-1, keepdims=True).clip(min=1e-9)


@dataclass(frozen=True, eq=False)
class Comparison:
    space: Space
    groups: Sequence[Group]

    def measure(self, texts: Sequence[tuple[Tokens, Mapping[Group, frozenset[int]]]]) -> Iterator[Measurement]:
        """Each text comes with the known works to leave out. The atlas's works that overlap it are found here."""
        for first in range(0, len(texts), _BATCH):
            batch = texts[first : first + _BATCH]
            vectors = np.array([self.space.weights.questioned(tokens) for tokens, _left_out in batch])
            shelves = {self.space.home_shelf, *(group.shelf for group in self.groups)}
            products = {shelf: shelf.coded.products(vectors) for shelf in shelves}
            for row, (tokens, left_out) in enumerate(batch):
                yield self._one(tokens, vectors[row], {shelf: products[shelf][row] for shelf in shelves}, left_out)

    def _one(
        self, tokens: Tokens, vector: Vectors, products: dict[Shelf, Vectors], given: Mapping[Group, frozenset[int]]
    ) -> Measurement:
        space, home = self.space, self.space.home
        at_home = home.overlapping(tokens)
        restoring = space.restoring(at_home)
        to_reference = products[space.home_shelf][home.reference]
        standings = {}
        for group in self.groups:
            left_out = given.get(group, frozenset())
            if group.atlas:
                left_out |= at_home if group.atlas is home else group.atlas.overlapping(tokens)
            touched = left_out or len(restoring[0])
            profiles = group.shelf.profiles(group.counting(left_out), restoring) if touched else group.profiles
            likeness = group.shelf.likeness(products[group.shelf], to_reference, profiles, restoring)
            standings[group] = Standing(
                group, left_out, profiles, likeness, group.shelf.by_author(profiles.shares * products[group.shelf])
            )
        landmarks = to_reference @ space.to_landmarks
        landmarks[np.isin(space.landmarks[0], home.owners[list(at_home)])] = landmarks.mean()
        era = np.delete(to_reference * space.era, restoring[0]).sum() / (_ERA_SCALE * landmarks.std() + 1e-9)
        return Measurement(tokens, vector, standings, restoring, _standardised(landmarks), float(era))
