"""Backup, restore, check, export and import, each as its command, on a site with one large project."""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.scratch import import_files, scratch_site
from benchmarks.timing import CORPORA

ANNOTATIONS = 100_000
# Asked of a small process, because a child's peak starts at its parent's size.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


def large_project(user: Any) -> Any:
    from django.db import connection, transaction

    from nlp.messages import _
    from nlp.results import Finding, Place
    from webapp.annotations.suggestions import suggest
    from webapp.projects.services import create_project
    from webapp.texts.store import load_tokens

    project, chance = create_project(user, "Authors"), random.Random(0)
    folder = CORPORA / "authors"
    import_files(user, project, [(str(path.relative_to(folder)), path.read_bytes()) for path in folder.glob("*/*")])
    for manuscript in project.manuscripts.order_by("-current__words")[:50]:
        tokens = load_tokens(manuscript.current_id)
        places = (Place("", *tokens.span(5 * n, 5 * n + 2)) for n in range(ANNOTATIONS // 50))
        findings = [Finding(place, _("Person"), chance.random()) for place in places]
        with transaction.atomic():
            suggest(project.jobs.get(), "benchmark", manuscript.version, findings)
    words = sum(project.manuscripts.values_list("current__words", flat=True))
    print(f"{project.manuscripts.count():,} texts, {words:,} words, {project.annotations.count():,} annotations")
    connection.cursor().execute("ANALYZE")
    return project


def timed(*arguments: Any) -> None:
    start = time.perf_counter()
    command = [sys.executable, "-c", _MEASURE, sys.executable, "-m", "webapp", *map(str, arguments)]
    cpu, memory = map(float, subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.split())
    sizes = "".join(f", file {each.stat().st_size / 1e6:.0f} MB" for each in arguments if isinstance(each, Path))
    seconds = time.perf_counter() - start
    print(f"{arguments[0]}: {seconds:.1f} s ({cpu:.1f} s of its own CPU), {memory:.0f} MB{sizes}", flush=True)


def main() -> None:
    with scratch_site() as (user, _client), tempfile.TemporaryDirectory() as folder:
        project, backup, archive = large_project(user), Path(folder, "backup"), Path(folder, "archive")
        timed("backup", backup)
        timed("restore", backup, "--replace")
        timed("check")
        timed("project-export", project.pk, archive)
        timed("project-import", archive, "--user", user.email)
        print(f"Load average: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
