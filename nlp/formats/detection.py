"""Tells formats apart by their content, and says why those that cannot be read are refused."""

import re

from nlp.formats import openiti
from nlp.formats.archives import Archive, is_clutter
from nlp.messages import InputError, Message, _

PICTURE = _(
    "This is a picture, not text. Transcribe it with an OCR or handwriting tool such as eScriptorium or "
    "Transkribus, and upload the export."
)
SPREADSHEET = _("This is a spreadsheet, not a running text. Copy the text into a Word or plain text file.")
SLIDES = _("This is a slide show, not a running text. Copy the text into a Word or plain text file.")
OTHER_WORD_PROCESSOR = _("This word processor's format cannot be read. Save the document as Word (.docx).")
_BINARY = _("This is a binary file of an unknown kind, not text. Save the text as Word (.docx) or plain text.")

_REFUSED = (
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM....\0\0\0\0|RIFF....WEBP|....jP  |8BPS\0", PICTURE),
    (rb"....ftyp(?:hei|mif|avif)", PICTURE),
    (rb"AT&TFORM", _("This is a DjVu scan. Read it with an OCR tool and upload the text that the tool makes.")),
    (
        rb"....Standard (?:Jet|ACE) DB",
        _(
            "This is a Shamela .bok file or another Access database. Open the book in Shamela, export it as "
            "HTML, EPUB or Word, and upload the export."
        ),
    ),
    (rb"SQLite format 3", _("This is a database, not a text. Export the book as HTML, Word or plain text.")),
    (
        rb"Rar!\x1a|7z\xbc\xaf|\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|.{257}ustar[ \0]",
        _("This is a RAR, 7z or tar archive, and only ZIP can be opened. Unpack it and upload its files, or a ZIP."),
    ),
    (rb"\{\\rtf", _("This is a Rich Text (RTF) file. Open it in your word processor and save it as Word (.docx).")),
    (
        rb".{60}BOOKMOBI|ITSF\x03",
        _("This kind of e-book cannot be read. Convert it to EPUB, with Calibre for example."),
    ),
    (
        rb"ID3[\x02-\x04]|OggS\0|fLaC\0|RIFF....(?:WAVE|AVI )|\0...ftyp",
        _("This is a sound or video recording. Upload a transcript of it."),
    ),
    (
        rb"(?:From: [^\n]*\n(?:[^\n]*\n){0,4})?MIME-Version:|bplist00",
        _("This is a web archive or an e-mail. Open it and save the page as HTML or Word (.docx)."),
    ),
)
_SIGNATURES = [(re.compile(signature, re.DOTALL), message) for signature, message in _REFUSED]
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19]")
_PROLOGUE = re.compile(r"\s*+(?:(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)\s*+)*+", re.S | re.I)
_TAG = re.compile(r"<(?:[\w.-]+:)?([A-Za-z][\w.-]*)[\s/>]")
_HTML_TAGS = re.compile(r"</(?:p|div|span|h[1-6]|body|td|font)>|<(?:br|p|html|body)\b[^<>]{0,200}>", re.I)
_ROOTS = {
    "tei": "tei",
    "tei.2": "tei",
    "teicorpus": "tei",
    "pcgts": "page",
    "alto": "alto",
    "html": "html",
    "mets": "mets",
    "svg": "picture",
    "workbook": "spreadsheet",
}


def refusal(data: bytes) -> Message | None:
    """Why a file with this beginning cannot be read, if it is of a known kind."""
    return next((message for signature, message in _SIGNATURES if signature.match(data)), None)


def check_not_binary(data: bytes) -> None:
    if message := refusal(data):
        raise InputError(message)
    opening = _opening(data, 1024).rstrip("\0")
    if len(_CONTROLS.findall(opening)) > max(2, len(opening) // 25):
        raise InputError(_BINARY)


def markup_kind(data: bytes) -> str:
    """The dialect of a file of markup, "xml" if it is unknown, and nothing for other files."""
    opening = _opening(data, 1024)
    if "<" not in opening:
        return ""
    opening = _opening(data, 65536)
    prologue = _PROLOGUE.match(opening)
    assert prologue
    root = _TAG.match(opening, prologue.end())
    if root and root[1].lower() in _ROOTS:
        return _ROOTS[root[1].lower()]
    if root and "<?xml" in prologue[0] and root[1] not in ("div", "body"):
        return "xml"
    if "<!doctype html" in prologue[0].lower() or (root and _HTML_TAGS.search(opening)):
        return "html"
    # A fragment of a page may begin with words. mARkdown, too, has stray tags from its sources.
    if len(_HTML_TAGS.findall(opening)) > 2 and not openiti.recognises(opening):
        return "html"
    return "xml" if root and f"</{root[1]}>" in _opening(data[:2] + data[-200:], 202) else ""


def package_kind(archive: Archive) -> str:
    """The format of a ZIP that is one document by its own standard, or nothing for a ZIP of files."""
    if "[Content_Types].xml" in archive or "word/document.xml" in archive:
        folders = {path.partition("/")[0] for path in archive.paths}
        return "docx" if "word" in folders else "spreadsheet" if "xl" in folders else "slides"
    if "META-INF/container.xml" in archive:
        return "epub"
    if "mimetype" in archive and b"opendocument" in (kind := archive.peek("mimetype")):
        return "odt" if b".text" in kind else "spreadsheet" if b"spreadsheet" in kind else "slides"
    return "pages" if "Index/Document.iwa" in archive else ""


def exports(archive: Archive) -> dict[str, list[str]]:
    """The PAGE or ALTO files of each document, by its folder. Transkribus puts both kinds in subfolders."""
    found: dict[str, dict[str, list[str]]] = {}
    for path in archive.paths:
        if not is_clutter(path) and (kind := markup_kind(archive.peek(path))) in ("page", "alto"):
            folders = path.split("/")[:-1]
            if folders and folders[-1].lower() in ("page", "alto", "pagexml", "xml"):
                folders.pop()
            found.setdefault("/".join(folders), {}).setdefault(kind, []).append(path)
    return {folder: kinds.get("page") or kinds["alto"] for folder, kinds in found.items()}


def _opening(data: bytes, length: int) -> str:
    """The beginning as far as ASCII goes, which is all that telling formats apart needs."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data[:length].decode("utf-16", "ignore")
    return data[:length].removeprefix(b"\xef\xbb\xbf").decode("latin-1")
