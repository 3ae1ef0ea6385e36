"""Every shape as a table: what is exported, printed in a terminal, and set beneath a chart."""

from nlp.messages import _
from nlp.results import AnyShape, Cell, Column, Graph, Matrix, Points, Ranking, Series, Spans, Table, Tree, Verdict


def as_table(shape: AnyShape) -> Table:
    if isinstance(shape, Table):
        return shape
    columns, rows = _contents(shape)
    # A column that this result has no use for, such as Delta's probabilities, is left out.
    used = [index for index in range(len(columns)) if not rows or any(row[index] not in (None, "") for row in rows)]
    return Table(
        title=shape.title,
        caption=shape.caption,
        columns=[columns[index] for index in used],
        rows=[[row[index] for index in used] for row in rows],
    )


def _contents(shape: AnyShape) -> tuple[list[Column], list[list[Cell]]]:
    match shape:
        case Verdict():
            columns = [Column(_("Finding")), Column(_("How far to trust it")), Column(_("Probability"), "percent", 0)]
            return columns, [[shape.sentence, shape.trust, shape.probability]]
        case Ranking():
            columns = [
                Column(_("Rank")),
                Column(_("Candidate")),
                Column(_("Probability"), "percent", 0),
                Column(shape.score_label, digits=3),
                Column(_("Remarks")),
            ]
            return columns, [[n, r.label, r.probability, r.score, r.detail] for n, r in enumerate(shape.entries, 1)]
        case Series():
            columns = [
                Column(shape.x_label, digits=0),
                *(Column(line.label, shape.style, 3 if shape.style == "plain" else 0) for line in shape.lines),
            ]
            barred = [line for line in shape.lines if line.errors]
            columns += [Column(_("%(line)s, ±", line=line.label), shape.style, columns[-1].digits) for line in barred]
            values = [*(line.values for line in shape.lines), *(line.errors for line in barred)]
            return [*columns, Column(_("Passage"))], [
                [x, *(each[index] for each in values), shape.places[index] if shape.places else None]
                for index, x in enumerate(shape.x)
            ]
        case Matrix():
            columns = [Column(shape.row_label), *(Column(label, digits=3) for label in shape.columns)]
            return columns, [[label, *values] for label, values in zip(shape.rows, shape.values, strict=True)]
        case Points():
            columns = [
                Column(_("Text")),
                Column(_("Group")),
                Column(shape.x_label, digits=3),
                Column(shape.y_label, digits=3),
            ]
            return [*columns, Column(_("Passage"))], [[p.label, p.group, p.x, p.y, p.place] for p in shape.points]
        case Tree():
            return _tree(shape)
        case Graph():
            columns = [Column(_("From")), Column(_("To")), Column(shape.weight_label, digits=3)]
            return columns, [[shape.nodes[e.source].label, shape.nodes[e.target].label, e.weight] for e in shape.edges]
        case Spans():
            titles = {track.work: track.label if len(shape.tracks) > 1 else "" for track in shape.tracks}
            labels = [_("Text"), _("Passage"), _("Finding"), _("Value"), _("Remarks")]
            return [*map(Column, labels), Column(_("Confidence"), "percent", 0)], [
                [titles[f.place.work], f.place, f.label, f.value, f.note, f.confidence] for f in shape.findings
            ]
        case Table():
            return shape.columns, shape.rows


def _tree(tree: Tree) -> tuple[list[Column], list[list[Cell]]]:
    names = [leaf.label for leaf in tree.leaves]
    names += [_("Branch %(number)s", number=number) for number in range(1, len(tree.branches) + 1)]
    columns = [
        Column(_("Branch")),
        Column(_("Member")),
        Column(tree.height_label, digits=3),
        Column(_("Support"), "percent", 0),
    ]
    return columns, [
        [names[index], names[child], branch.height, branch.support]
        for index, branch in enumerate(tree.branches, len(tree.leaves))
        for child in branch.children
    ]


def format_number(value: int | float, column: Column) -> str:
    """A share that is not exactly none or all is never rounded to look so."""
    if column.style == "percent":
        step = 10 ** -(column.digits + 2)
        if 0 < value < step / 2:
            return f"<{step:.{column.digits}%}"
        if 1 - step / 2 <= value < 1:
            return f">{1 - step:.{column.digits}%}"
        return f"{value:.{column.digits}%}"
    return f"{value:,}" if isinstance(value, int) else f"{value:,.{column.digits}f}"
