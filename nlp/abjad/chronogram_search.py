"""Finding chronograms by their cue.

Nothing marks where the phrase begins and ends, so each possible extent is scored: by how it sits in the verse, and by
whether its sum is a year, above all one that the text states. The scores are log odds set by judgement, not fitted.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nlp.abjad.chronograms import Sum, TaMarbuta, add_up
from nlp.abjad.cues import forms
from nlp.abjad.letters import Order
from nlp.abjad.number_words import NUMBERS, cardinal
from nlp.abjad.words import CUT, Words, among, keys_of
from nlp.messages import Message, _

LONGEST_PHRASE = 14
YEAR_REACH = 120
"""Words on either side in which a stated year is looked for."""

_VERBS = forms(
    "أرخ أرخوا أرخوه أرخوها أرخه أرخها أرخت أرخته أرختها أرخنا أرخناه مؤرخا يؤرخ يؤرخه تؤرخه نؤرخه أؤرخه", "و ف"
)
_NOUNS = forms("تاريخه تاريخها تاريخهم التاريخ تاريخ تاريخا تاريخي", "و ف ب ل")
_RECKONINGS = forms("الجمل حروف")
_CUES = _VERBS | _NOUNS | _RECKONINGS
_FILLERS = forms("جا جاء أتى قد قلت قال قل قولي قوله بقوله بقولي هو وهو هي كان يكون وافى لفظ لفظة بلفظ عدد", "و ف")
_SAYINGS = forms("بقوله بقولي بقولهم قوله قولك قولي فقال فقلت وهو فكان فجاء بلفظ لفظ لفظة يجمعه يجمعها حروف الجمل")
_COMES = forms("جا جاء أتى كان صار وافق جعل جعلت قلت قيل", "و ف")
_MAKES = forms("جعل جعلت ضبط نظم نظمت", "و ف")
_PLAIN_DATES = forms("في سنة عام يوم ليلة شهر قبل بعد على من عند")
_PROSE_RESUMES = forms("وقوله وله وقال وكان وكانت ومن ومنها ثم ودفن انتهى رحمه سنة وهي وقد ولما وتوفي وفيها وذلك")
_EVENTS = forms("وفاته موته مولده ولادته ذلك بنائه بنائها عمارته عمارتها")
_DATING = _VERBS | _NOUNS | _EVENTS
_INTRODUCTIONS = forms("بقوله قوله")
_LET_DOWN = forms("على عليه عليها علي من لها له الستر الستور السجف السجفا سدولها ستورها ذوائبها")
_SLACKENED = forms("العنان الأعنة عنانه عنانها الزمام زمامها لها الستر الستور")
_HEMISTICH = re.compile(r"\.\.\.|…|[%*]|\t")
_STOP = re.compile(rf"[\n.!؟?$|¶،؛,;)\]»”\"\d{CUT}]")
_OPENS = re.compile(r"[(\[«“\":]")
_FOOTNOTE = re.compile(r"\(¬?\d{1,3}\)")
_YEAR = re.compile(r"(?<!\d)\d{3,4}(?!\d)")


@dataclass(frozen=True)
class Chronogram:
    start: int
    end: int
    sum: Sum
    confidence: float
    stated: int | None = None
    """The year in the text around it that is nearest to the sum, if one is within ten years."""

    def remarks(self) -> list[Message]:
        found = [
            _("%(working)s = %(total)s.", working=self.sum.working, total=str(self.sum.total)),
            *self.sum.remarks(),
        ]
        if self.stated == self.sum.total:
            return [*found, _("The text states the same year.")]
        if self.stated:
            return [*found, _("The text states the year %(year)s.", year=str(self.stated))]
        return [*found, _("The text nearby does not state this year, so check where the phrase begins and ends.")]


def find_chronograms(words: Words, order: Order = "eastern") -> list[Chronogram]:
    found: list[Chronogram] = []
    for cue in np.flatnonzero(among(words.tokens.keys, keys_of(_CUES))).tolist():
        best = _best(words, cue, order)
        if best and found and best.start < found[-1].end:
            found[-1] = max(best, found[-1], key=lambda chronogram: chronogram.confidence)
        elif best:
            found.append(best)
    return found


def _gap(words: Words, index: int) -> str:
    return _FOOTNOTE.sub("", words.gap(index))


def _is_caesura(words: Words, index: int) -> bool:
    return 0 < index < len(words) and bool(_HEMISTICH.search(words.gap(index)))


def _is_stop(words: Words, index: int) -> bool:
    """Whether the phrase cannot go on into this word."""
    if index >= len(words) or _STOP.search(_HEMISTICH.sub("", _gap(words, index))):
        return True
    return words.normal(index) == "سنه" and bool(_YEAR.search(words.gap(index + 1)))


def _caesura_near(words: Words, index: int, step: int) -> int | None:
    """The first word of the nearest second hemistich in this direction, on the same line."""
    for at in range(index + (step > 0), index + 10 * step, step):
        if _is_caesura(words, at):
            return at
        if not 0 < at < len(words) or "\n" in words.gap(at):
            break
    return None


def _is_in_verse(words: Words, cue: int) -> bool:
    """Where line ends are lost, the prose that introduces a poem also has a caesura not far off."""
    if words.normal(cue + 1) in _EVENTS or any(words.normal(at) in _INTRODUCTIONS for at in range(cue + 1, cue + 7)):
        return False
    behind, ahead = _caesura_near(words, cue, -1), _caesura_near(words, cue, 1)
    if words.normal(cue).endswith("مورخا"):
        return (behind is not None and cue - behind < 4) or (ahead is not None and ahead - cue < 4)
    return behind is not None or ahead is not None


def _doubt(words: Words, cue: int, in_verse: bool) -> float | None:
    """The score of there being no chronogram; None if the word is no cue here."""
    word, before, after = words.normal(cue), words.normal(cue - 1), words.normal(cue + 1)
    if word in _RECKONINGS:
        is_cue = before in ("بحساب", "حساب", "بعدد", "عدد") and (word == "الجمل" or before == "بعدد")
        dated = any(words.normal(at) in _DATING for at in range(cue - 10, cue + 6))
        return (-2.5 if dated else 2.5) if is_cue else None
    if word in _VERBS:
        # The same letters spell "to let down", as of a veil or the reins.
        if after in _SLACKENED or ("ارخت" in word and any(words.normal(at) in _LET_DOWN for at in (cue + 1, cue + 2))):
            return 3.0
        if "ارخت" in word:
            return -2.0 if in_verse else 0.0
        return -4.0 if in_verse else -1.0
    if (before, word) == ("في", "تاريخ"):
        return 2.5
    if in_verse:
        return -2.5 if word.endswith(("ه", "ها")) or after in _COMES or before in _COMES else 0.5
    return _doubt_in_prose(words, cue)


def _doubt_in_prose(words: Words, cue: int) -> float | None:
    """تاريخ is mostly a plain date or a history book."""
    word, before, after = words.normal(cue), words.normal(cue - 1), words.normal(cue + 1)
    if before in ("في", "من") and words.normal(cue - 2) not in _COMES:
        return None
    is_owned = word.endswith(("ه", "ها")) or after in _EVENTS
    is_made = any(words.normal(at) in _MAKES for at in range(cue - 4, cue))
    if is_owned and (is_made or any(words.normal(at) == "بحساب" for at in range(cue + 2, cue + 9))):
        return -2.5
    if before in _COMES or after in _COMES or words.normal(cue - 2) in _COMES:
        return -0.5
    return 2.0 if is_owned else None


def _starts(words: Words, cue: int, in_verse: bool) -> dict[int, float]:
    """The words with which the phrase may begin, each with its score."""
    first = cue + 1
    while words.normal(first) in _FILLERS and not _is_caesura(words, first) and first < cue + 4:
        first += 1
    starts = dict.fromkeys(range(cue + 1, first), -2.0)
    if in_verse:
        starts |= {first: 0.0, first + 1: -3.5}
        caesura = _caesura_near(words, cue, 1)
        if caesura is not None and first < caesura <= first + 3 and _caesura_near(words, cue, -1) is None:
            starts[caesura] = -1.5
        elif caesura is not None and first < caesura <= first + 3:
            starts[caesura] = -2.5
        whole_verse = any(words.normal(at) in ("بيت", "بيتا", "ببيت") for at in range(cue - 3, cue + 6))
        line = next((at for at in range(cue + 1, cue + 12) if "\n" in words.gap(at)), None)
        if line is not None:
            starts[line] = max(starts.get(line, -9.0), -0.5 if whole_verse else -4.0)
        return starts
    is_direct = words.normal(cue) in _RECKONINGS or words.normal(cue).endswith(("ه", "ها", "وا", "ت"))
    starts[first] = -0.5 if is_direct else -5.0
    for at in range(cue + 1, min(cue + 14, len(words))):
        if _OPENS.search(_gap(words, at)):
            starts[at] = 0.5 if at < cue + 8 else -1.0
        elif words.normal(at - 1) in _SAYINGS and words.normal(at) not in _SAYINGS:
            starts[at] = 0.0
        elif words.normal(at - 1) in _EVENTS and at < cue + 4:
            starts[at] = -5.0 if words.normal(at) in _PLAIN_DATES else -1.0
        if _is_stop(words, at) and at > first:
            break
    # A poem follows, whose chronogram has a cue of its own unless the whole verse is meant.
    return {at: score - (5.0 if _caesura_near(words, at, 1) else 0.0) for at, score in starts.items()}


def _letters(words: Words, first: int, last: int) -> int:
    return sum(len(words.normal(at)) for at in range(first, last))


def _hemistich_length(words: Words, caesura: int) -> float:
    """In letters. Two caesuras have a whole verse between them."""
    for step in (1, -1):
        for at in range(caesura + 4 * step, caesura + 17 * step, step):
            if _is_caesura(words, at):
                return _letters(words, min(at, caesura), max(at, caesura)) / 2
    return 21.0


def _ends(words: Words, first: int, in_verse: bool) -> Iterator[tuple[int, float]]:
    """The words before which the phrase may end, each with its score."""
    stop = next((at for at in range(first + 1, first + LONGEST_PHRASE + 1) if _is_stop(words, at)), None)
    is_closed = stop is not None and stop < len(words) and (not in_verse or "\n" in words.gap(stop))
    for last in range(first + 1, (stop or first + LONGEST_PHRASE) + 1):
        resumes = 2.5 if words.normal(last) == "بحساب" else 1.5 * (words.normal(last) in _PROSE_RESUMES)
        caesura = _caesura_near(words, last - 1, -1)
        if last == stop:
            yield last, 0.0 if in_verse or last - first < 7 else -2.5
        elif _is_caesura(words, last):
            yield last, -3.0
        elif not in_verse or caesura is None:
            yield last, (-3.5 if in_verse or last - first > 6 else -2.5) + resumes
        elif is_closed:
            yield last, -5.0 + resumes
        else:
            # Line ends have been lost, so the verse ends where its second half is as long as a half should be.
            off = (_letters(words, caesura, last) - _hemistich_length(words, caesura)) / 5
            yield last, -1.0 - min(off * off, 4.0) + resumes


def _stated_years(words: Words, cue: int) -> set[int]:
    first, last = max(cue - YEAR_REACH, 0), min(cue + YEAR_REACH, len(words))
    # Editors print each word's value after the year, so only the first number between two words counts.
    printed = (_YEAR.search(words.gap(at)) for at in range(first, last + 1))
    years = {int(year[0]) for year in printed if year and int(year[0]) > 850}
    for at in (at for at in range(first, last) if words.normal(at) in ("سنه", "عام")):
        years.update(int(year) for year in _YEAR.findall(words.gap(at + 1)[:12])[:1])
        following = [words.normal(index) for index in range(at + 1, at + 12)]
        split = [
            part
            for word in following
            for part in (["و", word[1:]] if word[1:] in NUMBERS and word[0] == "و" else [word])
        ]
        year, end = cardinal(split, 0) or (0, 0)
        thousand = split[end : end + 2] in (["و", "الف"], ["و", "الالف"], ["بعد", "الالف"])
        years.add(year + 1000 * thousand)
    return {year for year in years if 400 < year < 1500}


def _year_score(total: int, stated: set[int]) -> float | None:
    if total in stated:
        return 5.0
    if not 700 <= total <= 1450:
        return None
    # Chronograms in verse spread in the ninth century AH.
    prior = 0.0 if 850 <= total <= 1350 else -2.5
    apart = min((abs(total - year) for year in stated), default=None)
    return prior if apart is None else prior + (2.0 if apart <= 2 else 1.0 if apart <= 70 else -1.5)


def _best(words: Words, cue: int, order: Order) -> Chronogram | None:
    in_verse = _is_in_verse(words, cue)
    doubt = _doubt(words, cue, in_verse)
    if doubt is None or cue + 1 >= len(words) or CUT in words.gap(cue + 1):
        return None
    stated = _stated_years(words, cue)
    extents = [
        (words.start(first), words.end(last - 1), opening + closing)
        for first, opening in _starts(words, cue, in_verse).items()
        if first < len(words)
        for last, closing in _ends(words, first, in_verse)
    ]
    if words.text.endswith("وا", words.start(cue), words.end(cue)):
        # Poets borrow the cue's last letters when the phrase falls seven short.
        extents += [
            (words.end(cue) - 2, end, score - 2.5) for start, end, score in extents if start == words.start(cue + 1)
        ]
    scored: list[tuple[float, int, int, Sum]] = []
    counts: tuple[TaMarbuta, ...] = (5, 400)
    for start, end, score in extents:
        phrase = _FOOTNOTE.sub(" ", words.text[start:end])
        for ta_marbuta in counts[: 1 + ("ة" in phrase)]:
            added = add_up(phrase, order, ta_marbuta)
            fit = _year_score(added.total or 0, stated)
            if fit is not None:
                scored.append((score + fit - 0.3 * ("ة" in phrase), start, end, added))
    if not scored:
        return None
    score, start, end, added = max(scored, key=lambda entry: entry[0])
    if score <= doubt:
        return None
    confidence = math.exp(score) / (math.exp(doubt) + sum(math.exp(entry[0]) for entry in scored))
    nearest = min(stated, key=lambda year: abs(year - (added.total or 0)), default=0)
    confidence *= 0.97 if nearest == added.total else 0.75
    return Chronogram(start, end, added, confidence, nearest if abs(nearest - (added.total or 0)) <= 10 else None)
