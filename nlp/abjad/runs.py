"""From the words tagged as numerals to quantities: which numerals are the places of one number, and in what units."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from nlp.abjad import cues
from nlp.abjad.letters import LARGEST_IN_PROSE, Order, Reading, dot_alternatives, fused_places, plain, read
from nlp.abjad.number_words import NUMBERS
from nlp.abjad.quantities import Numeral, Quantity
from nlp.abjad.tagger.features import Form, form_of, numeral_part
from nlp.abjad.words import Words

LONGEST_RUN = 12

_BETWEEN_PLACES = re.compile(r"[ \u00a0\u200e\u200f-]*(?:[0٠۰Tt](?![\w.])[ -]*)*")
_ZERO = re.compile("[0٠۰Tt]")
_ZEROS_BEFORE = re.compile(r"(?:(?<=[ (\n])|^)(?<![\d.,] )(?:[0٠۰] +)+$")
_ZEROS_AFTER = re.compile(r"(?: *[Tt](?!\w)| +[0٠۰](?![\w]|[.,]\d))+")
_GLUED_ALIF = re.compile("ا(?:بال|ال)...")
_OPENS_ITEM, _CLOSES_ITEM = re.compile(r"(?:^|[\n.:])\s*[(\[]?\s*$"), re.compile(r"\s*[)\]:–-]")
_ARCS = (None, cues.DEGREES, cues.PARTS)
_JOINERS = "\u200c\u200d\u200e\u200f"


@dataclass
class _Group:
    """Numerals with nothing between them."""

    first: int
    last: int
    """Indices of its first and last word."""
    numerals: list[Numeral]
    is_listed: bool = False


def quantities(words: Words, tagged: Mapping[int, float], order: Order) -> list[Quantity]:
    """`tagged` gives the index of each word that is a numeral, with its probability."""
    groups = [part for group in _groups(words, tagged, order) for part in _split(words, group, order)]
    found, at = [], 0
    while at < len(groups):
        quantity, at = _quantity(words, groups, at, order)
        found.append(replace(quantity, next_word=possible_place(words, groups[at - 1].last + 1, tagged, order)))
    return found


def possible_place(words: Words, index: int, tagged: Mapping[int, float], order: Order) -> Reading | None:
    """The word as a numeral, if it is not tagged as one but could be the next place of a run."""
    letters = words.letters(index)
    if index < 1 or index in tagged or words.gap(index) != " " or letters.startswith("و"):
        return None
    return read(letters, order) if form_of(letters, order) in (Form.LETTER, Form.BELOW_60) else None


def _numerals(words: Words, index: int, confidence: float, order: Order) -> list[Numeral]:
    """The places in one word. An attached conjunction lies outside their ranges."""
    letters, start, end = words.letters(index), words.start(index), words.end(index)
    body = numeral_part(letters)
    places = fused_places(body, order) if form_of(letters, order) == Form.FUSED else [body]
    origins = [at for at in range(start, end) for _ in plain(words.text[at])]
    origins = origins[len(letters) - len(body) :] if len(origins) == len(letters) else [start] * len(body)
    starts = [origins[len("".join(places[:number]))] for number in range(len(places))]
    ends = [*starts[1:], start + len(words.text[start:end].rstrip(_JOINERS))]
    return [
        Numeral(first, last, read(place, order, LARGEST_IN_PROSE), confidence)
        for first, last, place in zip(starts, ends, places, strict=True)
    ]


def _zeros(words: Words, match: re.Match[str] | None, offset: int, confidence: float) -> list[Numeral]:
    if not match:
        return []
    signs = _ZERO.finditer(words.text, offset + match.start(), offset + match.end())
    return [Numeral(*sign.span(), read(sign[0]), confidence) for sign in signs]


def _groups(words: Words, tagged: Mapping[int, float], order: Order) -> Iterator[_Group]:
    groups: list[_Group] = []
    for index, confidence in sorted(tagged.items()):
        numerals, gap = _numerals(words, index, confidence, order), words.gap(index)
        has_waw = numerals[0].start > words.start(index)
        between = _BETWEEN_PLACES.fullmatch(gap)
        if groups and groups[-1].last == index - 1 and between and not has_waw:
            groups[-1].numerals += _zeros(words, between, words.end(index - 1), confidence) + numerals
            groups[-1].last = index
        else:
            before = None if has_waw or len(gap) > 40 else _ZEROS_BEFORE.search(gap)
            groups.append(_Group(index, index, _zeros(words, before, words.end(index - 1), confidence) + numerals))
    for group, following in zip(groups, [*groups[1:], None], strict=False):
        last, gap = group.numerals[-1], words.gap(group.last + 1)
        zeros = _zeros(words, _ZEROS_AFTER.match(gap), words.end(group.last), last.confidence)
        group.numerals += [zero for zero in zeros if not following or zero.end <= following.numerals[0].start]
        # Alif does not join the next letter, so typists run it into the next word.
        if gap == " " and _GLUED_ALIF.match(words.letters(group.last + 1)):
            start = words.start(group.last + 1)
            group.numerals.append(Numeral(start, start + 1, read("ا"), last.confidence * 0.8))
        yield group


def _split(words: Words, group: _Group, order: Order) -> Iterator[_Group]:
    """A list gives a group for each member, and a run ends before a numeral that can be no sexagesimal place."""
    values = [numeral.reading.value or 0 for numeral in group.numerals]
    rising, falling = (all(sign * (b - a) > 0 for a, b in pairwise(values)) for sign in (1, -1))
    cued = any(words.normal(group.first - back) in cues.SERIES for back in range(1, 8))
    has_large = any(value > 59 for value in values[1:])
    is_list = len(values) > LONGEST_RUN or (cued and len(values) > 1 and 0 not in values)
    is_list |= len(values) >= 6 and (rising or falling)
    is_list |= len(values) >= 4 and rising and has_large
    parts: list[list[Numeral]] = []
    for numeral in group.numerals:
        fits = (numeral.reading.value or 0) < 60 or dot_alternatives(numeral.reading.letters, order, 60)
        previous = parts[-1][-1] if parts else None
        if is_list or not previous:
            parts.append([numeral])
        elif fits:
            parts[-1].append(numeral)
        elif previous.reading.letters == "ر" and (whole := read("ر" + numeral.reading.letters, order)).regular:
            # Ra does not join the next letter either, so 270 is often typed as two words.
            parts[-1][-1] = replace(previous, end=numeral.end, reading=whole)
        else:
            parts.append([numeral])
    for number, part in enumerate(parts):
        # Only the outer parts touch the words around the group; a negative index is no word.
        yield _Group(group.first if number == 0 else -9, group.last if number == len(parts) - 1 else -9, part, is_list)


def _word_after(words: Words, index: int) -> str:
    return words.normal(index + 1) if index >= 0 and not words.gap(index + 1).strip(" )") else ""


def sign_after(words: Words, index: int) -> tuple[int | None, int]:
    """The zodiac sign that the following words name, and the index of the last of them."""
    if _word_after(words, index) in ("من", "في"):
        at = index + 2 + (words.normal(index + 2) == "برج")
        if words.normal(at) in cues.SIGNS:
            return cues.SIGNS[words.normal(at)], at
    return None, index


def _sign_before(words: Words, index: int) -> int | None:
    # القوس is also "the arc".
    is_arc = words.normal(index - 1) == "القوس" and words.normal(index - 2) not in ("برج", "في")
    return None if is_arc or words.gap(index) != " " else cues.SIGNS.get(words.normal(index - 1))


def _leading_unit(words: Words, groups: list[_Group], at: int) -> cues.Unit | None:
    """The unit of a run's first place, as in دقائق نط ح, if it belongs to no number before it."""
    index = groups[at].first - 1
    unit = cues.UNITS.get(words.normal(index))
    is_taken = numeral_part(words.normal(index - 1)) in NUMBERS or (at and groups[at - 1].last == index - 1)
    return unit if unit and unit[0] and len(groups[at].numerals) > 1 and not is_taken else None


