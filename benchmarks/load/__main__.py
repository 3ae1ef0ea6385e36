import json
import multiprocessing
import statistics
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from benchmarks import load
from benchmarks.load import pages
from benchmarks.load.crowd import crowd
from benchmarks.load.filling import AMOUNTS, EMAIL, fill
from tests.client import Client
from tests.site import Site

ROUNDS = 12
BAR = 1.5


def filled(site: Site, amount: str) -> tuple[Client, dict[str, Any]]:
    noted = site.folder / "filled.json"
    if not noted.exists():
        api = Client(site, email=EMAIL)
        noted.write_text(json.dumps([api.token, fill(api, AMOUNTS[amount])]))
    token, ids = json.loads(noted.read_text())
    return Client(site, token), ids


def compare(processes: list[ProcessPoolExecutor], wanted: str) -> None:
    ratios = []
    print(f"{'Page':52}{'small':>9}{'loaded':>9}{'ratio':>7}  queries")
    for page in (page for page in pages.PAGES if wanted in page):
        # They take turns, so that a busy moment does not fall on one alone.
        visits = [[process.submit(pages.visit, page).result() for process in processes] for _ in range(ROUNDS)]
        (small, few), (large, many) = (min(own) for own in zip(*visits, strict=True))
        ratios.append(large / small)
        flag = " grows" if max(large / small, many / few) > BAR else ""
        print(f"{page:52}{1000 * small:6.0f} ms{1000 * large:6.0f} ms{large / small:7.2f}  {few}, {many}{flag}")
    print(f"{len(ratios)} pages: median ratio {statistics.median(ratios):.2f}, highest {max(ratios):.2f}")


@click.command(help=load.__doc__)
@click.option("--keep", type=click.Path(path_type=Path), help="A folder in which the filled sites stay for next time.")
@click.option("--page", "wanted", default="", help="Only the pages whose address holds this.")
@click.option("--seconds", default=40, help="How long the users stay. 0 leaves them out.")
def main(keep: Path | None, wanted: str, seconds: int) -> None:
    with ExitStack() as stack:
        folder = keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        processes = []
        for amount in AMOUNTS:
            (folder / amount).mkdir(parents=True, exist_ok=True)
            site = stack.enter_context(Site(folder / amount, TAHQIQ_API_REQUESTS="1000000"))
            api, ids = filled(site, amount)
            arguments = (site.environment, EMAIL, api.token, ids)
            process = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), pages.attach, arguments)
            processes.append(stack.enter_context(process))
        compare(processes, wanted)
        for pause in (2, 0.5) if seconds else ():
            crowd(api, ids, seconds, pause)


if __name__ == "__main__":
    main()
