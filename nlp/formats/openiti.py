"""OpenITI mARkdown (Romanov), with the older marks that its source libraries left in many files."""

import re

from nlp.formats import catalogue
from nlp.formats.builder import Builder
from nlp.formats.document import Document

_SIGNS = re.compile(r"######OpenITI#|#META#|\n ?~~|PageV\d+P\d|### [|$]")
_HEADER_END = "#META#Header#End#"
_META_LINE = re.compile(r"^[ \t]*#META#([^:\n]*):*(.*)\n?", re.MULTILINE)
_PAGE = r"(?:Page|Folio)(Beg(?:inning)?|End)?V(\d{1,4}|[A-Z]\w)P(\d{1,5})([ABabrv]?)"
_PAGE_MARK = re.compile(_PAGE)
# A page mark on a line of its own does not end the paragraph: only what begins the next line does.
_PAGE_LINE = re.compile(rf"\n[ \t]*(?:# *)?(?=(?:{_PAGE} *|ms[A-Z]?\d+ *)+\n)")
_BROKEN_PAGE_MARK = re.compile(r"P(?!ageV\d\dP\d{3}) ?a ?g ?e ?V ?\d ?\d ?P ?\d ?\d ?\d")
_CONTINUATION = re.compile(r"\n[ \t\n]{0,20}~~")
_SECTION = re.compile(r"\n[ \t]*(###+ *|# +(?=\|))(\|[A-Z]+\||\|+|\$+(?:[A-Z_]+\$)?|@(?: RAW)?|)")
_LINE_TAG = re.compile(r"\n[ \t]*(?:#~:[^:\s]{0,40}:?|#\$#[A-Z]*|#[A-Za-z]+#|#+)")
_COMMENT = re.compile(r"\n[ \t]*#(?:COMMENT|META|ENTITIES|@COMMENT)#?")
# Every branch begins with a literal, which lets the search skip over Arabic quickly.
_INLINE_TAG = re.compile(
    r"""ms[A-Z]?\d+(?<![A-Za-z]ms\d)
    | Milestone\d*
    | @[A-Z][A-Za-z_]*(?:@[\w@]{0,40}(?<![^\x00-\x7f])|\d*)
    | \$(?:[A-Z_]{2,12}\$|(?<!\S\$)\$*(?!\S))
    | %(?:~%|(?<![\d]%))
    | \|(?<!\S\|)\|*(?!\S)
    | &(?<!\S&)(?!\S)
    | \*\*+
    | ~~
    | !\[[^\[\]\n]{0,200}\]\([^()\s]{0,400}\)
    | </?(?:span|a|p|div|b|i|font|sup|br|img|hr)\b[^<>\n]{0,400}>
    | Y[BDYA]\d{1,4}""",
    re.VERBOSE,
)
_EDITORIAL = ("|EDITOR|", "|PARATEXT|", "|APPENDIX|")


def recognises(text: str) -> bool:
    return bool(_SIGNS.search(text, 0, 2000))


def read(text: str) -> Document:
    builder = Builder()
    body = "\n" + _read_header(text, builder) + "\n"
    body = _BROKEN_PAGE_MARK.sub(lambda mark: mark[0].replace(" ", ""), body).replace("#####ENDNOTES#", "### |EDITOR|")
    body = _CONTINUATION.sub(" ", _PAGE_LINE.sub(" ", body))
    preamble, *sections = _SECTION.split(body)
    _add(preamble, builder)
    for tag, section in zip(sections[1::3], sections[2::3], strict=True):
        builder.end_paragraph()
        if tag in _EDITORIAL:
            builder.open_aside("editorial")
            _add(section, builder)
            builder.close_aside()
        elif tag.startswith("|"):
            title, line_end, rest = section.partition("\n")
            builder.open_heading(1 if tag.strip("|") else len(tag))
            _add(title, builder)
            builder.close_heading()
            _add(line_end + rest, builder)
        else:
            _add(section, builder)
    return builder.document("openiti")


def _read_header(text: str, builder: Builder) -> str:
    header, found, body = text.partition(_HEADER_END)
    if not found:
        header, body = "".join(line[0] for line in _META_LINE.finditer(text)), _META_LINE.sub("", text)
    builder.metadata = catalogue.from_card(_META_LINE.findall(header))
    if uri := re.search(r"BookURI\s*::\s*#?(\d{4})\.?(\S+)", header):
        catalogue.fill_from_name(builder.metadata, uri[1] + uri[2])
    builder.set_aside("front-matter", header.replace("######OpenITI#", "").replace("#META#", ""))
    return body.replace("######OpenITI#", "")


def _add(text: str, builder: Builder) -> None:
    first, *comments = _COMMENT.split(text)
    _add_pages(first, builder)
    for comment in comments:
        note, line_end, rest = comment.partition("\n")
        builder.set_aside("editorial", note)
        _add_pages(line_end + rest, builder)


def _add_pages(text: str, builder: Builder) -> None:
    text = _INLINE_TAG.sub(_what_remains, _LINE_TAG.sub("\n", text))
    position = 0
    for mark in _PAGE_MARK.finditer(text):
        builder.add(text[position : mark.start()])
        position = mark.end()
        number, volume = mark[3].lstrip("0") + mark[4].lower(), mark[2].lstrip("0")
        if (mark[1] or "").startswith("Beg"):
            builder.start_page(number, volume)
        else:
            builder.end_page(number, volume)
    builder.add(text[position:])


def _what_remains(tag: re.Match[str]) -> str:
    """The marks between half-verses part words even when typed without spaces. Other tags can lie inside a word."""
    return " " if tag[0].startswith(("%", "~", "@Q", "<br", "<p", "</p")) else ""
