from pdfminer.psparser import LIT

from nlp.formats.pdf_content import operations


def test_every_kind_of_operand():
    content = rb"/F#31 -.5 Tf % (note) Tj" + b"\n" + rb"[(a\051(b)\n)12<4 1>(c)<41>]TJ/P<</A[1]/B true/C(d)>>BDC T*"
    assert list(operations(content)) == [
        (b"Tf", [LIT("F1"), -0.5]),
        (b"TJ", [[b"a)(b)\n", 12, b"A", b"c", b"A"]]),
        (b"BDC", [LIT("P"), {"A": [1], "B": None, "C": b"d"}]),
        (b"T*", []),
    ]


def test_an_inline_picture_is_one_operand_whatever_its_bytes():
    found = list(operations(b"q BI /W 1 /H 1 ID (x Tj\xff EI Q (a) Tj (never closed"))
    assert [operator for operator, _operands in found] == [b"q", b"EI", b"Q", b"Tj"]
