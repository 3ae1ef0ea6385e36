"""TEI P5 and P4. The text is the editor's reading text, in the source's spelling."""

from collections import Counter

from nlp.formats.builder import Builder
from nlp.formats.characters import ARABIC_LETTER
from nlp.formats.document import AsideKind, Document, Metadata
from nlp.formats.html_notes import MARK
from nlp.formats.markup import Element, Leave, mark_in, nothing, outermost, parse_xml, tag_of, walk, words_of

_DIVISIONS = {"div", *(f"div{level}" for level in range(8))}
_BLOCKS = {
    *_DIVISIONS,
    *("ab", "argument", "body", "byline", "closer", "dateline", "epigraph", "head", "item", "l", "lg", "list"),
    *("opener", "p", "postscript", "row", "salute", "signed", "sp", "surface", "table", "trailer", "zone"),
}
_SPACED = {"caesura", "cell", "gap", "label", "line", "space", "speaker"}
_BREAKS = {"lb", "pb", "cb", "gb", "milestone"}
_ASIDES: dict[str, AsideKind] = {
    "fw": "running-head",
    **dict.fromkeys(("del", "surplus"), "deleted"),
    **dict.fromkeys(("rdg", "listApp", "witDetail", "wit"), "variant"),
    **dict.fromkeys(("desc", "figDesc", "metamark", "listBibl", "listWit", "listPerson", "interp"), "editorial"),
}
_EDITORS_DIVISIONS = {"apparatus", "bibliography", "notes", "footnotes", "endnotes", "editorial", "contents", "toc"}
_AUTHORS_DIVISIONS = {"preface", "prologue", "dedication", "epilogue", "khutba", "basmala", "incipit"}
_PREFERRED = ("lem", "corr", "expan", "orig")


def read(data: bytes) -> Document:
    root, builder = parse_xml(data), Builder()
    if (header := root.find(".//{*}teiHeader")) is not None:
        builder.metadata = _metadata(header)
        builder.set_aside("front-matter", _spaced_words(header.find("{*}fileDesc")))
    texts = outermost(text for text in root.iter("{*}text") if tag_of(text.getparent()).upper().startswith("TEI"))
    for text in [text for text in texts if any(map(str.strip, text.itertext()))] or outermost(
        root.iter("{*}sourceDoc")
    ):
        walk(text, _Text(builder, text).enter, builder.add_flowing)
        builder.end_paragraph()
    return builder.document("tei")


