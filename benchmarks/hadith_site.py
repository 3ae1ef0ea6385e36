"""Installing the six books, sorting a sheet of reports, and the hadith pages with a small and a large collection."""

import csv
import io
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import click

from benchmarks.scratch import page, scratch_site
from benchmarks.timing import CORPORA, best_times

ROUNDS = 7


@contextmanager
def timed(name: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(
        f"{name}: {time.perf_counter() - wall:.1f} s, of which {time.process_time() - cpu:.1f} s in Python", flush=True
    )


def sheet(size: int) -> bytes:
    """Of the library's own reports, so that every one has parallels to store."""
    from webapp.hadith.models import Report

    rows = list(Report.objects.filter(collection__project=None).order_by("pk").values_list("number", "text"))
    file = io.StringIO()
    csv.writer(file).writerows([("id", "text"), *random.Random(0).sample(rows, size)])
    return file.getvalue().encode()


def sort(user: Any, data: bytes) -> Any:
    from webapp.hadith import services, sheets
    from webapp.hadith.models import Collection
    from webapp.jobs import attempts
    from webapp.projects.services import create_project

    draft = sheets.receive(user, create_project(user, "Reports"), "reports.csv", data)
    services.read_sheet_as(user, draft, "Reports", draft.sheet.header, draft.sheet.columns)
    attempts.perform(Collection.objects.get(pk=draft.pk).job_id or 0)
    collection = Collection.objects.get(pk=draft.pk)
    assert collection.job and collection.job.is_done
    return collection


def confirm(client: Any, collection: Any, waiting: list[Any]) -> None:
    seen = waiting.pop()
    fields = {"action": "confirm", "report": seen.report.pk, "matn_start": seen.matn_start, "stamp": seen.stamp}
    response = client.post(f"/c/{collection.pk}/review/", fields | {"topic": "Prayer"}, headers={"HX-Request": "true"})
    assert b" confirmed" in response.content


def own_pages(client: Any, collection: Any) -> dict[str, Any]:
    from webapp.hadith.marks import marks_of

    reports = f"/p/{collection.project_id}/hadith/reports/"
    addresses = {
        "collection": collection.get_absolute_url(),
        "a topic's reports": f"{reports}?topic=Prayer",
        "search in it": f"{reports}?q=رمضان",
        "report": collection.reports.last().get_absolute_url(),
    }
    waiting = marks_of(collection.reports.shown()[:ROUNDS])
    tasks = {name: partial(page, client, address) for name, address in addresses.items()}
    return tasks | {"review step": partial(confirm, client, collection, waiting)}


@click.command(help=__doc__)
@click.option("--corpus", type=click.Path(exists=True, path_type=Path), default=CORPORA / "hadith")
@click.option("--size", "sizes", multiple=True, default=(2_000, 20_000), help="Reports in a sheet.")
def main(corpus: Path, sizes: tuple[int, ...]) -> None:
    with scratch_site() as (user, client):
        from webapp.hadith.installing import install

        user.is_admin = True
        with timed("installing"):
            install(user, corpus)
        addresses = ["/hadith/", "/hadith/bukhari/30/", "/hadith/bukhari:1", "/hadith/graph/?term=رمضان"]
        addresses += [f"/hadith/search/?q={words}" for words in ("قال", "إنما الأعمال", "زمهرير")]
        tasks = {address: partial(page, client, address) for address in addresses}
        for size in sizes:
            data = sheet(size)
            with timed(f"sorting {size:,}"):
                collection = sort(user, data)
            with timed(f"exporting {size:,}"):
                client.get(f"/c/{collection.pk}/reports.xlsx").getvalue()
            tasks |= {f"{name}, {size:,}": task for name, task in own_pages(client, collection).items()}
        for name, seconds in best_times(tasks, ROUNDS).items():
            print(f"{name}: {1000 * seconds:.0f} ms")


if __name__ == "__main__":
    main()
