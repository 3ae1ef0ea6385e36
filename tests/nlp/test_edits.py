from hypothesis import given, settings
from hypothesis import strategies as st

from nlp.text.edits import Edit

texts = st.lists(st.sampled_from(["زيد", "يزيد", "قال", " ", ".", "\n", "\U0001f4dc"]), max_size=14).map("".join)
seeded = settings(derandomize=True, max_examples=300, deadline=None)


def test_a_range_on_a_deleted_sentence_does_not_land_on_its_neighbour():
    edit = Edit("حدثنا زيد. حدثنا يزيد.", "حدثنا يزيد.")
    assert edit.follow(0, 10) is None
    assert edit.follow(6, 9) is None
    assert edit.follow(0, 5) is None
    assert edit.follow(11, 22) == (0, 11)


def test_of_two_equal_sentences_neither_is_taken_for_the_one_that_stays():
    edit = Edit("قال زيد. قال زيد.", "قال زيد.")
    assert edit.follow(0, 7) is None
    assert edit.follow(9, 16) is None


def test_ranges_outside_and_across_the_edge_follow():
    edit = Edit("قال زيد نعم ", "قال أبو زيد نعم ", offset=100)
    assert edit.follow(10, 20) == (10, 20)
    assert edit.follow(90, 103) == (90, 103)
    assert edit.follow(108, 130) == (112, 134)
    assert edit.follow(90, 130) is None


def test_a_heading_takes_in_its_replaced_last_word_and_not_what_is_added_after_it():
    assert Edit("باب العلم\nقال", "باب المعرفة\nقال").stretch(0, 9) == (0, 11)
    assert Edit("باب العلم\nقال", "باب العلم\nثم قال").stretch(0, 9) == (0, 9)


@seeded
@given(texts, texts, st.integers(0, 40), st.integers(1, 12))
def test_a_range_that_follows_holds_the_same_words(old, new, start, length):
    before, after = f"قبل {old} بعد", f"قبل {new} بعد"
    end = min(start + length, len(before))
    if start < end and (span := Edit(old, new, 4).follow(start, end)):
        assert after[span[0] : span[1]] == before[start:end]


@seeded
@given(texts, texts)
def test_places_keep_their_order_and_the_diff_holds_both_texts(old, new):
    edit = Edit(old, new)
    places = [edit.position(at) for at in range(len(old) + 1)]
    assert places == sorted(places)
    assert places[-1] <= len(new)
    assert "".join(removed + same for removed, _added, same in edit.parts()) == old
    assert "".join(added + same for _removed, added, same in edit.parts()) == new
