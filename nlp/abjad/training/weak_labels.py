"""Tags for real books by rule. Where the rules cannot tell they say so, and training leaves that word open."""

import re
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from nlp.abjad import cues
from nlp.abjad.letters import plain, read, write
from nlp.abjad.number_words import OTHERS
from nlp.abjad.tagger.features import UNSURE, Form, Lexicon, Tag, folded, form_of, numeral_part
from nlp.abjad.tagger.gate import EVERYDAY
from nlp.text import Tokens

Genre = Literal["prose", "astronomy", "numbers", "geometry"]
"""`astronomy` has both numerals and diagrams; `numbers` has numerals and no diagrams."""

COMMON = 150.0
"""Uses in a million words from which a word is taken for a word, even in a book full of numerals."""

_REGULAR = range(Form.LETTER, Form.THOUSANDS)
_ITEM_REACH = 500
_EVERYDAY_ITEMS = (6, 11, 14, 31, 35, 36, 41)
_BEFORE_SIGLA = cues.forms("في وفي من نسخة")
_BEFORE_ITEM, _AFTER_ITEM = re.compile(r"(\n|\.)\s*[(\[]?\s*$"), re.compile(r"\s*[):\]-]")
_NOT_POINTS = cues.forms("في من إلى على هو هي مثل أن إذا كان فإن إن كل مع عن أو إذ ثم قد كله هذا ذلك بين به وهو وهي")


