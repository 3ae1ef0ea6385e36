"""EPUB 2 and 3, in the order of the spine."""

import posixpath
from urllib.parse import unquote

from nlp.formats import shamela
from nlp.formats.archives import DAMAGED, Archive
from nlp.formats.builder import Builder
from nlp.formats.document import Document, Metadata
from nlp.formats.html import Pages, plain_text
from nlp.formats.markup import Element, parse_html, parse_xml, words_of
from nlp.messages import InputError, _

_NOT_THE_WORK = ("cover", "title-page", "toc", "copyright-page", "index", "loi", "lot", "notes", "bibliography")


def read(archive: Archive) -> Document:
    rootfile = parse_xml(archive.read_part("META-INF/container.xml")).find(".//{*}rootfile")
    if rootfile is None:
        raise InputError(DAMAGED)
    package_path = rootfile.get("full-path", "")
    package = parse_xml(archive.read_part(package_path))

    def path_of(element: Element) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(package_path), unquote(element.get("href", ""))))

    items = {item.get("id"): item for item in package.iterfind(".//{*}manifest/{*}item")}
    spine = [items[entry.get("idref")] for entry in package.iter("{*}itemref") if entry.get("idref") in items]
    paths = list(dict.fromkeys(path_of(item) for item in spine if "html" in item.get("media-type", "html")))
    _check_not_locked(archive, paths)
    pages = {path: parse_html(archive.read_part(path)) for path in paths}
    apart = {path_of(item) for item in spine if "nav" in item.get("properties", "").split()}
    apart |= {path_of(entry) for entry in package.iter("{*}reference") if entry.get("type") in _NOT_THE_WORK}
    if apart.issuperset(paths):
        apart = set()

    builder = Builder()
    builder.metadata = _metadata(package)
    reader = Pages(builder, pages)
    for path, page in pages.items():
        if posixpath.basename(path) == "info.xhtml" and "المؤلف" in (card := plain_text(page)):
            shamela.read_card(card, builder)
        elif path in apart:
            builder.set_aside("front-matter", plain_text(page))
        else:
            reader.add(page)
    document = builder.document("epub")
    if not document.text and any(page.xpath("//img | //image") for page in pages.values()):
        raise InputError(_("This EPUB holds only pictures of pages. Read them with an OCR tool, and upload its text."))
    return document


def _check_not_locked(archive: Archive, paths: list[str]) -> None:
    """Many open books scramble their fonts, so only locked chapters count."""
    if "META-INF/encryption.xml" in archive:
        locked = parse_xml(archive.read_part("META-INF/encryption.xml")).iter("{*}CipherReference")
        if not {unquote(entry.get("URI", "")) for entry in locked}.isdisjoint(paths):
            raise InputError(_("This e-book is locked by its seller (DRM). Ask the publisher for an unprotected copy."))


def _metadata(package: Element) -> Metadata:
    title, author, date, publisher = (
        words_of(package.find(f".//{{*}}metadata//{{*}}{name}")) for name in ("title", "creator", "date", "publisher")
    )
    date = date.partition("T")[0]
    return Metadata(
        title=title, author=author, date=date, edition=publisher and "، ".join(filter(None, (publisher, date)))
    )
