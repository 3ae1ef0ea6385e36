"""Numerals that also spell words. The network takes a word that is rare in prose for a numeral, however often this
text uses it as a word, so each needs support from what stands around it.
"""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

from nlp.abjad import cues
from nlp.abjad.letters import Order, read
from nlp.abjad.quantities import UNSUPPORTED
from nlp.abjad.runs import sign_after
from nlp.abjad.tagger import gate
from nlp.abjad.tagger.features import Form, form_of, numeral_part
from nlp.abjad.tagger.model import Tagger
from nlp.abjad.words import Words, among, keys_of

NEAR = 3
"""Words within which another numeral gives support, as in من ة إلى قف."""
OFTEN = 0.2
"""The share of a spelling's uses."""

_ARTICLES = ("ال", "وال", "بال", "فال", "لل")
_PRONOUNS = ("نا", "ها", "ه")


def supported(words: Words, chances: Mapping[int, float], tagger: Tagger, order: Order) -> dict[int, float]:
    """Without the words of this text, and with less probability for what may be a word of the language."""
    spelt = {index: numeral_part(words.letters(index)) for index in sorted(chances)}
    nouns = _with_article(words, set(spelt.values()))
    wordlike = nouns | set(tagger.everyday)
    telling = {index for index, letters in spelt.items() if letters not in wordlike}
    in_runs = {index for index in spelt if _is_in_run(words, index, spelt, telling, order)}
    plain = {index for index in spelt if index in in_runs or _is_cued(words, index)}
    # What is often plainly a number in this text is likely one elsewhere in it. A single letter has too many uses.
    uses, plain_uses = Counter(spelt.values()), Counter(spelt[index] for index in plain)
    vouched = {letters for letters, count in plain_uses.items() if len(letters) > 1 and count >= OFTEN * uses[letters]}
    values = {index: read(letters, order).value or 0 for index, letters in spelt.items()}

    def has_neighbour(index: int) -> bool:
        around = range(index - NEAR, index + NEAR + 1)
        return any(near in plain or (near in telling and spelt[near] != spelt[index]) for near in around)

    counting = _counting({index: value for index, value in values.items() if index not in in_runs})
    bare = {index for index in spelt.keys() - plain - counting if not has_neighbour(index)}
    # The numerals below 60 are too common to be dropped for one اللب or إليه.
    unvouched = nouns - vouched
    dropped = {index for index in bare if spelt[index] in unvouched and values[index] >= 60}
    # ما in على ما رصد was taken only for standing beside the other.
    dropped |= {index for index in bare if not dropped.isdisjoint((index - 1, index + 1))}

    def may_be_word(letters: str) -> bool:
        is_attested = len(letters) == 1 or tagger.lexicon.rate(letters) > 0
        return is_attested and (letters not in vouched or tagger.lexicon.rate(letters) >= gate.EVERYDAY)

    return {
        index: chances[index] * (UNSUPPORTED if index in bare and may_be_word(letters) else 1)
        for index, letters in spelt.items()
        if index not in dropped
    }


def _with_article(words: Words, spellings: set[str]) -> set[str]:
    """Those that the text also has with the article, as رصد and رصدنا have الرصد. Numerals hardly ever take it."""
    stems = {
        (letters, stem)
        for letters in spellings
        for stem in (letters, *(letters.removesuffix(pronoun) for pronoun in _PRONOUNS if len(letters) > 3))
        if len(stem) > 1
    }
    pairs = [(letters, article + stem) for letters, stem in stems for article in _ARTICLES]
    if not pairs:
        return set()
    keys = keys_of(form for _letters, form in pairs)
    found = set(words.tokens.keys[among(words.tokens.keys, keys)].tolist())
    return {letters for (letters, _form), key in zip(pairs, keys.tolist(), strict=True) if key in found}


def _is_cued(words: Words, index: int) -> bool:
    before = words.normal(index - 1)
    return (
        before in gate.BEFORE_NUMERALS
        or words.normal(index + 1) in gate.AFTER_NUMERALS
        or (before in cues.PREPOSITIONS and words.normal(index - 2) in cues.RECKONING)
        or sign_after(words, index)[0] is not None
        or gate.is_set_off(words.text, words.start(index), words.end(index))
    )


def _is_in_run(words: Words, index: int, spelt: Mapping[int, str], telling: set[int], order: Order) -> bool:
    """Whether it has a next place or is one. Two everyday words side by side are no run."""
    return any(
        first in spelt
        and first + 1 in spelt
        and not telling.isdisjoint((first, first + 1))
        and form_of(words.letters(first + 1), order) in (Form.LETTER, Form.ZERO, Form.BELOW_60)
        for first in (index - 1, index)
    )


def _counting(values: Mapping[int, int]) -> set[int]:
    """Those that are one more than the numeral before or one less than the next, as numbered items are."""
    return {index for pair in pairwise(values) if values[pair[1]] == values[pair[0]] + 1 for index in pair}
