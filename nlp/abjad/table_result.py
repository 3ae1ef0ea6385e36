"""A decoded table as a result: the verdict, the suspect entries, and each column with its charts."""

from collections.abc import Sequence
from fractions import Fraction

from nlp.abjad import sexagesimal
from nlp.abjad.quantities import in_sequence
from nlp.abjad.tables import DecodedColumn, Entry
from nlp.messages import _, ngettext
from nlp.results import AnyShape, Cell, Column, Label, Line, Result, Section, Series, Table, Verdict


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
    if flagged:
        labels = [_("Row"), _("Column"), _("As written"), _("Value"), _("Proposed"), _("Remarks")]
        rows: list[list[Cell]] = [
            [
                e.row,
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
        shapes.append(_whole(columns))
    return Result([Section(shapes, title), *(Section(_shapes(column), _name(column)) for column in columns)])


def _whole(columns: Sequence[DecodedColumn]) -> Table:
    return Table(
        title=_("The table in modern numerals"),
        caption=_("As written. A flagged entry has an asterisk."),
        columns=[Column(_("Row")), *(Column(_name(column)) for column in columns)],
        rows=[
            [entries[0].row, *(notation(entry) + "*" * entry.is_flagged for entry in entries)]
            for entries in zip(*(column.entries for column in columns), strict=True)
        ],
    )


def notation(entry: Entry) -> str:
    return (entry.quantity.longitude or entry.quantity.notation) if entry.quantity else ""


def _name(column: DecodedColumn) -> Label:
    if column.heading:
        return column.heading
    if column.first == column.last:
        return _("Column %(number)s", number=column.first)
    return _("Columns %(first)s to %(last)s", first=column.first, last=column.last)


def _decimal(value: Fraction | None) -> float | None:
    return None if value is None else float(value)


def _shapes(column: DecodedColumn) -> list[AnyShape]:
    def step(value: Fraction | None) -> str:
        return "" if value is None else sexagesimal.signed(value, column.places)

    entries = column.entries
    rows = [entry.row for entry in entries]
    values = [Line(_("As written"), [_decimal(entry.value) for entry in entries])]
    if any(entry.expected is not None for entry in entries):
        values.append(Line(_("As the other rows suggest"), [_decimal(entry.expected) for entry in entries]))
    labels = [_("Difference"), _("Second difference"), _("Remarks")]
    return [
        Series(title=_("Values"), x=[*rows], lines=values, x_label=_("Row"), y_label=_("Value")),
        Series(
            title=_("Differences"),
            caption=_("Each value less the one above it. A copying error shows as a spike."),
            x=[*rows],
            lines=[Line(_("Difference"), [_decimal(entry.difference) for entry in entries])],
            x_label=_("Row"),
            y_label=_("Difference"),
        ),
        Table(
            title=_("Entries"),
            columns=[
                *map(Column, (_("Row"), _("As written"), _("Value"))),
                Column(_("In decimals"), digits=2 * column.places),
                *map(Column, labels),
            ],
            rows=[
                [
                    e.row,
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
