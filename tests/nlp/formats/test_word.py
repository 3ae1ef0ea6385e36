from nlp.formats import read
from tests.nlp.formats.files import asides, doc, docx, headings, refusal


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(runs)}</w:p>"


def test_docx_is_read_with_its_changes_accepted():
    body = paragraph(
        run("ال"),
        f"<w:ins>{run('عل')}</w:ins><w:del><w:r><w:delText>جهل</w:delText></w:r></w:del>",
        run("م "),
        properties="<w:rPr><w:del/></w:rPr>",
    ) + paragraph(run("خفي", "<w:vanish/>"), "<w:r><w:instrText>PAGE</w:instrText></w:r>", run("نور"))
    document = read(docx(body), "")
    assert (document.text, asides(document, "deleted"), asides(document, "editorial")) == (
        "العلم نور",
        ["جهل"],
        ["خفي"],
    )


def test_docx_notes_go_with_the_brackets_round_their_calls():
    call = "<w:r><w:footnoteReference w:id='2'/></w:r>"
    note = paragraph(run("("), "<w:r><w:footnoteRef/></w:r>", run(") حاشية"))
    file = docx(
        paragraph(run("قال("), call, run(") الشيخ")),
        footnotes=f"<w:footnote w:id='2'>{note}</w:footnote>",
        header1=paragraph(run("ترويسة")),
    )
    document = read(file, "")
    assert document.text == "قال الشيخ"
    assert [(aside.at, aside.text) for aside in document.asides] == [(0, "ترويسة"), (3, "حاشية")]


def test_docx_styles_mark_headings_and_contents():
    styles = (
        "<w:style w:styleId='2'><w:name w:val='heading 2'/></w:style>"
        "<w:style w:styleId='bab'><w:basedOn w:val='2'/></w:style>"
        "<w:style w:styleId='10'><w:name w:val='toc 1'/></w:style>"
    )
    body = "".join(paragraph(run("باب"), properties=f"<w:pStyle w:val='{name}'/>") for name in ("10", "bab"))
    body += f"<w:tbl><w:tr><w:tc>{paragraph(run('صدر'))}</w:tc><w:tc>{paragraph(run('عجز'))}</w:tc></w:tr></w:tbl>"
    document = read(docx(body, styles=styles), "")
    assert (document.text, headings(document)) == ("باب\nصدر\nعجز", [(2, "باب")])
    assert asides(document, "front-matter") == ["باب"]


def test_doc_sets_notes_heads_and_deletions_aside():
    body = "باب\rقَالَ محذوف الشيخ(\x02) \x13 REF x \x14كذا\x15\r"
    document = read(doc(body, "\x02 حاشية\r", "ترويسة\r", deleted=(10, 16), heading_end=4), "")
    assert (document.text, headings(document)) == ("باب\nقَالَ الشيخ كذا", [(1, "باب")])
    assert [(aside.kind, aside.text) for aside in document.asides] == [
        ("running-head", "ترويسة"),
        ("deleted", "محذوف"),
        ("footnote", "حاشية"),
    ]


def test_a_locked_or_torn_doc_is_refused():
    assert "password" in refusal(doc("نص\r", flags=0x100))
    assert "damaged" in refusal(doc("نص\r")[:3000])
