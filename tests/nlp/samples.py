"""Small sound inputs that use many of each reader's branches, for the fuzzer to damage."""

import io
import struct

import xlsxwriter

from nlp.abjad.letters import write
from tests.nlp.formats.files import Pdf, doc, docx, epub, ole, page_xml, zipped

REPORTS = [["id", "text", "topic"], [1, 'قال "الدين النصيحة", قلنا لمن', "الإيمان"], [2.5, "إنما الأعمال\nبالنيات", ""]]
_MARKDOWN = """######OpenITI#
#META# 000.BookURI :: #0505.Ghazali.Munqidh
#META# 011.AuthorDIED :: 505
#META#Header#End#
### | باب PageV01P001
# قال ms1 الشيخ %~% في
~~كتابه PageBegV01P002
#COMMENT# تعليق
### |EDITOR|
# مقدمة"""
_SHAMELA_TEXT = "الكتاب: العلم\n[ترقيم الكتاب موافق]\nقال (1) الشيخ\n__________\n(1) حاشية\n(1/5)\nفي كتابه\n(1/6)\n"
_SHAMELA_HTML = """<html><body><div class='PageText'>المؤلف: فلان (المتوفى: 505هـ)</div>
<div class='PageText'><div class='PageHead'><span class='PartName'>جـ 1</span><span class='PageNumber'>5</span></div>
<span class='title'>باب</span></p>قال <sup><font>(1)</font></sup><hr width='95'>\
<div class='footnote'>(1) حاشية</div></div>"""
_HTML = """<h1>باب</h1><p>قال<sup><a href='#n'>[1]</a></sup><span epub:type='pagebreak' title='7'>\
</span> <del>لا</del></p>
<pre>في\nكتابه</pre><header>رأس</header><p class='page-footer'>الجزء: 1 - الصفحة: 7</p><p id='n'>[1] حاشية</p>"""
_TEI = """<TEI><teiHeader><fileDesc><titleStmt><title>العلم</title></titleStmt></fileDesc></teiHeader><text>
<front><div type='preface'>خطبة</div></front><body><div type='volume' n='1'><pb n='1' ed='print'/>\
<head>باب<note>ح</note></head>
<p>قا<lb break='no'/>ل <app><lem>زيد</lem><rdg>عمرو</rdg></app><choice><sic>فى</sic><corr>في</corr></choice><pb n='2'/>
<fw>رأس</fw><w>كتابه</w><w join='left'>الكبير</w><ref target='#a'>1</ref></p></div></body></text></TEI>"""
_ALTO = """<alto><Tags><OtherTag ID='a' LABEL='Heading'/></Tags><Page PRINTED_IMG_NR='3'>\
<TextBlock TAGREFS='a'><TextLine>
<String CONTENT='قال' HPOS='9'/><String CONTENT='الشي' HPOS='5'/><HYP/></TextLine></TextBlock></Page></alto>"""
_WORD = """<w:p><w:pPr><w:pStyle w:val='Heading1'/><w:outlineLvl w:val='0'/></w:pPr><w:r><w:t>باب</w:t></w:r></w:p>
<w:p><w:r><w:t>قال (</w:t><w:footnoteReference w:id='1'/><w:t>)</w:t><w:br/></w:r><w:del><w:r>\
<w:delText>لا</w:delText></w:r></w:del>
<w:r><w:rPr><w:vanish/></w:rPr><w:t>خفي</w:t></w:r></w:p><w:p><w:pPr><w:pStyle w:val='TOC1'/></w:pPr><w:r>\
<w:t>فهرس</w:t></w:r></w:p>"""


