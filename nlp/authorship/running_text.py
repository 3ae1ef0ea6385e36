"""Tells running Arabic from words that have no style. The models were fitted on the first, and misjudge the second.

Both bounds lie far below the least shares in a thousand real texts, which are 69% and 19%.
"""

import numpy as np
from numpy.typing import NDArray

from nlp.messages import Message, _
from nlp.text import Tokens, tokenise
from nlp.text.fingerprints import fingerprints

FEWEST_WORDS = 100
"""With fewer words of its own, a text gets no verdict."""
_LEAST_VARIETY = 0.2
"""The share of phrases that differ from one another."""
_LEAST_COMMON = 0.03
"""The share of words that are particles or have the article."""
_PHRASE = 4
_SAMPLES = 2000
_PARTICLES = tokenise(
    "في من على إلى أن لا ما عن قال بن ابن ثم أو هو هذا ذلك كان لم قد به له إذا يا كل ولا وما وإن ومن وقد وفي وهو"
).keys
_ARTICLES = tokenise("ال وال").letters.split()


def repetition(tokens: Tokens, title: str) -> Message | None:
    phrases = _sample(fingerprints(tokens.keys, _PHRASE))
    if len(tokens) < FEWEST_WORDS or len(np.unique(phrases)) >= _LEAST_VARIETY * len(phrases):
        return None
    return _("%(title)s only repeats the same few words, so it has no style to judge.", title=title)


def strangeness(tokens: Tokens, title: str) -> Message | None:
    words = _sample(tokens.keys)
    common = np.isin(words, _PARTICLES)
    for article in _ARTICLES:
        # A long word's key is a hash, so only short words are seen to have the article.
        common |= words % np.uint64(256 ** len(article)) == int.from_bytes(article, "little")
    if len(tokens) < FEWEST_WORDS or common.mean() >= _LEAST_COMMON:
        return None
    return _(
        "%(title)s has almost none of the common words of Arabic, so it has no style to judge. "
        "It may be garbled, a table, or in another language.",
        title=title,
    )


def _sample(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    return values[:: max(1, len(values) // _SAMPLES)]
