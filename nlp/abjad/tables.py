"""A table of Abjad numerals: its values, its differences and its likely copying errors."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby, pairwise
from typing import Literal

from nlp.abjad import cues, sexagesimal
from nlp.abjad.calculator import read_run
from nlp.abjad.copying_errors import Outlier, differences, outliers, roughness
from nlp.abjad.letters import Order, Reading
from nlp.abjad.quantities import Quantity
from nlp.abjad.runs import LONGEST_RUN
from nlp.messages import InputError, Message, _
from nlp.text import normalise

MOST_CELLS = 50_000
LONGEST_CELL = 200

Layout = Literal["auto", "separate", "joined"]
"""Whether neighbouring columns of single numerals are the places of one number."""


@dataclass(frozen=True)
class Proposal:
    """Another reading of one place. It is never applied."""

    written: Reading
    proposed: Reading
    notation: str


@dataclass(frozen=True)
class Entry:
    row: int
    """Counted from 1, as in the sheet."""
    text: str
    quantity: Quantity | None = None
    """None for an empty cell, or one that holds words."""
    value: Fraction | None = None
    """At face value; from the start of Aries where there is a sign."""
    difference: Fraction | None = None
    """From the row above."""
    second_difference: Fraction | None = None
    expected: Fraction | None = None
    """Set only if the entry breaks the run of its neighbours."""
    proposal: Proposal | None = None
    problems: tuple[Message, ...] = ()

    @property
    def is_flagged(self) -> bool:
        return bool(self.problems)


@dataclass(frozen=True)
class DecodedColumn:
    first: int
    last: int
    """The sheet's columns that it was read from, counted from 1."""
    heading: str
    entries: list[Entry]
    places: int
    """After the whole units."""
    checked: bool
    """Whether it is long and smooth enough for a copying error to show."""


def count_cells(rows: Sequence[Sequence[str]]) -> int:
    """Refuses a table that is too large."""
    count = max(map(len, rows), default=0) * len(rows)
    if count > MOST_CELLS:
        raise InputError(_("The table has more than %(most)s cells. Decode it in parts.", most=MOST_CELLS))
    return count


def decode_table(
    rows: Sequence[Sequence[str]], order: Order = "eastern", layout: Layout = "auto", signs: bool = False
) -> list[DecodedColumn]:
    """The columns that hold numerals. With `signs`, an entry's first numeral counts whole zodiac signs."""
    width = count_cells(rows) // max(len(rows), 1)
    grid = [[row[at].strip() if at < len(row) else "" for row in rows] for at in range(width)]
    read = [[_quantity(text, order) for text in column] for column in grid]
    top = next(
        (row for row in range(len(rows)) if not _is_heading([c[row] for c in grid], [c[row] for c in read])), None
    )
    if top is None:
        raise InputError(_("No cell holds an Abjad numeral. Each cell should hold only letters, such as كج له."))
    headings = [" ".join(filter(None, column[:top])) for column in grid]
    # A wholly empty row is only spacing, and must not break the run of differences.
    filled, decoded = [row for row in range(top, len(rows)) if any(column[row] for column in grid)], []
    for first, last in _groups([column[top:] for column in read], headings, layout):
        cells = ([column[row] for column in grid[first:last]] for row in filled)
        entries = [_entry(row + 1, own, order, signs) for row, own in zip(filled, cells, strict=True)]
        decoded.append(_checked(first + 1, last, " ".join(filter(None, headings[first:last])), entries))
    return decoded


def arguments(columns: Sequence[DecodedColumn]) -> list[Fraction]:
    """The first column's values, if it is what the others are tabulated against: it runs one way, mostly by one step.

    A miscopied argument counts as what the rows around it suggest.
    """
    read = (
        [entry.value if entry.expected is None else entry.expected for entry in columns[0].entries] if columns else []
    )
    values = [value for value in read if value is not None]
    if len(columns) < 2 or len(values) < max(len(read), 2) or columns[0].places > 1:
        return []
    steps = [after - before for before, after in pairwise(values)]
    return values if min(steps) * max(steps) > 0 and 2 * max(Counter(steps).values()) > len(steps) else []


def _quantity(text: str, order: Order, signs: bool = False) -> Quantity | None:
    run = read_run(text, order, signs) if len(text) <= LONGEST_CELL else None
    if not run or len(run.numerals) > LONGEST_RUN:
        return None
    return None if any(len(n.reading.letters) > 3 and not n.reading.regular for n in run.numerals) else run


def _is_heading(texts: list[str], read: list[Quantity | None]) -> bool:
    """A row without one sound numeral, or in which words outnumber them."""
    sound = sum(bool(quantity and not quantity.is_doubtful) for quantity in read)
    return not sound or any(normalise(text) in cues.UNITS for text in texts)


def _groups(read: list[list[Quantity | None]], headings: list[str], layout: Layout) -> list[tuple[int, int]]:
    """Ranges of columns, each to be read as one number. Found from the last place backwards."""
    groups: list[tuple[int, int]] = []
    for at in reversed(range(len(read))):
        sound = sum(bool(quantity and not quantity.is_doubtful) for quantity in read[at])
        if not sound or 2 * sound < sum(quantity is not None for quantity in read[at]):
            continue
        adjoins = groups and groups[-1][0] == at + 1
        if (
            adjoins
            and layout != "separate"
            and (layout == "joined" or _is_next_place(read, headings, at, groups[-1][1]))
        ):
            groups[-1] = (at, groups[-1][1])
        else:
            groups.append((at, at + 1))
    return groups[::-1]


