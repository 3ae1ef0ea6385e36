from itertools import accumulate, pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from nlp.text.edits import Edit
from webapp.hadith.following import stretched
from webapp.hadith.models import Report

LINES = st.lists(st.lists(st.sampled_from("قال عن زيد عمرو صام".split()), min_size=1).map(" ".join), min_size=1)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(LINES, LINES, st.sampled_from([0, 40]))
def test_after_any_correction_reports_stay_in_order_and_inside_the_text(old, new, offset):
    starts = accumulate((len(line) + 1 for line in old), initial=offset)
    reports = [Report(start=start, text=line) for start, line in zip(starts, old, strict=False)]
    edit = Edit("\n".join(old) + "\n", "\n".join(new) + "\n", offset)
    edges = [offset, *(edge for span in stretched(reports, edit) for edge in span), offset + len(edit.new)]
    assert all(one <= other for one, other in pairwise(edges))
