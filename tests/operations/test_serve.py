import os
import signal
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

import pytest

from tests.site import Site, wait_until

ROOT = Path(__file__).parents[2]
PREPARE = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
from tests.prose import prose
from nlp import methods
from webapp.accounts.models import User
from webapp.analyses.services import start_run
from webapp.projects.services import create_project
from webapp.texts.importing import start_upload

user = User.objects.create(email="owner@example.org", name="Owner")
project = create_project(user, "Inquiry")
start_upload(user, project, [(f"{{a}}/{{n}}.txt", prose(a, 500, n).encode()) for a in "AB" for n in (1, 2)], {{}})
first, *others = project.manuscripts.values_list("pk", flat=True)
print(start_run(user, project, methods.get("delta"), {{"questioned": [first], "known": others}}).job_id)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), TAHQIQ_SILENT_SECONDS="5") as running:
        yield running


def serve(site, **settings):
    return subprocess.run([*site.command, "serve"], env=site.environment | settings, capture_output=True, text=True)


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


def test_a_worker_killed_in_mid_run_leads_to_exactly_one_result(site):
    with site.connect() as holder, site.connect(autocommit=True) as watcher:
        # The run cannot save while this lock is held, so the kill is sure to come in the middle of it.
        holder.execute("LOCK analyses_storedresult")
        job = int(site.python(PREPARE))

        def state():
            return watcher.execute("SELECT state, attempt FROM jobs_job WHERE id = %s", [job]).fetchone()

        wait_until(lambda: state() == ("running", 1), "the run to start")
        os.kill(site.child("--queues=cpu"), signal.SIGKILL)
        holder.rollback()
        wait_until(lambda: state()[0] in ("done", "failed"), "the run to end")
        assert state() == ("done", 2)
        assert watcher.execute("SELECT count(*) FROM analyses_storedresult").fetchone() == (1,)


def test_the_database_is_on_no_port_and_the_data_is_private(site):
    with site.connect() as connection:
        assert connection.execute("SHOW listen_addresses").fetchone() == ("",)
    assert all(path.stat().st_mode & 0o077 == 0 for path in (site.folder / "data", site.folder / "data" / "secret-key"))


def test_a_second_start_and_a_taken_port_say_what_to_do(site, tmp_path):
    assert "already running" in serve(site).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = serve(site, TAHQIQ_DATA=str(tmp_path), TAHQIQ_PORT=str(taken.getsockname()[1]))
    assert refused.returncode == 1
    assert "TAHQIQ_PORT=" in refused.stderr
    assert "Traceback" not in refused.stderr


def test_the_example_command_works_beside_the_running_site(site, tmp_path):
    (tmp_path / "0505Ghazali.Munqidh.Shamela0009246-ara1").write_text("الحمد لله", encoding="utf-8")
    site.python(
        "from webapp.accounts.models import User\nUser.objects.create(email='second@example.org', name='Second')"
    )
    command = [*site.command, "example", "--from", tmp_path, "--user", "second@example.org"]
    printed = subprocess.run(command, env=site.environment, capture_output=True, text=True, check=True).stdout
    assert printed.count(": added") == 1


def test_an_outside_database_is_used_in_place_of_the_private_one(site, tmp_path):
    with site.connect(autocommit=True) as connection:
        connection.execute("CREATE DATABASE outside")
    address = f"postgresql://tahqiq@{quote(str(site.folder / 'data' / 'postgres'), safe='')}/outside"
    with Site(tmp_path, DATABASE_URL=address) as second:
        job = second.python(PREPARE)
        done = f"from webapp.jobs.models import Job\nprint(Job.objects.get(pk={job}).state)"
        wait_until(lambda: second.python(done) == "done", "the run to finish")
    assert not (tmp_path / "data" / "postgres").exists()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_nothing_outlives_the_launcher_and_the_site_starts_again(site, how):
    if how == signal.SIGKILL and sys.platform != "linux":
        pytest.skip("Only Linux tells a process that its parent has died")
    children = site.children()
    assert len(children) == 5
    site.process.send_signal(how)
    site.process.wait(60)
    wait_until(lambda: not any(map(is_alive, children)), "the processes to end", 30)
    site.start()
    assert site.is_healthy()


def test_the_web_process_imports_no_learning_library(site):
    script = "import sys, webapp.wsgi, webapp.urls\nprint(sorted({'torch', 'sklearn'} & set(sys.modules)))"
    assert site.python(script) == "[]"
