"""The six books from the LK Hadith Corpus (Altammami, Atwell and Alsalka 2019), as a folder or as its ZIP."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from nlp.files import read_bytes
from nlp.formats.archives import Archive, is_zip
from nlp.hadith.table import Unread
from nlp.hadith.topics.scheme import topic_of_chapter
from nlp.hadith.words import Words
from nlp.messages import InputError, _
from nlp.sheets import MAX_BYTES, MAX_ROWS, read_sheet
from nlp.specs import Progress

COMMIT = "c45fa64aa40bf1d4a34b9b35359640a583b02881"
ZIP_URL = f"https://github.com/ShathaTm/LK-Hadith-Corpus/archive/{COMMIT}.zip"
SOURCE = "LK Hadith Corpus (Altammami, Atwell and Alsalka 2019)"

_BOOKS = {
    "Bukhari": ("bukhari", "Sahih al-Bukhari", "صحيح البخاري"),
    "Muslim": ("muslim", "Sahih Muslim", "صحيح مسلم"),
    "AbuDaud": ("abu-dawud", "Sunan Abi Dawud", "سنن أبي داود"),
    "Tirmizi": ("tirmidhi", "Jami' al-Tirmidhi", "جامع الترمذي"),
    "Nesai": ("nasai", "Sunan al-Nasa'i", "سنن النسائي"),
    "IbnMaja": ("ibn-majah", "Sunan Ibn Majah", "سنن ابن ماجه"),
}
_CHAPTER_FILE = re.compile(rf"(?:^|/)({'|'.join(_BOOKS)})/Chapter(\d{{1,4}})\.csv$")
_TOO_LARGE = _("This ZIP file is far larger than the LK Hadith Corpus.")
_NEEDED = ("Chapter_Arabic", "Hadith_number", "Arabic_Hadith", "Arabic_Isnad")


@dataclass(frozen=True)
class Grade:
    english: str
    arabic: str
    source: str


@dataclass(frozen=True)
class Report:
    row: int
    """In the chapter's file, where the header is row 1. Unlike `number`, it is never repeated within a chapter."""
    number: str
    text: str
    matn_start: int | None
    """The corpus's own boundary; None where its isnad is missing or is not how the text begins."""
    isnad: str
    matn: str
    comment: str
    """The corpus's three parts as it gives them, which may differ from `text` in punctuation."""
    english: str
    english_isnad: str
    english_matn: str
    section_number: str
    section_arabic: str
    section_english: str
    grade: Grade | None


@dataclass(frozen=True)
class Chapter:
    file: str
    number: str
    arabic: str
    english: str
    topic: str | None
    reports: list[Report]


@dataclass(frozen=True)
class Collection:
    id: str
    english: str
    arabic: str
    split_checked: bool
    """Whether people checked where the matn starts. In the other books a program placed it."""
    chapters: list[Chapter]


@dataclass(frozen=True)
class Corpus:
    collections: list[Collection]
    unread: list[Unread]


def read_corpus(source: Path | bytes, progress: Progress = lambda stage, done: None) -> Corpus:
    """Read a folder, a ZIP file or a ZIP's bytes. The books' folders may lie at any depth."""
    files = {(found[1], int(found[2])): read for path, read in _files(source) if (found := _CHAPTER_FILE.search(path))}
    if not files:
        raise InputError(_("This is not the LK Hadith Corpus: it has no file such as Bukhari/Chapter1.csv."))
    chapters: dict[str, list[Chapter]] = {book: [] for book in _BOOKS}
    unread: list[Unread] = []
    reports = 0
    for done, ((book, number), read) in enumerate(sorted(files.items())):
        progress(_("Reading the six books"), done / len(files))
        file = f"{book}/Chapter{number}.csv"
        try:
            if chapter := _chapter(file, str(number), read_sheet(read(), file), unread):
                chapters[book].append(chapter)
                reports += len(chapter.reports)
        except InputError as error:
            unread.append(Unread(file, None, error.message))
        if reports + len(unread) > MAX_ROWS:
            raise InputError(_TOO_LARGE)
    collections = [Collection(*_BOOKS[book], book == "Bukhari", own) for book, own in chapters.items() if own]
    return Corpus(collections, unread)


