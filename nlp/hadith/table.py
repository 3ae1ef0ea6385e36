"""Reports from a user's sheet."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from nlp.messages import InputError, Message, _
from nlp.sheets import Layout, find_layout
from nlp.text import tokenise

MAX_CHARACTERS = 100_000

_ARABIC = re.compile("[\u0621-\u063a\u0641-\u064a\ufb50-\ufdfb\ufe80-\ufefc]")

FIELDS: Mapping[str, Sequence[str]] = {
    "text": (
        "text", "arabic text", "hadith text", "arabic hadith", "arabic", "النص", "نص الحديث", "hadith", "الحديث",
        "report", "الرواية", "matn", "arabic matn", "المتن", "متن الحديث",
    ),
    "id": ("id", "hadith id", "hadith number", "number", "no", "#", "رقم الحديث", "الرقم", "المعرف", "م"),
    "topic": ("topic", "topics", "category", "label", "subject", "الموضوع", "التصنيف", "الفئة"),
    "isnad": ("isnad", "arabic isnad", "sanad", "chain", "الإسناد", "السند"),
    "english": ("english", "english text", "english hadith", "translation", "الترجمة"),
    "chapter": ("chapter", "chapter arabic", "chapter title", "الباب", "الكتاب"),
    "collection": ("collection", "book", "source", "المصدر"),
    "grade": ("grade", "arabic grade", "english grade", "الدرجة", "الحكم"),
    "grade_source": ("grade source", "graded by", "مصدر الحكم", "المحدث"),
}  # fmt: skip


@dataclass(frozen=True)
class Unread:
    """A row that was left out, or a whole file when `row` is None."""

    file: str
    row: int | None
    reason: Message

    @property
    def message(self) -> Message:
        if self.row is None:
            return _("%(file)s: %(problem)s", file=self.file, problem=self.reason)
        return _("%(file)s, row %(row)s: %(problem)s", file=self.file, row=str(self.row), problem=self.reason)


@dataclass(frozen=True)
class Row:
    number: int
    """As a spreadsheet shows it."""
    id: str
    """The user's own, which need not be unique; the row's number where the sheet has no such column."""
    text: str
    fields: dict[str, str]
    """The other mapped cells, trimmed."""
    cells: list[str]
    """The whole row, to give back on export."""


def propose_layout(rows: Sequence[list[str]]) -> Layout:
    """Columns by their headings. Where none is headed as the text, it is the one with the most Arabic words."""
    layout = find_layout(rows, FIELDS)
    if layout.header is not None and "text" not in layout.columns and _has_sentence(rows[: layout.header + 1]):
        # A cell among the reports happened to read like a heading.
        layout = Layout(None, [""] * len(layout.headings), {})
    if "text" in layout.columns:
        return layout
    sample = [row for _number, row in layout.body(rows[:200])]
    words = {
        column: len(tokenise(" ".join(row[column] for row in sample)))
        for column in range(len(layout.headings))
        if column not in layout.columns.values()
    }
    if not any(words.values()):
        return layout
    return replace(layout, columns=layout.columns | {"text": max(words, key=words.__getitem__)})


def _has_sentence(rows: Sequence[list[str]]) -> bool:
    return any(len(tokenise(cell)) > 12 for row in rows for cell in row)


def read_rows(
    rows: Sequence[list[str]], layout: Layout, name: str, required: Sequence[str] = ()
) -> tuple[list[Row], list[Unread]]:
    """The reports in their order, and the rows that hold none or lack a `required` field."""
    for field in ("text", *required):
        if field not in layout.columns:
            raise InputError(
                _("%(file)s has no column headed “%(field)s”. Put that word above the column.", file=name, field=field)
            )
    width = max((index + 1 for index, heading in enumerate(layout.headings) if heading), default=0)
    found, unread = [], []
    for number, cells in layout.body(rows):
        text = cells[layout.columns["text"]]
        fields = {field: cells[column].strip() for field, column in layout.columns.items() if field != "text"}
        missing = [field for field in required if not fields[field]]
        if layout.header is not None and cells == rows[layout.header]:
            reason = _("The row repeats the header.")
        elif len(text) > MAX_CHARACTERS:
            reason = _("The text is longer than %(limit)s characters. Cut it into reports.", limit=MAX_CHARACTERS)
        elif not _ARABIC.search(text):
            reason = _("The row has no Arabic text.")
        elif layout.columns["text"] + 1 == width < len(cells) and cells[width][:1] == " " and cells[width].strip():
            reason = _("The text runs on into a column that has no heading. Put it in quotation marks.")
        elif missing:
            reason = _("The cell “%(field)s” is empty.", field=missing[0])
        else:
            found.append(Row(number, fields.pop("id", str(number)), text, fields, cells))
            continue
        unread.append(Unread(name, number, reason))
    return found, unread
