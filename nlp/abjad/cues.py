"""The words that stand around numerals, in their normal forms."""

from nlp.messages import Message, _
from nlp.text import normalise


def forms(words: str, prefixes: str = "") -> frozenset[str]:
    """The words, bare and after each of the prefixes."""
    return frozenset(prefix + word for word in normalise(words).split() for prefix in ("", *prefixes.split()))


Unit = tuple[int, Message]
"""Its sexagesimal rank (0 for whole units, 1 for minutes) and its name."""

DEGREES = _("degrees")
PARTS = _("parts")
_UNITS: list[tuple[str, int, Message]] = [
    ("درجة درجات درج درجا", 0, DEGREES),
    ("جزءا جزء أجزاء جزأ جزوا جزؤا جزئا اجزا", 0, PARTS),
    ("زمانا أزمان", 0, _("time-degrees")),
    ("يوما أيام", 0, _("days")),
    ("ساعة ساعات", 0, _("hours")),
    ("إصبعا أصابع", 0, _("digits")),
    ("دقيقة دقائق", 1, _("minutes")),
    ("ثانية ثوان ثواني", 2, _("seconds")),
    ("ثالثة ثوالث", 3, _("thirds")),
    ("رابعة روابع", 4, _("fourths")),
    ("خامسة خوامس", 5, _("fifths")),
    ("سادسة سوادس", 6, _("sixths")),
    ("سابعة سوابع", 7, _("sevenths")),
    ("ثامنة ثوامن", 8, _("eighths")),
]
UNITS: dict[str, Unit] = {word: (rank, name) for words, rank, name in _UNITS for word in forms(words)}

COUNTED = forms(
    "سنة سنين شهرا أشهر شهور ليلة مرة مرات ميلا أميال فرسخا فراسخ ذراعا أذرع قدما أقدام كوكبا كواكب برجا بروج "
    "قرانا فصلا فصول بابا أبواب شكلا قسما أقسام ضعفا مثقالا دورة حرفا بيتا سطرا ورقة"
)

_SIGNS = [
    ("الحمل", _("Aries")),
    ("الثور", _("Taurus")),
    ("الجوزاء الجوزا التوأمين", _("Gemini")),
    ("السرطان", _("Cancer")),
    ("الأسد", _("Leo")),
    ("السنبلة العذراء", _("Virgo")),
    ("الميزان", _("Libra")),
    ("العقرب", _("Scorpio")),
    ("القوس الرامي", _("Sagittarius")),
    ("الجدي", _("Capricorn")),
    ("الدلو", _("Aquarius")),
    ("الحوت السمكتين", _("Pisces")),
]
SIGN_NAMES = [name for _words, name in _SIGNS]
SIGNS = {word: index for index, (words, _name) in enumerate(_SIGNS) for word in forms(words)}

FIGURES = forms(
    "خط خطا خطي خطوط قوس قوسا قوسي قسي زاوية زاويتا زاويتي زوايا نقطة نقطتا نقطتي نقط علامة علامتا علامتي علامات "
    "مثلث مثلثا مثلثي دائرة دائرتا دائرتي دوائر سطح سطحا سطحي ضلع ضلعا ضلعي أضلاع قاعدة قاعدتي مركز مركزي مركزها "
    "مركزه عمود عمودي قطر قطري قطرها وتر وتري مربع مربعي قطعة قطاع مخروط كرة قطب قطبي محور مجسم نصل",
    "و ف ل ب ك ول فل",
)
"""Nouns after which letters name the points of a diagram."""

COORDINATES = forms("الطول العرض طولها عرضها طوله عرضه طول عرض الميل الارتفاع", "و ف")
NUMBERED = forms(
    "كلمة برهان شكل الشكل باب الباب فصل الفصل مقالة المقالة مسألة المسألة النوع الجدول السطر", "و ف ب فب وب"
)
"""Nouns after which a numeral is the number of a chapter or a proposition."""
SERIES = forms("أعداد الأعداد السطر سطر", "و ف ك")
NUMBER = forms("عدد العدد سنة", "و ف ل ك")
RECKONING = forms(
    "أكثر أقل نحو قريب قريبا اقسم اقسمه اقسمها يقسم تقسمه قسمناه اضرب اضربه اضربها يضرب تضربه ضربناه "
    "انقصه انقصها زده زدها",
    "و ف",
)
PREPOSITIONS = forms("من على في")
"""A number follows a word of reckoning and one of these, as in أكثر من قف."""
