"""Importing and opening a million-word book, and searching 1.4 and 14 million words."""

import re
import resource
import statistics
import time
from functools import partial
from urllib.parse import urlencode

from benchmarks.scratch import import_files, page, scratch_site
from benchmarks.timing import CORPORA, best_times

QUERIES = {
    "a common word": ("قال", "particles"),
    "a middling word": ("الفلسفة", "particles"),
    "a word, exactly": ("القياس", "none"),
    "a rare word": ("الاسطرلاب", "particles"),
    "a word that is not there": ("تلفزيون", "particles"),
    "a common phrase": ("صلى الله عليه وسلم", "particles"),
    "a middling phrase": ("أهل الكوفة", "particles"),
    "a rare phrase of common words": ("قال في هذا", "none"),
}


def main() -> None:
    with scratch_site() as (user, client):
        from django.db import connection

        from webapp.projects.services import create_project

        files = sorted((CORPORA / "ghazali" / "authentic").glob("*.txt"))
        ihya = "\n".join(file.read_text(encoding="utf-8-sig") for file in files)
        import_files(user, short := create_project(user, "Short"), [("short.txt", ihya[50_000:62_000].encode())])
        projects = [create_project(user, "Long") for _ in range(3)]
        waiting = iter(projects)
        times = best_times(
            {
                "import": lambda: import_files(user, next(waiting), [("ihya.txt", ihya.encode())]),
                "findall": lambda: re.findall("[ء-ي]+", ihya),
            },
            rounds=len(projects),
        )
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        long, short = projects[0].manuscripts.get().version, short.manuscripts.get().version
        print(
            f"Import of {long.words:,} words: {times['import']:.2f} s, {times['import'] / times['findall']:.1f} times"
        )
        print(f"  a bare re.findall ({times['findall']:.2f} s); this process peaked at {peak} MB")
        times = best_times(
            {
                "long": partial(page, client, f"{long.get_absolute_url()}?at={long.length}"),
                "short": partial(page, client, short.get_absolute_url()),
            },
            rounds=40,
        )
        print(
            f"Its last page: {times['long'] * 1000:.1f} ms, {times['long'] / times['short']:.2f} times a short text's"
        )
        for project in projects:
            project.delete()

        works = sorted((CORPORA / "authors").glob("*/*.txt"))
        library = create_project(user, "Library")
        timed = []
        # Every tenth work first, so that the small library is a fair sample and really is all that is stored.
        for share in (works[::10], [work for index, work in enumerate(works) if index % 10]):
            start = time.perf_counter()
            import_files(user, library, [(f"{work.parent.name}/{work.name}", work.read_bytes()) for work in share])
            print(f"Imported {len(share)} works in {time.perf_counter() - start:.1f} s")
            with connection.cursor() as cursor:
                cursor.execute("VACUUM ANALYZE")
            addresses = {
                name: f"/p/{library.pk}/search/?{urlencode({'q': words, 'affixes': affixes})}"
                for name, (words, affixes) in QUERIES.items()
            }
            timed.append(best_times({name: partial(page, client, address) for name, address in addresses.items()}, 15))
        print(f"{'First page of hits':32}{'1.4 M words':>12}{'14 M words':>12}{'ratio':>7}{'all hits':>10}")
        for name, address in addresses.items():
            small, large = timed[0][name], timed[1][name]
            spread = best_times({name: partial(page, client, f"{address}&part=spread")}, 2)[name]
            print(f"{name:32}{small * 1000:9.0f} ms{large * 1000:9.0f} ms{large / small:7.2f}{spread * 1000:7.0f} ms")
        print(f"Median ratio: {statistics.median(timed[1][name] / timed[0][name] for name in QUERIES):.2f}")


if __name__ == "__main__":
    main()
