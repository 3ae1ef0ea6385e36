import pytest

from nlp import methods
from nlp.authorship.atlas import verification
from nlp.messages import InputError
from nlp.results import Rank
from nlp.works import Author, Work

CHECK = methods.for_question("verify")[0]


def verdicts(questioned, known):
    result = CHECK.run({"questioned": questioned, "known": known}, explain=False)
    return [section.shapes[0] for section in result.sections]


def test_his_own_book_is_accepted_and_most_strangers_are_not(own_atlas, book, known):
    own, *others = verdicts([book(0, 9), *(book(style, 0) for style in range(30, 40))], known[:2])
    assert own.answer == "same"
    assert own.probability < 1
    assert [other.answer for other in others].count("same") <= 3


def test_an_answer_does_not_depend_on_the_other_questioned_texts(book, known):
    alone, among = verdicts([book(5, 0)], known[:2]), verdicts([book(0, 9), book(5, 0)], known[:2])
    assert alone[0].probability == pytest.approx(among[1].probability, abs=1e-4)


def test_a_second_edition_adds_no_weight(text, book, known):
    copy = Work.from_text(text(0, 0), "second edition", "A")
    once, twice = (verdicts([book(5, 0)], works)[0] for works in (known[:2], [*known[:2], copy]))
    assert twice.probability == pytest.approx(once.probability, abs=1e-3)


def test_a_text_cannot_vouch_for_itself(text, known):
    (verdict,) = verdicts([Work.from_text(text(0, 0), "copy")], known[:1])
    assert (verdict.answer, verdict.probability) == ("undecided", 0.5)


@pytest.mark.parametrize("author", [Author("Someone"), Author("Someone", atlas_id="0140KatibD"), Author("0140KatibD")])
def test_the_author_is_never_his_own_impostor(own_atlas, book, author):
    result = CHECK.run({"questioned": [book(12, 9)], "known": [book(12, 5, author), book(12, 6, author)]})
    ranking = result.sections[0].shapes[1]
    assert ranking.entries[0].id == author.name
    assert "0140KatibD" not in [rank.id for rank in ranking.entries[1:]]
    assert result.sections[1].shapes[1].values == [[2, 0, 0]]


def test_an_unknown_atlas_id_is_refused(book):
    with pytest.raises(InputError, match="no author “Nobody”"):
        verdicts([book(0, 9)], [book(0, 0, Author("A", atlas_id="Nobody"))])


@pytest.mark.parametrize(
    ("likeness", "answer", "words"),
    [
        (8, "same", "no other author is closer"),
        (6.5, "same", "First is closer still"),
        (5.5, "undecided", "First; Second"),
    ],
)
def test_a_high_probability_does_not_hide_authors_who_are_closer(book, likeness, answer, words):
    others = [Rank(name, name, score) for name, score in (("First", 7), ("Second", 6), ("Third", 3))]
    verdict = verification._verdict(book(0, 9), "A", verification.Odds(0.99, 0.95, likeness, others), "", [])
    assert (verdict.answer, verdict.tone == "firm") == (answer, likeness == 8)
    assert words in str(verdict.sentence)
