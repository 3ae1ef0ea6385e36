"""A passage as the reader shows it. Marks add no characters, so the browser's offsets are the text's own."""

from bisect import bisect_right
from dataclasses import dataclass
from unicodedata import decimal

from django.db.models import Min
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from webapp.texts import places
from webapp.texts.models import Aside, Exclusion, Heading, Page, Passage, Version

HEADINGS_LISTED = 200


@dataclass
class Paragraph:
    start: int
    html: SafeString
    level: int | None


@dataclass
class ShownPassage:
    passage: Passage
    paragraphs: list[Paragraph]
    headings: list[Heading]
    asides: list[Aside]
    exclusions: list[Exclusion]
    page: Page | None
    """The page on which the passage begins."""


def show(version: Version, number: int) -> ShownPassage:
    passage = (
        version.passages.select_related("block")
        .defer("block__letters", "block__spans", "block__hamzas", "block__terms")
        .get(number=number)
    )
    start, end = passage.start, passage.end
    # What stands at the very end of the text has no later passage to belong to.
    inside = {"start__gte": start, "start__lt": end + (number == version.passage_count - 1)}
    asides = list(version.asides.filter(**inside))
    marks = [
        (page.start, format_html('<span class="page" data-page="{}" data-cite="{}"></span>', page, page.citation))
        for page in version.pages.filter(**inside)
    ]
    marks += [
        (
            aside.start,
            format_html(
                '<a class="call" href="#aside-{}" data-number="{}" aria-label="{}"></a>',
                aside.pk,
                count,
                aside.get_kind_display(),
            ),
        )
        for count, aside in enumerate(asides, 1)
    ]
    marks.sort(key=lambda mark: mark[0])
    headings = list(version.headings.filter(**inside))
    return ShownPassage(
        passage,
        _paragraphs(passage.block.text, start, marks, {each.start: each for each in headings}),
        headings,
        asides,
        list(version.exclusions.filter(start__lt=end, end__gt=start)),
        places.pages_at([(version.pk, start, start)])[0],
    )


def _paragraphs(
    text: str, start: int, marks: list[tuple[int, SafeString]], headings: dict[int, Heading]
) -> list[Paragraph]:
    paragraphs, used = [], 0
    lines = text.removesuffix("\n").split("\n")
    for index, line in enumerate(lines):
        last = (
            bisect_right(marks, start + len(line), key=lambda mark: mark[0]) if index < len(lines) - 1 else len(marks)
        )
        parts, at = [], 0
        for place, html in marks[used:last]:
            parts += [escape(line[at : place - start]), html]
            at = place - start
        # A heading that runs on into its paragraph is only coloured, by the page's script.
        heading = headings.get(start)
        level = heading.level if heading and heading.end >= start + len(line.rstrip()) else None
        paragraphs.append(Paragraph(start, mark_safe("".join([*parts, escape(line[at:])])), level))
        start, used = start + len(line) + 1, last
    return paragraphs


@dataclass
class Entry:
    heading: Heading
    title: str
    page: Page | None


def contents(version: Version, first: int, count: int = HEADINGS_LISTED) -> list[Entry]:
    headings = list(version.headings.all()[first : first + count])
    ranges = [(version.pk, heading.start, min(heading.end, heading.start + 150)) for heading in headings]
    titles, pages = places.excerpts(ranges), places.pages_at(ranges)
    return [Entry(heading, title, page) for heading, title, page in zip(headings, titles, pages, strict=True)]


def section_end(heading: Heading) -> int:
    """A section runs to the next heading of its level or above."""
    following = heading.version.headings.filter(start__gt=heading.start, level__lte=heading.level).first()
    return following.start if following else heading.version.length


def volumes(version: Version) -> list[str]:
    return list(
        version.pages.values("volume").annotate(first=Min("start")).order_by("first").values_list("volume", flat=True)
    )


def find_page(version: Version, volume: str, number: str) -> Page | None:
    """The number may be typed in either kind of digits, or as `2/15` with its volume."""
    if "/" in number:
        volume, _slash, number = number.partition("/")
    pages = version.pages.filter(volume__in=_spellings(volume)) if volume else version.pages.all()
    return pages.filter(number__in=_spellings(number)).first()


def _spellings(number: str) -> set[str]:
    western = "".join(str(decimal(character, character)) for character in number.strip())
    return {number, western, western.lstrip("0")}
