import random

import pytest

from nlp.works import Work

WORDS = ["".join(random.Random(seed).choices("بتجحدرزسشصطعقكلمن", k=5)) for seed in range(200)]
# Some have the article, or the text would not pass for Arabic.
WORDS[:40:2] = ["ال" + word[:3] for word in WORDS[:40:2]]


@pytest.fixture
def write():
    """Words in one hand: each hand has its own liking for the same two hundred words."""

    def write(hand, seed, count=3000):
        liking = random.Random(hand)
        weights = [liking.uniform(0.2, 2) / (rank + 5) for rank in range(len(WORDS))]
        return " ".join(random.Random(f"{hand}{seed}").choices(WORDS, weights, k=count))

    return write


@pytest.fixture
def library(write):
    return [Work.from_text(write(hand, number), f"{hand}{number}", hand) for hand in "abc" for number in range(2)]
