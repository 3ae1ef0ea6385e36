from pathlib import Path

import click

from nlp.authorship.atlas.building import build
from nlp.folders import read_authors
from webapp.commands.output import progress_on_stderr


@click.command("atlas-build")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The file to write.")
def atlas_build(folder: Path, out: Path) -> None:
    """Make an atlas of your own from FOLDER, which holds a folder for each author with a file for each work.

    To use it, set TAHQIQ_ATLAS to the file.
    """
    with progress_on_stderr() as progress:
        atlas = build(read_authors(folder), progress)
    atlas.save(out)
    click.echo(f"Wrote {len(atlas.entries):,} authors and {len(atlas.counted):,} works to {out}.", err=True)
