"""The time and the queries of each page, measured inside a process of the site's own, so that no network counts."""

import os
import time
from typing import Any

PAGES = """
/
/p/{project}/
/p/{project}/?q=a
/p/{project}/authors/
/p/{project}/authors/names/
/p/{project}/add/
/p/{project}/trash/
/p/{project}/members/
/p/{project}/settings/
/authors/{author}/
/m/{book}/details/
/m/{book}/versions/
/v/{version}/?passage=5
/v/{version}/6/
/v/{version}/contents/
/v/{version}/annotations/?start=20000&end=24000
/p/{project}/search/?q=قال
/p/{project}/search/?q=أهل العلم
/search/?q=القياس
/m/{book}/search/?q=القلب
/p/{project}/runs/
/p/{project}/runs/new/
/p/{project}/runs/new/?question=verify
/r/{run}/
/r/{run}/0/1/?part=chart
/r/{run}/record/
/p/{project}/annotations/
/p/{project}/annotations/?show=accepted
/p/{project}/annotations/?show=rejected
/p/{project}/annotations/?text={book}
/a/{annotation}/panel/
/p/{project}/review/
/p/{project}/review/?text={book}
/p/{project}/activity/
/p/{project}/labels/
/p/{project}/assignments/
/p/{project}/abjad/
/p/{project}/abjad/tables/
/p/{project}/abjad/tuning/
/p/{project}/hadith/
/p/{project}/hadith/add/
/p/{project}/hadith/reports/
/p/{project}/hadith/reports/?topic=Prayer
/p/{project}/hadith/reports/?state=uncertain
/p/{project}/hadith/reports/?q=رسول الله
/p/{project}/hadith/models/new/
/c/{collection}/
/c/{collection}/chart/first/?part=chart
/c/{collection}/review/
/h/{report}/
/hadith/
/hadith/bukhari/
/hadith/bukhari/1/
/hadith/bukhari:2
/hadith/search/?q=رسول الله
/p/{project}/publications/
/gallery/
/pub/{publication}/
/atlas/
/api/v1/manuscripts/?project={project}
/api/v1/annotations/?project={project}
/api/v1/reports/?collection={collection}
/api/v1/search/?project={project}&q=قال
""".strip().splitlines()

_state: dict[str, Any] = {}


def attach(environment: dict[str, str], email: str, token: str, ids: dict[str, Any]) -> None:
    os.environ.update(environment)
    import django

    django.setup()
    from django.test import Client

    from webapp.accounts.models import User

    client = Client(SERVER_NAME="localhost", headers={"Authorization": f"Bearer {token}"})
    client.force_login(User.objects.get(email=email))
    _state.update(client=client, ids=ids)


def visit(page: str) -> tuple[float, int]:
    """Seconds, and the number of queries."""
    from django.db import connection

    queries = []

    def count(execute: Any, sql: str, *others: Any) -> Any:
        queries.append(sql)
        return execute(sql, *others)

    with connection.execute_wrapper(count):
        start = time.perf_counter()
        response = _state["client"].get(page.format(**_state["ids"]))
        seconds = time.perf_counter() - start
    assert response.status_code == 200, (page, response.status_code)
    return seconds, len(queries)
