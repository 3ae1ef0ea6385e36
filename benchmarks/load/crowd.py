"""Twenty users on loopback, each asking for a page and then pausing, while an attribution runs."""

import random
import statistics
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import requests

from benchmarks.load.filling import EMAIL
from benchmarks.load.pages import PAGES
from benchmarks.visitor import SIGN_IN, Visitor
from tests.client import Client

USERS = 20


def crowd(api: Client, ids: dict[str, Any], seconds: float, pause: float) -> None:
    signed_in, stopping = api.site.python(SIGN_IN.format(email=EMAIL)), threading.Event()
    pages = [page for page in PAGES if not page.startswith("/api/")]
    times: dict[str, list[float]] = defaultdict(list)
    errors: list[Exception] = []
    for page in 4 * pages:
        Visitor(api.site, signed_in).ask("GET", page.format(**ids))

    def browse(seed: int) -> None:
        visitor, chance = Visitor(api.site, signed_in), random.Random(seed)
        while not stopping.wait(chance.uniform(0, 2 * pause)):
            page, start = chance.choice(pages), time.perf_counter()
            try:
                visitor.ask("GET", page.format(**ids))
            except requests.RequestException as error:
                errors.append(error)
            times[page].append(time.perf_counter() - start)

    def start_run() -> dict[str, Any]:
        return api.post("runs/", project=ids["project"], inputs={"questioned": [ids["asked"]], "known": ids["known"]})

    with ThreadPoolExecutor(USERS) as pool:
        run, end = start_run(), time.monotonic() + seconds
        browsing = pool.map(browse, range(USERS))
        while time.monotonic() < end:
            time.sleep(0.5)
            run = start_run() if api.job(run)["finished_at"] else run
        stopping.set()
    list(browsing)
    api.post(f"jobs/{run['job']['id']}/cancel/")
    each = [1000 * taken for own in times.values() for taken in own]
    print(
        f"{USERS} users, pausing {pause} s: {len(each) / seconds:.0f} requests a second, {len(errors)} errors, "
        f"median {statistics.median(each):.0f} ms, 95th percentile {statistics.quantiles(each, n=20)[-1]:.0f} ms",
        *errors[:3],
    )
