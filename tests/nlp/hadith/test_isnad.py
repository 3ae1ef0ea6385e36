from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp.hadith.isnad.cutting import cut
from nlp.hadith.isnad.narrators import chains, graph
from nlp.hadith.isnad.split import Splitter, split
from nlp.hadith.words import Words

MATN = "كان رسول الله صلى الله عليه وسلم يحب التيمن في شأنه كله"
PLAIN = "حدثنا مسدد قال حدثنا يحيى عن شعبة عن قتادة عن أنس قال "
SWITCHED = "حدثنا يحيى بن يحيى أخبرنا هشيم ح "
SWITCHED += "وحدثنا أبو بكر بن أبي شيبة وأبو كريب قالا حدثنا وكيع كلاهما عن الأعمش عن أبيه قال "
PIECES = ["حدثنا", "عن", "قال", "ح", "و", "وَ", "بن", "مالك", "وأبو", "ﷺ", "،", "\n", "1 -", "باب", "😀", "وعن", "قالا"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).map(" ".join)


def names(chain):
    return [[narrator.name for narrator in step] for step in chain.steps]


@pytest.mark.parametrize(
    "isnad",
    [
        PLAIN,
        SWITCHED,
        "ثنا مسدد نا يحيى أنا شعبة عن قتادة عن أنس قال ",
        "١٢ - حَدَّثَنَا مُسَدَّدٌ، عَنْ قَتَادَةَ، عَنْ أَنَسٍ ـ رضى الله عنه ـ قَالَ: ",
        "عن عائشة رضي الله عنها قالت ",
        "",
    ],
)
def test_the_matn_starts_after_the_chain(isnad):
    (found,) = split([isnad + MATN])
    assert found.matn_start == len(isnad)
    assert 0.5 < found.confidence <= 1


def test_a_matn_that_holds_a_linking_word_has_no_chain():
    assert split(["نهى رسول الله صلى الله عليه وسلم عن بيع الغرر وعن بيع الحصاة"])[0].matn_start == 0


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(TEXTS, max_size=4))
def test_a_reports_words_and_split_do_not_depend_on_its_neighbours(texts):
    assert Words.of(texts).counts.tolist() == [len(Words.of([text]).tokens) for text in texts]
    for text, found in zip(texts, split(texts), strict=True):
        assert 0 <= found.matn_start <= len(text)
        assert found.matn_start == split([text])[0].matn_start


def test_a_trained_network_runs_without_torch_as_it_was_taught():
    from nlp.hadith.isnad.training import Example, train

    examples = [Example(isnad, MATN, True) for isnad in (PLAIN, SWITCHED) * 50]
    model = Splitter(train(examples, networks=1, epochs=8))
    model._weights["phrases"] = np.zeros_like(model._weights["phrases"])
    assert [one.matn_start for one in model.split([PLAIN + MATN, SWITCHED + MATN])] == [len(PLAIN), len(SWITCHED)]


def test_narrators_are_named_without_blessings_and_with_their_ranges():
    isnad = "حَدَّثَنَا عَبْدُ اللَّهِ بْنُ وَهْبٍ، قَالَ قَرَأْتُ عَلَى مَالِكٍ أَنَّهُ سَمِعَ عَائِشَةَ زَوْجَ النَّبِيِّ ﷺ تَقُولُ "
    (chain,) = chains(isnad + MATN, len(isnad))
    assert names(chain) == [["عبد الله بن وهب"], ["مالك"], ["عائشة"]]
    assert isnad[chain.steps[1][0].start : chain.steps[1][0].end] == "مَالِكٍ"
    assert chains(MATN, 0) == []


def test_chains_joined_by_ha_share_their_end():
    first, second = chains(SWITCHED + MATN, len(SWITCHED))
    assert names(first) == [["يحيى بن يحيى"], ["هشيم"], ["الأعمش"], ["أبيه"]]
    assert names(second) == [["أبو بكر بن أبي شيبة", "أبو كريب"], ["وكيع"], ["الأعمش"], ["أبيه"]]


def test_a_chain_joins_at_a_repeated_name_or_else_stays_open():
    isnad = "حدثنا آدم حدثنا شعبة ح حدثنا مسدد عن يحيى عن شعبة عن قتادة"
    assert names(chains(isnad, len(isnad))[0]) == [["آدم"], ["شعبة"], ["قتادة"]]
    isnad = isnad.replace("شعبة", "همام", 1)
    assert not chains(isnad, len(isnad))[0].complete


def test_chains_may_meet_twice_and_under_a_shorter_name():
    isnad = "حدثنا حامد حدثنا حماد ح وحدثنا ابن نمير حدثنا وكيع كلاهما عن عاصم ح وحدثني زهير عن عاصم الأحول عن أنس"
    assert names(chains(isnad, len(isnad))[0]) == [["حامد"], ["حماد"], ["عاصم"], ["أنس"]]


def test_two_narrators_wordings_are_two_chains():
    isnad = "حدثنا محمد بن بشار وعلي بن هاشم عن سعد قال ابن هاشم عن نافع عن أنس وقال ابن بشار عن سالم عن أنس"
    assert [names(chain)[1:] for chain in chains(isnad, len(isnad))] == [
        [["سعد"], ["نافع"], ["أنس"]],
        [["سعد"], ["سالم"], ["أنس"]],
    ]


def test_the_graph_joins_equal_names_but_not_different_fathers():
    isnads = ["حدثنا هشام عن أبيه عن أبي هريرة", "حدثنا سهيل عن أبيه أنه سمع أبا هريرة"]
    shape = graph((f"report {index}", chains(isnad, len(isnad))) for index, isnad in enumerate(isnads))
    labels = [node.label for node in shape.nodes]
    assert [labels[edge.target] for edge in shape.edges if labels[edge.source] == "أبي هريرة"] == ["أبيه", "أبيه"]
    assert len(labels) == 7


@pytest.mark.parametrize("between", [" ", "\n", ".\nباب ما جاء في التيمن\n٢ - "])
def test_a_book_is_cut_where_a_new_chain_opens(between):
    reports = [PLAIN + MATN, SWITCHED + "نهى رسول الله عن بيع الغرر", "و" + PLAIN + "بمثله", PLAIN + MATN]
    text = "بسم الله الرحمن الرحيم\n" + between.join(reports)
    assert [text[start:end].rstrip(".") for start, end in cut(text)] == reports


@settings(derandomize=True, max_examples=150, deadline=None)
@given(TEXTS)
def test_ranges_lie_in_the_text_and_in_order(text):
    edges = [0, *(edge for span in cut(text) for edge in span), len(text)]
    assert all(one <= other for one, other in pairwise(edges))
    for chain in chains(text, len(text)):
        assert all(0 <= one.start < one.end <= len(text) and one.name for step in chain.steps for one in step)


@pytest.mark.parametrize(
    ("isnad", "names"),
    [
        ("حدثنا أيوب عن رجل يقال له ديسم قال", ["أيوب", "رجل يقال له ديسم"]),
        ("حدثنا أيوب عن رجل يقال له", ["أيوب", "رجل"]),
        ("حدثنا محمد بن عبيد في حديثه عن عبيد الله", ["محمد بن عبيد", "عبيد الله"]),
        ("حدثنا يونس بن عبيد وهشام عن معاوية يخطب", ["يونس بن عبيد", "هشام", "معاوية"]),
    ],
)
def test_a_name_neither_stops_short_nor_runs_on(isnad, names):
    assert [one.name for step in chains(isnad, len(isnad))[0].steps for one in step] == names
