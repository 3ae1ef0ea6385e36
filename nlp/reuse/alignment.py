"""From matching phrases to matching passages, in the time of a few sorts.

Two texts are rows of words, here and there. A phrase that both hold is a seed. Seeds that follow each other word by
word are a run, and runs that follow each other closely in both texts are a passage.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from nlp.authorship.overlap import Indices


@dataclass(frozen=True)
class Matches:
    """Half-open ranges of words: `first` to `last` here, and `other_first` to `other_last` there."""

    first: Indices
    last: Indices
    other_first: Indices
    other_last: Indices
    agreeing: Indices
    """How many of the words agree."""

    @classmethod
    def none(cls) -> Self:
        return cls(*np.zeros((5, 0), np.intp))

    def __len__(self) -> int:
        return len(self.first)

    def take(self, which: Indices | NDArray[np.bool_]) -> Self:
        return type(self)(*(column[which] for column in vars(self).values()))

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in [cls.none(), *parts]), strict=True)))


def runs(here: Indices, there: Indices, size: int) -> Matches:
    """Join seeds of `size` words."""
    packed = np.sort(((there - here) << 32) + here)
    heads = np.flatnonzero(np.diff(packed, prepend=packed[:1] - 2) != 1)
    first, shift = packed[heads] & 0xFFFFFFFF, packed[heads] >> 32
    length = np.diff(heads, append=len(packed)) + size - 1
    return Matches(first, first + length, first + shift, first + shift + length, length)


def passages(found: Matches, gap: int, counted: Indices | None = None) -> Matches:
    """Join runs that at most `gap` words part, in either text.

    Where only some words are to count as agreeing, `counted` gives their number before each place.
    """
    if not len(found):
        return found
    shift = found.other_first - found.first
    links = []
    # Runs that can join have nearly the same shift, so in one of two staggered sets of bands they share a band.
    for stagger in (0, gap):
        bands = (shift + stagger) // (2 * gap) << 32
        order = np.argsort(bands + found.first)
        reach = (bands + found.last)[order]
        furthest = np.maximum.accumulate(np.where(reach == np.maximum.accumulate(reach), np.arange(len(order)), 0))
        for before, after in ((order[:-1], order[1:]), (order[furthest[:-1]], order[1:])):
            near = (bands[after] == bands[before]) & (np.abs(shift[after] - shift[before]) <= gap)
            near &= found.first[after] - found.last[before] <= gap
            near &= found.other_first[after] - found.other_last[before] <= gap
            # A phrase that is repeated close by matches its own echo, which adds nothing to the passage.
            onward = [edge[after] > edge[before] for edge in _edges(found)]
            near &= (shift[after] == shift[before]) | np.all(onward, axis=0)
            links.append((before[near], after[near]))
    sources, targets = map(np.concatenate, zip(*links, strict=True))
    graph = coo_array((np.ones(len(sources), bool), (sources, targets)), shape=(len(found), len(found)))
    count, groups = connected_components(graph, directed=False)
    ordered = found.take(np.argsort(groups, kind="stable"))
    sizes = np.bincount(groups)
    heads = np.cumsum(sizes) - sizes
    edges = [edge if counted is None else counted[edge] for edge in _edges(found)]
    return Matches(
        np.minimum.reduceat(ordered.first, heads),
        np.maximum.reduceat(ordered.last, heads),
        np.minimum.reduceat(ordered.other_first, heads),
        np.maximum.reduceat(ordered.other_last, heads),
        np.minimum(
            covered_by_group(groups, edges[0], edges[1], count), covered_by_group(groups, edges[2], edges[3], count)
        ),
    )


def _edges(found: Matches) -> tuple[Indices, ...]:
    return found.first, found.last, found.other_first, found.other_last


def covered_by_group(groups: Indices, firsts: Indices, lasts: Indices, count: int) -> Indices:
    """For each of `count` groups, the words in its ranges. Where ranges overlap, a word counts once."""
    offsets = groups.astype(np.intp) << 32
    starts, ends = merged(offsets + firsts, offsets + lasts)
    return np.bincount(starts >> 32, ends - starts, count).astype(np.intp)


def merged(firsts: Indices, lasts: Indices) -> tuple[Indices, Indices]:
    """The same words as ranges in order that do not overlap."""
    firsts, lasts = np.sort(firsts), np.sort(lasts)
    opens = np.ones(len(firsts), bool)
    opens[1:] = firsts[1:] >= lasts[:-1]
    return firsts[opens], lasts[np.roll(opens, -1)]


def totals(values: NDArray[np.generic], firsts: Indices, lasts: Indices) -> NDArray[np.float64]:
    """The sum of the values in each range."""
    running = np.concatenate(([0], np.cumsum(values, dtype=np.float64)))
    return running[lasts] - running[firsts]
