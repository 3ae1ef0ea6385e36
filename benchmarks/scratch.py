"""A throw-away site for the benchmarks that need the database. Import it before anything from `webapp`."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def scratch_site() -> Iterator[tuple[Any, Any]]:
    """A user and a client signed in as them. Requests go through all the middleware, but through no socket."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ["TAHQIQ_DATA"] = folder
        from webapp.local.launcher import site_database

        with site_database():
            from django.test import Client

            from webapp.accounts.models import User

            user = User.objects.create(email="reader@example.org", name="Reader")
            client = Client(SERVER_NAME="localhost")
            client.force_login(user)
            yield user, client


def import_files(user: Any, project: Any, files: list[tuple[str, bytes]]) -> None:
    """The whole of an upload, with this process as the worker."""
    from webapp.jobs import attempts
    from webapp.texts.importing import start_upload

    upload = start_upload(user, project, files, {})
    attempts.perform(upload.pk)
    upload.job.refresh_from_db()
    assert upload.job.is_done, upload.job.error


def page(client: Any, address: str) -> bytes:
    response = client.get(address)
    assert response.status_code == 200, (address, response.status_code)
    return bytes(response.content)
