"""Finding equations around a verb of equality. One that cannot be read whole is passed over, never cut to fit."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from nlp.abjad.cues import forms
from nlp.abjad.equation_grammar import Grammar, Side
from nlp.abjad.equation_pieces import COMMA, EQUALS, STOP, UNSEEN, Piece, cut, pieces_of
from nlp.abjad.number_words import OTHERS, VOCABULARY
from nlp.abjad.polynomials import Formula
from nlp.abjad.words import Words, among, keys_of
from nlp.messages import Message, _

REACH = 45
"""The most words on either side of the verb."""

_VERB_IN_WORD = re.compile(rb"[yt]Edl")
_RESUMPTIVES = forms("ذلك هو هي هذا إنه إنها كله جميعه الجميع يكون تكون كان", "و ف") | {COMMA, "و"}
_AFTER_AMOUNT = forms("ثم أي أو كما لأن لأنه إذا إذن أيضا بعد أبدا سواء تزيد زد ألق اجبر اقسم معناه يعني هو هي ذلك")
_OPERATORS = forms("في على من مع")
_PRODUCTS = forms("مضروب مضروبا مضروبة مقسوم مقسوما مقسومة نفسه نفسها مثله مثلها")
_NEGATIONS = forms("لا ليس ما كل أي من لم بلا", "و ف")
_BEQUEST = forms("نصيب نصيبا نصيبان نصيبين أنصباء وصية أوصى ورثة تركة موصى", "و ف ال وال فال لل بال")


@dataclass(frozen=True)
class Equation:
    start: int
    end: int
    formula: Formula
    confidence: float
    """A grade set by rule: lower for each thing that the wording leaves open."""
    cautions: tuple[Message, ...] = ()

    def remarks(self) -> list[Message]:
        return [self.formula.solution(), *self.cautions]


def find_equations(words: Words, numerals: Mapping[int, int]) -> list[Equation]:
    """`numerals` gives the value of each word that is an Abjad numeral."""
    tokens = words.tokens
    inside = [match.start() for match in _VERB_IN_WORD.finditer(tokens.letters)]
    verbs = set((np.searchsorted(tokens.bounds, inside, "right") - 1).tolist())
    verbs.update(np.flatnonzero(among(tokens.keys, keys_of(EQUALS))).tolist())
    found = []
    for verb in sorted(verbs):
        after, is_fused = words.normal(verb + 1), len(cut(words.normal(verb))) > 1
        if not (is_fused or cut(after) or after in ("ذلك", "ل") or verb + 1 in numerals or words.gap(verb + 1).strip()):
            continue
        first, last = max(verb - REACH, 0), min(verb + REACH, len(words))
        pieces = pieces_of(words, first, last, numerals)
        is_bequest = any(words.normal(index) in _BEQUEST for index in range(first, last))
        for at, piece in enumerate(pieces):
            if piece.word in EQUALS and words.start(verb) <= piece.start < words.end(verb):
                equation = _equation(pieces, at, is_bequest)
                found += [equation] if equation else []
    return found


def _grammar(pieces: list[Piece], full_spelling: bool) -> Grammar:
    marbuta = {at for at, piece in enumerate(pieces) if piece.is_marbuta}
    return Grammar([piece.word for piece in pieces], marbuta, full_spelling)


def _without_commas(pieces: list[Piece]) -> list[Piece]:
    """A comma inside a side stands before a conjunction."""
    following = [*(piece.word for piece in pieces[1:]), ""]
    return [p for p, word in zip(pieces, following, strict=False) if p.word != COMMA or word not in ("و", "الا")]


def _is_known(word: str) -> bool:
    return word in VOCABULARY or word.isdigit() or word == UNSEEN


def _joint(pieces: list[Piece]) -> int | None:
    """Between two verbs, the conjunction at which one equation ends and the next begins."""
    commas = [at + 1 for at, piece in enumerate(pieces[:-1]) if piece.word == COMMA and pieces[at + 1].word == "و"]
    beside_nouns = [
        at
        for at in range(1, len(pieces) - 1)
        if pieces[at].word == "و" and (pieces[at - 1].word in OTHERS or pieces[at + 1].word in OTHERS)
    ]
    return max(commas or beside_nouns, default=None)


def _left(pieces: list[Piece], full_spelling: bool) -> tuple[Side, list[Piece]] | None:
    """The longest side that ends with these pieces, and its own pieces."""
    last = len(pieces)
    while last and pieces[last - 1].word in _RESUMPTIVES:
        last -= 1
    is_resumed, first = last < len(pieces), last
    while first and (
        _is_known(pieces[first - 1].word) or (pieces[first - 1].word == COMMA and pieces[first].word in ("و", "الا"))
    ):
        first -= 1
        if pieces[first].opens_clause or pieces[first].word in EQUALS:
            break
    before, own = [piece.word for piece in pieces[max(first - 2, 0) : first]], pieces[first:last]
    if own and own[0].word in EQUALS:
        joint = None if is_resumed else _joint(own[1:])
        before, own = [], own[1 if joint is None else joint + 2 :]
    elif commas := [at for at, piece in enumerate(own) if piece.word == COMMA]:
        # What stands before a comma belongs to the side only if it reads as part of it.
        whole = _without_commas(own)
        side = _grammar(whole, full_spelling).side(0)
        before, own = (before, whole) if side and side.end == len(whole) else ([], own[commas[-1] + 1 :])
    own = _without_commas(own)
    if own and own[0].word in ("و", "من", "مثل"):
        before, own = [own[0].word], own[1:]
    side = _grammar(own, full_spelling).side(0)
    if not side or side.end < len(own):
        return None
    if before and not own[0].opens_clause:
        is_operand = before[-1] in _OPERATORS and len(before) > 1 and (_is_known(before[0]) or before[0] in _PRODUCTS)
        if is_operand or (len(own) == 1 and before[-1] in _NEGATIONS):
            return None
    return side, own


def _right(pieces: list[Piece], full_spelling: bool) -> tuple[Side, list[Piece]] | None:
    """The side that begins with these pieces, and its own pieces."""
    pieces = pieces[1:] if pieces and pieces[0].word in ("ذلك", "ل") else pieces
    pieces = pieces[: next((at for at, piece in enumerate(pieces) if at and piece.opens_clause), len(pieces))]
    joined = _without_commas(pieces)
    side = _grammar(joined, full_spelling).side(0)
    if side and side.end < len(joined) and joined[side.end].word in EQUALS:
        pieces = pieces[: pieces.index(joined[side.end])]
        joined = _without_commas(pieces[: _joint(pieces)])
        side = _grammar(joined, full_spelling).side(0)
    if not side:
        return None
    following, second = [*(piece.word for piece in joined[side.end : side.end + 2]), STOP, STOP][:2]
    if following == "و":
        is_unfinished = _is_known(second) and second not in EQUALS and second not in ("من", "غير", "الا")
    elif following in _OPERATORS:
        is_unfinished = side.ends_bare or _is_known(second) or second in _PRODUCTS
    elif _is_known(following) or following in _PRODUCTS:
        is_unfinished = True
    else:
        is_unfinished = side.ends_bare and following[0] not in "وف.," and following not in _AFTER_AMOUNT
    return None if is_unfinished else (side, joined[: side.end])


def _equation(pieces: list[Piece], verb: int, is_bequest: bool) -> Equation | None:
    # An edition that writes ثلاثة with its alif does not mean "thirty" by ثلثين.
    full_spelling = any("ثلاث" in piece.word for piece in pieces)
    before, after = _left(pieces[:verb], full_spelling), _right(pieces[verb + 1 :], full_spelling)
    if not before or not after:
        return None
    (left, opening), (right, closing) = before, after
    powers = {power for _amount, power in left.terms + right.terms}
    if powers == {0} or len(left.coins | right.coins) > 1:
        return None
    cautions: list[tuple[float, Message]] = []
    sides = [tuple(side.terms) for side in (left, right)]
    if is_bequest and powers <= {0, 2}:
        sides = [tuple((amount, min(power, 1)) for amount, power in side) for side in sides]
        cautions.append((0.7, _("In this bequest problem مال is read as the estate, x, and not as a square.")))
    elif is_bequest and 2 in powers:
        cautions.append((0.4, _("This seems to be a bequest problem, where مال may be the estate and not a square.")))
    if left.is_ambiguous or right.is_ambiguous:
        cautions.append((0.6, _("The wording leaves open how many terms إلا takes away.")))
    if left.is_parted or right.is_parted:
        cautions.append(
            (0.6, _("The hundreds are read as a term of their own, but may belong to the next coefficient."))
        )
    if any(piece.is_guessed for piece in opening + closing):
        cautions.append((0.7, _("واحد is read as وأحد, “and one”. If it means “a single”, that number is one less.")))
    confidence = min((grade for grade, _caution in cautions), default=0.95)
    return Equation(opening[0].start, closing[-1].end, Formula(*sides), confidence, tuple(c for _grade, c in cautions))
