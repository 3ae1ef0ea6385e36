"""Hands a file to its reader. Readers that need a large library are imported only when their format turns up."""

from importlib import import_module

from nlp.formats import catalogue, checks, detection, limits, openiti, shamela
from nlp.formats.archives import Archive, is_zip
from nlp.formats.characters import decode
from nlp.formats.document import Document
from nlp.formats.sources import NO_TEXTS, loose_paths
from nlp.messages import InputError, _

_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_REFUSED = {
    "picture": detection.PICTURE,
    "spreadsheet": detection.SPREADSHEET,
    "slides": detection.SLIDES,
    "pages": detection.OTHER_WORD_PROCESSOR,
    "odt": detection.OTHER_WORD_PROCESSOR,
    "mets": _("This METS file only lists the pages of an export. Upload the whole export as one ZIP."),
    "xml": _("This XML is not TEI, PAGE or ALTO. Convert it to one of them, or save its text as plain text or Word."),
}


def read(data: bytes, name: str) -> Document:
    """Read one document, or raise InputError with the cause. The name only adds metadata."""
    limits.check_size(len(data))
    document = _read(data)
    if not document.headings and not document.asides and not document.pages and shamela.paginates(document.text):
        document = shamela.read_text(document)
    checks.check(document)
    catalogue.fill_from_name(document.metadata, name)
    return document


def _read(data: bytes) -> Document:
    if not data:
        raise InputError(checks.EMPTY)
    if is_zip(data):
        return _read_archive(Archive(data))
    if data.startswith(_OLE):
        return _read_as("doc", data)
    if b"%PDF-" in data[:1024]:
        return _read_as("pdf", data)
    detection.check_not_binary(data)
    if kind := detection.markup_kind(data):
        return _read_as("transcriptions" if kind in ("page", "alto") else kind, data)
    text = decode(data)
    limits.check_characters(len(text))
    return openiti.read(text) if openiti.recognises(text) else Document(text, "text")


def _read_as(kind: str, content: bytes | Archive) -> Document:
    if kind in _REFUSED:
        raise InputError(_REFUSED[kind])
    document: Document = import_module(f"nlp.formats.{kind}").read(content)
    return document


def _read_archive(archive: Archive) -> Document:
    if kind := detection.package_kind(archive):
        return _read_as(kind, archive)
    exports = detection.exports(archive)
    paths = loose_paths(archive, exports)
    if len(exports) + len(paths) > 1:
        raise InputError(
            _(
                "This ZIP holds %(count)s separate files, not one text. Unpack it and choose one.",
                count=len(exports) + len(paths),
            )
        )
    if exports:
        from nlp.formats.transcriptions import read_export

        return read_export(archive, *exports.popitem())
    if not paths:
        raise InputError(NO_TEXTS)
    member = archive.read(paths[0])
    if is_zip(member) and not detection.package_kind(Archive(member)):
        raise InputError(_("This ZIP holds only another ZIP. Unpack it and choose a file inside."))
    return read(member, paths[0])
