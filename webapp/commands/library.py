"""The command that installs the site's hadith library."""

from pathlib import Path

import click


@click.command()
@click.option(
    "--from",
    "source",
    type=click.Path(exists=True, path_type=Path),
    help="The LK Hadith Corpus as a folder or a ZIP, in place of the download.",
)
def hadith_install(source: Path | None) -> None:
    """Install the six books of hadith for the whole site. Run again, it adds only what is missing."""
    from webapp.local.launcher import site_database

    with site_database():
        from nlp.hadith.table import Unread
        from webapp import environment
        from webapp.accounts.models import User
        from webapp.hadith.installing import install
        from webapp.hadith.models import Collection

        admin = User.objects.filter(is_admin=True).order_by("pk").first()
        if admin is None:
            raise click.ClickException(
                "The site has no account yet. Start it and use the link that it prints to make one."
            )
        click.echo("Installing the six books. This takes about a minute.", err=True)
        installation = install(admin, source)
        for each in installation.left_out.all():
            click.echo(f"Left out: {Unread(each.file, each.row, each.reason).message}", err=True)
        for book in Collection.objects.books():
            click.echo(f"{book.name}: {book.size:,} reports")
        click.echo(f"Reports added: {installation.added:,}. The library is at {environment.URL}/hadith/")
