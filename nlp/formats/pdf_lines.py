"""From a page's glyphs to its lines, in reading order."""

import math
import re
import unicodedata
from bisect import bisect_left, insort
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import groupby, pairwise
from statistics import median

from nlp.formats.pdf_glyphs import STRETCH, UNKNOWN, Glyph

RAISED = "\x02"
"""Stands on both sides of a raised number."""

_LONGEST_GLYPH = 50
"""Marks heaped on one letter beyond this are dropped."""

# Over one letter a glyph, R being Arabic, L Latin, N a digit and S a sign inside a number: what runs left to right.
_LEFT_TO_RIGHT = re.compile(r"(?:N+(?:SN+)*)?L(?:[ S.]*[LN])*|N+(?:SN+)*")
_RIGHT_TO_LEFT = re.compile(r"R(?:[ S.]*R)*")
_LATIN_THEN_ARABIC = re.compile("[A-Za-z](?=[\u0621-\u064a])")
_RAISED_MARK = re.compile(r"[(\[)\] ]*(\d{1,4})[(\[)\] ]*")


@dataclass
class Line:
    text: str
    left: float
    right: float
    y: float
    size: float


def lines_of(glyphs: list[Glyph]) -> list[Line]:
    stretches: list[list[Glyph]] = []
    for glyph in _with_marks_attached(glyphs):
        last = stretches[-1][-1] if stretches else None
        if last and abs(glyph.y - last.y) < 0.55 * max(glyph.size, last.size):
            stretches[-1].append(glyph)
        else:
            stretches.append([glyph])
    stretches = [stretch for stretch in stretches if any(map(_is_inked, stretch))]
    has_spaces = sum(glyph.text == " " for glyph in glyphs) > len(glyphs) / 20
    rows = stretches if _in_columns(stretches) else _rows(stretches)
    return [_line(row, 0.3 if has_spaces else 0.12) for row in rows]


def _is_inked(glyph: Glyph) -> bool:
    return bool(glyph.text.strip(" " + STRETCH))


@lru_cache(maxsize=4096)
def _kind(text: str) -> str:
    kinds = {unicodedata.bidirectional(character) for character in text}
    if kinds == {"NSM"}:
        return "M"
    if any(character.isalpha() for character in text):
        return "R" if kinds & {"AL", "R"} else "L"
    return "N" if kinds & {"EN", "AN"} else " " if text.isspace() else "S" if text in ".,/:٫٬" else "."


def _with_marks_attached(glyphs: list[Glyph]) -> list[Glyph]:
    """A vowel mark's own position says little. It is drawn next to its letter, before it if drawing runs rightwards."""
    bases: list[Glyph] = []
    drawn: list[Glyph] = []
    marks: list[tuple[int, Glyph]] = []
    for glyph in glyphs:
        is_wide = glyph.right - glyph.left > 0.02 * glyph.size
        if _kind(glyph.text) == "M":
            marks.append((len(bases), glyph))
            # A mark with a width of its own must not leave a gap that looks like a space.
            drawn += [replace(glyph, text=STRETCH)] if is_wide else []
        elif glyph.text and (is_wide or glyph.text not in (UNKNOWN, " ")):
            drawn.append(glyph)
            bases += [] if glyph.text in (STRETCH, "\u0640") else [glyph]
    if not marks or not bases:
        return drawn
    rightwards = sum(second.left > first.left for first, second in pairwise(bases)) > len(bases) / 2
    by_place = sorted((base for base in bases if _kind(base.text) == "R"), key=lambda base: base.left)
    for index, mark in reversed(marks) if rightwards else marks:
        neighbours = bases[max(0, index - 1) : index + 1]
        near = (base for base in neighbours[:: -1 if rightwards else 1] if _distance(mark, base) < 0.5 * base.size)
        if (base := next(near, None)) is None:
            middle = bisect_left(by_place, mark.left, key=lambda base: base.left)
            base = min(by_place[max(0, middle - 100) : middle + 100] or neighbours, key=partial(_distance, mark))
        if len(base.text) < _LONGEST_GLYPH:
            base.text += mark.text
    return drawn


