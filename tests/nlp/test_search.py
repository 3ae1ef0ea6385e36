import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp.messages import InputError
from nlp.text import tokenise
from nlp.text.pieces import cut
from nlp.text.search import Query, hamza_flags, index_terms


def spans(query, text, affixes="none"):
    tokens, query = tokenise(text), Query(query, affixes)
    found = [
        tokens.span(first, last) for first, last in zip(*query.find(tokens.letters, hamza_flags(tokens)), strict=True)
    ]
    if found:
        assert all(set(terms) & set(index_terms(tokens).tolist()) for terms in query.terms())
    return found


def hits(query, text, affixes="none"):
    return [text[start:end] for start, end in spans(query, text, affixes)]


def test_a_hit_is_marked_in_the_vowelled_text():
    assert spans("زيد", "كَتَبَ زيد رسالة") == [(7, 10)]


def test_persian_letters_find_arabic_ones():
    assert hits("کریم", "رجل كريم") == ["كريم"]


def test_particles_are_found_on_request_and_other_prefixes_never():
    assert hits("علم", "علم العلم معلم") == ["علم"]
    assert hits("علم", "علم العلم معلم", "particles") == ["علم", "العلم"]
    assert hits("علم", "وبالعلم للعلم اعلم يعلم فعلم علمه", "particles") == ["وبالعلم", "للعلم", "فعلم"]


def test_the_article_contracts_after_li():
    assert hits("الله", "لله بالله والله له", "particles") == ["لله", "بالله", "والله"]


def test_pronouns_turn_ta_marbuta_into_ta():
    assert hits("رسالة", "رسالته والرسالة برسالتهم رسالات", "pronouns") == ["رسالته", "والرسالة", "برسالتهم"]


@pytest.mark.parametrize(
    ("one", "other"), [("مسؤول", "مسئول"), ("مسألة", "مسئلة"), ("شيء", "شئ"), ("أحمد", "احمد"), ("سائر", "ساير")]
)
def test_the_seat_of_a_hamza_makes_no_difference(one, other):
    assert hits(one, other) == [other]
    assert hits(other, one) == [one]


def test_another_seat_does_not_find_another_word():
    assert hits("بئر", "بور بار بئر") == ["بئر"]


def test_a_detached_waw_makes_no_difference():
    assert hits("وقال", "و قال ثم وقال") == ["و قال", "وقال"]
    assert hits("قال وقد", "و قال و قد") == ["قال و قد"]
    assert hits("و", "قال و قد") == ["و"]


def test_a_phrase_of_short_words_takes_particles_and_pronouns():
    assert hits("في بيت", "و في البيت، وفي بيته", "pronouns") == ["في البيت", "وفي بيته"]
    assert hits("في بيت", "و في بيت") == ["في بيت"]


def test_a_phrase_runs_over_punctuation_and_lines():
    assert hits("قال الشيخ", "قال:\nالشَّيْخُ، قال الرجل") == ["قال:\nالشَّيْخُ"]


@pytest.mark.parametrize("query", ["", "word 12", "قال " * 21])
def test_a_query_without_arabic_or_too_long_is_refused(query):
    with pytest.raises(InputError):
        Query(query)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(st.sampled_from(["قال", "زيد", "نعم"]), max_size=30),
    st.lists(st.sampled_from(["قال", "زيد"]), min_size=1, max_size=3),
)
def test_every_occurrence_of_a_phrase_is_found(words, phrase):
    expected = [4 * first for first in range(len(words)) if words[first : first + len(phrase)] == phrase]
    assert [start for start, _end in spans(" ".join(phrase), " ".join(words))] == expected


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("قل \n.", max_size=200))
def test_pieces_add_up_to_the_text(text):
    pieces = cut(text, 20)
    assert "".join(pieces) == text
    assert all(0 < len(piece) <= 30 for piece in pieces) or not text
