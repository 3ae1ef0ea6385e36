import pytest

from nlp import methods
from nlp.authorship.atlas.building import build
from nlp.messages import InputError
from nlp.works import Author, Work

STRANGERS = [f"stranger{number}" for number in range(51)]


@pytest.fixture
def use_atlas(write, tmp_path, monkeypatch):
    def use_atlas(hands):
        works = [Work.from_text(write(hand, n, 1500), f"{hand}{n}", hand) for hand in hands for n in (5, 6)]
        build(works).save(tmp_path / "atlas")
        monkeypatch.setenv("TAHQIQ_ATLAS", str(tmp_path / "atlas"))

    return use_atlas


def verify(texts, known):
    questioned = [Work.from_text(text, str(number)) for number, text in enumerate(texts)]
    return [one.shapes for one in methods.get("imposters").run({"questioned": questioned, "known": known}).sections]


def test_the_author_is_recognised_and_a_low_score_is_no_verdict(use_atlas, write, library):
    use_atlas(STRANGERS)
    (own, ranking), (other, _), (copy, *_) = verify([write("a", 9), write(STRANGERS[0], 9), write("a", 0)], library[:1])
    assert (own.answer, own.tone, ranking.entries[0].id) == ("same", "tentative", "a")
    assert other.answer == "undecided"
    assert other.probability < 0.5 < own.probability
    assert "too little is left" in str(copy.sentence)


@pytest.mark.parametrize("author", [Author("Zayd", atlas_id="a"), Author("Zayd")])
def test_the_author_is_not_his_own_impostor_whether_linked_or_not(use_atlas, write, author):
    use_atlas([*STRANGERS, "a"])
    known = Work.from_text(f"{write('a', 5, 1500)} {write('a', 1)}", "known", author)
    [(verdict, ranking)] = verify([write("a", 9)], [known])
    assert "a" not in [entry.id for entry in ranking.entries]
    assert verdict.answer == "same"


def test_too_small_an_atlas_is_refused(use_atlas, write, library):
    use_atlas(STRANGERS[:3])
    with pytest.raises(InputError, match="impostors"):
        verify([write("a", 9)], library[:2])
