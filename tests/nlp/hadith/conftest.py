import random

import pytest

CHAIN = "حدثنا قتيبة بن سعيد قال حدثنا الليث عن نافع عن ابن عمر قال "
_WORDS = {
    "sea": "السفينة البحر الموج الساحل الشراع الملاح الحوت الغرق المرسى الزورق اللؤلؤ الغواص الجزيرة الخليج",
    "desert": "الناقة الرمل الصحراء القافلة الخيمة السراب البعير الكثيب الواحة البادية الراعي الفلاة الهودج الزمام",
    "town": "السوق الدكان التاجر الدرهم الميزان الزقاق الحانوت الصيرفي الخباز الحداد النجار السور القصر الحمام",
}


@pytest.fixture(scope="session")
def lessons():
    """Texts on three subjects that the six books' scheme does not have, and their topics."""
    rng = random.Random(0)
    topics = [*_WORDS] * 30
    return [" ".join(rng.sample(_WORDS[topic].split(), 3)) for topic in topics], topics


@pytest.fixture(scope="session")
def chain():
    return CHAIN