def _is_next_place(read: list[list[Quantity | None]], headings: list[str], at: int, last: int) -> bool:
    """Whether the columns after `at` hold its fractions: their heading says so, or they carry into it."""
    if headings[at + 1]:
        units = [cues.UNITS[word][0] for word in normalise(headings[at + 1]).split()[-1:] if word in cues.UNITS]
        before = [cues.UNITS[word][0] for word in normalise(headings[at]).split()[-1:] if word in cues.UNITS]
        return bool(units and units[0] and (before == [units[0] - 1] or (not before and headings[at] == "")))
    cells = [[q for q in row if q] for row in zip(*read[at:last], strict=True)]
    rows = [[q.places[0] or 0 for q in row] for row in cells if len(row) == last - at]
    if len(rows) < 3 or any(len(q.numerals) > 1 for row in cells for q in row):
        return False
    if sum(row[1] > 59 for row in rows) > len(rows) / 10:
        return False
    scale = 60 ** (last - at - 1)
    joined = [int(sexagesimal.value_of(row) * scale) for row in rows]
    alone = [value - row[0] * scale for value, row in zip(joined, rows, strict=True)]
    # A wrap past 60 shows as a jump in the fractions alone, and vanishes when it is carried.
    jumps = [sum(abs(step) > scale / 3 for step in differences(values, 2)) for values in (joined, alone)]
    turns = sum(a * b < 0 for a, b in pairwise(differences(alone)))
    return jumps[0] < jumps[1] or (
        turns > 0 and last - at == 2 and (turns > 2 or roughness(joined) <= roughness(alone))
    )


def _entry(row: int, cells: list[str], order: Order, signs: bool) -> Entry:
    text = " ".join(cells).strip()
    if text and not all(cells):
        return Entry(row, text, problems=(_("One of its places is empty."),))
    quantity = _quantity(text, order, signs)
    if not quantity:
        return Entry(row, text, problems=(_("This is not an Abjad numeral."),) if text else ())
    problems = tuple(problem for numeral in quantity.numerals for problem in quantity.problems(numeral))
    return Entry(row, text, quantity, _total(quantity), problems=problems)


def _total(quantity: Quantity) -> Fraction | None:
    value = quantity.value
    return None if value is None else value + 30 * (quantity.sign or 0)


def _checked(first: int, last: int, heading: str, entries: list[Entry]) -> DecodedColumn:
    places = max((len(entry.quantity.places) - 1 for entry in entries if entry.quantity), default=0)
    scale, done, checked = 60**places, list[Entry](), False
    for has_values, group in groupby(entries, lambda entry: entry.value is not None):
        stretch = list(group)
        if has_values:
            values = _unwrapped([int((entry.value or 0) * scale) for entry in stretch], 360 * scale)
            steps = [[None] * order + [Fraction(d, scale) for d in differences(values, order)] for order in (1, 2)]
            stretch = [replace(e, difference=a, second_difference=b) for e, a, b in zip(stretch, *steps, strict=False)]
            checked |= len(values) >= 5 and roughness(values) <= max(roughness(values, 1), 2)
            for outlier in outliers(values):
                stretch[outlier.index] = _suspected(stretch[outlier.index], outlier, values[outlier.index], places)
        done += [_with_alternatives(entry) for entry in stretch]
    return DecodedColumn(first, last, heading, done, places, checked)


def _unwrapped(values: list[int], circle: int) -> list[int]:
    """Longitudes start again after 360°. That is no jump if the rows on either side advance by much the same step."""
    steps = differences(values)
    if not steps or max(values) > circle:
        return values
    usual = sorted(steps)[len(steps) // 2]
    totals = values[:1]
    for step in steps:
        turned = next((step + turn for turn in (circle, -circle) if abs(step + turn - usual) <= abs(usual) / 2), step)
        totals.append(totals[-1] + turned)
    return totals


def _proposals(quantity: Quantity) -> Iterator[tuple[Fraction, Proposal]]:
    for written, other, changed in quantity.redotted(widely=True):
        if (value := _total(changed)) is not None:
            yield value, Proposal(written, other, changed.longitude or changed.notation)


def _suspected(entry: Entry, outlier: Outlier, unwrapped: int, places: int) -> Entry:
    assert entry.quantity and entry.value is not None
    expected = entry.value + Fraction(outlier.expected - unwrapped, 60**places)
    fitting = [(abs(value - expected) * 60**places, proposal) for value, proposal in _proposals(entry.quantity)]
    apart, proposal = min(fitting, key=lambda pair: pair[0], default=(None, None))
    problems = [
        *entry.problems,
        _("The rows around it lead one to expect about %(value)s.", value=sexagesimal.signed(expected, places)),
    ]
    if proposal and apart is not None and apart <= outlier.tolerance:
        problems.append(
            _(
                "Reading %(proposed)s (%(new)s) for %(written)s (%(old)s), differing only by dots, gives %(value)s.",
                proposed=proposal.proposed.letters,
                new=proposal.proposed.value or 0,
                written=proposal.written.letters,
                old=proposal.written.value or 0,
                value=proposal.notation,
            )
        )
        return replace(entry, expected=expected, proposal=proposal, problems=tuple(problems))
    return replace(entry, expected=expected, problems=(*problems, _("No change of dots accounts for it.")))


def _with_alternatives(entry: Entry) -> Entry:
    """A place that cannot stand, and that the differences did not settle, is given its other readings."""
    if entry.proposal or not entry.quantity:
        return entry
    doubtful = [numeral for numeral in entry.quantity.numerals if numeral.is_doubtful]
    others = [remark for numeral in doubtful for remark in entry.quantity.other_readings(numeral)]
    return replace(entry, problems=(*entry.problems, *others))
