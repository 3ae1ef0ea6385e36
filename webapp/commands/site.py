"""The commands that run a site or work on its database."""

from pathlib import Path

import click


@click.command()
def serve() -> None:
    """Run the site: a private Postgres, the workers and the web server. Ctrl-C stops them all.

    It reads TAHQIQ_PORT, TAHQIQ_DATA, DATABASE_URL and BROKER_URL from the environment.
    """
    from webapp.local import launcher

    launcher.serve()


@click.command()
def setup() -> None:
    """Install PostgreSQL now, so that `serve` needs no network."""
    from webapp import environment
    from webapp.local.programs import install_postgres

    if not environment.DATABASE_URL:
        install_postgres()
    click.echo("Tahqiq is set up.")


@click.command()
@click.option(
    "--from",
    "source",
    type=click.Path(exists=True, path_type=Path),
    help="A folder or ZIP with OpenITI's files, in place of the download.",
)
@click.option(
    "--user",
    "email",
    default="",
    help="The e-mail address of the project's owner. By default, the site's first account.",
)
def example(source: Path | None, email: str) -> None:
    """Make a project with al-Ghazali's works, secure and disputed."""
    from webapp.local.launcher import site_database

    with site_database():
        from webapp import environment
        from webapp.accounts.models import User
        from webapp.texts.example import load_example

        users = User.objects.order_by("pk")
        user = (users.filter(email__iexact=email) if email else users).first()
        if user is None:
            raise click.ClickException(
                "There is no such account. Start the site and use the link that it prints to make one."
            )
        upload = load_example(user, source)
        for outcome in upload.outcomes.all():
            click.echo(f"{Path(outcome.path).name}: {outcome.problem or 'added'}")
        click.echo(f"The project is at {environment.URL}{upload.job.project.get_absolute_url()}")  # type: ignore[union-attr]
