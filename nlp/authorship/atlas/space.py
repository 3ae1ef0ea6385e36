"""Likeness of style, with what varies between one author's books discounted.

This is within-class covariance normalisation (Hatch, Kajarekar and Stolcke 2006, Interspeech). We depart from it
in working on products between works and never on the covariance itself. That keeps the model small, and lets a
reference work be taken out again when it is the very text in question.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from nlp.authorship.atlas import store, weights
from nlp.authorship.atlas.store import Atlas, sibling_pairs, sibling_products
from nlp.authorship.atlas.weights import Coded, Vectors, Weights
from nlp.authorship.overlap import Indices

RIDGE = 0.13
"""How much of a work's own variation is taken for chance. A work's product with itself is about 1."""
HALF_WEIGHT = 2000
"""A work of this many words counts half as much in its author's profile as a very long one."""
_ERA_RIDGE = 0.3


def discount(products: Vectors, owners: Indices) -> Vectors:
    """The matrix M for which `a·b - r(a) M r(b)` is the discounted product, r being the products with these works."""
    # Helmert's contrasts: each of an author's works but the first, against the mean of those before it.
    places = np.arange(len(owners))
    earlier = (owners[:, None] == owners) & (places[:, None] < places)
    counts = earlier.sum(axis=0)
    later = counts > 0
    within = ((earlier - np.diag(counts))[:, later] / np.sqrt(counts * (counts + 1))[later]).astype(np.float32)
    covariance = within.T @ products @ within + np.float32(RIDGE) * np.eye(within.shape[1], dtype=np.float32)
    return within @ np.linalg.inv(covariance) @ within.T


@dataclass(frozen=True, eq=False)
class Space:
    weights: Weights
    home: Atlas
    """The atlas that holds the reference works."""
    matrix: Vectors

    @classmethod
    def of(cls, fitted: Weights, home: Atlas) -> "Space":
        products = home.reference_products[home.reference].astype(np.float32)
        return cls(fitted, home, discount(products, home.owners[home.reference]))

    @cached_property
    def reference(self) -> Coded:
        return self.home.coded(self.weights).take(self.home.reference)

    def shelve(self, coded: Coded, owners: Indices) -> "Shelf":
        return Shelf(self, coded, owners, coded.products_with(self.reference), sibling_products(coded, owners))

    def shelf(self, atlas: Atlas) -> "Shelf":
        return self.home_shelf if atlas is self.home else self._shelf(atlas)

    def _shelf(self, atlas: Atlas) -> "Shelf":
        products = atlas.reference_products.astype(np.float32)
        return Shelf(self, atlas.coded(self.weights), atlas.owners, products, atlas.sibling_products)

    @cached_property
    def home_shelf(self) -> "Shelf":
        return self._shelf(self.home)

    @cached_property
    def landmarks(self) -> tuple[Indices, Vectors]:
        """The reference authors, and the shares of the reference works that make up each one's unit profile."""
        owners = self.home.owners[self.home.reference]
        authors = np.unique(owners)
        return authors, self.home_shelf.profiles().shares[self.home.reference, None] * (owners[:, None] == authors)

    @cached_property
    def to_landmarks(self) -> Vectors:
        """Turns a text's products with the reference works into its discounted products with the landmarks."""
        products, shares = self.home_shelf.to_reference[self.home.reference], self.landmarks[1]
        return shares - self.matrix @ (products @ shares)

    @cached_property
    def era(self) -> Vectors:
        """Turns a text's products with the reference works into how late it sounds, by ridge regression on dates."""
        home = self.home
        years = np.array([home.entries[owner].died for owner in home.owners[home.reference]], np.float32)
        products = self.home_shelf.to_reference[home.reference] + _ERA_RIDGE * np.eye(len(years), dtype=np.float32)
        return np.linalg.solve(products, (years - years.mean()) / years.std())

    def restoring(self, left_out: Collection[int]) -> tuple[Indices, Vectors]:
        """The reference works among these of the home atlas, and the matrix that undoes their part in `matrix`."""
        places = np.flatnonzero(np.isin(self.home.reference, list(left_out)))
        return places, np.linalg.pinv(self.matrix[np.ix_(places, places)], rcond=1e-4, hermitian=True)


