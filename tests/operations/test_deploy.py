"""A shared server's parts as processes of their own: Postgres, Redis, two web servers and a worker."""

import json
import os
import re
import secrets
import signal
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote, urlsplit

import psycopg
import pytest
import redis
import requests
import yaml
from platformdirs import user_cache_path

from tests.site import free_port, wait_until
from webapp.cli import COMMANDS
from webapp.texts.importing import AT_ONCE_BYTES

ROOT = Path(__file__).parents[2]
TAHQIQ = [sys.executable, "-m", "webapp"]
URL = "https://tahqiq.example.org"
REDIS = user_cache_path("tahqiq") / "redis"
INSTALL_REDIS = f"import pathlib, webapp.local.programs as p; p.install('redis-server', pathlib.Path({str(REDIS)!r}))"
POSTGRES = "import time, webapp.local.postgres as p\nwith p.running(): time.sleep(3600)"
OWNER = {"name": "Owner", "email": "owner@example.org", "password1": "a long enough phrase"}


class Deployment:
    def __init__(self, folder):
        self.folder, self.processes, self.ports = folder, {}, [free_port(), free_port()]
        self.cluster = folder / "database" / "postgres"
        self.database = {"DATABASE_URL": f"postgresql://tahqiq@{quote(str(self.cluster), safe='')}/postgres"}
        self.redis_port = free_port()
        self.shared = self.database | {"BROKER_URL": f"redis://127.0.0.1:{self.redis_port}/0"}
        self.broker = redis.Redis("127.0.0.1", self.redis_port, retry=None)
        self.web = self.shared | {"TAHQIQ_URL": URL, "TAHQIQ_SECRET_KEY": secrets.token_hex(32)}

    def environment(self, settings):
        """Nothing of the tests' own settings, and a data folder that shows whether anything wanted one."""
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("TAHQIQ_", "DJANGO_"))}
        return kept | {"TAHQIQ_DATA": str(self.folder / "unwanted")} | settings

    def start(self, name, command, settings):
        with (self.folder / f"{name}.log").open("w") as log:
            self.processes[name] = subprocess.Popen(
                command, env=self.environment(settings), cwd=self.folder, stdout=log, stderr=log
            )

    def stop(self, name, how=signal.SIGINT):
        process = self.processes.pop(name)
        process.send_signal(how)
        return process.wait(60)

    def run(self, *arguments, **settings):
        return subprocess.run([*TAHQIQ, *arguments], env=self.environment(settings), capture_output=True, text=True)

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def wait_for(self, name, words):
        def is_said():
            has_ended = self.processes[name].poll() is not None
            assert words in self.log(name) or not has_ended, self.log(name)
            return words in self.log(name)

        wait_until(is_said, f"{name} to say {words}")

    def start_redis(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.redis_port), "--save", ""]
        self.start("redis", [REDIS / "bin" / "redis-server", *options], {})
        self.wait_for("redis", "Ready to accept connections")

    def query(self, sql, *parameters):
        with psycopg.connect(host=str(self.cluster), user="tahqiq", dbname="postgres") as connection:
            return connection.execute(sql, parameters).fetchall()

    def worker_pid(self):
        rows = self.query("SELECT name FROM jobs_worker ORDER BY id DESC")
        return rows and int(rows[0][0].rpartition(":")[2])

    def wait_until_done(self, job):
        state = "SELECT state, attempt FROM jobs_job WHERE id = %s"
        wait_until(lambda: self.query(state, job)[0][0] not in ("queued", "running"), "the job to end")
        assert self.query(state, job) == [("done", 1)]


class Visitor:
    """Sends what a proxy would, to the web servers in turn."""

    def __init__(self, deployment):
        self.ports, self.cookies = list(deployment.ports), {}

    def ask(self, path, data=None, **options):
        self.ports.reverse()
        headers = {"Host": urlsplit(URL).netloc, "Origin": URL, "X-Forwarded-Proto": "https"}
        headers["X-CSRFToken"] = self.cookies.get("__Host-tahqiq_csrf", "")
        headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        address, method = f"http://127.0.0.1:{self.ports[0]}{path}", "GET" if data is None else "POST"
        response = requests.request(method, address, data=data, headers=headers, allow_redirects=False, **options)
        self.cookies |= response.cookies.get_dict()
        return response

    def upload(self):
        """Too large for the web server to import by itself. Gives the job's id."""
        text = f"{secrets.token_hex()} الحمد لله".encode() + b" " * AT_ONCE_BYTES
        files = {"files": ("Text.txt", text)}
        response = self.ask(f"{self.project}add/", {"ascription": "unknown"}, files=files, timeout=15)
        assert response.status_code == 302
        return int(re.search(r"\d+", response.headers["Location"])[0])


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    # In a process of its own, since the browser's tests keep an event loop open in this one.
    subprocess.run([sys.executable, "-c", INSTALL_REDIS], check=True)
    site = Deployment(tmp_path_factory.mktemp("d"))
    try:
        site.start_redis()
        site.start("worker", [*TAHQIQ, "worker", "imports"], site.shared)
        site.start("migrate", [*TAHQIQ, "migrate"], site.shared | {"TAHQIQ_URL": URL})
        for port in site.ports:
            site.start(port, [*TAHQIQ, "web", "--processes=1"], site.web | {"TAHQIQ_PORT": str(port)})
        # Once all four wait for the database, they are sure to reach it at the same moment.
        for name in ("worker", "migrate", *site.ports):
            site.wait_for(name, "Waiting. The database does not answer.")
        site.start("database", [sys.executable, "-c", POSTGRES], {"TAHQIQ_DATA": str(site.cluster.parent)})
        for name, words in {"migrate": "/join/", "worker": "is working"}.items():
            site.wait_for(name, words)
        for port in site.ports:
            site.wait_for(port, "is running")
        wait_until(site.worker_pid, "the worker's first sign of life")
        yield site
    finally:
        for process in site.processes.values():
            process.send_signal(signal.SIGINT)
        for process in site.processes.values():
            process.wait(60)


