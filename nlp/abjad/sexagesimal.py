"""Numbers in base 60, written as historians of astronomy write them: 23;35,20."""

import re
from collections.abc import Sequence
from fractions import Fraction

_NOTATION = re.compile(r"\d+(?:\s*[;؛]\s*\d{1,2}(?:\s*[,،]\s*\d{1,2})*)?")


def value_of(places: Sequence[int], rank: int = 0) -> Fraction:
    """`rank` is that of the first place: 0 for whole units, 1 for minutes."""
    return sum((Fraction(place, 60**power) for power, place in enumerate(places, rank)), Fraction())


def notation(places: Sequence[int | None], rank: int = 0) -> str:
    whole, *parts = ["?" if place is None else str(place) for place in [*[0] * rank, *places]]
    return f"{whole};{','.join(parts)}" if parts else whole


def parse(text: str) -> list[int]:
    """The places of `23;35,20` or of a whole number; empty for anything else."""
    return [int(place) for place in re.findall(r"\d+", text)] if _NOTATION.fullmatch(text) else []


def places_of(value: Fraction, count: int) -> list[int]:
    """The whole part and `count` places after it, rounded in the last."""
    rest, parts = round(abs(value) * 60**count), []
    for _ in range(count):
        rest, place = divmod(rest, 60)
        parts.append(place)
    return [rest, *reversed(parts)]


def signed(value: Fraction, count: int) -> str:
    return ("−" if value < 0 else "") + notation(places_of(value, count))


def decimal(value: Fraction, count: int) -> str:
    """To as many digits as `count` sexagesimal places warrant. A rounded figure is marked as such."""
    digits = 2 * count + 2
    scaled = round(value * 10**digits)
    whole, part = divmod(scaled, 10**digits)
    text = f"{whole}.{part:0{digits}}".rstrip("0").rstrip(".")
    return text if scaled == value * 10**digits else f"≈ {text}"