def _files(source: Path | bytes) -> Iterator[tuple[str, Callable[[], bytes]]]:
    if isinstance(source, Path) and source.is_dir():
        yield from (
            (path.absolute().as_posix(), partial(read_bytes, path, MAX_BYTES)) for path in source.rglob("*.csv")
        )
        return
    data = source if isinstance(source, bytes) else read_bytes(source, MAX_BYTES)
    if not is_zip(data):
        raise InputError(_("Give the LK Hadith Corpus as its folder or as a ZIP file."))
    archive = Archive(data)
    paths = list(filter(_CHAPTER_FILE.search, archive.paths))
    if sum(map(archive.size, paths)) > 2 * MAX_BYTES:
        raise InputError(_TOO_LARGE)
    yield from ((path, partial(archive.read, path)) for path in paths)


def _chapter(file: str, number: str, rows: list[list[str]], unread: list[Unread]) -> Chapter | None:
    header = rows[0]
    for column in _NEEDED:
        if column not in header:
            raise InputError(_("The column %(column)s is missing.", column=column))
    records = {}
    for row, cells in enumerate(rows[1:], 2):
        # The corpus was saved by pandas, which wrote "nan" for an empty cell.
        record = {name: "" if cell == "nan" else cell.strip() for name, cell in zip(header, cells, strict=True)}
        if record.pop("", ""):
            unread.append(Unread(file, row, _("The row has more cells than the header.")))
        elif record["Arabic_Hadith"]:
            records[row] = record
        elif any(record.values()):
            unread.append(Unread(file, row, _("The row has no Arabic text.")))
    if not records:
        return None
    starts = _matn_starts(*([record[name] for record in records.values()] for name in _NEEDED[2:]))
    reports = [_report(row, record, start) for (row, record), start in zip(records.items(), starts, strict=True)]
    first = next(iter(records.values()))
    title = first["Chapter_Arabic"]
    return Chapter(file, number, title, first.get("Chapter_English", ""), topic_of_chapter(title), reports)


def _matn_starts(texts: list[str], isnads: list[str]) -> Iterator[int | None]:
    whole, chains = Words.of(texts), Words.of(isnads)
    for index, text in enumerate(texts):
        chain = chains.tokens.keys[chains.firsts[index] : chains.firsts[index + 1]]
        own = whole.tokens.keys[whole.firsts[index] : whole.firsts[index + 1]]
        if not len(chain) or own[: len(chain)].tobytes() != chain.tobytes():
            yield None
        elif len(own) == len(chain):
            yield len(text)
        else:
            yield int(whole.tokens.starts[whole.firsts[index] + len(chain)] - whole.offsets[index])


def _report(row: int, record: dict[str, str], matn_start: int | None) -> Report:
    def cell(name: str) -> str:
        return record.get(name, "")

    english, arabic = cell("English_Grade"), cell("Arabic_Grade")
    return Report(
        row=row,
        number=cell("Hadith_number").removesuffix(".0").replace(" ", ""),
        text=cell("Arabic_Hadith"),
        matn_start=matn_start,
        isnad=cell("Arabic_Isnad"),
        matn=cell("Arabic_Matn"),
        comment=cell("Arabic_Comment"),
        english=cell("English_Hadith"),
        english_isnad=cell("English_Isnad"),
        english_matn=cell("English_Matn"),
        section_number=cell("Section_Number").removesuffix(".0"),
        section_arabic=cell("Section_Arabic"),
        section_english=cell("Section_English"),
        grade=Grade(english, arabic, SOURCE) if english or arabic else None,
    )
