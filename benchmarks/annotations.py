"""A reader page and a review step, with 1,000 and with 100,000 annotations in the project."""

import random
from functools import partial
from typing import Any

from benchmarks.scratch import import_files, page, scratch_site
from benchmarks.timing import CORPORA, best_times

SIZES = (1_000, 100_000)
ROUNDS = 40


def annotated_project(user: Any, text: str, count: int) -> Any:
    """The annotations lie as close together in both projects, so that the page in view shows as many."""
    from django.db import transaction

    from nlp.messages import _
    from nlp.results import Finding, Place
    from webapp.annotations.suggestions import suggest
    from webapp.projects.services import create_project
    from webapp.texts.store import load_tokens

    project = create_project(user, str(count))
    import_files(user, project, [("book.txt", text.encode())])
    version, chance = project.manuscripts.get().version, random.Random(0)
    tokens = load_tokens(version.pk)
    findings = [Finding(Place("", *tokens.span(9 * n, 9 * n + 2)), _("Person"), chance.random()) for n in range(count)]
    with transaction.atomic():
        suggest(project.jobs.get(), "benchmark", version, findings)
    return project


def read(client: Any, version: Any, passage: Any) -> None:
    page(client, f"/v/{version.pk}/?passage={passage.number}")
    page(client, f"/v/{version.pk}/annotations/?start={passage.start}&end={passage.end}")


def accept(client: Any, project: Any, waiting: list[Any]) -> None:
    annotation = waiting.pop(0)
    fields = {"action": "accept", "after": annotation.pk, "certainty": annotation.certainty, "revision": 1}
    assert b"Accepted" in client.post(f"/p/{project.pk}/review/step/", fields).content


def main() -> None:
    with scratch_site() as (user, client):
        from django.db import connection
        from django.test.utils import CaptureQueriesContext

        from webapp.annotations.review import queue

        files = sorted((CORPORA / "ghazali" / "authentic").glob("*.txt"))
        text = "\n".join(file.read_text(encoding="utf-8-sig") for file in files)
        tasks = {}
        for count in SIZES:
            project = annotated_project(user, text, count)
            with connection.cursor() as cursor:
                cursor.execute("VACUUM ANALYZE")
            version = project.manuscripts.get().version
            waiting = list(queue(project.annotations.all())[: ROUNDS + 1])
            tasks["Reader page with its annotations", count] = partial(
                read, client, version, version.passages.get(number=5)
            )
            tasks["Review step", count] = partial(accept, client, project, waiting)
            tasks["List of annotations", count] = partial(page, client, f"/p/{project.pk}/annotations/")
        times = best_times({str(key): task for key, task in tasks.items()}, ROUNDS)
        for name in dict.fromkeys(name for name, _count in tasks):
            small, large = (times[str((name, count))] for count in SIZES)
            queries = []
            for count in SIZES:
                with CaptureQueriesContext(connection) as captured:
                    tasks[name, count]()
                queries.append(len(captured))
            print(
                f"{name}: {small * 1000:.1f} ms and {large * 1000:.1f} ms, ratio {large / small:.2f}; queries {queries}"
            )


if __name__ == "__main__":
    main()
