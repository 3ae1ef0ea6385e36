"""The commands that run a method on files. Their options and help come from the methods' specs."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from nlp import methods
from nlp.folders import files_in, read_author, read_authors, read_work
from nlp.results import Ranking, Result, Section, Verdict
from nlp.specs import Inputs, Method, Question
from nlp.works import Work
from webapp.commands.options import setting_options
from webapp.commands.output import print_json, print_result, progress_on_stderr

FILES = click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
PATHS = click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def method_command(question: Question) -> Callable[[Callable[..., None]], click.Command]:
    """These commands take two sets of texts at most. A method that needs more has a command of its own."""
    offered = methods.for_question(question)
    return command_for([method for method in offered if not any(role.min_works for role in method.roles[2:])])


def command_for(offered: list[Method]) -> Callable[[Callable[..., None]], click.Command]:
    """Make a command with `--method`, `--seed`, `--json` and an option for each setting of the methods."""

    def decorate(function: Callable[..., None]) -> click.Command:
        listing = "\n\n".join(f"{method.id}: {method.summary}" for method in offered)
        command = click.command(epilog=f"Methods:\n\n{listing}")(function)
        ids = [method.id for method in offered]
        command.params += [
            click.Option(["--method"], type=click.Choice(ids), default=next(iter(ids), None), show_default=True),
            click.Option(["--seed"], type=click.IntRange(0, 2**31 - 1), default=0, help="Seed for random choices."),
            click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON object a line."),
            *setting_options(offered),
        ]
        return command

    return decorate


def _run(
    inputs: Inputs,
    summary: Callable[[Section], dict[str, Any]] | None = None,
    *,
    method: str,
    seed: int,
    as_json: bool,
    **options: Any,
) -> None:
    """With a `summary`, a JSON line is that of one questioned file; without, it is a whole section."""
    given = {name: value for name, value in options.items() if value is not None}
    with progress_on_stderr() as progress:
        result = methods.get(method).run(inputs, given, seed=seed, progress=progress, explain=not (as_json and summary))
    if as_json:
        print_json(_lines(result, summary))
    else:
        print_result(result)


def _lines(result: Result, summary: Callable[[Section], dict[str, Any]] | None) -> list[Any]:
    if summary is None:
        return result.sections
    return [{"file": section.work, **summary(section)} for section in result.sections if section.work]


def verdict_line(section: Section) -> dict[str, Any]:
    verdict = next(shape for shape in section.shapes if isinstance(shape, Verdict))
    return {
        "verdict": verdict.answer,
        "probability": verdict.probability,
        "finding": verdict.sentence,
        "trust": verdict.trust,
        "notes": verdict.notes,
    }


def _ranked_verdict(section: Section) -> dict[str, Any]:
    ranking = next(shape for shape in section.shapes if isinstance(shape, Ranking))
    entries = [
        {"author": rank.id, "probability": rank.probability, "score": rank.score} for rank in ranking.entries[:5]
    ]
    return {"ranking": entries, **verdict_line(section)}


def _texts(paths: tuple[Path, ...]) -> list[Work]:
    """A file is a text of no known author; a folder holds author folders or else loose texts."""
    works = []
    for path in paths:
        if path.is_file():
            works.append(read_work(path))
        elif any(file.parent != path for file in files_in(path)):
            works += read_authors(path)
        else:
            works += read_author(path)
    return works


@method_command("attribute")
@click.option(
    "--known", type=FOLDER, help="A folder for each candidate, with a file for each work. Without it, the atlas."
)
@FILES
def attribute(known: Path | None, files: tuple[Path, ...], **options: Any) -> None:
    """Who wrote each of FILES?"""
    inputs = {"questioned": [read_work(path) for path in files], "known": read_authors(known) if known else []}
    _run(inputs, _ranked_verdict, **options)


@method_command("verify")
@click.option("--known", type=FOLDER, required=True, help="The author's secure works, a file for each.")
@click.option("--author", default="", help="The same person's id in the atlas.")
@FILES
def verify(known: Path, author: str, files: tuple[Path, ...], **options: Any) -> None:
    """Did the author of the known works write each of FILES?"""
    _run(
        {"questioned": [read_work(path) for path in files], "known": read_author(known, author)},
        verdict_line,
        **options,
    )


def _run_on_roles(paths: tuple[Path, ...], against: Path | None, **options: Any) -> None:
    first, *others = methods.get(options["method"]).roles
    if bool(others) != bool(against):
        need = f"needs --against: {others[0].help}" if others else "takes no --against."
        raise click.UsageError(f"The method {options['method']} {need}")
    _run({first.name: _texts(paths), **({others[0].name: _texts((against,))} if against else {})}, **options)


AGAINST = click.option(
    "--against",
    type=click.Path(exists=True, path_type=Path),
    help="The second set of texts, for a method that takes two.",
)


@method_command("explore")
@AGAINST
@PATHS
def explore(**options: Any) -> None:
    """How do the texts resemble each other in style? PATHS are files, or folders named for their author."""
    _run_on_roles(**options)


@method_command("compare")
@AGAINST
@PATHS
def compare(**options: Any) -> None:
    """Which wording do the texts share? PATHS are files or folders."""
    _run_on_roles(**options)


@method_command("find")
@PATHS
def find(**options: Any) -> None:
    """Mark things of one kind, such as quotations, in the texts. PATHS are files or folders."""
    _run_on_roles(against=None, **options)