class Labeller:
    def __init__(self, tokens: Tokens, genre: Genre, lexicon: Lexicon) -> None:
        self.tokens, self.genre, self.lexicon = tokens, genre, lexicon
        self.tags = np.zeros(len(tokens), np.int8)

    def word(self, index: int) -> str:
        inside = 0 <= index < len(self.tokens)
        return plain(self.tokens.text[self.tokens.starts[index] : self.tokens.ends[index]]) if inside else ""

    def gap(self, index: int) -> str:
        """What stands before the word."""
        inside = 0 < index < len(self.tokens)
        return self.tokens.text[self.tokens.ends[index - 1] : self.tokens.starts[index]] if inside else "\n"

    def is_shaped(self, index: int) -> bool:
        return form_of(self.word(index)) in _REGULAR

    def is_telling(self, index: int) -> bool:
        """A numeral that is hardly ever a word."""
        word = self.word(index)
        body = numeral_part(word)
        rare = max(self.lexicon.rate(word), self.lexicon.rate(body) / 4) < (EVERYDAY if len(body) < 3 else 1.5)
        rare = rare and folded(body) not in OTHERS
        return word == "ة" or (len(body) > 1 and rare and self.is_shaped(index) and form_of(word) != Form.LARGE)

    def is_letter(self, index: int) -> bool:
        return len(self.word(index)) == 1 and self.word(index) != "و"

    def is_point(self, index: int) -> bool:
        """Whether only the letters of a diagram stand between this word and a noun such as خط."""
        spaced = self.is_letter(index)
        for back in range(index - 1, index - 7, -1):
            word = self.word(back)
            if folded(word) in cues.FIGURES:
                return back == index - 1 or spaced or self.genre == "geometry"
            if len(numeral_part(word)) > 2 or folded(word) in _NOT_POINTS or self.is_telling(back):
                break
        return False

    def label(self, candidates: NDArray[np.intp]) -> NDArray[np.int8]:
        indices = candidates.tolist()
        for index in indices:
            self.tags[index] = self._alone(index)
        if self.genre in ("astronomy", "numbers"):
            for step in (1, -1):
                for index in indices[::step]:
                    self._extend(index, index - step)
        if self.genre != "astronomy":
            self._items(indices)
        self._algebra()
        return self.tags

    def _alone(self, index: int) -> int:
        word, before, after = self.word(index), folded(self.word(index - 1)), folded(self.word(index + 1))
        if not self.is_shaped(index):
            doubtful = self.genre in ("astronomy", "numbers") and self.lexicon.rate(word) < EVERYDAY
            return UNSURE if doubtful and form_of(word) and not self.is_point(index) else Tag.OTHER
        marked = self.is_telling(index) or self.is_letter(index)
        if self.genre == "geometry":
            cited = before in cues.NUMBERED and "برهان" in before and (marked or after == "من")
            is_book = before == "من" and index > 1 and self.tags[index - 2] == Tag.NUMERAL and marked
            return Tag.NUMERAL if cited or is_book else UNSURE if before in cues.NUMBERED and marked else Tag.OTHER
        if self.genre == "prose":
            if before == "كلمه" and self.is_telling(index):
                return Tag.NUMERAL
            set_off = self.is_set_off(index)
            in_run = self.is_telling(index) and any(map(self.is_telling, (index - 1, index + 1)))
            cued = marked and (after in cues.UNITS or before in cues.NUMBERED | cues.COORDINATES)
            return (
                UNSURE if in_run or cued or (set_off and form_of(word) in (Form.LETTER, Form.BELOW_60)) else Tag.OTHER
            )
        if self.genre == "astronomy" and self.is_point(index):
            return UNSURE if after in cues.UNITS or self.is_telling(index + 1) else Tag.OTHER
        if after in cues.UNITS or (marked and after in cues.COUNTED):
            return Tag.NUMERAL if word != "و" or self.word(index - 1) == "و" else UNSURE
        if folded(numeral_part(word)) in OTHERS and word != "و":
            return Tag.OTHER
        # A lone nun also closes a section.
        if self.is_telling(index) or (self.genre == "numbers" and marked and word != "ن"):
            return Tag.NUMERAL
        if marked:
            near = any(folded(self.word(other)) in cues.FIGURES for other in range(index - 8, index + 6))
            return Tag.OTHER if near and not self.is_telling(index - 1) and not self.is_telling(index + 1) else UNSURE
        return UNSURE if self.lexicon.rate(word) < COMMON and form_of(word) < Form.LARGE else Tag.OTHER

    def _extend(self, index: int, neighbour: int) -> None:
        """A numeral-shaped word beside a numeral is one too, unless it is the conjunction or begins a clause."""
        if (
            not 0 <= neighbour < len(self.tags)
            or self.tags[neighbour] != Tag.NUMERAL
            or self.tags[index] == Tag.NUMERAL
        ):
            return
        word = self.word(index)
        if not self.is_shaped(index) or self.gap(max(index, neighbour)).strip() or word != numeral_part(word):
            return
        if self.genre == "astronomy" and self.is_point(index):
            return
        following = self.word(index + 1)
        is_place = form_of(word) in (Form.LETTER, Form.BELOW_60) and word != "و"
        closes = neighbour > index or following[:1] in "وف" or following.startswith("بال") or self.is_telling(index + 1)
        if word == "و" and (folded(self.word(index - 1)) in cues.UNITS or self.word(index - 2) == "و"):
            return
        sure = is_place and (self.lexicon.rate(word) < COMMON or self.is_letter(index) or closes)
        self.tags[index] = Tag.NUMERAL if sure else Tag.OTHER if word == "ثم" else UNSURE

    def is_set_off(self, index: int) -> bool:
        """At the head of a paragraph, with a colon, a dash or a bracket after it."""
        return bool(_BEFORE_ITEM.search(self.gap(index)) and _AFTER_ITEM.match(self.gap(index + 1)))

    def _may_be_item(self, index: int) -> bool:
        word = self.word(index)
        if form_of(word) not in (Form.LETTER, Form.BELOW_60) or word != numeral_part(word):
            return False
        if re.search(r"\d", self.gap(index + 1)[:3]) or folded(self.word(index - 1)) in _BEFORE_SIGLA:
            return False
        alone = not any(self.is_letter(other) for other in (index - 1, index + 1))
        marked = (self.is_telling(index) or self.is_letter(index)) and alone and self.genre == "prose"
        return marked or self.is_set_off(index) or (len(word) > 1 and self.gap(index).endswith("("))

    def _items(self, indices: list[int]) -> None:
        """Letters that count upwards through a stretch of text number its items."""
        chains: dict[int, list[int]] = {}
        for index in filter(self._may_be_item, indices):
            value, nearest = read(self.word(index)).value or 0, 1 if self.gap(index).endswith("(") else 3
            # Six, eleven and others spell everyday words and may have been passed over.
            earlier = [chains.get(value - step, []) for step in ((1, 2) if value - 1 in _EVERYDAY_ITEMS else (1,))]
            chain = next((c for c in earlier if c and nearest < index - c[-1] < _ITEM_REACH), [])
            chains[value] = chain = [*chain[-3:], index]
            if len(chain) >= (2 if self.is_set_off(index) else 4):
                self.tags[chain] = Tag.NUMERAL
                self._missing_item(chain[-2], index, value - 1)
            elif len(chain) > 1 and self.is_telling(index) and self.tags[index] == Tag.OTHER:
                self.tags[index] = UNSURE
        # In a book that numbers its items so, a letter outside any chain may still be an item.
        items = np.flatnonzero(self.tags == Tag.NUMERAL)
        for index in indices if self.genre == "prose" and len(items) > 10 else []:
            possible = self.is_telling(index) or self.is_letter(index)
            small = form_of(self.word(index)) in (Form.LETTER, Form.BELOW_60)
            if possible and small and self.tags[index] == Tag.OTHER and np.abs(items - index).min() < _ITEM_REACH:
                self.tags[index] = UNSURE

    def _missing_item(self, first: int, last: int, value: int) -> None:
        if read(self.word(first)).value != value:
            found = [index for index in range(first + 1, last) if self.word(index) == write(value)]
            self.tags[found] = Tag.NUMERAL if len(found) == 1 else UNSURE

    def _algebra(self) -> None:
        """The generator teaches the tags of equations, so real ones are left open."""
        words = self.tokens.words()
        for index in (index for index, word in enumerate(words) if word in ("يعدل", "تعدل")):
            near = range(max(index - 12, 0), min(index + 12, len(words)))
            senses = {at: OTHERS.get(numeral_part(words[at])) for at in near}
            if any(sense and sense.kind == "power" for sense in senses.values()):
                self.tags[[at for at, sense in senses.items() if sense]] = UNSURE
