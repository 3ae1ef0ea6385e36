"""The short-pattern method on files, and word vectors for it on a site."""

from pathlib import Path
from typing import Any

import click

from nlp.authorship.short_patterns.specs import SHORT_PATTERNS
from nlp.folders import files_in, read_author, read_work
from nlp.results import Verdict
from webapp.commands.analysis import FILES, FOLDER, command_for, verdict_line
from webapp.commands.output import print_json, print_result, progress_on_stderr

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@command_for([SHORT_PATTERNS])
@click.option("--known", type=FOLDER, required=True, help="The author's secure works, a file for each.")
@click.option("--alternative", type=FOLDER, required=True, help="Works that he did not write, a file for each.")
@click.option("--author", default="", help="The same person's id in the atlas.")
@click.option("--anchor-known", type=FILE, help="A further work of his. It may be one of FILES.")
@click.option("--anchor-alternative", type=FILE, help="A further work of the alternative kind.")
@click.option("--control", "controls", type=FILE, multiple=True, help="A work by an unrelated author. May be repeated.")
@click.option("--vectors-file", type=FILE, help="Word vectors in word2vec's text format, or its binary one (.bin).")
@FILES
def short_patterns(
    known: Path,
    alternative: Path,
    author: str,
    anchor_known: Path | None,
    anchor_alternative: Path | None,
    controls: tuple[Path, ...],
    vectors_file: Path | None,
    files: tuple[Path, ...],
    method: str,
    seed: int,
    as_json: bool,
    **options: Any,
) -> None:
    """Is each of FILES closer to the known works or to the alternative ones?"""
    from nlp.authorship.short_patterns.vectors import read_word2vec

    anchors = {"anchor_known": anchor_known, "anchor_alternative": anchor_alternative}
    anchored = {path.resolve(): path for path in anchors.values() if path}
    inputs = {
        "questioned": [read_work(path) for path in files if path.resolve() not in anchored],
        "known": read_author(known, author),
        "alternative": [read_work(path) for path in files_in(alternative)],
        "controls": [read_work(path) for path in controls],
        **{role: [read_work(path)] for role, path in anchors.items() if path},
    }
    given = {name: value for name, value in options.items() if value is not None}
    models = {method: read_word2vec(vectors_file)} if vectors_file else {}
    if vectors_file:
        given["vectors"] = "installed"
    with progress_on_stderr() as progress:
        result = SHORT_PATTERNS.run(inputs, given, seed=seed, progress=progress, explain=not as_json, models=models)
    if not as_json:
        print_result(result)
        return
    sections = {section.work: section for section in result.sections}
    for path in (*files, *controls):
        section = sections[str(anchored.get(path.resolve(), path))]
        verdict = next(shape for shape in section.shapes if isinstance(shape, Verdict))
        print_json([{"file": str(path), **verdict.measures, **verdict_line(section)}])


@click.command()
@click.argument("file", type=FILE)
def vectors_install(file: Path) -> None:
    """Install word vectors, such as AraVec's, for the site's short-pattern runs, in place of any installed before.

    FILE is in word2vec's text format, or in its binary one if the name ends in .bin.
    """
    from nlp.authorship.short_patterns.vectors import read_word2vec
    from webapp.local.launcher import site_database

    data = read_word2vec(file)
    with site_database():
        from webapp.analyses.models import InstalledModel

        InstalledModel.objects.update_or_create(method_id=SHORT_PATTERNS.id, defaults={"data": data})
    click.echo("The vectors are installed. A run uses them when its setting “Word vectors” says so.")
