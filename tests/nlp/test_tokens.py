import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp.text import normalise, tokenise
from nlp.text.fingerprints import covered, fingerprints

LETTERS = "ابتحدرسعقلمنهويءأإآؤئةىیک"
texts = st.text(LETTERS + "\u064e\u0651\u0670\u0640\u200c\u200f  \n\r،.(1٢a\U0001f4dc", max_size=80)
seeded = settings(derandomize=True, max_examples=200, deadline=None)


def spans(tokens):
    return list(zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True))


def test_vowel_marks_do_not_cut_a_word():
    tokens = tokenise("قَالَ الشَّيْخُ")
    assert tokens.words() == ["قال", "الشيخ"]
    assert spans(tokens) == [(0, 5), (6, 15)]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("إلى أمة", "الي امه"),
        ("کریم", "كريم"),
        ("ٱلْحَمْــدُ", "الحمد"),
        ("مؤمن سائر", "مو\u0654من ساي\u0654ر"),
        ("\ufedb\ufefc\ufee1", "كلام"),
        ("النبي\ufdfa", "النبي صلى الله عليه وسلم"),
        ("\ufdfd", "بسم الله الرحمن الرحيم"),
        ("و\ufdf2", "والله"),
    ],
)
def test_editors_spellings_have_one_normal_form(one, other):
    assert normalise(one) == normalise(other) != ""


def test_the_words_of_a_ligature_point_at_it():
    assert spans(tokenise("قال \ufdfa نعم")) == [(0, 3), *[(4, 5)] * 4, (6, 9)]


def test_offsets_count_code_points():
    assert spans(tokenise("\U0001f4dc\r\nزيد")) == [(3, 6)]


def test_a_lone_waw_joins_the_next_word():
    tokens = tokenise("قال و قد و").with_waw_attached()
    assert tokens.words() == ["قال", "وقد", "و"]
    assert spans(tokens) == [(0, 3), (4, 8), (9, 10)]


def test_spelling_keeps_hamza_and_drops_vowels():
    assert tokenise("إِلَى و أُمَّة").with_waw_attached().spelling(0, 2) == "إلى وأمة"


@seeded
@given(texts)
def test_every_range_holds_exactly_its_word(text):
    tokens = tokenise(text)
    assert [normalise(text[start:end]) for start, end in spans(tokens)] == tokens.words()
    assert (tokens.starts[1:] > tokens.ends[:-1]).all()


@seeded
@given(st.text(max_size=40))
def test_any_text_has_ranges_in_order(text):
    tokens = tokenise(text)
    assert len(tokens.keys) == len(tokens.words()) == len(tokens)
    assert all(0 <= start < end <= len(text) for start, end in spans(tokens))


@seeded
@given(st.lists(st.text("ابت", min_size=1, max_size=20), max_size=30))
def test_keys_are_equal_exactly_when_words_are(words):
    keys = tokenise(" ".join(words)).keys.tolist()
    assert len(set(zip(words, keys, strict=True))) == len(set(words)) == len(set(keys))


@seeded
@given(texts, st.integers(0, 80), st.integers(1, 30))
def test_leaving_out_a_range_drops_the_words_that_touch_it(text, start, length):
    tokens = tokenise(text)
    kept = [
        word for word, (a, b) in zip(tokens.words(), spans(tokens), strict=True) if b <= start or a >= start + length
    ]
    assert tokens.without([(start, start + length)]).words() == kept


def test_fingerprints_find_a_shared_run_of_words():
    one, other = tokenise("ثم قال الشيخ أبو علي نعم"), tokenise("قَالَ الشيخ ابو على وسكت")
    matches = np.isin(fingerprints(one.keys, 3), fingerprints(other.keys, 3))
    assert covered(matches, 3, len(one)).tolist() == [False, True, True, True, True, False]
