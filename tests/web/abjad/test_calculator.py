import pytest
from django.utils.html import strip_tags

from webapp.abjad.views.calculator import EXAMPLES


def answer(client, text, **more):
    response = client.get("/abjad/", {"q": text, **more}, headers={"HX-Request": "true"})
    assert response.status_code == 200
    return " ".join(strip_tags(response.text).split())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("صه", ["Eastern 95", "Maghribi 65"]),
        ("365", ["Eastern شسه", "Maghribi سصه"]),
        ("كج له", ["Eastern and Maghribi 23;35", "23.5833"]),
        ("23;35", ["كج له", "Exactly"]),
        ("0.123456789", ["Rounded"]),
        ("بيت السرور بدا لنا", ["ب2ي10ت400 412", "997 AH is 1588–1589 CE"]),
        ("مال وعشرة أجذاره يعدل تسعة وثلاثين درهما", ["x2+10x=39", "x = 3"]),
        ("كج x", ["23;?", "x has no value"]),
        ("مال يعدل", ["could not be read"]),
        ("1000000", ["Only whole numbers"]),
        ("ب" * 1001, ["1,000 characters at most"]),
    ],
)
def test_a_stranger_converts_both_ways(client, text, expected):
    said = answer(client, text)
    assert [words for words in expected if words not in said] == []


def test_ta_marbuta_counts_as_chosen(client):
    assert "chronogram 119 " in answer(client, "عمدة")
    assert "chronogram 514 " in answer(client, "عمدة", ta=400)


def test_every_example_has_an_answer_on_the_whole_page_without_a_query(client, django_assert_num_queries):
    with django_assert_num_queries(0):
        for _name, text in EXAMPLES:
            page = client.get("/abjad/", {"q": text}).text
            assert "<h1>" in page
            assert 'class="value' in page


def test_what_is_typed_is_never_markup(client):
    assert "<b>" not in client.get("/abjad/", {"q": '"><b>كج</b>'}).text


@pytest.mark.parametrize("asked", [{"q": "\0"}, {"q": "كج", "ta": "7"}])
def test_an_impossible_request_is_refused(client, asked):
    assert client.get("/abjad/", asked).status_code == 422
