"""The commands for a sheet of hadith reports. The training options come from the trainers' specs."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click
import msgspec

from nlp.files import MAX_MODEL_BYTES, read_bytes
from nlp.hadith import specs
from nlp.hadith.isnad.split import Split, split
from nlp.hadith.table import Row, propose_layout, read_rows
from nlp.hadith.topics.model import Suggestion, TopicModel, built_in
from nlp.messages import InputError, _
from nlp.results import Column, Result, Section, Table
from nlp.sheets import MAX_BYTES, read_sheet
from nlp.tables import format_number
from nlp.text.alphabet import without_marks
from webapp.commands.options import setting_options
from webapp.commands.output import ROWS_SHOWN, print_json, print_result, progress_on_stderr

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
METHODS = click.Choice([trainer.id for trainer in specs.TRAINERS])
JSON = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")

T = TypeVar("T")


def _on_file(path: Path, action: Callable[[Path], T]) -> T:
    try:
        return action(path)
    except InputError as error:
        raise InputError(_("%(file)s: %(problem)s", file=str(path), problem=error.message)) from error
    except OSError as error:
        raise InputError(_("%(file)s: %(problem)s", file=str(path), problem=error.strerror or str(error))) from error


def _reports(table: Path, required: Sequence[str] = ()) -> list[Row]:
    cells = read_sheet(read_bytes(table, MAX_BYTES), str(table))
    layout = propose_layout(cells)
    rows, unread = read_rows(cells, layout, str(table), required)
    if not rows:
        raise InputError(
            _("No report could be read. %(problem)s", problem=unread[0].message)
            if unread
            else _("%(file)s has no reports below its header.", file=str(table))
        )
    if "id" not in layout.columns:
        column = layout.columns["text"] + 1
        click.echo(_("Reading the text from column %(column)s, with row numbers as ids.", column=column), err=True)
    for row in unread:
        click.echo(_("Left out: %(problem)s", problem=row.message), err=True)
    return rows


@click.command()
@click.option("--model", type=FILE, help="A model from hadith-train. Without it, the built-in one.")
@click.option("--method", type=METHODS, help="The method by which the model must have been trained.")
@click.option("--words", is_flag=True, help="With --json, add the words that speak for each topic.")
@click.option("--alone", is_flag=True, help="Judge each report without its parallels in the table.")
@JSON
@click.argument("table", type=FILE)
def hadith(model: Path | None, method: str | None, words: bool, alone: bool, as_json: bool, table: Path) -> None:
    """Split isnad from matn and suggest topics. TABLE is CSV, XLSX or ODS, with the columns id and text."""
    stored = read_bytes(model, MAX_MODEL_BYTES) if model else b""
    topics = _on_file(model, lambda _path: TopicModel.from_bytes(stored)) if model else built_in()
    if method not in (None, topics.about.method):
        raise InputError(
            _(
                "This model's method is %(found)s. For %(method)s, run hadith-train --method %(method)s "
                "and give its model with --model.",
                found=topics.about.method,
                method=str(method),
            )
        )
    rows = _reports(table)
    texts = [row.text for row in rows]
    with progress_on_stderr() as progress:
        splits = split(texts, lambda stage, done: progress(stage, done / 2))
        suggestions = topics.categorise(
            texts,
            [one.matn_start for one in splits],
            explain=words or not as_json,
            together=not alone,
            progress=lambda stage, done: progress(stage, (1 + done) / 2),
        )
    answers = list(zip(rows, splits, suggestions, strict=True))
    if as_json:
        click.echo(msgspec.json.Encoder().encode_lines(_line(*answer, words) for answer in answers).decode(), nl=False)
    else:
        pages = (answers[first : first + ROWS_SHOWN] for first in range(0, len(answers), ROWS_SHOWN))
        print_result(Result([Section([_table(page) for page in pages])]))


def _line(row: Row, boundary: Split, suggestions: list[Suggestion], words: bool) -> dict[str, Any]:
    return {
        "id": row.id,
        "row": row.number,
        "matn_start": boundary.matn_start,
        "matn_start_probability": round(boundary.confidence, 3),
        "topics": [
            {"topic": one.topic, "probability": round(one.probability, 5)}
            | ({"words": [vars(word) for word in one.words]} if words else {})
            for one in suggestions
        ],
    }


def _table(answers: Sequence[tuple[Row, Split, list[Suggestion]]]) -> Table:
    sure = Column(_("Sure"), "percent", 0)
    return Table(
        columns=[
            Column(_("Id")),
            Column(_("The matn starts")),
            sure,
            Column(_("Topics")),
            Column(_("Words for the first")),
        ],
        rows=[
            [
                row.id,
                " ".join(without_marks(row.text[boundary.matn_start :]).split()[:5]),
                boundary.confidence,
                "\n".join(f"{format_number(one.probability, sure)} {one.topic}" for one in suggestions),
                " ".join(word.word for word in suggestions[0].words),
            ]
            for row, boundary, suggestions in answers
        ],
    )


@click.command(epilog="Methods:\n\n" + "\n\n".join(f"{trainer.id}: {trainer.summary}" for trainer in specs.TRAINERS))
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), required=True, help="Where to write the model.")
@click.option("--method", type=METHODS, default=specs.TRAINERS[0].id, show_default=True)
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, help="Seed for random choices.")
@JSON
@click.argument("table", type=FILE)
def hadith_train(out: Path, method: str, seed: int, as_json: bool, table: Path, **options: Any) -> None:
    """Train a topic model on your own scheme and show its quality. TABLE has the columns id, text and topic."""
    from nlp.hadith.topics.training import train

    if not out.parent.is_dir():
        raise InputError(_("The folder %(folder)s does not exist.", folder=str(out.parent)))
    if out.exists() and out.samefile(table):
        raise InputError(_("The model would overwrite the table. Give --out another name."))
    settings = specs.get(method).settings({name: value for name, value in options.items() if value is not None})
    rows = _reports(table, ["topic"])
    texts, topics = [row.text for row in rows], [row.fields["topic"] for row in rows]
    with progress_on_stderr() as progress:
        trained = train(texts, topics, method=method, parameters=settings, seed=seed, progress=progress)
    _on_file(out, lambda path: path.write_bytes(trained.model.to_bytes()))
    if as_json:
        print_json(trained.quality.sections)
    else:
        print_result(trained.quality)


hadith_train.params += setting_options(specs.TRAINERS)
