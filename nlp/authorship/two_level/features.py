"""The paper's statistical and linguistic features (its section 3.3), each between 0 and 1.

Manuscripts have no punctuation, so unless it is asked for, a "sentence" is the clause from one wa, fa or thumma to the
next, and the features that count marks are left out. Richness is averaged over runs of a hundred words, since the
paper's plain ratio falls with a text's length.
"""

import re

import numpy as np
from numpy.typing import NDArray

from nlp.authorship.distances import Floats
from nlp.authorship.overlap import Indices
from nlp.messages import Message, _
from nlp.morphology.tags import Tags
from nlp.morphology.word_lists import classes
from nlp.text import Tokens, tokenise

Flags = NDArray[np.bool_]

_RICHNESS_WORDS = 100
_THEN = tokenise("ثم").keys[0]
_FOREIGN = re.compile("[A-Za-z\u0370-\u03ff\u0590-\u05ff\u0700-\u074f]+|[پچژگڤ]")
_STOP = re.compile("[.!?؟\n]")
_PAUSE = re.compile("[,،;؛:]")
_QUESTION = re.compile("[?؟]")
_QUOTATION = re.compile('["«“]')
_ASIDE = re.compile("[-–—][^-–—.\n]{2,80}[-–—]")
_REACH = 6
"""A mark further than this from the word before it stands in something that was left out."""


class _Passages:
    """Consecutive passages of one text, given by their first words."""

    def __init__(self, tokens: Tokens, firsts: Indices) -> None:
        self.tokens, self.firsts = tokens, firsts
        self.owners = np.repeat(np.arange(len(firsts)), np.diff(firsts, append=len(tokens)))

    def share(self, flags: Flags, places: Indices | slice = slice(None)) -> Floats:
        """Of the things that begin at `places`, by default words, the share in each passage that is flagged."""
        owners, count = self.owners[places], len(self.firsts)
        return np.bincount(owners, flags, count) / np.bincount(owners, minlength=count).clip(min=1)

    def any(self, flags: Flags, places: Indices | slice = slice(None)) -> Floats:
        return np.ceil(self.share(flags, places))

    def marked(self, pattern: re.Pattern[str]) -> Flags:
        """The words that hold a match or are followed by one."""
        tokens = self.tokens
        start, end = tokens.span(0, len(tokens))
        places = np.array([match.start() for match in pattern.finditer(tokens.text, start, end + _REACH)], np.intp)
        words = np.searchsorted(tokens.starts, places, "right") - 1
        flags = np.zeros(len(tokens), bool)
        flags[words[places < tokens.ends[words] + _REACH]] = True
        return flags

    def openings(self, opens: Flags) -> Indices:
        return np.union1d(np.flatnonzero(opens), self.firsts)


def measure(tokens: Tokens, tags: Tags, firsts: Indices, punctuation: bool) -> tuple[list[Message], Floats]:
    """The features' names, and a row for each of the passages that begin at `firsts`."""
    passages, closed = _Passages(tokens, firsts), classes(tokens)
    share, letters = passages.share, np.diff(tokens.bounds) - 1
    if punctuation:
        stops = passages.marked(_STOP)
        opens = np.roll(stops | passages.marked(_PAUSE), 1)
    else:
        opens = tags.are("conjunction", "yes") | (tokens.keys == _THEN)
    sentences = passages.openings(opens)
    lengths = np.diff(sentences, append=len(tokens))
    asking = closed["question"][sentences]
    if punctuation:
        asking |= np.logical_or.reduceat(passages.marked(_QUESTION), sentences)
    nominal = tags.are("part", "noun", "adjective")
    four_after_alif = (letters == 4) & (np.frombuffer(tokens.letters, np.uint8)[tokens.bounds[:-1]] == ord("A"))
    comparing = closed["comparative"] | (four_after_alif & tags.are("part", "adjective"))

    features = [
        (_("Words under four letters"), share(letters < 4)),
        (_("Words of four to six letters"), share((letters >= 4) & (letters <= 6))),
        (_("Words over six letters"), share(letters > 6)),
        (_("Number words"), share(closed["numeral"])),
        (_("Sentences under four words"), share(lengths < 4, sentences)),
        (_("Sentences of four to nine words"), share((lengths >= 4) & (lengths <= 9), sentences)),
        (_("Sentences over nine words"), share(lengths > 9, sentences)),
        (_("Richness of vocabulary"), np.array([_richness(lemmas) for lemmas in np.split(tags.lemmas, firsts[1:])])),
        (_("Adjectives"), share(tags.are("part", "adjective"))),
        (_("Conjunctions"), share(closed["conjunction"] | tags.are("conjunction", "yes"))),
        (_("Prepositions"), share(closed["preposition"] | tags.are("preposition", "yes"))),
        (_("Adverbs of time and place"), share(closed["adverb"])),
        (_("Words of quantity"), share(closed["quantifier"])),
        (_("Modal verbs"), share(closed["modal"])),
        (_("Non-Arabic words"), share(closed["foreign"] | passages.marked(_FOREIGN))),
        (_("Verbs in the past"), share(tags.are("tense", "past"))),
        (_("Verbs in the present"), share(tags.are("tense", "present"))),
        (_("First-person pronouns"), share(tags.are("pronoun", "1"))),
        (_("Second-person pronouns"), share(tags.are("pronoun", "2"))),
        (_("Third-person pronouns"), share(tags.are("pronoun", "3"))),
        (_("Negative sentences"), share(np.logical_or.reduceat(closed["negation"], sentences), sentences)),
        (_("Passages with a question"), passages.any(asking, sentences)),
        (_("Comparative sentences"), share(np.logical_or.reduceat(comparing, sentences), sentences)),
        (_("Emphatic sentences"), share(closed["assurance"][sentences], sentences)),
        (_("Plurals"), share(nominal & tags.are("number", "plural"))),
        (_("Singulars"), share(nominal & tags.are("number", "singular"))),
    ]
    if punctuation:
        ideas = passages.openings(np.roll(stops, 1))
        sizes = np.diff(np.searchsorted(sentences, ideas), append=len(sentences))
        features += [
            (_("Passages with an aside between dashes"), passages.any(passages.marked(_ASIDE))),
            (_("Ideas under five sentences"), share(sizes < 5, ideas)),
            (_("Ideas of five to ten sentences"), share((sizes >= 5) & (sizes <= 10), ideas)),
            (_("Ideas over ten sentences"), share(sizes > 10, ideas)),
            (_("Passages with quotation marks"), passages.any(passages.marked(_QUOTATION))),
        ]
    return [name for name, _values in features], np.column_stack([values for _name, values in features])


def _richness(lemmas: NDArray[np.uint64]) -> float:
    size = min(len(lemmas), _RICHNESS_WORDS)
    runs = np.sort(lemmas[: len(lemmas) // size * size].reshape(-1, size))
    return float(((runs[:, 1:] != runs[:, :-1]).sum(axis=1).mean() + 1) / size)
