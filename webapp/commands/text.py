from pathlib import Path

import click

from nlp.folders import read_file


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def text(file: Path) -> None:
    """Print the author's text in FILE, as an upload would import it."""
    click.echo(read_file(file).text, color=True)
