"""The parts of `serve` one by one, for a site that is spread over containers or machines."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address

import click

from webapp import environment
from webapp.local.services import LOOPBACK, WEB_PROCESSES


@click.command()
def migrate() -> None:
    """Bring the database up to date. While the site has no admin, print a new link that makes the owner's account."""
    from webapp.local import launcher

    with launcher.site_database(patience=launcher.PATIENCE):
        click.echo("The database is up to date.")
        if invitation := launcher.owner_invitation():
            click.echo(invitation)


@click.command()
@click.option(
    "--host",
    default=LOOPBACK,
    show_default=True,
    metavar="IP",
    type=ip_address,
    help="The address to listen on. Only the proxy should be able to reach it.",
)
@click.option("--processes", default=WEB_PROCESSES, show_default=True, type=click.IntRange(1, 64))
def web(host: IPv4Address | IPv6Address, processes: int) -> None:
    """Bring the database up to date, and run only the web server.

    It reads DATABASE_URL, BROKER_URL, TAHQIQ_SECRET_KEY, TAHQIQ_URL and TAHQIQ_PORT from the environment.
    """
    from webapp.local import launcher

    if str(host) != LOOPBACK and not environment.PUBLIC_URL:
        raise click.ClickException("With --host, set TAHQIQ_URL to the address under which users reach the site.")
    launcher.web(str(host), processes)


@click.command()
@click.argument("queues", nargs=-1, metavar="[cpu|gpu|imports]...")
@click.option("--check", is_flag=True, help="Start nothing, and fail unless this machine's workers answer on them.")
def worker(queues: tuple[str, ...], check: bool) -> None:
    """Run a worker for each queue named, or one for every queue. Name a queue twice for two workers.

    It needs only DATABASE_URL and, if the site has one, BROKER_URL. It waits for a database that is not up yet.
    """
    from webapp.local import launcher, schema

    schema.set_up_django()

    from webapp.jobs.models import Queue

    known = click.Choice(Queue.values)
    chosen = [known.convert(queue, None, None) for queue in queues] or Queue.values
    if check:
        _check_workers(set(chosen))
    else:
        launcher.work(chosen)


def _check_workers(queues: set[str]) -> None:
    from django.db import Error as DatabaseError

    from webapp.jobs.models import Worker

    here = Worker.objects.answering().filter(name__startswith=f"{socket.gethostname()}:")
    try:
        silent = queues - set(here.values_list("queue", flat=True))
    except DatabaseError as error:
        raise click.ClickException(f"The database does not answer: {error}") from None
    if silent:
        raise click.ClickException(f"No worker on this machine answers on: {', '.join(sorted(silent))}.")


@click.command()
@click.argument("address")
def password_reset(address: str) -> None:
    """Print a one-time link that sets a new password for the account with this e-mail address."""
    from webapp.local.launcher import site_database

    with site_database():
        from webapp.accounts import resets
        from webapp.accounts.models import User

        user = User.objects.accounts().filter(email__iexact=address.strip()).first()
        if user is None:
            admins = ", ".join(User.objects.admins().values_list("email", flat=True)) or "none"
            raise click.ClickException(f"No account has that address. The site's admins are: {admins}.")
        link = environment.URL + resets.issue(user, by=None)
        click.echo(f"This link works once, for {resets.HOURS} hours:\n  {link}")
