"""A site in use loses its processes and its disk, and is left to recover by itself."""

import itertools
import os
import random
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest
import requests

from tests.client import Client
from tests.prose import prose
from tests.site import Site, wait_until

SETTINGS = {"TAHQIQ_SILENT_SECONDS": "4", "TAHQIQ_API_REQUESTS": "1000000", "TAHQIQ_WAITING_JOBS": "1000"}
TEXT = prose("B", seed=3)
VICTIMS = ["--queues=cpu", "bin/postgres", "gunicorn", "--queues=imports", "a backend", "a web worker", "the launcher"]


class Scholar:
    """Uploads, runs and reviews, and remembers each thing that the site said it had saved."""

    def __init__(self, site):
        self.api = api = Client(site)
        self.project = api.post("projects/", name="Inquiry")["id"]
        known = {f"{author}/{n}.txt": prose(author, 20_000, n) for author in "ABC" for n in (1, 2)}
        questioned, *others = (
            outcome["manuscript"]
            for outcome in self.outcomes(api.finished(api.upload(self.project, {"Asked.txt": TEXT} | known)))
        )
        self.inputs = {"questioned": [questioned], "known": others}
        self.version = api.get(f"manuscripts/{questioned}/")["version"]
        self.label = next(api.all("labels/", project=self.project))["id"]
        self.uploads, self.runs, self.notes, self.decisions = [], [], {}, {}
        self.numbers = itertools.count()

    def outcomes(self, upload):
        return self.api.get(f"uploads/{upload['id']}/")["outcomes"]

    def upload(self, api):
        # The web server imports a small upload itself, and a worker the others.
        number = next(self.numbers)
        files = {f"{number}-{n}.txt": prose("D", 8000, f"{number} {n}") for n in range(6 if number % 3 else 1)}
        self.uploads.append((api.upload(self.project, files), files))

    def run(self, api):
        self.runs.append(api.post("runs/", project=self.project, method="delta", inputs=self.inputs))

    def review(self, api):
        note, span = str(next(self.numbers)), {"version": self.version, "start": 0, "end": 20, "quote": TEXT[:20]}
        pk = api.post("annotations/", label=self.label, note=note, **span)["id"]
        self.notes[pk] = note
        self.decisions[pk] = api.post(f"annotations/{pk}/decide/", revision=1, state="accepted")["state"]

    def repeat(self, action, pause, stopping):
        api = Client(self.api.site, self.api.token)
        while not stopping.wait(pause):
            try:
                action(api)
            except requests.HTTPError as error:
                assert error.response.status_code in (503, 507), error
            except requests.RequestException:
                pass

    @contextmanager
    def at_work(self):
        stopping = threading.Event()
        with ThreadPoolExecutor(3) as pool:
            paces = {self.upload: 0.8, self.run: 0.3, self.review: 0.1}
            loops = [pool.submit(self.repeat, action, pause, stopping) for action, pause in paces.items()]
            try:
                yield
            finally:
                stopping.set()
        for loop in loops:
            loop.result()

    def unfinished(self):
        """None while the site does not answer."""
        with suppress(requests.RequestException):
            return [job for job in self.api.all("jobs/") if job["state"] != "done"]

    def has_all_results(self):
        jobs = self.unfinished()
        for job in jobs or []:
            # A job that was hit three times running is taken for the cause, and waits for its maker's word.
            if job["finished_at"]:
                assert "stopped each of the 3 times" in job["error"]
                self.api.post(f"jobs/{job['id']}/resume/")
        time.sleep(0.3)
        return jobs == []

    def assert_nothing_is_lost_or_doubled(self):
        api = self.api
        wait_until(self.has_all_results, "every job to end", 180)
        assert self.uploads and self.runs and self.decisions
        texts = list(api.all("manuscripts/", project=self.project))
        versions = {text["title"]: text["version"] for text in texts}
        assert len(versions) == len(texts) - 4  # The known works have only two titles.
        for upload, files in self.uploads:
            assert [(each["path"], each["is_duplicate"]) for each in self.outcomes(upload)] == [
                (n, False) for n in files
            ]
            for outcome, text in zip(self.outcomes(upload), files.values(), strict=True):
                version = api.get(f"manuscripts/{outcome['manuscript']}/")["version"]
                assert api.ask("GET", f"versions/{version}/text/").text.strip() == text
        assert len({api.ask("GET", f"runs/{run['id']}/result/").text for run in self.runs}) == 1
        stored = {each["id"]: each for each in api.all("annotations/")}
        assert len({each["note"] for each in stored.values()}) == len(stored)
        assert {pk: stored[pk]["note"] for pk in self.notes} == self.notes
        assert {(stored[pk]["state"], stored[pk]["revision"]) for pk in self.decisions} == {("accepted", 2)}
        subprocess.run([*api.site.command, "check"], env=api.site.environment, check=True)


