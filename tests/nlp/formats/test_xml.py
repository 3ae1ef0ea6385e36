import pytest

from nlp.formats import read
from tests.nlp.formats.files import asides, headings, page_xml, pages, read_text, refusal, zipped


def tei(body, header="", doctype=""):
    return f"{doctype}<TEI xmlns='http://www.tei-c.org/ns/1.0'><teiHeader>{header}</teiHeader><text>{body}</text></TEI>"


@pytest.mark.parametrize(
    ("body", "text", "set_aside"),
    [
        ("قال<lb/>الشي\n <lb break='no'/>\nخ ب<name>مصر</name>", "قال الشيخ بمصر", []),
        ("و<app>\n<rdg>ذكر</rdg>\n<lem>قال</lem>\n</app>ه", "وقاله", ["ذكر"]),
        ("<app><rdg>قال</rdg><rdg>ذكر</rdg></app>", "قال", ["ذكر"]),
        ("<app><rdgGrp><lem>قال</lem><rdg>ذكر</rdg></rdgGrp></app>", "قال", ["ذكر"]),
        ("<choice><sic>فال</sic><corr>قال</corr></choice>", "قال", ["فال"]),
        ("<choice><reg>الصلاة</reg><orig>الصلوة</orig></choice>", "الصلوة", ["الصلاة"]),
        ("<subst>\n<del>كتب</del>\n<add>قال</add></subst> هو", "قال هو", ["كتب"]),
        ("قال<note><p>حاشية</p></note> هو<fw>ترويسة</fw>", "قال هو", ["حاشية", "ترويسة"]),
        ("<l><seg>صدر</seg><seg>عجز</seg></l><l>أول<caesura/>ثان</l>", "صدر عجز\nأول ثان", []),
        ("<front><titlePage>طبع</titlePage><div type='preface'>خطبة</div></front>", "خطبة", ["طبع"]),
    ],
)
def test_tei_reading_text(body, text, set_aside):
    document = read_text(tei(body))
    assert (document.text, [aside.text for aside in document.asides]) == (text, set_aside)


def test_tei_structure_and_metadata():
    document = read_text(
        tei(
            "<div type='volume' n='2'><pb ed='print' n='5'/><div><head>باب</head><p>قال<pb ed='web' n='1'/>هو"
            "<pb ed='print' n='6'/>كذا</p></div></div>",
            "<titleStmt><title>Risala</title><title>رسالة</title></titleStmt>"
            "<msIdentifier><repository>BnF</repository><idno>Arabe 5</idno></msIdentifier>",
        )
    )
    assert pages(document) == [("2", "5", "باب\nقال هو"), ("2", "6", "كذا")]
    assert headings(document) == [(2, "باب")]
    assert (document.metadata.title, document.metadata.shelfmark) == ("رسالة", "BnF, Arabe 5")


def test_entities_are_neither_expanded_nor_fetched(tmp_path):
    (tmp_path / "other.txt").write_text("دخيل")
    for value in ("'دخيل'", f"SYSTEM '{(tmp_path / 'other.txt').as_uri()}'"):
        assert "&x;" in refusal(tei("نص &x;", doctype=f"<!DOCTYPE TEI [<!ENTITY x {value}>]>"))
    assert read_text(tei("قال&nbsp;هو", doctype="<!DOCTYPE TEI SYSTEM 'absent.dtd'>")).text == "قال هو"


def test_deep_or_broken_xml_is_refused():
    for depth in (300, 3000):
        assert "too deeply" in refusal(tei("<hi>" * depth + "نص" + "</hi>" * depth))
    assert "line 2" in refusal(tei("نص\n<p>"))


def test_page_regions_follow_the_reading_order_and_their_types():
    def region(name, kind, text):
        equivalent = f"<TextEquiv><Unicode>{text}</Unicode></TextEquiv>"
        line = f"<TextLine>{equivalent}</TextLine>"
        return f"<TextRegion id='{name}' custom='structure {{type:{kind};}}'>{line}{equivalent}</TextRegion>"

    order = "<RegionRefIndexed index='1' regionRef='main'/><RegionRefIndexed index='0' regionRef='h'/>"
    others = region("h", "heading", "باب") + region("m", "marginalia", "بلغ") + region("n", "page-number", "١٢")
    others += f"<ReadingOrder><OrderedGroup>{order}</OrderedGroup></ReadingOrder>"
    document = read_text(page_xml("قال الشي¬", "خ", "كذا", regions=others))
    assert pages(document) == [("", "12", "باب\nقال الشيخ كذا")]
    assert (headings(document), asides(document, "marginal")) == ([(1, "باب")], ["بلغ"])


@pytest.mark.parametrize("step", [1, -1])
def test_alto_words_come_in_reading_order(step):
    words = "".join(["<String CONTENT='قال' HPOS='90'/>", "<String CONTENT='الشيخ' HPOS='10'/>"][::step])
    document = read_text(
        f"<alto><Tags><OtherTag ID='c' LABEL='Catchword'/></Tags><Page><TextBlock><TextLine>{words}</TextLine>"
        "</TextBlock><TextBlock TAGREFS='c'><TextLine><String CONTENT='في'/></TextLine></TextBlock></Page></alto>"
    )
    assert (document.text, asides(document, "running-head")) == ("قال الشيخ", ["في"])


def test_an_export_follows_the_order_that_it_records():
    mets = (
        "<mets xmlns:x='http://www.w3.org/1999/xlink'><file ID='a'><FLocat x:href='a.xml'/></file>"
        "<file ID='b'><FLocat x:href='b.xml'/></file><fptr FILEID='b'/><fptr FILEID='a'/></mets>"
    )
    export = zipped({"a.xml": page_xml("ثان"), "b.xml": page_xml("أول"), "METS.xml": mets})
    assert read(export, "").text == "أول ثان"


def test_an_export_without_a_transcription_is_refused():
    assert "no transcription" in refusal(page_xml(""))