class _Text:
    def __init__(self, builder: Builder, text: Element) -> None:
        self._builder = builder
        self._volume = ""
        self._chosen: set[Element] = set()
        self._rejected: set[Element] = set()
        # A file may mark the pages of several editions, and only one can be cited.
        editions = Counter(_edition(mark) for mark in text.iter("{*}pb") if mark.get("n"))
        self._edition = "print" if "print" in editions else max(editions, key=editions.__getitem__, default="")

    def enter(self, element: Element) -> Leave:
        builder, tag = self._builder, tag_of(element)
        if "volume" in (element.get("unit"), element.get("type")) and element.get("n"):
            self._volume = element.get("n")
        if tag in _BREAKS:
            self._break(element)
            return nothing
        if tag in ("teiHeader", "binaryObject", "index"):
            return None
        if tag in ("app", "choice", "subst", "rdgGrp"):
            self._choose(element)
        if kind := self._aside_kind(element, tag):
            builder.open_aside(kind)
            return builder.close_aside
        if tag == "head" and tag_of(element.getparent()) in _DIVISIONS | {"body"}:
            builder.end_paragraph()
            builder.open_heading(max(1, sum(tag_of(outer) in _DIVISIONS for outer in element.iterancestors())))
            return self._leave_heading
        if tag in _BLOCKS:
            builder.end_paragraph()
            return builder.end_paragraph
        if tag in _SPACED or (tag == "seg" and tag_of(element.getparent()) == "l") or _parts_words(element, tag):
            builder.add(" ")
        return (lambda: builder.add(" ")) if tag in _SPACED or element.get("place") == "inline" else nothing

    def _leave_heading(self) -> None:
        self._builder.close_heading()
        self._builder.end_paragraph()

    def _break(self, mark: Element) -> None:
        tag = "pb" if mark.get("unit") in ("page", "folio") else tag_of(mark)
        if mark.get("break") == "no":
            self._builder.continue_word()
        elif tag != "milestone":
            self._builder.add(" ")
        if tag == "pb" and (_edition(mark) == self._edition or not self._edition):
            self._builder.start_page(mark.get("n", ""), self._volume)

    def _choose(self, group: Element) -> None:
        """White space between alternatives is layout, and would split a word that they are part of."""
        if not (group.text or "").strip():
            group.text = None
        for child in group:
            child.tail = child.tail if (child.tail or "").strip() else None
        if tag_of(group) in ("app", "choice"):
            grouped = group.findall("{*}rdgGrp/*")
            options = [child for child in (*group, *grouped) if tag_of(child) not in ("note", "wit", "rdgGrp")]
            best = [option for option in options if tag_of(option) in _PREFERRED] or options
            # A reading that adds words to a witness is not the text, even where no lemma says so.
            if best and not (len(options) == 1 and tag_of(best[0]) == "rdg"):
                self._chosen.add(best[0])
            self._rejected.update(option for option in options if option not in self._chosen)

    def _aside_kind(self, element: Element, tag: str) -> AsideKind | None:
        if element in self._chosen:
            return None
        if element in self._rejected or (tag == "app" and (element.get("from") or element.get("loc"))):
            return "variant"
        kind, place = element.get("type", ""), element.get("place", "")
        if tag == "note":
            if place == "inline" and not element.get("resp") and kind in ("", "authorial"):
                return None
            return "marginal" if "margin" in place + kind else "footnote"
        if tag == "ref" and element.get("target", "").startswith("#") and MARK.fullmatch(mark_in(element) or ""):
            return "footnote"
        if (outer := tag_of(element.getparent())) in ("front", "back"):
            by_author = kind in _AUTHORS_DIVISIONS and not element.get("resp")
            return None if by_author else "front-matter" if outer == "front" else "editorial"
        return "editorial" if tag in _DIVISIONS and kind in _EDITORS_DIVISIONS else _ASIDES.get(tag)


def _edition(mark: Element) -> str:
    return str(mark.get("ed") or mark.get("edRef") or "")


def _parts_words(element: Element, tag: str) -> bool:
    if tag != "w" or tag_of(before := element.getprevious()) != "w":
        return False
    return element.get("join") not in ("left", "both") and before.get("join") not in ("right", "both")


def _spaced_words(element: Element | None) -> str:
    return "" if element is None else " ".join(" ".join(element.itertext()).split())


def _metadata(header: Element) -> Metadata:
    def first(*paths: str) -> str:
        """The first that the header has, in Arabic script if it is given in several."""
        for path in paths:
            elements = [header]
            for step in path.split():
                elements = outermost(inner for outer in elements for inner in outer.iterdescendants(f"{{*}}{step}"))
            if values := [words for element in elements if (words := words_of(element) or element.get("when", ""))]:
                return next(filter(ARABIC_LETTER.search, values), values[0])
        return ""

    shelfmark = [first(f"msIdentifier {part}") for part in ("settlement", "repository", "collection", "idno")]
    imprint = [first(f"sourceDesc {part}") for part in ("editor persName", "publisher", "pubPlace", "imprint date")]
    imprint[0] = imprint[0] or first("sourceDesc editor")
    imprint[1] = first("sourceDesc publisher orgName") or imprint[1]
    imprint[2] = first("sourceDesc pubPlace placeName") or imprint[2]
    return Metadata(
        title=first("titleStmt title", "msItem title", "sourceDesc title"),
        author=first("titleStmt author persName", "titleStmt author", "msItem author", "sourceDesc author"),
        shelfmark=", ".join(filter(None, shelfmark)),
        date=first("origDate", "creation date", "sourceDesc date"),
        edition=", ".join(filter(None, imprint)) or first("sourceDesc bibl"),
    )
