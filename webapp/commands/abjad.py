from pathlib import Path
from typing import Any

import click

from nlp.abjad import specs
from nlp.abjad.decoding import Decoding, decode
from nlp.abjad.letters import Order
from nlp.abjad.table_result import notation, table_result
from nlp.abjad.tables import DecodedColumn, Layout, decode_table
from nlp.files import MAX_MODEL_BYTES, read_bytes
from nlp.folders import read_file, read_work
from nlp.messages import InputError, _
from nlp.results import Series
from webapp.commands.output import print_json, print_result, progress_on_stderr

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option(
    "--order",
    type=click.Choice(list(specs.ORDER.choices)),
    default=specs.ORDER.default,
    show_default=True,
    help=str(specs.ORDER.help),
)
@click.option("--model", type=FILE, help="A fine-tuned tagger to use in place of the built-in one.")
@click.option("--table", is_flag=True, help="FILES are tables (CSV or XLSX): decode each cell and check for errors.")
@click.option(
    "--layout",
    type=click.Choice(["auto", "separate", "joined"]),
    default="auto",
    show_default=True,
    help="With --table: whether neighbouring columns are the places of one number.",
)
@click.option("--signs", is_flag=True, help="With --table: each entry's first numeral counts zodiac signs.")
@click.option("--method", type=click.Choice([specs.ABJAD.id]), expose_value=False, hidden=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def abjad(
    files: tuple[Path, ...], order: Order, model: Path | None, table: bool, layout: Layout, signs: bool, as_json: bool
) -> None:
    """Decode the Abjad numerals, chronograms and equations in FILES."""
    if table:
        for path in files:
            _print_table(path, order, layout, signs, as_json)
    elif signs or layout != "auto":
        raise click.UsageError("--layout and --signs need --table.")
    elif as_json:
        from nlp.abjad.tagger.model import Tagger

        tagger = Tagger.from_bytes(read_bytes(model, MAX_MODEL_BYTES)) if model else None
        print_json({"file": str(path), **_findings(decode(read_file(path).text, order, tagger))} for path in files)
    else:
        inputs, models = (
            {"texts": [read_work(path) for path in files]},
            {specs.MODEL: read_bytes(model, MAX_MODEL_BYTES)} if model else {},
        )
        with progress_on_stderr() as progress:
            result = specs.ABJAD.run(inputs, {"order": order}, progress=progress, models=models)
        print_result(result)


def _findings(found: Decoding) -> dict[str, Any]:
    return {
        "numerals": [
            {
                "start": numeral.start,
                "end": numeral.end,
                "value": numeral.reading.value,
                "confidence": round(numeral.confidence, 3),
                "alternatives": [other.value for other in quantity.alternatives(numeral)],
            }
            for quantity in found.quantities
            for numeral in quantity.numerals
        ],
        "quantities": [
            {"start": q.start, "end": q.end, "value": q.notation, "decimal": q.decimal, "remarks": q.remarks()}
            for q in found.quantities
        ],
        "chronograms": [
            {
                "start": c.start,
                "end": c.end,
                "value": c.sum.total,
                "ce": c.sum.years_ce,
                "confidence": round(c.confidence, 3),
                "remarks": c.remarks(),
            }
            for c in found.chronograms
        ],
        "equations": [
            {
                "start": e.start,
                "end": e.end,
                "equation": str(e.formula),
                "roots": [str(root) for root in e.formula.roots],
                "mathml": e.formula.mathml,
                "confidence": e.confidence,
                "remarks": e.cautions,
            }
            for e in found.equations
        ],
    }


def _print_table(path: Path, order: Order, layout: Layout, signs: bool, as_json: bool) -> None:
    from nlp.sheets import MAX_BYTES, read_sheet

    rows = read_sheet(read_bytes(path, MAX_BYTES), str(path))
    try:
        columns = decode_table(rows, order, layout, signs)
    except InputError as error:
        raise InputError(_("%(file)s: %(problem)s", file=str(path), problem=error.message)) from error
    if as_json:
        print_json([{"file": str(path), "columns": [_column(column) for column in columns]}])
        return
    result = table_result(columns, path.name)
    for section in result.sections:
        # A terminal draws no charts, and the table of entries has their numbers.
        section.shapes = [shape for shape in section.shapes if not isinstance(shape, Series)]
    print_result(result)


def _column(column: DecodedColumn) -> dict[str, Any]:
    entries = [
        {
            "row": entry.row,
            "text": entry.text,
            "value": notation(entry),
            "decimal": None if entry.value is None else float(entry.value),
            "flagged": entry.is_flagged,
            "proposed": entry.proposal.notation if entry.proposal else None,
            "remarks": entry.problems,
        }
        for entry in column.entries
    ]
    return {"first": column.first, "last": column.last, "heading": column.heading, "entries": entries}
