import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp import methods
from nlp.results import Spans
from nlp.reuse.quran import matching, quoted
from nlp.reuse.quran.index import load
from nlp.reuse.quran.suras import NAMES
from nlp.text import tokenise
from nlp.works import Work

THRONE = "لا تأخذه سنة ولا نوم له ما في السماوات وما في الأرض"


def found(text, **parameters):
    result = methods.get("quran").run({"texts": [Work.from_text(text, "text")]}, parameters)
    spans = next(shape for shape in result.sections[0].shapes if isinstance(shape, Spans))
    return [(text[one.place.start : one.place.end], str(one.note), one.confidence) for one in spans.findings]


def test_the_mask_covers_the_quotation_and_nothing_else():
    assert quoted(tokenise(f"ثم كتب زيد {THRONE} فتأمل ذلك")).tolist() == [False] * 3 + [True] * 12 + [False] * 2


@pytest.mark.parametrize("text", ["", "قال", "أشهد أن لا إله إلا الله", "فإن لم يكن له ولي زوجها القاضي"])
def test_prose_that_shares_a_few_common_words_is_not_masked(text):
    assert not quoted(tokenise(text)).any()


def test_the_index_has_every_sura_and_verse():
    index = load()
    assert (len(NAMES), len(index.sura_firsts), len(index.verse_firsts) - 1) == (114, 114, 6236)
    assert index.verse(len(index.stems) - 1) == (114, 6)


@pytest.mark.parametrize(
    ("quotation", "note"),
    [
        (THRONE, "Q 2:255 (البقرة)"),
        (f"و{THRONE}", "Q 2:255 (البقرة)"),
        ("قُلْ هُوَ اللَّهُ أَحَدٌ (1) اللَّهُ الصَّمَدُ", "Q 112:1-2 (الإخلاص)"),
        ("يَٰٓأَيُّهَا ٱلَّذِينَ ءَامَنُوا۟ ٱسْتَعِينُوا۟ بِٱلصَّبْرِ وَٱلصَّلَوٰةِ", "Q 2:153 (البقرة)"),
        ("يا أيها الذين آمنوا كتب عليكم الصيام", "Q 2:183 (البقرة)"),
        ("إن جاءكم فاسق بنبأ فتثبتوا أن تصيبوا قوما بجهالة", "Q 49:6 (الحجرات); the wording differs a little"),
        ("لم يلد ولم يولد", "Q 112:3 (الإخلاص)"),
        ("كل نفس ذائقة الموت", "Q 3:185 (آل عمران); also 21:35, 29:57"),
    ],
)
def test_a_quotation_gets_its_exact_span_and_its_verse(quotation, note):
    assert [one[:2] for one in found(f"كتب زيد قوله تعالى: {quotation}. انتهى كلامه")] == [(quotation, note)]


def test_a_text_that_is_searched_in_parts_gives_the_same_quotations(monkeypatch):
    text = f"ثم كتب زيد إلى عمرو في ذلك فقال له قوله تعالى {THRONE} فتأمل " * 20
    whole = found(text)
    monkeypatch.setattr(matching, "_SEEDS_AT_ONCE", 35)
    assert found(text) == whole
    assert len(whole) == 20


def test_a_refrain_names_only_some_of_its_places():
    assert found("قوله تعالى فبأي آلاء ربكما تكذبان")[0][1].endswith("and 22 more")


def test_cues_and_brackets_raise_the_confidence():
    frames = "كتب زيد {} انتهى", "كتب قوله تعالى {} انتهى", "كتب قوله تعالى «{}» انتهى"
    plain, cued, marked = (found(frame.format("فارجعنا نعمل صالحا"), least_confidence=0.05)[0][2] for frame in frames)
    assert plain < cued < marked


@pytest.mark.parametrize("text", ["زيد", "خرج زيد في سبيل الله ثم رجع إلى أهله", "وأشهد أن لا إله إلا الله وحده"])
def test_ordinary_prose_gets_no_suggestion(text):
    assert found(text) == []


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from([THRONE, "قل هو الله أحد", "يا", "و", "ء", "ﷺ", "الله الصمد", "{", "😀"]), max_size=12))
def test_findings_are_in_order_and_never_overlap(parts):
    text = " ".join(["زيد", *parts])
    spans = methods.get("quran").run({"texts": [Work.from_text(text, "text")]}).sections[0].shapes[1]
    edges = [edge for one in spans.findings for edge in (one.place.start, one.place.end)]
    assert edges == sorted(edges)
    assert len(spans.findings) >= parts.count(THRONE)
