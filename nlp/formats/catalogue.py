"""Metadata from the "label: value" lines of a catalogue card, and from OpenITI's file names."""

import re
from collections.abc import Iterable

from nlp.formats.characters import one_line, western_digits
from nlp.formats.document import Metadata

# The labels of OpenITI's headers and of Shamela's cards, the best first.
_TITLE = ("booktitle", "الكتاب", "اسم الكتاب", "عنوان الكتاب", "العنوان", "title", "bk", "title_ar", "title_short")
_AUTHOR = ("authorname", "المؤلف", "اسم المؤلف", "author", "auth", "authoraka", "author_transcription")
_DIED = ("authordied", "higrid", "ad", "تاريخ الوفاة", "سنة الوفاة")
_SHELFMARK = ("shelfmark", "رقم الحفظ", "رقم المخطوط")
_DATE = ("date", "تاريخ النسخ", "edyear", "تاريخ النشر", "سنة النشر", "عام النشر", "سنة الطبع")
_WHOLE_EDITION = ("edall", "ed_info", "edition")
_EDITION_PARTS = (
    ("ededitor", "المحقق", "تحقيق", "دراسة وتحقيق"),
    ("edpublisher", "الناشر", "دار النشر"),
    ("edplace", "مكان النشر"),
    ("ednumber", "الطبعة"),
    _DATE[2:],
)
_NO_VALUE = {"", "NODATA", "NOTGIVEN", "NOCODE", "NONE", "NULL", "N/A", "UNKNOWN", "-", "0", "99999"}
_DEATH_NOTE = re.compile(r"[(\[] ?(?:المتوف[ىي]|ت)[^()\[\]\d]{0,20}(\d{1,4})[^()\[\]]{0,30}[)\]]")
_LIFE_SPAN = re.compile(r"\(\d{1,4} ?- ?(\d{1,4}) ?هـ[^()]{0,30}\)")
_OPENITI_NAME = re.compile(r"((\d{4})[A-Z][A-Za-z]+)\.([A-Z][A-Za-z0-9]*)(?:\.|$)")


def from_card(entries: Iterable[tuple[str, str]]) -> Metadata:
    card: dict[str, str] = {}
    for label, raw in entries:
        if (value := one_line(raw)).upper() not in _NO_VALUE:
            card.setdefault(one_line(label).lstrip("0123456789.").strip("\u200c\u200f ").lower(), value)

    def first(labels: Iterable[str]) -> str:
        return next((card[label] for label in labels if label in card), "")

    author, died = first(_AUTHOR), re.match(r"\d{1,4}(?!\d)", first(_DIED))
    note = _DEATH_NOTE.search(author) or _LIFE_SPAN.search(author)
    year = died[0] if died else note[1] if note else "0"
    return Metadata(
        title=first(_TITLE),
        author=one_line(author.replace(note[0], "")) if note else author,
        died=int(western_digits(year)) or None,
        shelfmark=first(_SHELFMARK) or (first(["source"]) if "siglum" in card else ""),
        date=first(_DATE),
        edition=first(_WHOLE_EDITION) or "، ".join(filter(None, map(first, _EDITION_PARTS))),
    )


def fill_from_name(metadata: Metadata, name: str) -> None:
    """Use a name such as `0505Ghazali.Munqidh.JK009330-ara1`. Its year is curated, so it outranks the header's."""
    if found := _OPENITI_NAME.match(name.replace("\\", "/").rpartition("/")[2]):
        metadata.author_key, metadata.died = found[1], int(found[2]) or None
        metadata.author = metadata.author or found[1][4:]
        metadata.title = metadata.title or found[3]
