"""Later scholars' notes on the sources of hadith (takhrij), which some editions run into the text unmarked.

A note of al-'Iraqi's kind repeats the hadith after the word "hadith", names its collectors and grades its chain.
"""

import numpy as np
from numpy.typing import NDArray

from nlp.text import Tokens, normalise, tokenise

_LONGEST_HEADING = 60
_LONGEST_GAP = 12
"""Words that may stand between two terms of the trade within one note, such as a variant of the hadith."""


def _words(text: str, prefixes: tuple[str, ...] = ("",)) -> frozenset[str]:
    joined = (prefix + word for word in normalise(text).split() for prefix in prefixes)
    return frozenset(word.replace("لال", "لل", 1) for word in joined)


_AND = ("", "و")
_COLLECTORS = _words(
    "البخاري الترمذي النسائي الطبراني الحاكم البيهقي الدارقطني البزار الخرائطي الديلمي العقيلي الأزدي الدارمي البغوي "
    "الشيخان ماجه حبان الخطيب",
    ("", "و", "ل", "ول"),
)
_SOURCES = _COLLECTORS | _words("مسلم أحمد مالك أبو أبي ابن أصحاب صاحب الستة الأربعة خ م د ت ن ه ك")
_CITES = _words("أخرجه أخرجاه رواه أخرجهما أخرجها", _AND)
_TERMS = (
    _COLLECTORS
    | _CITES
    | _words("بسند بإسناد بإسنادين بأسانيد إسناده سنده رجاله ثقات صححه حسنه ضعفه بلفظ مرسلا موقوفا مرفوعا", _AND)
    | _words("نحوه بنحوه مختصرا ولمسلم ولأحمد ولأبي ولابن ومسلم وأحمد الحديث أجده الإسناد")
)
_GRADES = _words("ضعيف ضعيفة ضعيفين صحيح حسن جيد غريب منكر متروك مجهول منقطع انقطاع لين ضعف جدا تقدم أصلا أصل", _AND)
_KIN = _words("بن ابن أبي أبو أم بنت عبد")
_NO_HEADING_AFTER = _words("من في هذا وهو هو", _AND) | _words("قال وقال")
_HADITH, _FROM = normalise("حديث من").split()
_AFTER_A_HEADING = {
    tuple(normalise(phrase).split())
    for phrase in ("متفق عليه", "لم أجده", "لم أجد", "لم أقف", "الحديث تقدم", "وقد تقدم", "تقدم في", "من حديث")
}
_AGREED = normalise("متفق عليه من حديث").split()
_AUTHOR_RESUMES = {
    tuple(normalise(f"{verb} {speaker}").split())
    for verb in ("قال", "وقال", "وقوله", "فقال")
    for speaker in ("صلى", "رسول", "النبي", "تعالى", "الله", "عليه", "أيضا", "بعض")
}
_OPENERS = tokenise(
    " ".join(_CITES | {word for phrase in _AFTER_A_HEADING for word in phrase} - {_FROM, "في", "لم"})
).keys


def source_notes(tokens: Tokens) -> NDArray[np.bool_]:
    """Which words lie in such a note."""
    inside = np.zeros(len(tokens), bool)
    words, end = tokens.words(), 0
    near = np.flatnonzero(np.isin(tokens.keys, _OPENERS))
    for at in np.union1d(near, (near - 1).clip(min=0)).tolist():
        if at < end or at + 1 == len(words):
            continue
        certain = (words[at] in _CITES and words[at + 1] in _SOURCES) or words[at : at + 4] == _AGREED
        if not certain and tuple(words[at : at + 2]) not in _AFTER_A_HEADING:
            continue
        heading = _heading(words, at, end)
        if certain or heading is not None:
            end = _end(words, at)
            inside[at if heading is None else heading : end] = True
    return inside


def _heading(words: list[str], at: int, earliest: int) -> int | None:
    for first in range(at - 1, max(at - _LONGEST_HEADING, earliest) - 1, -1):
        heads = words[first] == _HADITH and words[first + 1] not in _GRADES
        if heads and (first == 0 or words[first - 1] not in _NO_HEADING_AFTER):
            return first
    return None


def _end(words: list[str], at: int) -> int:
    end, next_ = at + 2, at + 1
    while next_ < min(end + _LONGEST_GAP, len(words)) and tuple(words[next_ : next_ + 2]) not in _AUTHOR_RESUMES:
        word, before = words[next_], words[next_ - 1]
        if word == _HADITH and before not in _NO_HEADING_AFTER:
            break
        if word == _HADITH or (word in _KIN and next_ <= end):
            end = next_ + 2  # A name follows.
        elif word in _TERMS or (word in _GRADES and next_ <= end + 3):
            end = max(end, next_ + 1)
        next_ += 1
    return min(end, len(words))
