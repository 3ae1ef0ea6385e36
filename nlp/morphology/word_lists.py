"""The closed classes of classical Arabic. A form that is ambiguous without vowels counts for each of its classes."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from nlp.text import Tokens, tokenise

ENDINGS = {"1": "ي نا", "2": "ك كما كم كن", "3": "ه ها هما هم هن"}
PRONOUNS = {
    "1": "أنا نحن إياي إيانا",
    "2": "أنت أنتما أنتم أنتن إياك إياكم",
    "3": "هو هي هما هم هن إياه إياها إياهما إياهم",
}
# A word with a hyphen takes the pronoun endings, and one with a plus the article and a preposition.
CLASSES = {
    "conjunction": "ثم أو أم بل لكن لكن- حتى إما أما إذ إذا إذن لأن لأن- كي لكي لئلا لو لولا بينما كلما حيث لما",
    "preposition": "من منه منها منهم منهما منك منكم مني منا مما ممن إلى إليه إليها إليهم إليهما إليك إليكم إلينا "
    "عن عنه عنها عنهم عنهما عنك عنكم عني عنا عما عمن على عليه عليها عليهم عليهما عليك عليكم علينا "
    "في فيه فيها فيهم فيهما فيك فيكم فينا فيما فيمن به بها بهم بهما بك بكم بي بنا له لها لهم لهما لك لكم لي لنا منذ مذ",
    "adverb": "قبل قبل- بعد بعد- عند عند- بين بين- فوق فوق- تحت تحت- أمام- خلف- وراء وراء- حول حول- دون دون- مع مع- "
    "لدى لدن حين حينئذ يومئذ يوم اليوم ليلة أمس غدا الآن أبدا قط دائما أحيانا تارة ساعة ليلا نهارا صباحا مساء "
    "هنا هاهنا ههنا هناك هنالك ثمة حيث نحو تلقاء إزاء أثناء",
    "quantifier": "كل كل+ كل- جميع جميع+ جميع- جميعا بعض بعض+ بعض- كافة سائر+ معظم أغلب أكثر- كثير+ كثيرا كثيرة "
    "قليل+ قليلا قليلة كلتا كلاهما كليهما أجمعين أجمعون عامة عدة بضع بضعة",
    "modal": "نعم نعمت بئس بئست بئسما حبذا ساء عسى كاد يكاد تكاد أوشك يوشك ينبغي يجب يجوز يمكن",
    "numeral": "واحد+ واحدة+ اثنان اثنين+ اثنتان اثنتين اثنا اثني ثلاث+ ثلاثة+ أربع+ أربعة+ خمس+ خمسة+ ست ستة+ "
    "سبع+ سبعة+ ثمان ثماني ثمانية+ تسع تسعة+ عشر+ عشرة+ عشرون عشرين+ ثلاثون ثلاثين+ أربعون أربعين+ خمسون خمسين+ "
    "ستون ستين+ سبعون سبعين+ ثمانون ثمانين+ تسعون تسعين+ مائة+ مئة+ مائتين مائتان ثلاثمائة أربعمائة خمسمائة "
    "ستمائة سبعمائة ثمانمائة تسعمائة ألف+ آلاف أول+ الأولى أولا ثاني+ ثانية+ ثانيا ثالث+ ثالثة+ ثالثا رابع+ رابعة+ "
    "خامس+ خامسة+ سادس+ سادسة+ سابع+ سابعة+ ثامن+ ثامنة+ تاسع+ تاسعة+ عاشر+ عاشرة+",
    "negation": "لا ما لم لن ليس ليست لست لسنا ليسوا بلا غير",
    "question": "هل كيف أين متى ماذا لماذا أليس ألم أفلا أيان أرأيت أترى",
    "assurance": "قد لقد إن إن- إنما لعمري لابد لاشك",
    "comparative": "أكثر+ أقل+ أكبر+ أصغر+ أعظم+ أحسن+ أفضل+ أشد+ أقوى+ أضعف+ أقرب+ أبعد+ أولى أعلى+ أدنى+ أسفل+ أصح+ "
    "أظهر+ أشهر+ أشبه أحق أعم+ أخص+ أتم أكمل+ أبلغ أسرع أطول+ أقصر+ أخف أثقل أسهل أيسر أصعب أشرف+ أقبح أنفع أجود أوضح",
    "foreign": "إبراهيم إسماعيل إسحاق يعقوب يوسف موسى عيسى هارون داود سليمان يونس أيوب إدريس زكريا مريم إسرائيل "
    "جبريل جبرائيل ميكائيل إسرافيل إبليس فرعون هامان قارون نمرود يأجوج مأجوج أرسطو أرسطاطاليس أرسطوطاليس أفلاطون "
    "سقراط أبقراط بقراط جالينوس بطليموس بطلميوس أقليدس فيثاغورس فرفوريوس الإسكندر كسرى قيصر هرقل أردشير أنوشروان "
    "سابور بهرام رستم يزدجرد زرادشت بزرجمهر سيبويه خراسان نيسابور أصبهان أصفهان سمرقند أذربيجان طبرستان سجستان "
    "القسطنطينية الإسكندرية توراة+ إنجيل+ هيولى+ أسطقس+ أسطقسات+ فلسفة+ فيلسوف+ موسيقى+ أسطرلاب+ كيمياء+ قانون+ "
    "ديوان+ ديباج+ إستبرق+ فرسخ+ دهقان+ زنديق+ بطريق+ أسقف+ ترياق+",
}


def forms(entries: str) -> list[str]:
    """The listed words, with their endings or articles, and each also after waw and fa."""
    words = []
    for entry in entries.split():
        if entry.endswith("-"):
            words += [entry[:-1] + ending for endings in ENDINGS.values() for ending in endings.split()]
        elif entry.endswith("+"):
            words += [start + entry[:-1] for start in ("", "ال", "بال", "لل", "ب", "ل")]
        else:
            words.append(entry)
    return [start + word for word in words for start in ("", "و", "ف")]


@cache
def _table() -> tuple[NDArray[np.uint64], NDArray[np.bool_]]:
    members = [tokenise(" ".join(forms(entries))).keys for entries in CLASSES.values()]
    keys = np.unique(np.concatenate(members))
    return keys, np.column_stack([np.isin(keys, own) for own in members])


def classes(tokens: Tokens) -> dict[str, NDArray[np.bool_]]:
    """For each closed class, which words belong to it."""
    keys, table = _table()
    at = np.searchsorted(keys, tokens.keys).clip(max=len(keys) - 1)
    return dict(zip(CLASSES, (table[at] & (keys[at] == tokens.keys)[:, None]).T, strict=True))
