"""Installing programs from conda-forge, with no root and no conda."""

import asyncio
import fcntl
import os
import sys
from pathlib import Path

from nlp.messages import InputError, _
from webapp.local.folders import PROGRAMS


def install_postgres() -> None:
    try:
        install("postgresql=18", PROGRAMS)
    except Exception as error:  # rattler's many errors share no base class
        raise InputError(
            _(
                "PostgreSQL could not be installed from conda-forge (%(reason)s). Check the network connection and "
                "the free disk space and start again, or set DATABASE_URL to a Postgres server of your own.",
                reason=str(error),
            )
        ) from error


def install(package: str, folder: Path) -> None:
    """Does nothing, and needs no network, once it has succeeded."""
    complete = folder / ".complete"
    if complete.exists():
        return
    print(f"Installing {package} into {folder}", file=sys.stderr, flush=True)
    # Another user may have to run these programs.
    umask = os.umask(0o022)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with (folder.parent / "install.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not complete.exists():
                asyncio.run(_download(package, folder))
            complete.touch()
    finally:
        os.umask(umask)


async def _download(package: str, folder: Path) -> None:
    import rattler

    records = await rattler.solve(["conda-forge"], [package], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, folder, show_progress=False, execute_link_scripts=False)
