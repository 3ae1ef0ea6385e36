import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp.hadith.diff import diff
from nlp.hadith.parallels import Index
from nlp.messages import InputError
from nlp.text import normalise

DEEDS = "إنما الأعمال بالنيات وإنما لكل امرئ ما نوى فمن كانت هجرته إلى دنيا يصيبها"
VARIANT = "الأَعْمَالُ بِالنِّيَّةِ، ولكل امرئ ما نوى فمن كانت هجرته لدنيا يصيبها"
OTHER = "الطهور شطر الإيمان والحمد لله تملأ الميزان"


def ids(found):
    return [[parallel.id for parallel in own] for own in found]


def test_versions_are_found_by_their_matn_and_not_their_chain(chain):
    index = Index.build(["deeds", "other"], [DEEDS, chain + OTHER])
    assert ids(index.query([chain + VARIANT, OTHER, "", "english"])) == [["deeds"], ["other"], [], []]


def test_a_joined_and_stored_index_gives_the_same_scores_best_first():
    library, project = Index.build(["a", "b"], [VARIANT, OTHER]), Index.build(["c"], [DEEDS])
    joined = Index.from_bytes(Index.join([library, Index.build([], []), project]).to_bytes())
    assert ids(joined.query([DEEDS])) == [["c", "a"]]
    assert joined.query([DEEDS], own_ids=["c"])[0][0].score == pytest.approx(library.query([DEEDS])[0][0].score)
    assert ids(joined.query([DEEDS], limit=1)) == [["c"]]


def test_a_closing_remark_makes_no_parallel():
    remark = " قال أبو عيسى هذا حديث حسن صحيح غريب لا نعرفه إلا من هذا الوجه والعمل عليه عند أصحاب سفيان الثوري"
    assert Index.build(["a"], ["الطهور شطر الإيمان" + remark]).query(["الحرب خدعة" + remark]) == [[]]


def test_other_bytes_are_no_index():
    with pytest.raises(InputError, match="no index"):
        Index.from_bytes(b"id,text")


def test_the_diff_ignores_marks_and_points_into_both_texts(chain):
    first, second = chain + "مَنْ غَشَّنَا فَلَيْسَ مِنَّا", "من غش فليس منا أبدا"
    shown = [
        (one.kind, first[slice(*one.first)], second[slice(*one.second)]) for one in diff(first, second, len(chain))
    ]
    assert shown[1:] == [("replace", "غَشَّنَا", "غش"), ("equal", "فَلَيْسَ مِنَّا", "فليس منا"), ("insert", "", "أبدا")]


@settings(derandomize=True, max_examples=60)
@given(*[st.lists(st.sampled_from(["قالَ", "قال", "من", "،", "أبي"]), max_size=10).map(" ".join)] * 2)
def test_the_stretches_hold_every_word_of_both_texts(first, second):
    stretches = diff(first, second)
    assert normalise(" ".join(first[slice(*one.first)] for one in stretches)) == normalise(first)
    assert normalise(" ".join(second[slice(*one.second)] for one in stretches)) == normalise(second)