def children_of(pid):
    return [int(line) for line in subprocess.run(["pgrep", "-P", str(pid)], capture_output=True).stdout.split()]


def kill(site, victim, chance):
    if victim == "the launcher":
        everything = [site.process.pid, *site.children()]
        for pid in [*everything, *(pid for parent in everything[1:] for pid in children_of(parent))]:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        site.process.wait()
        site.start()
        return
    parent = {"a backend": "bin/postgres", "a web worker": "gunicorn"}.get(victim)

    def strike():
        # It may be between one life and the next.
        with suppress(StopIteration, IndexError, ProcessLookupError):
            os.kill(chance.choice(children_of(site.child(parent))) if parent else site.child(victim), signal.SIGKILL)
            return True

    wait_until(strike, f"{victim} to be alive")


@pytest.fixture(scope="module")
def scholar(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), **SETTINGS) as site:
        yield Scholar(site)


def test_a_job_that_keeps_killing_its_worker_ends_as_a_visible_failure(scholar):
    site = scholar.api.site
    with site.connect() as holder, site.connect(autocommit=True) as watcher:
        # The run cannot save while this lock is held, so each kill is sure to come in the middle of it.
        holder.execute("LOCK analyses_storedresult")
        scholar.run(scholar.api)
        running = "SELECT FROM jobs_job WHERE state = 'running' AND attempt = %s"
        for attempt in (1, 2, 3):
            wait_until(lambda n=attempt: watcher.execute(running, [n]).rowcount, f"attempt {attempt}")
            os.kill(site.child("--queues=cpu"), signal.SIGKILL)
    assert "stopped each of the 3 times" in scholar.api.ended(scholar.runs[-1])["error"]


def test_kills_at_random_moments_lose_nothing(scholar, pytestconfig):
    chance = random.Random(pytestconfig.getoption("kill_seed"))
    rounds = (chance.sample(VICTIMS, len(VICTIMS)) for _ in itertools.count())
    with scholar.at_work():
        for victim in itertools.islice(itertools.chain.from_iterable(rounds), pytestconfig.getoption("kills")):
            # So that the kill meets a site at work, and not one that is still starting.
            saved = len(scholar.decisions)
            wait_until(lambda saved=saved: len(scholar.decisions) > saved, "the site to save again")
            time.sleep(chance.uniform(0, 2))
            kill(scholar.api.site, victim, chance)
    scholar.assert_nothing_is_lost_or_doubled()


@pytest.fixture
def small_disk(tmp_path):
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=300m", "tmpfs", tmp_path], capture_output=True).returncode:
        pytest.skip("Only root can make a small disk to fill")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_a_full_disk_is_named_and_the_site_goes_on_when_there_is_room(small_disk):
    with Site(small_disk, TMPDIR=str(small_disk), **SETTINGS) as site:
        scholar = Scholar(site)
        api, filler = scholar.api, small_disk / "filler"
        with site.paused("--queues=imports"):
            files = {"long.txt": prose("E", 200_000)}
            scholar.uploads.append((waiting := api.upload(scholar.project, files), files))
            with pytest.raises(OSError, match="No space"), filler.open("wb", buffering=0) as file:
                while True:
                    file.write(bytes(2**16))

        def names_the_cause():
            with suppress(requests.HTTPError):
                return "disk is full" in (api.job(waiting)["stage"] or "")

        wait_until(names_the_cause, "the job to say why it waits")
        with pytest.raises(requests.HTTPError, match=r"507.*disk is full"):
            api.upload(scholar.project, {"longer.txt": prose("F", 400_000)})
        with scholar.at_work():
            time.sleep(2)
            kill(site, "bin/postgres", random.Random(0))
            time.sleep(2)
            filler.unlink()
            saved = len(scholar.decisions), len(scholar.runs)
            wait_until(lambda: len(scholar.decisions) > saved[0] and len(scholar.runs) > saved[1], "work to go on")
        scholar.assert_nothing_is_lost_or_doubled()
