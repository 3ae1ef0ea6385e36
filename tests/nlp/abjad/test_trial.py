import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp.abjad.tagger.trial import Outcome, report, split
from nlp.abjad.tagger.tuning import Example
from nlp.abjad.words import CUT
from nlp.results import Verdict

spans = st.tuples(st.integers(0, 2990), st.integers(1, 9)).map(lambda pair: (pair[0], sum(pair)))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(spans, max_size=60), st.lists(spans, max_size=60))
def test_training_sees_nothing_of_what_is_kept_back_and_all_of_the_rest(accepted, rejected):
    (taught,), (kept_back,) = split([Example("ب" * 3000, accepted, rejected)])
    assert len(taught.text) == 3000
    assert {*kept_back, *taught.accepted, *taught.rejected} == {*accepted, *rejected}
    assert all(set(taught.text[start:end]) == {CUT} for start, end in kept_back)
    assert all(CUT not in taught.text[start:end] for start, end in [*taught.accepted, *taught.rejected])


def test_a_quarter_is_kept_back_even_from_many_short_texts():
    assert sum(map(len, split([Example("كج", [(0, 2)])] * 40)[1])) == 10


@pytest.mark.parametrize(
    ("gained", "lost", "answer"), [(0, 0, None), (5, 0, None), (6, 0, "tuned"), (9, 4, None), (1, 9, "built-in")]
)
def test_a_tagger_is_called_better_only_beyond_chance(gained, lost, answer):
    outcomes = [
        Outcome(True, True, True),
        *[Outcome(False, False, True)] * gained,
        *[Outcome(True, True, False)] * lost,
    ]
    assert report(outcomes).shapes(Verdict)[0].answer == answer
