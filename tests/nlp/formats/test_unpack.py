import pytest

from nlp.formats import limits, read, unpack
from tests.nlp.formats.files import docx, epub, page_xml, pages, refusal, zipped


def paths(data):
    return [source.path for source in unpack(data, "upload.zip")]


def test_members_keep_their_paths_and_clutter_is_skipped():
    clutter = [".DS_Store", "__MACOSX/a/._x", "a/Thumbs.db", "a/README.md", "a/0255Jahiz.yml", "a/~$b.docx", "a/"]
    upload = zipped(dict.fromkeys(["a/10.txt", "./a/2.txt", "..\\b\\c.txt", *clutter], "نص"))
    assert paths(upload) == ["a/2.txt", "a/10.txt", "b/c.txt"]


@pytest.mark.parametrize(
    "raw", ["الأدب".encode("cp720"), "الأدب".encode("cp1256"), "الأدب".encode(), "الا\u0654دب".encode()]
)
def test_arabic_names_from_windows_and_macos(raw):
    upload = zipped({"Q" * len(raw) + ".txt": "نص"}).replace(b"Q" * len(raw), raw)
    assert paths(upload) == ["الأدب.txt"]


@pytest.mark.parametrize(
    "data",
    ["نص".encode(), docx(""), zipped({"1.xml": page_xml("نص"), "1.jpg": "", "METS.xml": "<mets/>"})],
    ids=["text", "docx", "export"],
)
def test_one_document_is_one_source(data):
    assert [(source.path, source.data) for source in unpack(data, "upload")] == [("upload", data)]


def test_exports_in_folders_are_a_source_each():
    members = {"a/page/p10.xml": page_xml("عاشر"), "a/page/p2.xml": page_xml("ثان"), "b/1.xml": page_xml("آخر")}
    extras = {"a/alto/p2.xml": "<alto/>", "a/p2.jpg": "", "a/metadata.xml": "<m><title>كتاب</title></m>", "c.txt": "نص"}
    documents = {source.path: read(source.data, source.path) for source in unpack(zipped(members | extras), "all.zip")}
    assert list(documents) == ["a.zip", "b.zip", "c.txt"]
    assert pages(documents["a.zip"]) == [("", "1", "ثان"), ("", "2", "عاشر")]
    assert documents["a.zip"].metadata.title == "كتاب"


def test_a_bad_member_does_not_stop_the_others():
    deep = zipped({"x.zip": zipped({"y.zip": zipped({"z.txt": "نص"})})})
    upload = bytearray(zipped({"locked": "نص", "torn": "نص " * 50, "deep.zip": deep, "good": "نص"}))
    upload[upload.index(b"PK\1\2") + 8] |= 1
    upload[upload.index(b"torn") + 6] ^= 0xFF
    problems = {source.path: str(source.problem) for source in unpack(bytes(upload), "upload.zip")}
    assert problems["good"] == "None"
    assert "password" in problems["locked"]
    assert "damaged" in problems["torn"]
    assert "inside too many" in problems["deep/x/y.zip"]


@pytest.mark.parametrize(
    ("limit", "cause"), [("MAX_MEMBERS", "files"), ("MAX_UNPACKED_BYTES", "unpacks"), ("MAX_FILE_BYTES", "larger")]
)
def test_limits_refuse_before_unpacking(monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 2)
    source = next(unpack(zipped(dict.fromkeys("abc", "نص")), "upload.zip"))
    assert cause in str(source.problem)
    assert not source.data


def test_reading_a_zip_needs_exactly_one_text():
    assert read(zipped({"a.txt": "باب العلم"}), "a.zip").text == "باب العلم"
    assert "2 separate files" in refusal(zipped({"a": "نص", "b": "نص"}))
    assert "no texts" in refusal(zipped({".DS_Store": ""}))


def test_the_parts_of_one_document_share_the_limit_on_tags(monkeypatch):
    monkeypatch.setattr(limits, "MAX_XML_TAGS", 100)
    assert "100 tags" in refusal(epub(dict.fromkeys("abc", "<p>نص</p>" * 15)))


@pytest.mark.parametrize("mark", ["<pb n='1'/>نص", "<head>باب</head>", "<note>حاشية</note>"])
def test_pages_headings_and_notes_are_limited(monkeypatch, mark):
    monkeypatch.setattr(limits, "MAX_LANDMARKS", 3)
    assert "pages, headings and notes" in refusal(f"<TEI><text><body>{mark * 4}</body></text></TEI>")


def test_words_are_counted_exactly_across_stretches(monkeypatch):
    monkeypatch.setattr(limits, "MAX_WORDS", 100)
    monkeypatch.setattr(limits, "_COUNTED_AT_ONCE", 37)
    assert read("قَالَ   ".encode() * 100, "").text
    assert "100 words" in refusal("قَالَ،" * 101)