def _ranked(numerals: list[Numeral], rank: int, unit: cues.Unit | None) -> list[Numeral]:
    """Places from `rank` on, with the unit's name on the place that it fits."""
    return [
        replace(numeral, rank=own, unit=unit[1] if unit and unit[0] == own else None)
        for own, numeral in enumerate(numerals, rank)
    ]


def _quantity(words: Words, groups: list[_Group], at: int, order: Order) -> tuple[Quantity, int]:
    """The quantity that begins with this group, and the index of the first group after it."""
    head, leading = groups[at], _leading_unit(words, groups, at)
    numerals: list[Numeral] = []
    sign, rank = None, leading[0] if leading else 0
    while True:
        group, at = groups[at], at + 1
        unit = None if group.is_listed else cues.UNITS.get(_word_after(words, group.last))
        if unit:
            # A unit after a run is that of its last place, unless that would put the first above whole units.
            rank = max(rank, unit[0] - len(group.numerals) + 1)
        numerals += _ranked(group.numerals, rank, unit or leading)
        rank, last = rank + len(group.numerals), group.last + bool(unit)
        end = words.end(last) if unit and group is not head else numerals[-1].end
        if sign is None:
            sign, last = sign_after(words, last)
        if at == len(groups) or len(numerals) >= LONGEST_RUN or not _continues(words, numerals, last, groups[at], rank):
            break
    first = numerals[0]
    is_item = len(numerals) == 1 and not first.unit and _is_item(words, head)
    fits_a_sign = first.rank or ((first.reading.value or 0) <= 30 and first.unit in _ARCS)
    if sign is None:
        sign = _sign_before(words, head.first)
    sign = sign if fits_a_sign and not first.is_doubtful and not is_item else None
    return Quantity(first.start, end, tuple(numerals), order, sign, is_item), at


def _continues(words: Words, numerals: list[Numeral], last: int, group: _Group, rank: int) -> bool:
    """Whether the group holds further places. Without units, numerals joined by waw are a list."""
    step = group.first - last
    if last < 0 or group.is_listed or not any(numeral.unit for numeral in numerals):
        return False
    if step not in (1, 2) or (step == 2 and words.normal(last + 1) != "و"):
        return False
    if any(words.gap(index).strip(" ،,()") for index in range(last + 1, group.first + 1)):
        return False
    unit = cues.UNITS.get(_word_after(words, group.last))
    if unit:
        return unit[0] >= rank and len(group.numerals) == 1
    return (group.numerals[0].reading.value or 0) < 60 and _word_after(words, group.last) not in cues.COUNTED


def _is_item(words: Words, group: _Group) -> bool:
    if min(group.first, group.last) < 0:
        return False
    set_off = _OPENS_ITEM.search(words.gap(group.first)[-12:]) and _CLOSES_ITEM.match(words.gap(group.last + 1))
    return bool(set_off) or words.normal(group.first - 1) in cues.NUMBERED
