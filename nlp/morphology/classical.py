"""Model-labelled training words: the frequent classical forms that the treebanks' news text lacks."""

from collections.abc import Iterator

from nlp.morphology.tags import Labels
from nlp.morphology.word_lists import CLASSES, ENDINGS, PRONOUNS

_VERBS = {
    ("past", "3", "singular"): "قال قالت كان كانت صلى رضي تعالى روى ذكر جعل أراد صار زعم أتى رأى جاء مات توفي سمع سأل "
    "خرج دخل أخذ وجب ثبت قيل جاز صح قرأ أنشد حكى بلغ وقع ذهب أخرج كتب بعث نزل قتل وجد شاء عز جل تبارك",
    ("past", "3", "plural"): "قالوا كانوا ذكروا زعموا جعلوا اختلفوا أجمعوا آمنوا كفروا خرجوا أرادوا علموا",
    ("past", "1", "singular"): "قلت سمعت رأيت سألت كنت وجدت قرأت أردت",
    ("past", "1", "plural"): "قلنا ذكرنا كنا قدمنا وجدنا رأينا علمنا روينا أردنا وصفنا",
    ("past", "2", "singular"): "شئت",
    ("past", "2", "plural"): "قلتم كنتم زعمتم ذكرتم علمتم",
    ("present", "1", "singular"): "أقول أدري أرى أظن أشهد أعوذ أريد",
    ("present", "1", "plural"): "نقول نذكر نعلم نرى نسلم نريد نجد نعرف نبين نسأل",
    ("present", "2", "singular"): "تقول ترى تدري",
    ("present", "2", "plural"): "تقولون تعلمون تعملون ترون",
    ("present", "3", "singular"): "يقول يقال يكون يعني يجوز ينبغي يصح يروى يلزم يخلو",
    ("present", "3", "plural"): "يقولون يعلمون يزعمون يرون",
    ("imperative", "2", "singular"): "اعلم قل انظر افهم خذ اجعل دع اذهب اغفر",
    ("imperative", "2", "plural"): "اعلموا اتقوا قولوا انظروا خذوا",
}
_PAST_WITH_PRONOUN = {
    "1": "حدثنا حدثني أخبرنا أخبرني أنبأنا أنشدنا أنشدني بلغني بلغنا",
    "3": "رحمه رواه أخرجه ذكره قاله جعله سأله أتاه قتله حدثه أخبره",
}
_NOUNS = "الله بن ابن أبو أبي أبا عبد رسول النبي محمد أحمد عمر عمرو زيد عباس مالك سفيان يحيى الحسن الشيخ باب فصل قول"
_PARTICLES = "يا إلا إنما كذا هكذا كذلك أيها بلى لعل ليت أما إذ ثم أو بل حتى لو لولا لا لم لن قد هل"


def words() -> Iterator[tuple[str, Labels]]:
    for word, labels in _bare():
        yield word, labels
        yield f"و{word}", {**labels, "conjunction": "yes"}
        if labels["part"] != "noun" and word != "لم":
            yield f"ف{word}", {**labels, "conjunction": "yes"}


def _bare() -> Iterator[tuple[str, Labels]]:
    for (tense, person, number), verbs in _VERBS.items():
        for verb in verbs.split():
            yield verb, {"part": "verb", "tense": tense, "person": person, "number": number}
    for pronoun, verbs in _PAST_WITH_PRONOUN.items():
        for verb in verbs.split():
            yield verb, {"part": "verb", "tense": "past", "person": "3", "number": "singular", "pronoun": pronoun}
    for noun in _NOUNS.split():
        yield noun, {"part": "noun", "number": "singular"}
    for particle in _PARTICLES.split():
        yield particle, {"part": "other"}
    for person, endings in ENDINGS.items():
        for pronoun in PRONOUNS[person].split():
            yield pronoun, {"part": "other", "pronoun": person}
        for ending in endings.split():
            for noun in ("قول", "نفس", "قلب", "رب"):
                yield noun + ending, {"part": "noun", "number": "singular", "pronoun": person}
    for word in CLASSES["preposition"].split():
        attached = [person for person, endings in ENDINGS.items() if word.endswith(tuple(endings.split()))]
        yield word, {"part": "other", "pronoun": attached[0] if attached and word != "في" else ""}
