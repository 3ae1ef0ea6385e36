"""Reports that give a chain and then only point to the report before them: `بمثله`, `نحوه`, `بهذا الإسناد`."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from nlp.hadith.isnad.cues import LINKS, SAYINGS, SWITCH, forms
from nlp.hadith.isnad.split import matn_batches
from nlp.hadith.words import Words, keys_of

_POINTERS = forms(
    "مثله بمثله مثلها بمثلها نحوه بنحوه نحوها بنحوها مثل بمثل نحو بنحو بمعنى معناه بمعناه بهذا بذلك "
    "الإسناد بالإسناد بالإسنادين بإسناده بإسنادهم بإسنادهما بإسناد الحديث"
)
_BEFORE_A_NAME = forms("حديث بحديث رواية إسناد بإسناد بمعنى عن بن ابن بنت أبو أبي أبا أم عبد عبيد")
_FRAME = (
    forms("النبي نبي رسول الله صلى عليه وسلم رضي عنه عنها عنهما يرفعه رفعه يبلغ به أبيه جده")
    | forms("ذكر ذكره ذكروا ذكرا يذكر يذكرا يذكروا يقل ساق اقتص زاد قوله يعني")
    | forms("حديثه حديثهم حديثهما حديثا حديثيهما الخبر القصة بهذه هذه هذا ذلك معنى المعنى إسناده روايته روايتهما")
    | forms("سواء جميعا كلاهما كلهم كل هؤلاء أيضا أتم أصح أطول بطوله بتمامه قريبا قريب منه آخره بعده قبله")
    | forms("أن أنه أنها في فيه من إلى لم ما أو ثم غير إلا هو كما")
)
"""The words around a pointer that say who transmitted how much, and nothing of what."""

_NAMING = keys_of(" ".join(_BEFORE_A_NAME))
_BLESSING = keys_of("وسلم")[0]
_SON = keys_of("بن بنت")
_FORMULAS = keys_of(" ".join(_POINTERS | _BEFORE_A_NAME | _FRAME | LINKS | SAYINGS | {SWITCH}))
_POINTING = keys_of(" ".join(_POINTERS))


def refer(texts: Sequence[str], matn_starts: Sequence[int] | None = None) -> list[bool]:
    """For each report, whether it refers to another and has no wording of its own."""
    found: list[bool] = []
    for matns, _done in matn_batches(texts, matn_starts):
        found += among(matns, texts[len(found) : len(found) + len(matns)]).tolist()
    return found


def among(matns: Words, texts: Sequence[str]) -> NDArray[np.bool_]:
    """The same for reports whose matns have been read already."""
    found = ~_have(matns, _own_words(matns))
    # The pointer may stand on either side of the boundary, and a wrong boundary may hide a wording in the chain.
    whole = Words.of(list(compress(texts, found)))
    own, keys = _own_words(whole), whole.tokens.keys
    after_blessing = np.logical_or.reduce(
        [np.roll(keys == _BLESSING, gap) & (whole.positions >= gap) for gap in (1, 2, 3)]
    )
    found[found] = _have(whole, np.isin(keys, _POINTING)) & ~_have(whole, own & after_blessing)
    return found


def _own_words(words: Words) -> NDArray[np.bool_]:
    """Those that are neither a formula nor a transmitter's name."""
    keys, follows = words.tokens.keys, words.positions > 0
    is_formula = np.isin(keys, _FORMULAS)
    is_name = np.roll(np.isin(keys, _NAMING), 1) & follows | np.roll(np.isin(keys, _SON) & follows, -1)
    has_waw = np.frombuffer(words.tokens.letters, np.uint8)[words.tokens.bounds[:-1]] == ord("w")
    is_name |= np.roll(is_name & ~is_formula, 1) & follows & has_waw
    return ~is_formula & ~is_name


def _have(words: Words, chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return np.bincount(words.owners[chosen], minlength=len(words)) > 0
