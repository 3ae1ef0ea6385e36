import io
import zipfile

import pytest

from nlp.hadith.corpus import SOURCE, Grade, read_corpus
from nlp.messages import InputError

HEADER = "Chapter_Arabic,Hadith_number,Arabic_Hadith,Arabic_Isnad,English_Hadith,English_Grade,Arabic_Grade\n"
FILES = {
    "lk/Muslim/Chapter10.csv": HEADER + "كتاب الصيام,8 - 9,حدثنا مالك قال تسحروا,nan,nan,nan, \n",
    "lk/Muslim/Chapter2.csv": HEADER
    + "كتاب الطهارة,7.0,حَدَّثَنَا مالك، قال توضؤوا,حدثنا مالك قال,Wash,Sahih,صحيح\nكتاب الطهارة,8,nan,nan,x,nan,nan\n",
    "lk/Bukhari/Chapter1.csv": "a,b\n1,2\n",
    "lk/README.md": "The corpus",
}


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def test_chapters_come_in_order_with_their_reports():
    (muslim,) = read_corpus(zipped(FILES)).collections
    assert [(chapter.number, chapter.topic) for chapter in muslim.chapters] == [
        ("2", "purification"),
        ("10", "fasting"),
    ]
    (first,), (second,) = (chapter.reports for chapter in muslim.chapters)
    assert (first.number, first.text[first.matn_start :], first.english) == ("7", "توضؤوا", "Wash")
    assert first.grade == Grade("Sahih", "صحيح", SOURCE)
    assert (second.number, second.matn_start, second.english, second.grade) == ("8-9", None, "", None)


def test_what_cannot_be_read_is_listed():
    assert [str(one.message) for one in read_corpus(zipped(FILES)).unread] == [
        "Bukhari/Chapter1.csv: The column Chapter_Arabic is missing.",
        "Muslim/Chapter2.csv, row 3: The row has no Arabic text.",
    ]


def test_a_folder_reads_as_its_zip(tmp_path):
    zipfile.ZipFile(io.BytesIO(zipped(FILES))).extractall(tmp_path)
    assert read_corpus(tmp_path) == read_corpus(zipped(FILES))


@pytest.mark.parametrize("data", [b"text", zipped({"a.csv": "a"})], ids=["no zip", "another zip"])
def test_anything_else_is_refused(data):
    with pytest.raises(InputError, match="LK Hadith Corpus"):
        read_corpus(data)
