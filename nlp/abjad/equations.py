"""Finding equations around a verb of equality. One that cannot be read whole is passed over, never cut to fit."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from nlp.abjad.cues import forms
from nlp.abjad.equation_grammar import Grammar, Side
from nlp.abjad.number_words import NUMBERS, OTHERS, VOCABULARY
from nlp.abjad.polynomials import Formula
from nlp.abjad.words import Words, among, keys_of
from nlp.messages import Message, _

REACH = 45
"""The most words on either side of the verb."""

_EQUALS = {word for word, sense in OTHERS.items() if sense.kind == "equals"}
_VERB_IN_WORD = re.compile(rb"[yt]Edl")
_RESUMPTIVES = forms("ذلك هو هي هذا إنه إنها كله جميعه الجميع يكون تكون كان", "و ف")
_AFTER_AMOUNT = forms("ثم أي أو كما لأن لأنه إذا إذن أيضا بعد أبدا سواء تزيد زد ألق اجبر اقسم معناه يعني هو هي ذلك")
_NEGATIONS = forms("لا ليس ما كل أي من لم بلا", "و ف")
_BEQUEST = forms("نصيب نصيبا نصيبان نصيبين أنصباء وصية أوصى ورثة تركة موصى", "و ف ال وال فال لل بال")
_BETWEEN = re.compile(r"\(¬?\d{1,3}\)|(\d{1,12}(?![\d]))|([،,])|[\s()\[\]«»\"“”\u200e\u200f]|(\d+|.)")
_SHARES = forms("نصف ثلث ثلثان ربع خمس سدس ثمن")
"""With the article these name a quantity, such as the third of an estate or the price, and are no coefficient."""
_STOP, _COMMA = ".", ","


@dataclass(frozen=True)
class Equation:
    start: int
    end: int
    formula: Formula
    confidence: float
    cautions: tuple[Message, ...] = ()

    def remarks(self) -> list[Message]:
        return [self.formula.solution(), *self.cautions]


@dataclass(frozen=True)
class _Piece:
    """A word of the vocabulary, a number, a stop, or any other word."""

    word: str
    start: int
    end: int
    is_marbuta: bool = False
    prefix: str = ""
    """`ف` if it opens a clause, `ل` if it follows that preposition."""


@lru_cache(maxsize=8192)
def _cut(word: str, first: bool = True) -> tuple[tuple[str, str, int], ...] | None:
    """A word as vocabulary, each with its prefix and its width in letters. Editions run words together."""
    if word in VOCABULARY:
        return ((word, "", len(word)),)
    if word[:1] == "و" and (rest := _cut(word[1:], False)):
        return (("و", "", 1), *rest)
    for prefix in ("ال", "لل", "ل", "فال", "ف") if first else ("ال",):
        if word.startswith(prefix) and (rest := _cut(word[len(prefix) :], False)) and len(rest[0][0]) > 2:
            if prefix != "ل" and prefix != "ف" and rest[0][0] in _SHARES:
                return None
            return ((rest[0][0], prefix[0].strip("ا"), rest[0][2] + len(prefix)), *rest[1:])
    for size in range(min(len(word) - 2, 10), 1, -1):
        head = word[:size]
        if head in VOCABULARY and (size > 2 or head == "شي") and (rest := _cut(word[size:], False)):
            return ((head, "", size), *rest)
    return None


def _is_and_one(words: Words, index: int) -> bool:
    """وأحد and واحد differ only by a hamza, which some editions never print."""
    if words.letters(index).startswith("وأ"):
        return True
    following = words.normal(index + 1)
    compound = NUMBERS.get(words.normal(index + 2) if following == "و" else following.removeprefix("و"))
    if not compound or not 10 <= compound.value <= 90 or words.normal(index - 1) in ("و", "الا", *_EQUALS):
        return False
    prints_hamza = any("أ" in words.letters(near) for near in range(index - 12, index + 12))
    return words.normal(index - 1).removeprefix("و") in NUMBERS or (
        bool(_cut(words.normal(index - 1))) and not prints_hamza
    )


def _pieces(words: Words, first: int, last: int, numerals: Mapping[int, int]) -> Iterator[_Piece]:
    for index in range(first, last + 1):
        offset = words.end(index - 1)
        for match in _BETWEEN.finditer(words.gap(index)[:200]):
            if match.lastindex:
                word = str(int(match[1])) if match[1] else _COMMA if match[2] else _STOP
                yield _Piece(word, offset + match.start(), offset + match.end())
        if index == last:
            return
        normal, letters, start, end = words.normal(index), words.letters(index), words.start(index), words.end(index)
        if index in numerals:
            if len(letters) > 1 and letters[0] == "و":
                yield _Piece("و", start, start + 1)
            yield _Piece(str(numerals[index]), start, end)
            continue
        at, parts = 0, _cut(normal) if len(normal) < 40 else None
        if normal in ("واحد", "واحدا") and _is_and_one(words, index):
            parts = (("و", "", 1), (normal[1:], "", len(normal) - 1))
        for word, prefix, width in parts or ((normal, "", len(normal)),):
            exact = end - start == len(normal)
            span = (start + at, start + at + width) if exact else (start, end)
            at += width
            yield _Piece(word, *span, letters[at - 1 : at] == "ة", prefix)


def find_equations(words: Words, numerals: Mapping[int, int]) -> list[Equation]:
    """`numerals` gives the value of each word that is an Abjad numeral."""
    tokens = words.tokens
    inside = [match.start() for match in _VERB_IN_WORD.finditer(tokens.letters)]
    verbs = set((np.searchsorted(tokens.bounds, inside, "right") - 1).tolist())
    verbs.update(np.flatnonzero(among(tokens.keys, keys_of(_EQUALS))).tolist())
    found = []
    for verb in sorted(verbs):
        fused = len(_cut(words.normal(verb)[:40]) or ()) > 1
        after = words.normal(verb + 1)
        if not (fused or _cut(after[:40]) or after == "ذلك" or verb + 1 in numerals or words.gap(verb + 1).strip()):
            continue
        first, last = max(verb - REACH, 0), min(verb + REACH, len(words))
        pieces = list(_pieces(words, first, last, numerals))
        is_bequest = any(words.normal(index) in _BEQUEST for index in range(first, last))
        # An edition that writes ثلاثة with its alif does not mean "thirty" by ثلثين.
        full_spelling = any("ثلاث" in piece.word for piece in pieces)
        for at, piece in enumerate(pieces):
            if piece.word in _EQUALS and words.start(verb) <= piece.start < words.end(verb):
                equation = _equation(pieces, at, full_spelling, is_bequest)
                found += [equation] if equation else []
    return found


def _grammar(pieces: list[_Piece], full_spelling: bool) -> Grammar:
    marbuta = {at for at, piece in enumerate(pieces) if piece.is_marbuta}
    return Grammar([piece.word for piece in pieces], marbuta, full_spelling)


def _without_commas(pieces: list[_Piece]) -> list[_Piece]:
    """A comma inside a side stands before a conjunction."""
    following = [*(piece.word for piece in pieces[1:]), ""]
    return [p for p, word in zip(pieces, following, strict=False) if p.word != _COMMA or word not in ("و", "الا")]


def _is_unknown(piece: _Piece) -> bool:
    return piece.word in OTHERS and OTHERS[piece.word].kind == "unknown"


def _left(pieces: list[_Piece], full_spelling: bool) -> tuple[Side, int] | None:
    """The longest side that ends with these pieces, and where it starts in the text."""
    while pieces and (pieces[-1].word in _RESUMPTIVES or pieces[-1].word in (_COMMA, "و")):
        pieces = pieces[:-1]
    pieces = _without_commas(pieces)
    first = len(pieces)
    while first and (pieces[first - 1].word in VOCABULARY or pieces[first - 1].word.isdigit()):
        first -= 1
        if pieces[first].prefix:
            break
    grammar = _grammar(pieces, full_spelling)
    for at in range(first, len(pieces)):
        side = grammar.side(at)
        if not side or side.end < len(pieces):
            continue
        before = grammar.word(at - 1) if not pieces[at].prefix else ""
        if before == "و" and at - 1 == first:
            before = ""
        is_fragment = before in VOCABULARY and before not in _EQUALS and before != "من"
        is_everyday = len(pieces) - at == 1 and grammar.word(at - 1) in _NEGATIONS
        return None if is_fragment or is_everyday else (side, pieces[at].start)
    return None


def _right(pieces: list[_Piece], full_spelling: bool) -> tuple[Side, int] | None:
    """The side that begins with these pieces, and where it ends in the text."""
    pieces = pieces[1:] if pieces and pieces[0].word == "ذلك" else pieces
    clause = next((at for at, piece in enumerate(pieces) if at and piece.prefix), len(pieces))
    pieces = pieces[:clause]
    # After a comma the side goes on only if no second equation begins there.
    stop = next((at for at, piece in enumerate(pieces) if piece.word == _STOP), len(pieces))
    verb = next((at for at, piece in enumerate(pieces[:stop]) if piece.word in _EQUALS), None)
    pieces = pieces if verb is not None else _without_commas(pieces)
    side = _grammar(pieces, full_spelling).side(0)
    if side and verb == side.end and (joint := _last_joint(pieces[:verb])):
        pieces = pieces[:joint]
        side = _grammar(pieces, full_spelling).side(0)
    if not side:
        return None
    rest = [*pieces[side.end : side.end + 2], *[_Piece(_STOP, 0, 0)] * 2]
    following = rest[0].word
    if following == "و":
        is_unfinished = _is_unknown(rest[1]) or rest[1].word.startswith(("جذر", "جزء"))
    elif following in VOCABULARY or following.isdigit():
        is_unfinished = following not in _EQUALS and (following != "من" or side.ends_bare)
    else:
        is_unfinished = side.ends_bare and following[0] not in "وف.," and following not in _AFTER_AMOUNT
    return None if is_unfinished else (side, pieces[side.end - 1].end)


def _last_joint(pieces: list[_Piece]) -> int:
    """Where a second equation begins: at the last conjunction that follows a noun."""
    nouns = (at for at in range(len(pieces) - 1, 0, -1) if pieces[at].word == "و" and pieces[at - 1].word in OTHERS)
    return next(nouns, 0)


def _equation(pieces: list[_Piece], verb: int, full_spelling: bool, is_bequest: bool) -> Equation | None:
    before, after = _left(pieces[:verb], full_spelling), _right(pieces[verb + 1 :], full_spelling)
    if not before or not after:
        return None
    (left, start), (right, end) = before, after
    powers = {power for _amount, power in left.terms + right.terms}
    if powers == {0} or len(left.coins | right.coins) > 1:
        return None
    cautions, confidence = [], 0.95
    sides = [tuple(side.terms) for side in (left, right)]
    if is_bequest and powers <= {0, 2}:
        sides = [tuple((amount, min(power, 1)) for amount, power in side) for side in sides]
        cautions.append(_("In this bequest problem مال is read as the estate, x, and not as a square."))
        confidence = 0.7
    elif is_bequest and 2 in powers:
        cautions.append(_("This seems to be a bequest problem, where مال may be the estate and not a square."))
        confidence = 0.4
    if left.is_ambiguous or right.is_ambiguous:
        cautions.append(_("The wording leaves open how many terms إلا takes away."))
        confidence = min(confidence, 0.6)
    return Equation(start, end, Formula(*sides), confidence, tuple(cautions))
