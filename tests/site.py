"""A real site for tests: `tahqiq serve` with its own Postgres, workers and port."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

import psycopg

SECONDS = 120


def wait_until(condition, what, seconds=SECONDS, pause=0.02):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}"
        time.sleep(pause)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Site:
    def __init__(self, folder, command=(sys.executable, "-m", "webapp"), **settings):
        self.folder, self.command, self.port = Path(folder), list(command), free_port()
        self.url, self.log = f"http://127.0.0.1:{self.port}", self.folder / "serve.log"
        self.environment = (
            os.environ | {"TAHQIQ_DATA": str(self.folder / "data"), "TAHQIQ_PORT": str(self.port)} | settings
        )
        self.environment["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    def start(self):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*self.command, "serve"],
                env=self.environment,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        wait_until(self.is_healthy, "the site to start")

    def is_healthy(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            with urlopen(f"{self.url}/healthz", timeout=SECONDS) as response:
                return response.status == 200
        except OSError:
            time.sleep(0.2)
            return False

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(SECONDS)

    @property
    def first_link(self):
        return re.search(r"http\S+/join/\S+", self.log.read_text())[0]

    def children(self):
        """Each of the launcher's processes with its command line."""
        listing = subprocess.run(["ps", "-ww", "-eo", "ppid=,pid=,args="], capture_output=True, text=True, check=True)
        rows = (line.split(maxsplit=2) for line in listing.stdout.splitlines())
        return {int(pid): command for parent, pid, command in rows if int(parent) == self.process.pid}

    def child(self, part):
        return next(pid for pid, command in self.children().items() if part in command)

    @contextmanager
    def paused(self, part):
        pid = self.child(part)
        os.kill(pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(pid, signal.SIGCONT)

    def connect(self, **options):
        return psycopg.connect(host=str(self.folder / "data" / "postgres"), user="tahqiq", dbname="postgres", **options)

    def python(self, script):
        """Run a script on the site's database, as `manage.py shell` would."""
        code = f"import django\ndjango.setup()\n{script}"
        done = subprocess.run([sys.executable, "-c", code], env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()
