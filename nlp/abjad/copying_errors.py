"""Entries that break a table's smooth run.

A function tabulated at even steps has small second or higher differences. One wrong entry leaves a telltale pattern
in them (1, -2, 1 times its error), which a bend or a jump in the function does not.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import comb
from statistics import median

FEWEST_ROWS = 5
_EXPLAINED = 0.9
_STANDS_OUT = 6
_NEIGHBOURS = 8


@dataclass(frozen=True)
class Outlier:
    index: int
    expected: int
    tolerance: float
    """How far from `expected` a right entry may lie."""


def differences(values: Sequence[int], order: int = 1) -> list[int]:
    for _ in range(order):
        values = [after - before for before, after in pairwise(values)]
    return list(values)


def roughness(values: Sequence[int], order: int = 2) -> float:
    return median(map(abs, differences(values, order) or [0]))


def outliers(values: Sequence[int]) -> list[Outlier]:
    """`values` are counted in units of the table's last place."""
    if len(values) < FEWEST_ROWS:
        return []
    orders = [order for order in (2, 3, 4) if order == 2 or len(values) >= 3 * order]
    order = min(orders, key=lambda order: max(roughness(values, order), 1) * 2**order)
    found: dict[int, Outlier] = {}
    for _gain, outlier in sorted(_candidates(values, order), key=lambda candidate: -candidate[0]):
        if found.keys().isdisjoint(range(outlier.index - order, outlier.index + order + 1)):
            found[outlier.index] = outlier
    return [found[index] for index in sorted(found)]


def _candidates(values: Sequence[int], order: int) -> Iterator[tuple[float, Outlier]]:
    steps = differences(values, order)
    for index, value in enumerate(values):
        first, last = max(index - order, 0), min(index + 1, len(steps))
        around = [*steps[max(first - _NEIGHBOURS, 0) : first], *steps[last : last + _NEIGHBOURS]]
        if not around:
            continue
        level = median(around)
        pattern = [(-1) ** (order - index + at) * comb(order, index - at) for at in range(first, last)]
        seen = [step - level for step in steps[first:last]]
        weight = sum(p * p for p in pattern)
        error = sum(p * s for p, s in zip(pattern, seen, strict=True)) / weight
        gain = error * error * weight
        noise = max(1.5 * median(abs(step - level) for step in around), order - 1)
        if len(pattern) <= order:
            # At either end of a table a steep rise looks like an error, so the nearest rows set the scale.
            nearest = steps[last : last + 2] if index < order else steps[max(first - 2, 0) : first]
            noise = max(noise, *(abs(step - level) for step in nearest))
        if gain >= _EXPLAINED * sum(s * s for s in seen) and max(map(abs, seen)) >= _STANDS_OUT * noise:
            yield gain, Outlier(index, round(value - error), min(4 * noise, abs(error) / 3))
