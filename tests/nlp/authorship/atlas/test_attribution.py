import msgspec
import pytest

from nlp import methods
from nlp.messages import InputError
from nlp.results import Matrix, Place, Result, Word
from nlp.works import Work

STYLE = methods.for_question("attribute")[0]


def ask(questioned, known=(), method=STYLE, **settings):
    verdict, ranking = (
        method.run({"questioned": [questioned], "known": known}, settings, explain=False).sections[0].shapes
    )
    return verdict, ranking.entries


def notes(verdict):
    return " ".join(map(str, verdict.notes))


def test_the_author_of_an_unseen_book_is_named(book, known):
    verdict, ranks = ask(book(1, 9), known)
    assert (verdict.answer, ranks[0].id) == ("B", "B")
    assert verdict.probability == ranks[0].probability < 1
    assert sum(rank.probability for rank in ranks) < 1


def test_a_stranger_is_given_to_nobody(book, known):
    verdict, _ranks = ask(book(7, 0), known)
    assert verdict.answer is None


def test_doubting_the_candidates_lowers_their_probabilities(book, known):
    trusting, doubting = (ask(book(1, 9, words=300), known, absent=absent)[1][0].probability for absent in (0.1, 0.9))
    assert doubting < trusting


def test_a_chapter_does_not_recognise_its_own_book(text, book, known):
    chapter = Work.from_text(" ".join(text(7, 0).split()[500:1500]), "chapter")
    verdict, ranks = ask(chapter, [*known, book(7, 0, "A")])
    assert verdict.answer is None
    assert "book 7.0 (A)" in notes(verdict)
    assert ranks[0].probability == pytest.approx(ask(chapter, known)[1][0].probability, abs=0.03)


def test_an_author_known_only_by_the_questioned_text_is_not_ranked(text, book, known):
    verdict, ranks = ask(Work.from_text(text(7, 0), "copy"), [*known, book(7, 0, "D")])
    assert {rank.id for rank in ranks} == {"A", "B", "C"}
    assert "no other secure work remains: D" in notes(verdict)


def test_a_text_made_of_known_passages_favours_nobody(text, known):
    parts = [word for style in range(3) for number in range(2) for word in text(style, number).split()[:50]]
    verdict, ranks = ask(Work.from_text(" ".join(parts), "patchwork"), known)
    assert verdict.answer is None
    assert [rank.probability for rank in ranks] == pytest.approx([0.25] * 3)


def test_the_evidence_points_into_the_text_and_the_result_can_be_stored(book, known):
    questioned, done = book(2, 9), []
    result = STYLE.run({"questioned": [questioned], "known": known}, progress=lambda stage, share: done.append(share))
    _verdict, _ranking, words, passages = result.sections[0].shapes
    assert words.rows
    assert all(isinstance(row[0], Word) and row[0].text in questioned.tokens.text for row in words.rows)
    place = passages.rows[0][0]
    assert isinstance(place, Place)
    assert questioned.tokens.text[place.start : place.end] == place.label
    confusion = result.sections[1].shapes[1]
    assert isinstance(confusion, Matrix)
    assert confusion.values == [[2, 0, 0], [0, 2, 0], [0, 0, 2]]
    assert done == sorted(done)
    assert msgspec.json.decode(msgspec.json.encode(result), type=Result).models.keys() >= {"atlas", "atlas-weights"}


def test_one_candidate_is_refused(book, known):
    with pytest.raises(InputError, match="only candidate"):
        ask(book(1, 9), known[:2])


def test_the_built_in_atlas_answers_within_the_years(book):
    _verdict, ranks = ask(book(1, 9), died_from=500, died_to=600)
    assert len(ranks) > 5
    assert all(500 <= int(rank.id[:4]) <= 600 for rank in ranks)


@pytest.mark.parametrize(("first", "last", "cause"), [(600, 500, "later than"), (1400, 1500, "Widen")])
def test_years_that_hold_nobody_are_refused(book, first, last, cause):
    with pytest.raises(InputError, match=cause):
        ask(book(1, 9), died_from=first, died_to=last)


@pytest.mark.parametrize("method", [STYLE, methods.get("delta")], ids=lambda method: method.id)
def test_an_atlas_book_is_left_out_and_its_author_found_by_his_other(own_atlas, text, method):
    passage = Work.from_text(" ".join(text(12, 0).split()[1000:2500]), "passage")
    verdict, ranks = ask(passage, method=method)
    assert ranks[0].id == "0140KatibD"
    assert "book 12.0" in notes(verdict)


def test_an_unlinked_author_is_not_his_own_rival(own_atlas, book):
    verdict, ranks = ask(book(12, 9), [book(12, 5, "Someone")], candidates="both")
    assert ranks[0].id == "Someone"
    assert "0140KatibD" not in [rank.id for rank in ranks]
    assert "Katib D" in notes(verdict)


def test_an_author_of_the_atlas_is_a_lead_and_never_a_verdict(own_atlas, book):
    verdict, ranks = ask(book(12, 9))
    assert (ranks[0].id, verdict.answer, verdict.probability) == ("0140KatibD", None, 0.6)
    assert "a lead" in str(verdict.sentence)
