"""TEI P5 with stand-off annotations, which point into the text by the `string-range` scheme."""

import re
from itertools import chain, groupby

from lxml import etree
from lxml.builder import ElementMaker

from webapp.annotations.exchange.table import in_batches
from webapp.annotations.models import Annotation, Annotations
from webapp.texts.models import Manuscript
from webapp.texts.store import load_pieces
from webapp.wording import say

_TEI = "http://www.tei-c.org/ns/1.0"
_XML = "{http://www.w3.org/XML/1998/namespace}"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
E = ElementMaker(namespace=_TEI, nsmap={None: _TEI})


def _text(value: object) -> str:
    """One character for one, so that offsets hold."""
    return _NOT_IN_XML.sub("\ufffd", str(value))


def export(annotations: Annotations, title: str) -> bytes:
    """One TEI document, or a corpus of them. Orphans have no place in the text, and are left out."""
    placed = chain.from_iterable(in_batches(annotations.filter(is_orphan=False)))
    documents = [_document(text, list(own)) for text, own in groupby(placed, lambda each: each.version.manuscript)]
    root = documents[0] if len(documents) == 1 else E.teiCorpus(_header(title, "", "Tahqiq"), *documents)
    return bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True))


def _header(title: str, author: str, source: str) -> etree._Element:
    names = [E.author(_text(author))] if author else []
    return E.teiHeader(
        E.fileDesc(
            E.titleStmt(E.title(_text(title)), *names),
            E.publicationStmt(E.p("Exported from Tahqiq.")),
            E.sourceDesc(E.p(_text(source))),
        )
    )


def _document(manuscript: Manuscript, annotations: list[Annotation]) -> etree._Element:
    version = manuscript.version
    text, anchor = _text("".join(load_pieces(version))), f"text-{version.pk}"
    # Page breaks are empty elements, so the block's characters are exactly the text's.
    block = E.ab({f"{_XML}id": anchor, f"{_XML}space": "preserve"})
    pages = list(version.pages.all())
    ends = [*(page.start for page in pages), len(text)]
    block.text = text[: ends[0]]
    for page, end in zip(pages, ends[1:], strict=True):
        block.append(E.pb(n=_text(page)))
        block[-1].tail = text[page.start : end]
    lists = [
        E.listAnnotation(*(_annotation(each, anchor) for each in own), type=origin)
        for origin, is_machine in (("human", False), ("machine", True))
        if (own := [each for each in annotations if bool(each.method) == is_machine])
    ]
    source = "; ".join(
        filter(None, (manuscript.shelfmark, manuscript.edition, f"SHA-256 of the text: {version.sha256}"))
    )
    header = _header(manuscript.title, str(manuscript.author or ""), source)
    return E.TEI(header, E.standOff(*lists), E("text", E.body(block), {f"{_XML}lang": "ar"}))


def _annotation(annotation: Annotation, anchor: str) -> etree._Element:
    maker = E.name(annotation.method, type="software") if annotation.method else E.persName(_text(annotation.maker))
    people = [E.respStmt(E.resp("creator"), maker)]
    if annotation.decided_by:
        people.append(E.respStmt(E.resp("reviewer"), E.persName(_text(annotation.decided_by))))
    notes = {
        "label": annotation.label.name,
        "state": annotation.state,
        "value": annotation.value,
        "comment": annotation.note,
        "machine-label": annotation.suggested_label,
        "machine-value": annotation.suggested_value,
        "machine-remark": say(annotation.remark or ""),
        "confidence": "" if annotation.confidence is None else str(annotation.confidence),
    }
    return E.annotation(
        *people,
        E.revisionDesc(E.change(status="created", when=annotation.created_at.isoformat(timespec="seconds"))),
        *(E.note(_text(value), type=kind) for kind, value in notes.items() if value),
        *(
            E.note(E.persName(_text(reply.maker)), _text(f": {reply.text}"), type="reply")
            for reply in annotation.comments.all()
        ),
        {f"{_XML}id": f"a-{annotation.uuid}"},
        motivation="tagging",
        target=f"#string-range({anchor},{annotation.start},{annotation.end - annotation.start})",
    )
