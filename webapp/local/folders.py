"""Where a site keeps its files."""

import hashlib
import os
import secrets
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from nlp.messages import InputError, _
from webapp import environment

IS_ROOT = os.geteuid() == 0
# Postgres does not run as root, and no other user can reach programs in root's home.
HOME = Path("/var/lib/tahqiq") if IS_ROOT else user_data_path("tahqiq")
PROGRAMS = HOME / "postgresql-18"
DATA = Path(environment.DATA).expanduser().resolve() if environment.DATA else HOME / "site"
CLUSTER = DATA / "postgres"

# The shortest limit on a socket's path is macOS's 104 bytes, and Postgres adds a name of 14.
_LONGEST_SOCKET_FOLDER = 88


def make_data_folder() -> None:
    try:
        DATA.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=DATA).close()
    except OSError as error:
        raise InputError(
            _(
                "The data folder %(folder)s cannot be written (%(reason)s). Set TAHQIQ_DATA to another folder.",
                folder=str(DATA),
                reason=error.strerror or "",
            )
        ) from error


def secret_key() -> str:
    path = DATA / "secret-key"
    if not path.exists():
        make_data_folder()
        # Linking a finished file means that two processes starting together end up with the same whole key.
        with tempfile.NamedTemporaryFile("w", dir=DATA) as file:
            file.write(secrets.token_urlsafe(50))
            file.flush()
            os.fsync(file.fileno())
            with suppress(FileExistsError):
                os.link(file.name, path)
    return path.read_text()


def socket_folder() -> Path:
    """The cluster's own folder, or a short link to it where libpq could not take that path."""
    if len(bytes(CLUSTER)) <= _LONGEST_SOCKET_FOLDER and "," not in str(CLUSTER):
        return CLUSTER
    private = Path(f"/tmp/tahqiq-{os.geteuid()}")
    private.mkdir(mode=0o700, exist_ok=True)
    found = private.lstat()
    if found.st_uid != os.geteuid() or found.st_mode & 0o077 or not stat.S_ISDIR(found.st_mode):
        raise InputError(
            _("%(folder)s is not private. Remove it, or set TAHQIQ_DATA to a shorter path.", folder=str(private))
        )
    link = private / hashlib.sha256(bytes(CLUSTER)).hexdigest()[:16]
    with suppress(FileExistsError):
        link.symlink_to(CLUSTER)
    return link
