"""The private Postgres. It listens on no port, only on a socket inside its own closed folder."""

import os
import pwd
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import psycopg

from nlp.messages import InputError, _
from webapp.local import folders
from webapp.local.processes import Service, stop
from webapp.local.programs import install_postgres

USER = "tahqiq"
DATABASE = "postgres"
LOG = folders.DATA / "postgres.log"

_SETTINGS = {
    "listen_addresses": "",
    "port": "5432",
    # Relative to the cluster's folder, however long that path is.
    "unix_socket_directories": ".",
    "shared_buffers": "256MB",
    "work_mem": "16MB",
    "max_wal_size": "2GB",
    # The default assumes a spinning disk, and compiling a query costs more than ours take to run.
    "random_page_cost": "1.1",
    "jit": "off",
    "default_toast_compression": "lz4",
    "log_checkpoints": "off",
}
# Recovery after a crash replays the log, which can take minutes.
_SECONDS_TO_START = 300
# After a crash, the processes of the last start may need a moment to go, and Postgres refuses to start until then.
_SECONDS_TO_RETRY = 10


@contextmanager
def running() -> Iterator[Service]:
    install_postgres()
    folders.make_data_folder()
    with ExitStack() as stack:
        log = stack.enter_context(open(LOG, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)))
        output = {"stdout": log, "stderr": log, "env": {"PATH": os.defpath}}
        if not folders.CLUSTER.exists():
            _create_cluster(output)
        path, options = stack.enter_context(_access_to(folders.CLUSTER))
        settings = (f"--{name}={value}" for name, value in _SETTINGS.items())
        command = [str(folders.PROGRAMS / "bin" / "postgres"), "-D", path, *settings]
        # SIGINT is Postgres's fast shutdown, which does not wait for clients.
        service = Service("database", command, signal.SIGINT, options | output)
        stack.callback(stop, [service], 60)
        _start(service)
        yield service


def _create_cluster(output: dict[str, Any]) -> None:
    """Made under another name, so that an interrupted first start leaves nothing that looks like a database."""
    unfinished = folders.CLUSTER.with_suffix(".new")
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir(mode=0o700)
    if folders.IS_ROOT:
        nobody = pwd.getpwnam("nobody")
        os.chown(unfinished, nobody.pw_uid, nobody.pw_gid)
    with _access_to(unfinished) as (path, options):
        locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        command = [str(folders.PROGRAMS / "bin" / "initdb"), "-D", path, "--username", USER, "--auth=trust", *locale]
        if subprocess.run(command, **options, **output).returncode:
            raise _failure()
    unfinished.rename(folders.CLUSTER)


@contextmanager
def _access_to(cluster: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """The path to give Postgres, and the options with which to start it."""
    if not folders.IS_ROOT:
        yield str(cluster), {}
        return
    # Postgres runs as the folder's owner. Handed the folder already open, it needs no right to the folders above.
    handle = os.open(cluster, os.O_RDONLY | os.O_DIRECTORY)
    try:
        owner = os.fstat(handle)
        options = {"user": owner.st_uid, "group": owner.st_gid, "extra_groups": [], "pass_fds": [handle], "cwd": "/"}
        yield f"/proc/self/fd/{handle}", options
    finally:
        os.close(handle)


def answers() -> bool:
    try:
        psycopg.connect(host=str(folders.socket_folder()), port=5432, user=USER, dbname=DATABASE).close()
    except psycopg.OperationalError:
        return False
    return True


def _start(service: Service) -> None:
    began = time.monotonic()
    while not (service.running and answers()):
        if time.monotonic() - began > (_SECONDS_TO_START if service.running else _SECONDS_TO_RETRY):
            raise _failure()
        if not service.running and time.monotonic() - service.started > 0.5:
            _forget_dead_server()
            service.start()
        time.sleep(0.05)


def _forget_dead_server() -> None:
    """Postgres takes any process with the old server's number for that server, and after a reboot there may be one."""
    for lock in (folders.CLUSTER / "postmaster.pid", folders.CLUSTER / ".s.PGSQL.5432.lock"):
        with suppress(OSError, ValueError, IndexError):
            command = Path(f"/proc/{int(lock.read_text().split()[0])}/cmdline").read_bytes()
            if b"postgres" not in command:
                lock.unlink()


def _failure() -> InputError:
    lines = "\n".join(LOG.read_text(errors="replace").splitlines()[-6:])
    return InputError(_("PostgreSQL did not start. The end of %(log)s says why:\n%(lines)s", log=str(LOG), lines=lines))
