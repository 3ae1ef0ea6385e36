"""Publishing a result never publishes the edition: what a page quotes of each text is rationed."""

from collections.abc import Mapping

from msgspec.structs import replace

from nlp.results import Cell, Place, Table

LONGEST_EXCERPT = 200
ROWS_SHOWN = 300
# A twentieth of a text, but enough for a few examples from a short one, and a few pages at most from a long one.
_SHARE, _LEAST, _MOST = 0.05, 200, 10_000


class Ration:
    def __init__(self, lengths: Mapping[str, int], included: set[str]) -> None:
        """`lengths` are those of the texts, by work. The `included` ones go out whole anyway."""
        self._left = {
            work: min(max(int(_SHARE * length), min(_LEAST, length // 4)), _MOST) for work, length in lengths.items()
        }
        self._included = included

    def table(self, table: Table) -> Table:
        """Rows that the page does not show keep their places and lose their words, so a download holds no more."""
        shown = 0 if table.download_only else ROWS_SHOWN
        return replace(
            table, rows=[[self._cell(cell, number < shown) for cell in row] for number, row in enumerate(table.rows)]
        )

    def _cell(self, cell: Cell, is_shown: bool) -> Cell:
        if not isinstance(cell, Place) or not cell.label:
            return cell
        words = cell.label if len(cell.label) <= LONGEST_EXCERPT else cell.label[:LONGEST_EXCERPT].rpartition(" ")[0]
        if cell.work not in self._included:
            if not is_shown or len(words) > self._left.get(cell.work, 0):
                return replace(cell, label="", marks=())
            self._left[cell.work] -= len(words)
        marks = tuple(mark for mark in cell.marks if mark[1] <= len(words))
        return replace(cell, label=words if words == cell.label else f"{words} …", marks=marks)