def _distance(mark: Glyph, base: Glyph) -> float:
    if _kind(base.text) != "R":
        return math.inf
    return max(base.left - mark.left, mark.left - base.right, 0) + max(abs(mark.y - base.y) - 0.8 * base.size, 0)


def _in_columns(stretches: list[list[Glyph]]) -> bool:
    """Columns are drawn one after the other, whereas the halves of verses take turns."""
    spans = [(min(glyph.left for glyph in each), max(glyph.right for glyph in each)) for each in stretches]
    if not spans:
        return False
    middle = (min(left for left, _right in spans) + max(right for _left, right in spans)) / 2
    sides = [left > middle for left, right in spans if not left < middle < right]
    turns = sum(first != second for first, second in pairwise(sides))
    return min(sides.count(True), sides.count(False)) >= 3 and turns <= 1 + len(sides) / 8


def _rows(stretches: list[list[Glyph]]) -> list[list[Glyph]]:
    """Stretches on one baseline, from the top down. The longest come first, so that raised marks join them."""
    rows: dict[float, list[Glyph]] = {}
    heights: list[float] = []
    for stretch in sorted(stretches, key=len, reverse=True):
        glyph = stretch[len(stretch) // 2]
        place = bisect_left(heights, glyph.y)
        nearest = min(heights[max(0, place - 1) : place + 1], key=lambda y: abs(y - glyph.y), default=None)
        if nearest is not None and abs(nearest - glyph.y) <= 0.55 * max(glyph.size, rows[nearest][0].size):
            rows[nearest] += stretch
        else:
            rows[glyph.y] = stretch
            insort(heights, glyph.y)
    return [rows[y] for y in reversed(heights)]


def _line(row: list[Glyph], word_gap: float) -> Line:
    row.sort(key=lambda glyph: glyph.left + glyph.right)
    inked = list(filter(_is_inked, row))
    letters = [glyph for glyph in inked if _kind(glyph.text) == "R"] or inked
    y, size = median(glyph.y for glyph in letters), median(glyph.size for glyph in letters)
    spaced = row[:1]
    for before, glyph in pairwise(row):
        # Some programs make bold type by drawing each letter twice.
        if glyph.text == before.text and abs(glyph.left - before.left) < 0.3 * (glyph.right - glyph.left):
            continue
        if glyph.left - before.right > word_gap * size:
            spaced.append(Glyph(" ", before.right, glyph.left, y, size))
        spaced.append(glyph)
    pieces = []
    for raised, run in groupby(
        _logical_order(spaced), lambda glyph: glyph.y > y + 0.15 * size and glyph.size < 0.9 * size
    ):
        text = "".join(glyph.text for glyph in run)
        mark = _RAISED_MARK.fullmatch(text) if raised else None
        pieces.append(f"{RAISED}{mark[1]}{RAISED}{' ' * text.endswith(' ')}" if mark else text)
    # Word puts the space after a Latin word on the word's other side.
    text = _LATIN_THEN_ARABIC.sub(r"\g<0> ", "".join(pieces).replace(STRETCH, ""))
    return Line(" ".join(text.split()), inked[0].left, inked[-1].right, y, size)


def _logical_order(glyphs: list[Glyph]) -> list[Glyph]:
    """Undo the bidirectional algorithm for glyphs given from left to right."""
    kinds = "".join(_kind(glyph.text) for glyph in glyphs)
    is_arabic = kinds.count("R") * 4 >= kinds.count("L")
    for run in (_LEFT_TO_RIGHT if is_arabic else _RIGHT_TO_LEFT).finditer(kinds):
        glyphs[run.start() : run.end()] = glyphs[run.start() : run.end()][::-1]
    return glyphs[::-1] if is_arabic else glyphs