def documents():
    pdf = Pdf()
    for number in "12":
        lines = pdf.draw("كتاب العلم", 760), pdf.draw("باب", 700, 18), pdf.draw("قَالَ (الشيخ) 12", 400)
        marked = f"q 1 0 0 1 0 5 cm 0 0 600 800 re W n /Span <</ActualText (a\\051)>> BDC {pdf.draw('x', 300)} EMC Q "
        pdf.page(*lines, marked, "400 110 m 500 110 l S ", pdf.draw("1 حاشية", 90, 8), pdf.draw(number, 40))
    texts = {
        "mARkdown": _MARKDOWN,
        "Shamela text": _SHAMELA_TEXT,
        "Shamela HTML": _SHAMELA_HTML,
        "html": f"<html><body>{_HTML}</body></html>",
        "tei": _TEI,
        "alto": _ALTO,
        "page": page_xml("قال", "الشيخ"),
    }
    note = "<w:footnote w:id='1'><w:p><w:r><w:footnoteRef/><w:t>حاشية</w:t></w:r></w:p></w:footnote>"
    return {name: text.encode() for name, text in texts.items()} | {
        "pdf": pdf.bytes(),
        "doc": doc("باب\rقال\x02 \x13x\x14الشيخ\x15\r", "\x02 حاشية\r", "رأس\r", deleted=(4, 6), heading_end=4),
        "docx": docx(_WORD, footnotes=note),
        "epub": epub({"a.xhtml": _HTML, "b.xhtml": "<p>قال</p>"}, guide="<reference type='toc' href='b.xhtml'/>"),
        "zip": zipped(
            {"a/1.xml": page_xml("قال"), "a/2.xml": page_xml("في"), "b.txt": "قال", "c.zip": zipped({"d": _ALTO})}
        ),
    }


def text_sheets():
    text = 'id,text,topic\r\n1,"قال ""الدين النصيحة"", قلنا",الإيمان\r\n2,"إنما\nالأعمال",العلم\r\n'
    return {
        "csv": text.encode(),
        "declared": ("sep=;\n" + text.replace(",", ";")).encode("cp1256"),
        "tabs": text.replace(",", "\t").encode("utf-16"),
    }


def xlsx(cells):
    """`cells` maps a row and a column, counted from 0, to a value."""
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for (row, column), value in cells.items():
            sheet.write(row, column, value)
    return data.getvalue()


def ods(rows):
    """`rows` is the XML inside the table; see `ods_row`."""
    table = f"<office:spreadsheet><table:table table:name='a'>{rows}</table:table></office:spreadsheet>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest></manifest:manifest>",
            "content.xml": f"<office:document-content>{table}</office:document-content>",
        }
    )


def ods_row(text, rows=1, columns=1):
    content = f" office:value-type='string'><text:p>{text}</text:p></table:table-cell>" if text else "/>"
    cell = f"<table:table-cell table:number-columns-repeated='{columns}'{content}"
    return f"<table:table-row table:number-rows-repeated='{rows}'>{cell}</table:table-row>"


def xls(cells, declared=(2, 2)):
    """Excel 97's records, with numbers for cells and the size that the sheet claims to have."""

    def record(kind, content=b""):
        return struct.pack("<2H", kind, len(content)) + content

    def opening(kind):
        return record(0x809, struct.pack("<2H12x", 0x600, kind))

    # The sheet starts after these three records, at byte 37.
    book = opening(5) + record(0x85, struct.pack("<I4Bc", 37, 0, 0, 1, 0, b"a")) + record(0x0A)
    size = record(0x200, struct.pack("<2I3H", 0, declared[0], 0, declared[1], 0))
    numbers = b"".join(record(0x203, struct.pack("<3Hd", *place, 0, value)) for place, value in cells.items())
    return ole({"Workbook": book + opening(0x10) + size + numbers + record(0x0A)})


def workbooks():
    return {
        "xlsx": xlsx({(row, column): cell for row, cells in enumerate(REPORTS) for column, cell in enumerate(cells)}),
        "ods": ods(ods_row("text") + ods_row("قال", 2, 2) + ods_row("", 1000, 1000)),
        "xls": xls({(0, 0): 1, (1, 1): 2.5}),
    }


def calculations():
    typed = [
        "مال وعشرة أجذار يعدل تسعة وثلاثين درهما",
        "كعب وثلاثة أرباع مال مال إلا نصف سدس شيء تعدل 12 جزءا من 13 من درهم، ومالان يعدلان ي أشياء",
        "كج درجة و له دقيقة من الحمل",
        "قفب ة يد",
        "23;35,20",
        "1,234.5",
        "مات الشعر بعده",
    ]
    return {text: text.encode() for text in typed}


def abjad_tables():
    rows = [(write(row + 1), *map(write, divmod(row * row + 50 * row, 60))) for row in range(14)]
    body = "".join("\t".join(row) + "\n" for row in rows)
    return {"headed": ("العدد\tدرج\tدقائق\n" + body).encode(), "one column": body.replace("\t", " ").encode()}
