"""The commands that back up, restore and check a site, and that move a project to another."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from webapp.accounts.models import User

_new_file = click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
_old_file = click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
_overwrite = click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")


@click.command()
@_new_file
@_overwrite
def backup(file: Path, overwrite: bool) -> None:
    """Write all of the site's data, as it is at this moment, to FILE. The site may go on running."""
    _require_site()
    from webapp.local.launcher import site_database

    with site_database(migrate=False):
        from webapp.keeping.backups import back_up

        back_up(file, overwrite)
    click.echo(f"Wrote {file} ({_size(file)}). It holds every project and account, so keep it private.")


@click.command()
@_old_file
@click.option("--replace", is_flag=True, help="Delete all the data that the site has now.")
def restore(file: Path, replace: bool) -> None:
    """Make the site what it was when the backup FILE was taken. If that fails, nothing is changed."""
    from webapp.local.launcher import site_database

    with site_database(migrate=False):
        from webapp.keeping import restoring

        manifest = restoring.restore(file, replace)
        click.echo(f"Restored the site as it was on {manifest.made_at:%Y-%m-%d at %H:%M} UTC.")


@click.command()
def check() -> None:
    """Name every text, annotation, model, result or publication that is missing or altered."""
    _require_site()
    from webapp.local.launcher import site_database

    count = 0
    with site_database():
        from webapp.keeping.checking import site_faults

        for fault in site_faults(lambda stage: click.echo(stage, err=True)):
            count += 1
            where = f"Project {fault.project_id}" if fault.project_id else "Site"
            click.echo(_printable(f"{where}: {fault.what}: {fault.problem}."))
    if count:
        raise click.ClickException(f"Faults found: {count:,}. `tahqiq restore` brings back a backup from before them.")
    click.echo("Nothing is missing or altered.")


@click.command()
@click.argument("project_id", metavar="PROJECT", type=click.IntRange(1, 2**62))
@_new_file
@click.option("--user", "email", default="", help="The address of the owner who exports it. By default, its first.")
@click.option("--with-private-notes", is_flag=True, help="Include that owner's own private notes.")
@_overwrite
def project_export(project_id: int, file: Path, email: str, with_private_notes: bool, overwrite: bool) -> None:
    """Write a project to the archive FILE, for another site. PROJECT is the number after /p/ in its address."""
    _require_site()
    from webapp.commands.output import progress_on_stderr
    from webapp.local.launcher import site_database

    if with_private_notes and not email:
        raise click.ClickException("Say with --user whose private notes they are.")
    with site_database():
        from webapp.archives.exporting import export_project
        from webapp.keeping.files import written_whole
        from webapp.projects.models import Membership, Role

        owners = Membership.objects.filter(project=project_id, role=Role.OWNER).order_by("pk")
        owner = (owners.filter(user__email__iexact=email) if email else owners).first()
        if owner is None:
            raise click.ClickException(f"There is no project {project_id}{f' that {email} owns' if email else ''}.")
        with written_whole(file, overwrite) as output, progress_on_stderr() as progress:
            export_project(owner.user, owner.project, output, with_private_notes, progress)
    click.echo(f"Wrote {file} ({_size(file)}).")


@click.command()
@_old_file
@click.option("--user", "email", default="", help="The address of its new owner. By default, the site's first admin.")
def project_import(file: Path, email: str) -> None:
    """Make a new project from the archive FILE."""
    from webapp.commands.output import progress_on_stderr
    from webapp.local.launcher import site_database

    with site_database():
        from webapp import environment
        from webapp.archives.importing import import_project

        with file.open("rb") as archive, progress_on_stderr() as progress:
            project = import_project(_account(email), archive, progress)
        click.echo(f"The project is at {environment.URL}{project.get_absolute_url()}")


def _account(email: str) -> "User":
    from webapp.accounts.models import User

    user = (User.objects.filter(email__iexact=email, is_active=True) if email else User.objects.admins()).first()
    if user is None:
        raise click.ClickException("There is no such account. Start the site and use the link that it prints.")
    return user


def _require_site() -> None:
    """Otherwise a mistyped TAHQIQ_DATA would make an empty site, and report on that."""
    from webapp import environment
    from webapp.local import folders

    if not environment.DATABASE_URL and not folders.CLUSTER.exists():
        raise click.ClickException(f"There is no site in {folders.DATA}. Check TAHQIQ_DATA and DATABASE_URL.")


def _size(file: Path) -> str:
    return f"{file.stat().st_size / 1e6:,.1f} MB"


def _printable(text: str) -> str:
    """A title must not be able to steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
