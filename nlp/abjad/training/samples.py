"""Windows to train on: real ones, real ones with numerals put in or changed, and generated ones."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nlp.abjad import cues
from nlp.abjad.letters import plain
from nlp.abjad.number_words import NUMBERS
from nlp.abjad.tagger import gate
from nlp.abjad.tagger.features import UNSURE, WINDOW, Form, Lexicon, Passage, Tag, folded, form_of, numeral_part
from nlp.abjad.training.sentences import Writer, parse
from nlp.abjad.words import keys_of
from nlp.text import Tokens

_NUMBER_WORDS = {word for word, sense in NUMBERS.items() if sense.value > 2}
_CLAUSE_OPENERS = ("ما", "لا", "لو", "قد", "ثم", "وما", "ولا", "وقد", "ولو", "وله")


@dataclass
class Book:
    tokens: Tokens
    tags: NDArray[np.int8]
    candidates: NDArray[np.intp]
    is_technical: bool


class Sampler:
    def __init__(self, books: list[Book], writer: Writer, lexicon: Lexicon) -> None:
        self.books, self.writer, self.lexicon, self.random = books, writer, lexicon, writer.random
        numbers, openers = keys_of(_NUMBER_WORDS), keys_of(_CLAUSE_OPENERS)
        units = keys_of(cues.UNITS.keys() | cues.COUNTED)
        pools: dict[str, list[tuple[int, int]]] = {}
        for number, book in enumerate(books):
            kind, keys = "technical" if book.is_technical else "prose", book.tokens.keys
            is_number = np.isin(keys, numbers)
            lookalikes = book.candidates[book.tags[book.candidates] == Tag.OTHER]
            for name, indices in {
                f"{kind} numerals": np.flatnonzero(book.tags == Tag.NUMERAL),
                f"{kind} lookalikes": lookalikes,
                f"{kind} rare lookalikes": lookalikes[np.diff(book.tokens.bounds)[lookalikes] > 2],
                f"{kind} numbers": np.flatnonzero(is_number & (book.is_technical | np.roll(np.isin(keys, units), -1))),
                f"{kind} openers": np.flatnonzero(np.isin(keys, openers))[:: 1 if book.is_technical else 40],
                f"{kind} words": np.arange(0, len(keys), 10 if book.is_technical else 300),
            }.items():
                pools.setdefault(name, []).extend((number, index) for index in indices.tolist())
        self.pools = pools
        self.recipes = [
            (5, self._broken),
            (12, lambda: self._real("prose rare lookalikes")),
            (30, lambda: self.writer.window(self._filler)),
            (11, lambda: self._varied(self._real("technical numerals"))),
            (7, lambda: self._varied(self._real("prose numerals"))),
            (9, lambda: self._varied(self._real("technical lookalikes"))),
            (22, lambda: self._real("prose lookalikes")),
            (8, lambda: self._in_letters("technical numbers")),
            (3, lambda: self._in_letters("prose numbers")),
            (2, self._before_clause),
            (3, lambda: self._real("technical openers")),
            (3, lambda: self._real("prose openers")),
        ]

    def window(self) -> Passage:
        weights, recipes = zip(*self.recipes, strict=True)
        passage: Passage = self.random.choices(recipes, weights)[0]()
        if self.writer.chance(0.15):
            cut = self.random.randint(1, 9)
            at_start = self.writer.chance(0.5)
            passage = (
                passage.part(cut, WINDOW).padded(cut, 0) if at_start else passage.part(0, WINDOW - cut).padded(0, cut)
            )
        if self.writer.chance(0.25):
            passage.gaps = [gap.replace("\n", " ") for gap in passage.gaps]
        return passage

    def _around(self, pool: str, before: int, after: int) -> Passage:
        number, index = self.random.choice(self.pools[pool])
        book = self.books[number]
        passage = Passage.of(book.tokens, index - before, index + after)
        inside = range(len(book.tags))
        passage.tags = [int(book.tags[at]) if at in inside else 0 for at in range(index - before, index + after)]
        return passage

    def _real(self, pool: str) -> Passage:
        before = self.random.randint(gate.MARGIN, WINDOW - gate.MARGIN)
        return self._around(pool, before, WINDOW - before)

    def _filler(self) -> Passage:
        return self._around(self.random.choice(["technical words", "technical words", "prose words"]), 0, 8)

    def _varied(self, passage: Passage) -> Passage:
        """Other numerals in the same places, and other names for the points, so that the context is what is learned."""
        for at, (word, tag) in enumerate(zip(passage.words, passage.tags, strict=True)):
            letters = plain(word)
            if tag == Tag.NUMERAL and form_of(letters) == Form.BELOW_60 and self.writer.chance(0.5):
                other = self.writer.letters(self.random.randint(11, 59))
                if len(other) > 1 and self.lexicon.rate(other) < 300:
                    passage.words[at] = letters.removesuffix(numeral_part(letters)) + other
            is_name = tag == Tag.OTHER and len(letters) == 2 and self.lexicon.rate(letters) < 30
            if is_name and at and folded(passage.words[at - 1]) in cues.FIGURES and self.writer.chance(0.4):
                passage.words[at] = self.writer.letters(self.random.randint(2, 7) * 10 + self.random.randint(1, 9))
        return passage

    def _in_letters(self, pool: str) -> Passage:
        """A number in words becomes a numeral, as in the paper."""
        passage = self._around(pool, WINDOW, WINDOW + 8)
        normal = [numeral_part(folded(plain(word))) for word in passage.words]
        first, last = WINDOW, WINDOW + 1
        while first > WINDOW - 6 and normal[first - 1] in NUMBERS:
            first -= 1
        while last < WINDOW + 6 and normal[last] in NUMBERS:
            last += 1
        has_unit = normal[last] in cues.UNITS
        slot = "{k}" if has_unit else "{n}" if normal[last] in cues.COUNTED else "<{n}|{run}>"
        if has_unit and self.writer.chance(0.5) and pool.startswith("technical"):
            slot, last = "{run}", last + 1
        waw = "و" if passage.words[first].startswith("و") and "run" not in slot else ""
        return self._spliced(passage, first, last, waw + self.writer.fill(slot))

    def _before_clause(self) -> Passage:
        """A numeral, and then a word such as ما that opens a clause and is no further place."""
        passage = self._around(self.random.choice(["technical openers", "prose openers"]), WINDOW, WINDOW)
        if passage.tags[WINDOW] != Tag.OTHER:
            passage.tags[WINDOW] = UNSURE
        return self._spliced(passage, WINDOW, WINDOW, self.writer.fill("<وهو|فكان|يكون|بلغ|وذلك> {q}"))

    def _broken(self) -> Passage:
        """Stray spaces inside words, which typists leave most often after a letter that does not join."""
        passage = self._real(self.random.choice(["technical words", "technical numerals", "prose words"]))
        cuts = [
            (at, cut)
            for at, word in enumerate(passage.words)
            for cut in range(1, len(word))
            if passage.tags[at] == Tag.OTHER and len(word) > 2 and word[:cut] != "و"
            if Form.NONE < max(form_of(plain(word[:cut])), form_of(plain(word[cut:]))) <= Form.BELOW_400
            if word[cut - 1] in "اأدذرزو" or self.writer.chance(0.2)
        ]
        chosen = dict(self.random.sample(cuts, min(len(cuts), self.random.randint(1, 2))))
        for at, cut in sorted(chosen.items(), reverse=True):
            passage.words[at : at + 1] = [passage.words[at][:cut], passage.words[at][cut:]]
            passage.gaps.insert(at + 1, " ")
            passage.tags.insert(at, Tag.OTHER)
        return passage.part(0, WINDOW)

    def _spliced(self, passage: Passage, first: int, last: int, marked: str) -> Passage:
        inserted = parse(marked)
        whole = passage.part(0, first) + inserted + passage.part(last, len(passage.words))
        start = first - self.random.randint(gate.MARGIN - 2, gate.MARGIN + 5)
        return whole.part(start, start + WINDOW)
