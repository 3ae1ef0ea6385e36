"""Word 97-2003's .doc, after Microsoft's [MS-DOC], whose names for the structures are kept.

Libraries that extract its text drop the notes and keep tracked deletions, so the tables are read here.
"""

import io
import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise

import olefile

from nlp.formats import detection, limits, word
from nlp.formats.archives import DAMAGED, PROTECTED
from nlp.formats.builder import Builder
from nlp.formats.document import AsideKind, Document
from nlp.messages import InputError, _

# Places in FibRgFcLcb97. The table of a kind of note's texts follows that of its references.
_STYLES, _FOOTNOTES, _COMMENTS, _CHARACTER_RUNS, _PARAGRAPH_RUNS, _PIECES, _ENDNOTES = 1, 2, 4, 12, 13, 33, 46
_ENCRYPTED, _SECOND_TABLE, _COMPRESSED = 0x100, 0x200, 0x40000000
_ASIDE_SPRMS: dict[int, AsideKind] = {0x0800: "deleted", 0x0837: "deleted", 0x2A53: "deleted", 0x083C: "editorial"}
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)
_LEVELS = {sti: sti for sti in range(1, 10)} | dict.fromkeys(range(19, 28), word.CONTENTS) | {62: 1}
_CHARACTERS = str.maketrans({"\x07": "\r", "\x0c": "\r", "\x0e": "\n", "\x1e": "-"})
_STRAY = re.compile(f"[{word.NOTE}{word.OTHER_ASIDE}\x10]")
_LEVEL_MARK = re.compile("\x10(-?[0-9])")


def read(data: bytes) -> Document:
    try:
        with olefile.OleFileIO(io.BytesIO(data)) as container:
            return _document(_File(container, len(data)))
    except InputError:
        raise
    except (OSError, ValueError, TypeError, IndexError, OverflowError, RecursionError, struct.error) as error:
        raise InputError(DAMAGED) from error


