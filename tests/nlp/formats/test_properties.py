"""Whatever the bytes, a reader gives a sound document or a refusal."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp.formats import read, unpack
from nlp.formats.builder import Builder
from nlp.messages import InputError
from tests.nlp.formats.files import assert_sound

QUICK = settings(derandomize=True, deadline=None, max_examples=100, database=None)
WORDS = ["قال", "عِلْم", " ", "\n", "\r", "\t", "(1)", "\u2028", "."]


def assert_read_or_refused(data):
    for source in unpack(data, "file"):
        try:
            assert_sound(read(source.data, source.path))
        except InputError as error:
            assert str(error)


@QUICK
@given(st.lists(st.sampled_from([*WORDS, "page", "page end", "heading", "heading end", "aside"])))
def test_structure_never_changes_the_words(steps):
    builder = Builder()
    actions = {
        "page": lambda: builder.start_page("1"),
        "page end": lambda: builder.end_page("2"),
        "heading": builder.open_heading,
        "heading end": builder.close_heading,
        "aside": lambda: builder.set_aside("footnote", "حاشية"),
    }
    for step in steps:
        actions[step]() if step in actions else builder.add(step)
    document = builder.document("text")
    assert_sound(document)
    assert document.text.split() == "".join(step for step in steps if step not in actions).split()


@pytest.mark.parametrize(
    ("start", "tags"),
    [
        (
            "######OpenITI#",
            ["\n# ", "\n~~", "\n### | ", "\n### |EDITOR|", "PageV01P002", "ms1", "#META#", "\n#COMMENT#"],
        ),
        (
            "<html>",
            [
                *("<p>", "</p>", "<h1>", "</div>", "<sup>", "<pre>", "<main>", "<a href='#n'>[1]</a>", "<li id='n'>"),
                *("<div class='PageText'>", "<div class='footnote'>", "<span class='title'>", "<p class='nass'>"),
            ],
        ),
    ],
    ids=["markdown", "html"],
)
@QUICK
@given(data=st.data())
def test_any_jumble_of_tags(start, tags, data):
    assert_read_or_refused((start + "".join(data.draw(st.lists(st.sampled_from(WORDS + tags))))).encode())