@cache
def built_in() -> Space:
    return Space.of(weights.built_in(), store.built_in())


@dataclass(frozen=True)
class Profiles:
    """Each author's profile is the sum of his works' vectors in these shares, and has length 1 when discounted."""

    shares: Vectors
    words: Vectors
    works: Vectors
    """For each author. One whose works are all left out has none."""


@dataclass(frozen=True, eq=False)
class Shelf:
    """Known works, in order of their owners."""

    space: Space
    coded: Coded
    owners: Indices
    to_reference: Vectors
    sibling_products: Vectors

    @cached_property
    def discounted(self) -> Vectors:
        return self.to_reference @ self.space.matrix

    @cached_property
    def to_landmarks(self) -> Vectors:
        return self.to_reference @ self.space.to_landmarks

    @cached_property
    def _firsts(self) -> Indices:
        return np.flatnonzero(np.diff(self.owners, prepend=-1))

    @cached_property
    def _siblings(self) -> tuple[Indices, Indices, Vectors]:
        groups = zip(*(np.split(rows, self._firsts[1:]) for rows in (self.discounted, self.to_reference)), strict=True)
        lost = np.concatenate([(left @ right.T).ravel() for left, right in groups])
        return *sibling_pairs(self.owners), self.sibling_products - lost

    def by_author(self, rows: Vectors) -> Vectors:
        return np.add.reduceat(rows, self._firsts)

    def profiles(self, counting: Vectors | None = None, restoring: tuple[Indices, Vectors] | None = None) -> Profiles:
        """`counting` says how far each work counts: 0 when it is left out, a half for each of two editions."""
        words: Vectors = self.coded.words.astype(np.float32)
        counting = np.where(words > 0, 1 if counting is None else counting, 0).astype(np.float32)
        shares: Vectors = counting * words / (words + np.float32(HALF_WEIGHT))
        ones, others, products = self._siblings
        squares = np.bincount(self.owners[ones], shares[ones] * shares[others] * products)
        if restoring:
            parts = self.by_author(shares[:, None] * self.discounted[:, restoring[0]])
            squares += (parts @ restoring[1] * parts).sum(axis=1)
        lengths = np.sqrt(squares.clip(min=1e-12)).astype(np.float32)
        return Profiles(shares / lengths[self.owners], self.by_author(counting * words), self.by_author(counting))

    def likeness(
        self, products: Vectors, to_reference: Vectors, profiles: Profiles, restoring: tuple[Indices, Vectors]
    ) -> Vectors:
        """Of one text with each author, from its products with these works and with the reference works."""
        places, matrix = restoring
        restored = self.discounted[:, places] @ (matrix @ (self.space.matrix[places] @ to_reference))
        return self.by_author(np.multiply(profiles.shares, products - self.discounted @ to_reference + restored))

    def closeness(self, other: "Shelf", authors: Sequence[int] | None = None) -> Vectors:
        """The cosines between profiles, with a row for each author of the other shelf and a column for each of this."""
        shares, rows = other.profiles().shares, []
        for author in range(len(other._firsts)) if authors is None else authors:
            own = np.flatnonzero(other.owners == author)
            rows.append((shares[own] @ other.coded.take(own).vectors(), shares[own] @ other.discounted[own]))
        vectors, discounted = map(np.array, zip(*rows, strict=True))
        products = self.coded.products(vectors) - discounted @ self.to_reference.T
        return self.by_author(np.multiply(products, self.profiles().shares).T).T

    def direction(self, author: int, profiles: Profiles, restoring: tuple[Indices, Vectors]) -> Vectors:
        """The vector whose product with a text is its likeness to the author, so that each feature's part shows."""
        own = np.flatnonzero(self.owners == author)
        places, matrix = restoring
        lost = profiles.shares[own] @ self.discounted[own]
        lost -= lost[places] @ matrix @ self.space.matrix[places]
        return profiles.shares[own] @ self.coded.take(own).vectors() - self.space.reference.combined(lost[None])[0]
