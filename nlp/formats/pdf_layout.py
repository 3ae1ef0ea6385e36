"""Tells a printed page's running heads, page number and footnotes from its text."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from nlp.formats.characters import western_digits
from nlp.formats.footnotes import NOTE_START
from nlp.formats.pdf_lines import Line

_LONE_NUMBER = re.compile(r"[\W_ـ]*(?:(?:ص|صفحة|الصفحة|Page)\W*)?(\d{1,4})(?: ?(?:/|من|of) ?\d{1,4})?[\W_ـ]*")
_TYPED_RULE = re.compile(r"[_ـ—-]{5,}")
_NOT_LETTERS = re.compile(r"[\W\d_]+")


@dataclass
class PrintedPage:
    number: str
    width: float
    height: float
    lines: list[Line]
    heads: list[Line]
    rules: list[tuple[float, float]]
    margin: str
    is_picture: bool
    notes: list[Line] = field(default_factory=list)


def body_size(pages: list[PrintedPage]) -> float:
    """The commonest size of type at the tops of pages. Lower down, an editor's notes may outweigh the text."""
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page.lines[: max(4, len(page.lines) // 3)]:
            sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def separate_heads(pages: list[PrintedPage]) -> None:
    """A head stands first or last, at a height where most pages repeat another page's words."""
    size = body_size(pages)
    # A second line of head lies where the text or its notes could, so it must be on nearly every page.
    for least_share in (0.25, 0.8):
        places: dict[tuple[bool, int], list[tuple[PrintedPage, Line]]] = defaultdict(list)
        for page in pages:
            if len(page.lines) > 1:
                places[True, round(_outermost(page, True).y / 4)].append((page, _outermost(page, True)))
                places[False, round(_outermost(page, False).y / 4)].append((page, _outermost(page, False)))
        for (_top, _height), found in places.items():
            wordings = Counter(_NOT_LETTERS.sub("", line.text) for _page, line in found)
            repeated = sum(count for count in wordings.values() if count > 1)
            is_head = repeated > len(found) / 2 and repeated >= least_share * len(pages)
            for page, line in found:
                if len(page.lines) > 1 and _is_head(page, line, size, is_head):
                    page.lines = [other for other in page.lines if other is not line]
                    page.heads.append(line)


def _outermost(page: PrintedPage, top: bool) -> Line:
    return max(page.lines, key=lambda line: line.y if top else -line.y)


def _is_head(page: PrintedPage, line: Line, size: float, is_repeated: bool) -> bool:
    edge = min(line.y, page.height - line.y) / page.height if page.height else 1
    gap = min(abs(other.y - line.y) for other in page.lines if other is not line)
    if _LONE_NUMBER.fullmatch(line.text):
        return is_repeated or edge < 0.15
    if line.y < page.height / 2 and NOTE_START.match(line.text) and edge > 0.06:
        return False
    if is_repeated:
        return edge < 0.2
    return edge < 0.07 and line.size <= 1.02 * size and gap > (2 if line.size < 0.9 * size else 3) * size


def number_pages(pages: list[PrintedPage]) -> None:
    """Use the printed numbers if they count up with the pages. Else the file's labels, or the positions, stay."""
    printed = [
        {int(western_digits(digits)) for line in page.heads for digits in re.findall(r"\d{1,4}", line.text)}
        for page in pages
    ]
    offsets = Counter(number - index for index, numbers in enumerate(printed) for number in numbers)
    offset = next((offset for offset, count in offsets.most_common(1) if count > 1), None)
    for index, page in enumerate(pages):
        lone = next((found[1] for line in page.heads if (found := _LONE_NUMBER.fullmatch(line.text))), "")
        if agreed := [number for number in printed[index] if offsets[number - index] > 1]:
            offset = max(agreed, key=lambda number: offsets[number - index]) - index
        if lone and not agreed:
            page.number = lone
        elif offset is not None:
            page.number = str(index + offset) if index + offset > 0 else ""
        else:
            page.number = page.number or str(index + 1)


def separate_notes(pages: list[PrintedPage], size: float) -> None:
    """Notes close the page. Two of three signs mark the first: smaller type, a short rule above, and a number."""
    after_notes = False
    for page in pages:
        lines = page.lines
        small_from = len(lines)
        while small_from and lines[small_from - 1].size < 0.95 * size:
            small_from -= 1
        # A page all in small type is a list or a table, unless notes run on into it.
        if not small_from and not after_notes:
            small_from = len(lines)
        rules = sorted(y for y, length in page.rules if 0.08 * page.width < length < 0.45 * page.width)
        for index in range(1, len(lines)):
            above, line = lines[index - 1], lines[index]
            typed = bool(_TYPED_RULE.fullmatch(above.text))
            # An underline lies just below its line, and a table has many rules.
            ruled = typed or (len(rules) < 4 and any(line.y < y < above.y - 0.3 * above.size for y in rules))
            if (index >= small_from) + ruled + bool(NOTE_START.match(line.text)) >= 2:
                page.lines, page.notes = lines[: index - typed], lines[index:]
                break
        after_notes = bool(page.notes)
