"""The suras' names, and references to them."""

from nlp.messages import Message, _
from nlp.reuse.quran.index import Index

_NAMES = """الفاتحة البقرة آل_عمران النساء المائدة الأنعام الأعراف الأنفال التوبة يونس
هود يوسف الرعد إبراهيم الحجر النحل الإسراء الكهف مريم طه
الأنبياء الحج المؤمنون النور الفرقان الشعراء النمل القصص العنكبوت الروم
لقمان السجدة الأحزاب سبأ فاطر يس الصافات ص الزمر غافر
فصلت الشورى الزخرف الدخان الجاثية الأحقاف محمد الفتح الحجرات ق
الذاريات الطور النجم القمر الرحمن الواقعة الحديد المجادلة الحشر الممتحنة
الصف الجمعة المنافقون التغابن الطلاق التحريم الملك القلم الحاقة المعارج
نوح الجن المزمل المدثر القيامة الإنسان المرسلات النبأ النازعات عبس
التكوير الانفطار المطففين الانشقاق البروج الطارق الأعلى الغاشية الفجر البلد
الشمس الليل الضحى الشرح التين العلق القدر البينة الزلزلة العاديات
القارعة التكاثر العصر الهمزة الفيل قريش الماعون الكوثر الكافرون النصر
المسد الإخلاص الفلق الناس"""
NAMES = [name.replace("_", " ") for name in _NAMES.split()]
OTHERS_NAMED = 8


def reference(index: Index, first: int, last: int) -> str:
    """Such as `2:255`, `112:1-4` or `113:5-114:2`, in the Cairo edition's numbering."""
    (sura, verse), (last_sura, last_verse) = index.verse(first), index.verse(last - 1)
    if sura != last_sura:
        return f"{sura}:{verse}-{last_sura}:{last_verse}"
    return f"{sura}:{verse}" if verse == last_verse else f"{sura}:{verse}-{last_verse}"


def citation(index: Index, sources: list[tuple[int, int]]) -> Message:
    """The first source with its sura's name, then the other places that have the same wording."""
    first, *others = dict.fromkeys(reference(index, *source) for source in sources)
    cited = _("Q %(verses)s (%(sura)s)", verses=first, sura=NAMES[index.verse(sources[0][0])[0] - 1])
    places = ", ".join(others[:OTHERS_NAMED])
    if len(others) > OTHERS_NAMED:
        more = len(others) - OTHERS_NAMED
        return _("%(cited)s; also %(places)s and %(more)s more", cited=cited, places=places, more=more)
    return _("%(cited)s; also %(places)s", cited=cited, places=places) if others else cited
