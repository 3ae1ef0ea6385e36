import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp.morphology import train, treebanks
from nlp.morphology.tagger import tag
from nlp.morphology.word_lists import classes
from nlp.text import tokenise

TREEBANK = """# sent_id 1
1\tوَ\t_\tCONJ\t_\t_
2\tكَتَبُوا\t_\tVERB\t_\tAspect=Perf|Number=Plur|Person=3
3\tلِ\t_\tADP\t_\t_
4\tاَلأَمِيرِ\t_\tNOUN\t_\tNumber=Sing
5\tبِ\t_\tADP\t_\t_
6\tحَاجَةِ\t_\tNOUN\t_\tNumber=Sing
7\tهِم\t_\tPRON\t_\tCase=Gen|Person=3
8\tإِلَى\t_\tADP\t_\t_
9\tكَ\t_\tPRON\t_\tCase=Gen|Person=2
10\t.\t_\tPUNCT\t_\t_
"""


@pytest.mark.parametrize(
    ("text", "word", "labels"),
    [
        ("ثم وقالوا له", 1, {"part": "verb", "tense": "past", "person": "3", "number": "plural", "conjunction": "yes"}),
        ("ونحن نقول إن", 1, {"part": "verb", "tense": "present", "person": "1", "number": "plural"}),
        ("في المدينة الكبيرة", 2, {"part": "adjective", "number": "singular"}),
        ("جاء بِكِتَابِهَا إلى", 1, {"part": "noun", "number": "singular", "preposition": "yes", "pronoun": "3"}),
        ("سلام عليكم", 1, {"part": "other", "pronoun": "2"}),
    ],
)
def test_a_word_is_tagged_with_its_particles_on(text, word, labels):
    assert tag(tokenise(text)).labels(word) == labels


def test_ta_marbuta_is_no_pronoun():
    assert tag(tokenise("في كتابة الخط وفي كتابه الأول")).are("pronoun", "3").tolist() == [0, 0, 0, 0, 1, 0]


def test_lemmas_lose_particles_but_the_name_of_god_keeps_its_article():
    lemmas = tag(tokenise("هذا كتاب في الكتاب وبالكتاب من كتابهم عند الله له")).lemmas
    assert lemmas[1] == lemmas[3] == lemmas[4] == lemmas[6]
    assert lemmas[8] != lemmas[9]


def test_closed_classes_take_conjunctions_and_endings():
    found = classes(tokenise("وكلهم فبعدها والثالث كلب"))
    assert [[name for name, flags in found.items() if flags[word]] for word in range(4)] == [
        ["quantifier"],
        ["adverb"],
        ["numeral"],
        [],
    ]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("والبهةمكءَ ﷺ😀", max_size=30))
def test_every_word_gets_tags_and_a_lemma(text):
    tokens = tokenise(text)
    tags = tag(tokens)
    assert len(tags.codes) == len(tags.lemmas) == len(tokens)
    assert tags.lemmas.all()


def test_a_treebank_is_read_as_written_words_and_can_be_learnt(tmp_path):
    (tmp_path / "tiny.conllu").write_text(TREEBANK, encoding="utf-8")
    words = list(treebanks.read(tmp_path / "tiny.conllu"))
    assert [word for word, _ in words] == ["وكتبوا", "للأمير", "بحاجتهم", "إليك"]
    assert [(labels["part"], labels["preposition"], labels["pronoun"]) for _, labels in words[2:]] == [
        ("noun", "yes", "3"),
        ("other", "", "2"),
    ]
    assert {right for right, _, _ in train.accuracy(train.fit(words * 20), words).values()} == {1}
