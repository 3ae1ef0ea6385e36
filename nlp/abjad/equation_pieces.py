"""The words around a verb of equality, cut into the pieces that the grammar reads."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from nlp.abjad.cues import forms
from nlp.abjad.number_words import FRACTIONS, NUMBERS, OTHERS, VOCABULARY
from nlp.abjad.words import CUT, Words

STOP, COMMA, UNSEEN = ".", ",", "?"
"""UNSEEN stands for words that are excluded or out of reach."""
EQUALS = {word for word, sense in OTHERS.items() if sense.kind == "equals"}

_LONGEST_WORD = 40
_SHARES = forms("نصف ثلث ثلثان ربع خمس سدس ثمن")
"""With the article these name a quantity, such as the third of an estate or the price, and are no coefficient."""
_BETWEEN = re.compile(
    rf"\(¬?\d{{1,3}}\)|[\s()\[\]«»\"“”\u200e\u200f]|(?P<unseen>{CUT}+|\d{{13,}}|\d+(?:[.,/٫]\d+)+)"
    r"|(?P<number>\d+)|(?P<comma>[،,])|(?P<stop>.)"
)


@dataclass(frozen=True)
class Piece:
    """A word of the vocabulary, a number in ASCII digits, a stop, or any other word."""

    word: str
    start: int
    end: int
    is_marbuta: bool = False
    is_definite: bool = False
    opens_clause: bool = False
    """After ف or ل, or where a new statement begins: no side runs on into it."""
    is_guessed: bool = False


def _is_distinct(word: str) -> bool:
    """Whether it can be recognised inside a longer word. شي is the normal form of شئ."""
    return len(word) > 2 or word == "شي"


@lru_cache(maxsize=8192)
def cut(word: str, first: bool = True) -> tuple[tuple[str, str], ...]:
    """A word as prefixes and vocabulary; empty if it is none. Editions run words together."""
    if word in VOCABULARY:
        return (("", word),)
    if len(word) > _LONGEST_WORD:
        return ()
    if word[:1] == "و" and (rest := cut(word[1:], False)):
        return (("", "و"), *rest)
    for prefix in ("ال", "لل", "ل", "فال", "ف") if first else ("ال",):
        if word.startswith(prefix) and (rest := cut(word[len(prefix) :], False)) and _is_distinct(rest[0][1]):
            is_named = len(prefix) > 1 and rest[0][1] in _SHARES
            return () if is_named else ((prefix + rest[0][0], rest[0][1]), *rest[1:])
    for size in range(min(len(word) - 2, 10), 1, -1):
        head = word[:size]
        if head in VOCABULARY and _is_distinct(head) and (rest := cut(word[size:], False)):
            return (("", head), *rest)
    return ()


def pieces_of(words: Words, first: int, last: int, numerals: Mapping[int, int]) -> list[Piece]:
    """`numerals` gives the value of each word that is an Abjad numeral."""
    pieces = [Piece(UNSEEN, 0, 0)] if first else []
    for index in range(first, last):
        added = [*_signs(words, index), *_word(words, index, numerals)]
        # After a heading such as باب الأموال, with no full stop, a new line begins afresh unless it is joined on.
        is_joined = added[0].is_definite or added[0].word in ("و", "الا", *EQUALS)
        if pieces and pieces[-1].is_definite and not is_joined and "\n" in words.gap(index):
            pieces.append(Piece(STOP, pieces[-1].end, pieces[-1].end))
        pieces += added
    pieces += [Piece(UNSEEN, 0, 0)] if last < len(words) else _signs(words, last)
    return _with_clauses(pieces)


def _signs(words: Words, index: int) -> Iterator[Piece]:
    start = words.end(index - 1)
    for match in _BETWEEN.finditer(words.text, start, min(words.start(index), start + 200)):
        if match.lastgroup:
            signs = {"unseen": UNSEEN, "comma": COMMA, "stop": STOP}
            yield Piece(signs.get(match.lastgroup) or str(int(match[0])), *match.span())


def _word(words: Words, index: int, numerals: Mapping[int, int]) -> Iterator[Piece]:
    normal, letters, start, end = words.normal(index), words.letters(index), words.start(index), words.end(index)
    if index in numerals:
        if len(letters) > 1 and letters[0] == "و":
            yield Piece("و", start, start + 1)
        yield Piece(str(numerals[index]), start, end)
        return
    # وأحد and واحد differ only by a hamza, which editions print or omit at will.
    is_guessed = normal in ("واحد", "واحدا") and letters[1] == "ا" and _joins_a_compound(words, index)
    is_and_one = is_guessed or (normal in ("واحد", "واحدا") and letters[1] == "أ")
    at = 0
    for prefix, word in (("", "و"), ("", normal[1:])) if is_and_one else cut(normal) or (("", normal),):
        after = at + len(prefix + word)
        span = (start + at, start + after) if end - start == len(normal) else (start, end)
        is_definite, opens_clause = prefix.endswith(("ال", "لل")), prefix.startswith(("ف", "ل"))
        yield Piece(word, *span, letters[after - 1 : after] == "ة", is_definite, opens_clause, is_guessed)
        at = after


def _joins_a_compound(words: Words, index: int) -> bool:
    """As in مال واحد وعشرون, where a term stands before it and tens follow."""
    following, before = words.normal(index + 1), cut(words.normal(index - 1))
    tens = NUMBERS.get(words.normal(index + 2) if following == "و" else following.removeprefix("و"))
    sense = OTHERS.get(before[-1][1]) if before else None
    follows_term = bool(before) and (not sense or sense.kind in ("power", "coin"))
    return bool(tens and 10 <= tens.value <= 90 and follows_term and not words.gap(index).strip())


def _with_clauses(pieces: list[Piece]) -> list[Piece]:
    """The solution often follows after a bare و, as in تعدل عشرين والجذر خمسة or تعدل تسعة وجذره ثلاثة."""
    marked: list[Piece] = []
    for piece, following in zip(pieces, [*pieces[1:], Piece(STOP, 0, 0)], strict=True):
        if len(marked) > 1 and marked[-1].word == "و" and (sense := OTHERS.get(piece.word)) and sense.kind == "power":
            is_stated = piece.word in ("جذره", "جذرها") and (following.word in NUMBERS or following.word in FRACTIONS)
            is_subject = piece.is_definite or (following.is_definite and following.word in OTHERS and sense.value == 1)
            if is_stated or (is_subject and not marked[-2].is_definite):
                marked[-1] = replace(piece, opens_clause=True)
                continue
        marked.append(piece)
    return marked
