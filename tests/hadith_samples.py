"""Small sheets and a small corpus of reports, for the site's tests."""

import csv
import io
import random
import zipfile

CHAIN = "حدثنا مسدد قال حدثنا يحيى عن شعبة عن قتادة عن أنس قال"
OTHER_CHAIN = "حدثنا محمد بن بشار قال حدثنا غندر عن شعبة عن قتادة عن أنس قال"
FASTING = "قال رسول الله صلى الله عليه وسلم تسحروا فإن في السحور بركة ومن صام رمضان إيمانا واحتسابا غفر له"
FASTING_RETOLD = "قال النبي صلى الله عليه وسلم تسحروا فإن في السحور بركة ومن صام رمضان احتسابا غفر له ذنبه"
WASHING = "كان النبي صلى الله عليه وسلم يتوضأ بالمد ويغتسل من الجنابة بالصاع ويمسح على الخفين"
SELLING = "نهى رسول الله صلى الله عليه وسلم عن بيع الثمار حتى يبدو صلاحها نهى البائع والمبتاع"
REFERRING = "وحدثناه زهير بن حرب حدثنا جرير عن الأعمش بهذا الإسناد مثله"

SHEET = [
    ["My reports", "", "", ""],
    ["id", "text", "note", "grade"],
    ["7", f"{CHAIN} {FASTING_RETOLD}", "first\nof two lines", "صحيح"],
    ["8-9", f"{OTHER_CHAIN} {WASHING}", "", ""],
    ["10", "to be typed", "lost leaf", ""],
    ["", "", "", ""],
    ["7", SELLING, "no chain", ""],
    ["١٠أ", f"{OTHER_CHAIN} {FASTING}", " spaced ", ""],
]

_WORDS = {
    "Fasts": "صام رمضان السحور أفطر الهلال عاشوراء الصائم شعبان الوصال التمر الفجر القضاء".split(),
    "Trade": "البيع الدينار الدرهم الربا السوق اشترى السلعة الثمن الخيار الكيل التاجر السلف".split(),
}


def as_csv(rows):
    file = io.StringIO()
    csv.writer(file).writerows(rows)
    return file.getvalue().encode()


def as_xlsx(rows, tab=None):
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file) as book:
        sheet = book.add_worksheet(tab)
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return file.getvalue()


def labelled(count=25):
    """Rows of a sheet with a topic column, whose two topics have no word in common."""
    chance = random.Random(0)
    rows = [(topic, " ".join(chance.sample(words, 3))) for topic, words in _WORDS.items() for _ in range(count)]
    letters = "بتثجحخدذرزسشصضطظعغفقكلمن"

    def rare_words():
        return " ".join("".join(chance.choices(letters, k=5)) for _ in range(3))

    return [["text", "topic"], *([f"{CHAIN} {matn} {rare_words()}", topic] for topic, matn in rows)]


def _chapter(arabic, english, reports):
    header = "Chapter_Arabic Chapter_English Hadith_number Arabic_Hadith Arabic_Isnad English_Hadith Arabic_Grade"
    rows = (
        [arabic, english, number, f"{chain} {matn}".strip(), chain, translation, "صحيح"]
        for number, chain, matn, translation in reports
    )
    return as_csv([header.split(), *rows])


CORPUS = {
    "Bukhari/Chapter4.csv": _chapter("كتاب الوضوء", "Ablutions", [("201", CHAIN, WASHING, "He used to wash.")]),
    "Bukhari/Chapter30.csv": _chapter(
        "كتاب الصوم",
        "Fasting",
        [
            ("1923", CHAIN, FASTING, "Take the meal before dawn."),
            ("1923", CHAIN, "لا تصوموا حتى تروا الهلال ولا تفطروا حتى تروه في رمضان", ""),
            ("1925-1926", CHAIN, "كان يصوم يوم عاشوراء قبل رمضان", ""),
            ("1927", "", "", "Only the English survives."),
        ],
    ),
    "Muslim/Chapter13.csv": _chapter("كتاب الصيام", "Fasting", [("2549", OTHER_CHAIN, FASTING, "")]),
}
_EXTRAS = {"Nesai/Chapter22.csv": _chapter("كتاب الصيام", "Fasting", [("2100", "", REFERRING, "")])}


def corpus_zip(names=tuple(CORPUS)):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name in names:
            archive.writestr(f"LK-Hadith-Corpus-main/{name}", (CORPUS | _EXTRAS)[name])
    return file.getvalue()