class _File:
    def __init__(self, container: olefile.OleFileIO, size: int) -> None:
        def stream(name: str) -> bytes:
            if container.get_size(name) > size:
                raise InputError(DAMAGED)
            return bytes(container.openstream(name).read())

        if container.exists("EncryptedPackage"):
            raise InputError(PROTECTED)
        if container.exists("Workbook") or container.exists("Book"):
            raise InputError(detection.SPREADSHEET)
        if not container.exists("WordDocument"):
            raise InputError(detection.SLIDES if container.exists("PowerPoint Document") else DAMAGED)
        self._main = stream("WordDocument")
        version, flags = struct.unpack_from("<2xH6xH", self._main)
        if flags & _ENCRYPTED:
            raise InputError(PROTECTED)
        if version < 0xC0:
            raise InputError(_("This file is from Word 95 or earlier. Open it in Word and save it as .docx."))
        self._table = stream("1Table" if flags & _SECOND_TABLE else "0Table")
        # The stories: body, footnotes, headers, unused, comments, endnotes, text boxes, text boxes in headers.
        self.stories = [0, *accumulate(struct.unpack_from("<8I", self._main, 76))]
        self._pieces = list(self._read_pieces())
        limits.check_size(sum(end - start for start, end, _position, _width in self._pieces))
        self._units = b"".join(
            self._main[start:end]
            if width == 2
            else self._main[start:end].decode("cp1252", "replace").encode("utf-16-le")
            for start, end, _position, width in self._pieces
        )
        if len(self._units) < 2 * self.stories[1]:
            raise InputError(DAMAGED)
        self._pieces.sort()

    def text(self, start: int, end: int) -> str:
        return self._units[2 * start : 2 * end].decode("utf-16-le", "ignore")

    def notes(self, table: int, story: int, record_size: int) -> Iterator[tuple[int, str]]:
        """The position of each call mark, with its note."""
        calls, bounds = self._positions(table, record_size)[:-1], self._positions(table + 1, 0)
        if list(bounds[:-1]) != sorted(bounds[:-1]):
            raise InputError(DAMAGED)
        for call, (start, end) in zip(calls, pairwise(bounds), strict=False):
            yield call, self.text(self.stories[story] + start, self.stories[story] + end)

    def struck_ranges(self) -> Iterator[tuple[int, int, AsideKind]]:
        for start, end, page, offset in self._runs(_CHARACTER_RUNS, 1):
            if offset and (kind := _aside_kind(page[offset + 1 : offset + 1 + page[offset]])):
                for first, last in self._ranges(start, end):
                    yield first, last, kind

    def paragraph_levels(self) -> Iterator[tuple[int, int]]:
        """The position of the mark that ends each paragraph that is not body text, with its level."""
        styles, levels = self._part(_STYLES), []
        place = 2 + int.from_bytes(styles[:2], "little")
        while place + 2 <= len(styles):
            size = int.from_bytes(styles[place : place + 2], "little")
            levels.append(_LEVELS.get(int.from_bytes(styles[place + 2 : place + 4], "little") & 0xFFF) if size else 0)
            place += 2 + size + size % 2
        for _start, end, page, offset in self._runs(_PARAGRAPH_RUNS, 13):
            style = struct.unpack_from("<H", page, offset + (1 if page[offset] else 2))[0] if offset else 0
            if style < len(levels) and (level := levels[style]):
                for _first, last in self._ranges(end - 1, end):
                    yield last - 1, level

    def _part(self, index: int) -> bytes:
        start, size = struct.unpack_from("<II", self._main, 154 + 8 * index)
        return self._table[start : start + size]

    def _positions(self, index: int, record_size: int) -> tuple[int, ...]:
        return _plc_positions(self._part(index), record_size)

    def _read_pieces(self) -> Iterator[tuple[int, int, int, int]]:
        """Each piece's range of bytes, its position in the text, and its bytes a character."""
        clx, place = self._part(_PIECES), 0
        while clx[place] == 1:
            place += 3 + struct.unpack_from("<H", clx, place + 1)[0]
        table = clx[place + 5 :]
        positions = _plc_positions(table, 8)
        for index, (first, last) in enumerate(pairwise(positions)):
            (offset,) = struct.unpack_from("<I", table, 4 * len(positions) + 8 * index + 2)
            start, width = ((offset ^ _COMPRESSED) // 2, 1) if offset & _COMPRESSED else (offset, 2)
            if last < first or start + (last - first) * width > len(self._main):
                raise InputError(DAMAGED)
            yield start, start + (last - first) * width, first, width

    def _runs(self, index: int, entry_size: int) -> Iterator[tuple[int, int, bytes, int]]:
        """Ranges of bytes, each with the page (an FKP) and the offset in it where its formatting lies."""
        table = self._part(index)
        count = max(0, (len(table) - 4) // 8)
        for number in dict.fromkeys(struct.unpack_from(f"<{count}I", table, 4 * count + 4) if count else ()):
            page = self._main[512 * number : 512 * number + 512]
            bounds = struct.unpack_from(f"<{page[511] + 1}I", page)
            for run, (start, end) in enumerate(pairwise(bounds)):
                yield start, end, page, 2 * page[4 * len(bounds) + entry_size * run]

    def _ranges(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """The ranges of text that a range of bytes holds."""
        for index in range(max(0, bisect_right(self._pieces, (start + 1,)) - 1), len(self._pieces)):
            first, last, position, width = self._pieces[index]
            if first >= end:
                break
            if last > start:
                yield position + (max(start, first) - first) // width, position + (min(end, last) - first) // width


def _plc_positions(table: bytes, record_size: int) -> tuple[int, ...]:
    return struct.unpack_from(f"<{(len(table) + record_size) // (4 + record_size)}I", table)


def _aside_kind(properties: bytes) -> AsideKind | None:
    place = 0
    while place + 2 < len(properties):
        sprm, operand = struct.unpack_from("<HB", properties, place)
        if sprm in _ASIDE_SPRMS and operand in (1, 0x81):
            return _ASIDE_SPRMS[sprm]
        place += 2 + (_OPERAND_SIZES[sprm >> 13] or 1 + operand)
    return None


def _without_field_codes(text: str) -> str:
    """A field is its code and then its result. Fields nest, and only results are shown."""
    shown: list[str] = []
    in_code: list[bool] = []
    codes = 0
    for piece in re.split("([\x13\x14\x15])", text):
        if piece == "\x13":
            in_code.append(True)
            codes += 1
        elif piece in ("\x14", "\x15"):
            codes -= in_code.pop() if in_code else 0
            in_code += [False] if piece == "\x14" else []
        else:
            shown.append("".join(_STRAY.findall(piece)).replace("\x10", "") if codes else piece)
    return "".join(shown).translate(_CHARACTERS)


def _document(file: _File) -> Document:
    builder, end = Builder(), file.stories[1]
    for head in dict.fromkeys(_without_field_codes(file.text(*file.stories[2:4])).split("\r")):
        builder.set_aside("running-head", head)
    edits: list[tuple[int, int, AsideKind | int, str]] = [(at, at, level, "") for at, level in file.paragraph_levels()]
    for table, story in ((_FOOTNOTES, 1), (_ENDNOTES, 5)):
        edits += [(at, at + 1, "footnote", note) for at, note in file.notes(table, story, 2)]
    edits += [(at, at + 1, "editorial", note) for at, note in file.notes(_COMMENTS, 4, 30)]
    edits += [(first, last, kind, "") for first, last, kind in file.struck_ranges()]

    pieces: list[str] = []
    asides: list[tuple[AsideKind, str]] = []
    position = 0
    for first, last, kind, note in sorted((edit for edit in edits if edit[0] < end), key=lambda edit: edit[:2]):
        pieces.append(_STRAY.sub("", file.text(position, first)))
        if isinstance(kind, int):
            pieces.append(f"\x10{kind}" if first >= position else "")
        else:
            words = note or file.text(max(first, position), min(last, end))
            # A field's own marks may be struck apart from one another, and must still pair up.
            pieces.append(word.NOTE if kind == "footnote" else word.OTHER_ASIDE)
            pieces += [] if note else re.findall("[\x13-\x15]", words)
            asides.append((kind, _without_field_codes(words)))
        position = max(position, last)
    pieces.append(_STRAY.sub("", file.text(position, end)))

    waiting = iter(asides)
    for paragraph in _without_field_codes("".join(pieces)).split("\r"):
        level = _LEVEL_MARK.search(paragraph)
        word.add_paragraph(builder, _LEVEL_MARK.sub("", paragraph), int(level[1]) if level else 0, waiting)
    builder.set_aside("marginal", _without_field_codes(file.text(file.stories[6], file.stories[8])))
    return builder.document("doc")
