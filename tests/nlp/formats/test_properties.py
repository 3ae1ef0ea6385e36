"""Whatever the bytes, a reader gives a sound document or a refusal."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp.formats import read, unpack
from nlp.formats.builder import Builder
from nlp.messages import InputError
from tests.nlp.formats.files import Pdf, doc, docx, epub, page_xml, zipped

QUICK = settings(derandomize=True, deadline=None, max_examples=100, database=None)
WORDS = ["قال", "عِلْم", " ", "\n", "\r", "\t", "(1)", "\u2028", "."]


def assert_sound(document):
    text = document.text
    for stored in (text, *(aside.text for aside in document.asides)):
        assert not re.search("[\0\r\x02\u2028\ud800-\udfff]", stored)
    starts = [page.start for page in document.pages]
    assert starts == sorted(set(starts))
    assert all(0 <= start < len(text) for start in starts)
    assert all(0 <= heading.start < heading.end <= len(text) for heading in document.headings)
    places = [aside.at for aside in document.asides]
    assert places == sorted(places)
    assert all(0 <= place <= len(text) for place in places)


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


def samples():
    pdf = Pdf()
    return {
        "pdf": pdf.page(pdf.draw("قَالَ الشيخ 12", 400), pdf.draw("1 حاشية", 90, 8)).bytes(),
        "doc": doc("باب\rقال\x02 الشيخ\r", "\x02 حاشية\r", deleted=(4, 6), heading_end=4),
        "docx": docx("<w:p><w:r><w:t>قال</w:t></w:r></w:p>"),
        "epub": epub({"a.xhtml": "<p>قال</p>"}),
        "zip": zipped({"a/1.xml": page_xml("قال"), "b.txt": "قال"}),
        "page": page_xml("قال").encode(),
    }


@pytest.mark.parametrize("kind", samples())
@QUICK
@given(damage=st.lists(st.tuples(st.integers(0, 20_000), st.integers(0, 255)), max_size=12))
def test_any_damage(kind, damage):
    data = bytearray(samples()[kind])
    for place, byte in damage:
        data[place % len(data)] = byte
    assert_read_or_refused(bytes(data))
