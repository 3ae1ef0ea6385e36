"""Installing Postgres from conda-forge, with no root and no conda."""

import asyncio
import fcntl
import os
import sys

from nlp.messages import InputError, _
from webapp.local.folders import HOME, PROGRAMS

_INSTALLED = PROGRAMS / ".complete"


def install_postgres() -> None:
    if _INSTALLED.exists():
        return
    print(f"Installing PostgreSQL into {PROGRAMS}", file=sys.stderr, flush=True)
    # Another user may have to run these programs.
    umask = os.umask(0o022)
    try:
        HOME.mkdir(parents=True, exist_ok=True)
        with (HOME / "install.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            asyncio.run(_download())
            _INSTALLED.touch()
    except Exception as error:  # rattler's many errors share no base class
        raise InputError(
            _(
                "PostgreSQL could not be installed from conda-forge (%(reason)s). Check the network connection and "
                "the free disk space and start again, or set DATABASE_URL to a Postgres server of your own.",
                reason=str(error),
            )
        ) from error
    finally:
        os.umask(umask)


async def _download() -> None:
    import rattler

    records = await rattler.solve(["conda-forge"], ["postgresql=18"], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, PROGRAMS, show_progress=False, execute_link_scripts=False)
