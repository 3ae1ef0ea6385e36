"""How far two people's annotations of one text agree.

Kappa (Cohen 1960) and nominal alpha (Krippendorff 1970) take each word as a unit, whose category is the set of
labels that touch it. Span F1 counts whole annotations.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from nlp.text import Tokens

Marked = tuple[int, int, Hashable]
"""A range of the text and its label."""


@dataclass(frozen=True)
class Agreement:
    """A figure is None where it is undefined, as when neither person labelled anything."""

    words: int
    kappa: float | None
    alpha: float | None
    span_f1: float | None


def agreement(tokens: Tokens, one: Sequence[Marked], other: Sequence[Marked]) -> Agreement:
    first, second = _categories(tokens, one), _categories(tokens, other)
    words = len(tokens)
    differing = sum(a != b for a, b in zip(first, second, strict=True))
    ours, theirs = Counter(first), Counter(second)
    # Pairs of judgements that would differ by chance: between the two people for kappa, among all of them for alpha.
    between = words**2 - sum(count * theirs[category] for category, count in ours.items())
    pooled = (2 * words) ** 2 - sum(count**2 for count in (ours + theirs).values())
    spans = len(set(one)) + len(set(other))
    return Agreement(
        words,
        kappa=1 - differing * words / between if between else None,
        alpha=1 - 2 * differing * (2 * words - 1) / pooled if pooled else None,
        span_f1=2 * len(set(one) & set(other)) / spans if spans else None,
    )


def _categories(tokens: Tokens, marked: Sequence[Marked]) -> list[frozenset[Hashable]]:
    labels: dict[int, set[Hashable]] = defaultdict(set)
    for start, end, label in marked:
        for word in range(np.searchsorted(tokens.ends, start, "right"), np.searchsorted(tokens.starts, end)):
            labels[word].add(label)
    return [frozenset(labels.get(word, ())) for word in range(len(tokens))]
