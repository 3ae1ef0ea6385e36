"""A decoded table as a result: the verdict, the suspect entries, and each column with its charts."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from nlp.abjad import sexagesimal
from nlp.abjad.quantities import in_sequence
from nlp.abjad.tables import DecodedColumn, Entry, arguments
from nlp.messages import _, ngettext
from nlp.results import AnyShape, Cell, Column, Label, Line, Result, Section, Series, Table, Verdict


@dataclass(frozen=True)
class _Rows:
    """What the rows are called, and where each lies on a chart's axis."""

    label: Label
    names: dict[int, Cell]
    """By the row's number in the sheet."""
    positions: list[float]

    @classmethod
    def by_number(cls, column: DecodedColumn) -> "_Rows":
        numbers = [entry.row for entry in column.entries]
        return cls(_("Row"), {number: number for number in numbers}, [*numbers])

    @classmethod
    def by_argument(cls, column: DecodedColumn, values: list[Fraction]) -> "_Rows":
        names: dict[int, Cell] = {entry.row: _starred(entry) for entry in column.entries}
        return cls(column.heading or _("Argument"), names, [*map(float, values)])


def table_result(columns: Sequence[DecodedColumn], title: str = "") -> Result:
    flagged = [(column, entry) for column in columns for entry in column.entries if entry.is_flagged]
    count = sum(entry.value is not None for column in columns for entry in column.entries)
    notes = [
        _("%(column)s: these columns are read as the places of one number.", column=_name(column))
        for column in columns
        if column.first < column.last
    ]
    notes += [
        _("%(column)s is too short or too uneven for its differences to show errors.", column=_name(column))
        for column in columns
        if not column.checked
    ]
    entries = ngettext("One entry was decoded", "%(count)s entries were decoded", count)
    verdict = Verdict(
        sentence=ngettext(
            "%(decoded)s, and one is flagged.", "%(decoded)s, and %(count)s are flagged.", len(flagged), decoded=entries
        )
        if flagged
        else _("%(decoded)s, and none is flagged.", decoded=entries),
        trust=_(
            "Values are those of the letters as written. The check supposes evenly spaced rows, and cannot see a "
            "small error in the last place or two wrong rows close together."
        ),
        tone="tentative",
        notes=notes,
    )
    shapes: list[AnyShape] = [verdict]
    if not columns:
        return Result([Section(shapes, title)])
    first, values = columns[0], arguments(columns)
    named = _Rows.by_argument(first, values) if values else _Rows.by_number(first)
    tabulated = columns[1:] if values else columns
    if flagged:
        labels = [named.label, _("Column"), _("As written"), _("Value"), _("Proposed"), _("Remarks")]
        rows: list[list[Cell]] = [
            [
                named.names[e.row],
                _name(column),
                e.text,
                notation(e),
                e.proposal.notation if e.proposal else "",
                in_sequence([*e.problems]),
            ]
            for column, e in flagged
        ]
        shapes.append(Table(title=_("Entries to check"), columns=[*map(Column, labels)], rows=rows))
    if len(columns) > 1:
        shapes.append(_whole(tabulated, named))
    sections = [Section(_shapes(column, named), _name(column)) for column in tabulated]
    # A sound argument column would plot as a straight line.
    if values and any(entry.is_flagged for entry in first.entries):
        sections.insert(0, Section(_shapes(first, _Rows.by_number(first)), _name(first)))
    return Result([Section(shapes, title), *sections])


def opening_section(result: Result) -> int:
    """That of the first column with a flagged entry, which is one that has remarks; or else of the first column."""
    flagged = (
        index
        for index, section in enumerate(result.sections[1:], 1)
        if any(row[-1] for shape in section.shapes if isinstance(shape, Table) for row in shape.rows)
    )
    return next(flagged, 1)


def _whole(columns: Sequence[DecodedColumn], named: _Rows) -> Table:
    return Table(
        title=_("The table in modern numerals"),
        caption=_("As written. A flagged entry has an asterisk."),
        columns=[Column(named.label), *(Column(_name(column)) for column in columns)],
        rows=[
            [named.names[entries[0].row], *map(_starred, entries)]
            for entries in zip(*(column.entries for column in columns), strict=True)
        ],
    )


def notation(entry: Entry) -> str:
    return (entry.quantity.longitude or entry.quantity.notation) if entry.quantity else ""


def _starred(entry: Entry) -> str:
    return notation(entry) + "*" * entry.is_flagged


def _name(column: DecodedColumn) -> Label:
    if column.heading:
        return column.heading
    if column.first == column.last:
        return _("Column %(number)s", number=column.first)
    return _("Columns %(first)s to %(last)s", first=column.first, last=column.last)


def _decimal(value: Fraction | None) -> float | None:
    return None if value is None else float(value)


def _shapes(column: DecodedColumn, named: _Rows) -> list[AnyShape]:
    def step(value: Fraction | None) -> str:
        return "" if value is None else sexagesimal.signed(value, column.places)

    entries = column.entries
    values = [Line(_("As written"), [_decimal(entry.value) for entry in entries])]
    if any(entry.expected is not None for entry in entries):
        values.append(Line(_("As the other rows suggest"), [_decimal(entry.expected) for entry in entries]))
    labels = [_("Difference"), _("Second difference"), _("Remarks")]
    return [
        Series(title=_("Values"), x=[*named.positions], lines=values, x_label=named.label, y_label=_("Value")),
        Series(
            title=_("Differences"),
            caption=_("Each value less the one above it. A copying error shows as a spike."),
            x=[*named.positions],
            lines=[Line(_("Difference"), [_decimal(entry.difference) for entry in entries])],
            x_label=named.label,
            y_label=_("Difference"),
        ),
        Table(
            title=_("Entries"),
            columns=[
                *map(Column, (named.label, _("As written"), _("Value"))),
                Column(_("In decimals"), digits=2 * column.places),
                *map(Column, labels),
            ],
            rows=[
                [
                    named.names[e.row],
                    e.text,
                    notation(e),
                    _decimal(e.value),
                    step(e.difference),
                    step(e.second_difference),
                    in_sequence([*e.problems]),
                ]
                for e in entries
            ],
        ),
    ]
