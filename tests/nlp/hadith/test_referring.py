import pytest

from nlp.hadith.parallels import Index
from nlp.hadith.referring import refer

PROPHET = "النبي صلى الله عليه وسلم"


@pytest.mark.parametrize(
    ("matn", "refers"),
    [
        ("بِمِثْلِهِ .", True),
        (f"{PROPHET} نحوه", True),
        ("بهذا الإسناد نحو حديث مالك والليث", True),
        ("بمعنى حديث سفيان بن عيينة ولم يرفعه", True),
        ("مثله قال أبو عيسى هذا حديث حسن صحيح", True),
        ("بهذا الإسناد وقال فليتحر الصواب", False),
        ("مثل المؤمن مثل النخلة", False),
        ("الحرب خدعة", False),
        (PROPHET, False),
        ("", False),
    ],
)
def test_a_report_refers_if_it_points_and_says_nothing(chain, matn, refers):
    assert refer([chain + matn], [len(chain)]) == [refers]


def test_a_boundary_at_the_end_hides_neither_a_pointer_nor_a_wording(chain):
    texts = [f"{chain} بهذا الإسناد", f"{chain} قال {PROPHET} الحرب خدعة وعن جابر نحوه"]
    assert refer(texts, [len(text) for text in texts]) == [True, False]
    assert refer([]) == []


@pytest.mark.parametrize("formula", ["بمثله", "بمثل حديث مالك"])
def test_a_referring_report_matches_its_copy_and_not_its_formula(chain, formula):
    other = "حدثنا مسدد حدثنا يحيى عن شعبة عن قتادة عن أنس "
    texts = [chain + formula, other + formula, f"{chain}الحرب خدعة"]
    starts = [len(chain), len(other), len(chain)]
    index = Index.from_bytes(Index.build(["copy", "formula", "chain"], texts, starts).to_bytes())
    assert [one.id for one in index.query(texts[:1], starts[:1])[0]] == ["copy"]