@pytest.fixture(scope="module")
def owner(deployment):
    visitor = Visitor(deployment)
    visitor.ask(re.search(f"{URL}(/join/\\S+)", deployment.log("migrate"))[1])
    visitor.ask("/account/new/")
    assert visitor.ask("/account/new/", OWNER).status_code == 302
    visitor.project = visitor.ask("/", {"name": "Inquiry"}).headers["Location"]
    return visitor


def test_processes_that_start_together_migrate_once(deployment):
    assert deployment.processes["migrate"].wait(60) == 0
    assert deployment.query("SELECT app, name FROM django_migrations GROUP BY 1, 2 HAVING count(*) > 1") == []
    assert [name for name in deployment.processes if "Traceback" in deployment.log(name)] == []


def test_the_owner_is_signed_in_at_both_web_servers(owner):
    assert [owner.ask("/admin/").status_code for _port in owner.ports] == [200, 200]


def test_behind_tls_cookies_and_pages_never_travel_without_it(deployment):
    page = Visitor(deployment).ask("/account/sign-in/")
    assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
    assert [cookie.secure for cookie in page.cookies] == [True]
    direct = f"http://127.0.0.1:{deployment.ports[0]}"
    assert requests.get(f"{direct}/gallery/", allow_redirects=False).headers["Location"] == f"{URL}/gallery/"
    assert requests.get(f"{direct}/healthz", allow_redirects=False).json() == {"database": True, "workers": ["imports"]}


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has all of 127/8")
def test_the_web_server_stays_on_loopback_unless_told_otherwise(deployment):
    # This address would be taken too if the server listened on all.
    socket.create_server(("127.0.0.2", deployment.ports[0])).close()
    assert "set TAHQIQ_URL" in deployment.run("web", "--host=127.0.0.2").stderr


def test_a_web_server_makes_no_key_of_its_own(deployment):
    refused = deployment.run("web", **deployment.shared)
    assert (refused.returncode, "Set TAHQIQ_SECRET_KEY" in refused.stderr) == (1, True)


def test_a_job_travels_through_redis(deployment, owner):
    pid = deployment.worker_pid()
    os.kill(pid, signal.SIGSTOP)
    try:
        # The first message may go to the request that the worker has left open.
        jobs = [owner.upload(), owner.upload()]
        assert json.loads(deployment.broker.lindex("imports", 0))["headers"]["task"] == "tahqiq.perform"
        deployment.broker.flushall()
    finally:
        os.kill(pid, signal.SIGCONT)
    for job in jobs:
        deployment.wait_until_done(job)


def test_jobs_started_while_redis_is_frozen_or_down_are_taken_and_kept(deployment, owner):
    deployment.processes["redis"].send_signal(signal.SIGSTOP)
    try:
        jobs = [owner.upload()]
    finally:
        deployment.stop("redis", signal.SIGKILL)
    jobs.append(owner.upload())
    deployment.start_redis()
    for job in jobs:
        deployment.wait_until_done(job)


def test_a_worker_that_exits_is_started_again(deployment, owner):
    os.kill(deployment.worker_pid(), signal.SIGKILL)
    deployment.wait_until_done(owner.upload())
    assert "Starting the imports worker again" in deployment.log("worker")


def test_the_health_check_knows_which_queues_this_machine_serves(deployment):
    checked = deployment.run("worker", "--check", "imports", "gpu", **deployment.shared)
    assert (checked.returncode, checked.stderr) == (1, "Error: No worker on this machine answers on: gpu.\n")


def test_a_locked_out_admin_gets_a_link_at_the_command_line(deployment, owner):
    printed = deployment.run("password-reset", "Owner@example.org", **deployment.shared, TAHQIQ_URL=URL).stdout
    assert OWNER["email"] in Visitor(deployment).ask(printed.split(URL)[1].strip()).text


def test_a_worker_needs_only_the_database_when_that_is_the_broker(deployment, owner):
    assert deployment.stop("worker", signal.SIGTERM) == 0
    job = owner.upload()
    deployment.start("worker", [*TAHQIQ, "worker", "imports"], deployment.database)
    deployment.wait_until_done(job)
    assert not (deployment.folder / "unwanted").exists()


def test_a_worker_older_than_the_site_does_not_start(deployment):
    deployment.query("INSERT INTO django_migrations (app, name, applied) VALUES ('jobs', 'later', now()) RETURNING 1")
    try:
        assert "newer version" in deployment.run("worker", **deployment.shared).stderr
    finally:
        deployment.query("DELETE FROM django_migrations WHERE name = 'later' RETURNING 1")


def test_djangos_deployment_check_is_clean(tmp_path):
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level=WARNING"]
    environment = Deployment(tmp_path).environment({"TAHQIQ_URL": URL})
    checked = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert "no issues" in checked.stdout, checked.stderr


def test_the_compose_file_opens_only_the_proxy_and_has_no_password():
    text = (ROOT / "docker" / "compose.yaml").read_text()
    services = yaml.safe_load(text)["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    assert set(re.findall(r"\$\{\w*(?:PASSWORD|KEY)(..)", text)) == {":?"}
    assert re.findall(r"(?:PASSWORD|KEY)=(.*)", (ROOT / "docker" / "env.example").read_text()) == ["", ""]
    assert all("healthcheck" in service for service in services.values() if service["restart"] != "no")
    own = [service for service in services.values() if service["image"].startswith("tahqiq") and "command" in service]
    assert {service["command"][0] for service in own} <= set(COMMANDS)
