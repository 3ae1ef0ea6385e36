from nlp.formats import read
from tests.nlp.formats.files import asides, epub, headings, pages, read_text, refusal


def test_blocks_part_words_and_inline_tags_do_not():
    document = read_text(
        "<html><head><title>عنوان</title><style>p{}</style></head><nav>الرئيسية</nav><h2>باب</h2>"
        "<p>ال<b>عل</b>م\nنور<br>سطر&nbsp;آخر<script>x</script><table><tr><td>صدر<td>عجز</table></body></html>ذيل"
    )
    assert document.text == "باب\nالعلم نور\nسطر آخر\nصدر عجز\nذيل"
    assert headings(document) == [(2, "باب")]
    assert asides(document, "front-matter") == ["الرئيسية"]


def test_html_in_windows_1256():
    assert read("<html><p>باب العلم وفضله</p></html>".encode("cp1256"), "").text == "باب العلم وفضله"


def test_a_linked_note_takes_the_place_of_its_call():
    document = read_text(
        "<p>قال<a href='#n1' id='c1'><sup>1</sup></a> الشيخ س<sup>2</sup></p><p>\t<a id='n1' href='#c1'>1</a> حاشية</p>"
    )
    assert document.text == "قال الشيخ س2"
    assert [(aside.at, aside.text) for aside in document.asides] == [(3, "1 حاشية")]


def test_deep_html_is_read_whole_or_refused():
    assert read_text("<html>" + "<font>نص " * 500).text == " ".join(["نص"] * 500)
    assert "too deeply" in refusal("<html>" + "<div>نص " * 3000)


def test_shamela_export():
    def sheet(number, body):
        head = f"<span class='PartName'>الكتاب - جـ ٢</span><span class='PageNumber'>(ص: {number})</span>"
        return f"<div class='PageText'><div class='PageHead'>{head}<hr/></div>{body}</div>"

    document = read_text(
        "<html><body><div class='PageText'><p>الكتاب: الكافية<p>المؤلف: ابن الحاجب (ت ٦٤٦ هـ)</div>"
        + sheet(
            "١١",
            "&#8204;<span class='title'>&#8204;الفاعل</span>ية</p>(1) قال <sup><font>(1)</font></sup> في (7) من"
            "<hr width='95'><div class='footnote'>(1) حاشية</p>تتمتها</div>",
        )
        + sheet("١٢", "كتابه")
    )
    assert document.text == "الفاعلية\n(1) قال في (7) من كتابه"
    assert [page[:2] for page in pages(document)] == [("2", "11"), ("2", "12")]
    assert asides(document, "footnote") == ["(1) حاشية تتمتها"]
    assert [aside.at for aside in document.asides if aside.kind == "running-head"] == [0, document.pages[1].start]
    assert (document.metadata.title, document.metadata.author, document.metadata.died) == ("الكافية", "ابن الحاجب", 646)


def test_epub_follows_its_spine_and_finds_notes_in_other_files():
    chapters = {
        "title.xhtml": "<p>دار النشر</p>",
        "z.xhtml": "<p><span epub:type='pagebreak' title='9'/>أول<a epub:type='noteref' href='a.xhtml#n'>*</a> قول</p>",
        "a.xhtml": "<p>ثان</p><aside id='n' epub:type='footnote'>حاشية</aside>",
    }
    document = read(epub(chapters, guide="<reference type='title-page' href='title.xhtml'/>"), "")
    assert pages(document) == [("", "9", "أول قول\nثان")]
    assert [(aside.at, aside.text) for aside in document.asides] == [(0, "دار النشر"), (3, "حاشية")]
    assert document.metadata.author == "المؤلف"


def test_shamelas_epub():
    page = (
        "<div id='book-container'>قال (1) الشيخ<span class='footnote-hr'>&#160;</span>"
        "<span class='footnote'>(1) حاشية</span></div><hr/><div class='center'>الجزء: 3 ¦ الصفحة: 40</div>"
    )
    document = read(epub({"info.xhtml": "<p>الكتاب: الأم</p><p>المؤلف: الشافعي</p>", "P1.xhtml": page}), "")
    assert pages(document) == [("3", "40", "قال الشيخ")]
    assert (document.metadata.author, asides(document, "footnote")) == ("الشافعي", ["(1) حاشية"])


def test_a_locked_epub_is_refused():
    lock = {"META-INF/encryption.xml": "<e><CipherReference URI='book/a.xhtml'/></e>"}
    assert "DRM" in refusal(epub({"a.xhtml": "نص"}, lock))


def test_a_fragment_without_a_head_is_html():
    assert read_text("أول<br>ثان<br>ثالث<br>").text == "أول\nثان\nثالث"
