"""Using a running site from outside, as a script would."""

import requests

from tests.site import SECONDS, wait_until

NEW_USER = """
from webapp.accounts.models import User
from webapp.api.tokens import issue
print(issue(User.objects.create(email={email!r}, name="Scholar"), "test", False))
"""


class Client:
    def __init__(self, site, token=None, email="scholar@example.org"):
        self.site, self.token = site, token or site.python(NEW_USER.format(email=email))
        self.session = requests.Session()
        self.session.headers["Authorization"] = f"Bearer {self.token}"

    def ask(self, method, path, **options):
        response = self.session.request(method, f"{self.site.url}/api/v1/{path}", timeout=SECONDS, **options)
        if not response.ok:
            raise requests.HTTPError(f"{response.status_code} for {path}: {response.text[:300]}", response=response)
        return response

    def get(self, path, **query):
        return self.ask("GET", path, params=query).json()

    def all(self, path, **query):
        page = self.get(path, page_size=1000, **query)
        yield from page["results"]
        while page["next"]:
            page = self.get(page["next"].partition("/api/v1/")[2])
            yield from page["results"]

    def post(self, path, **body):
        return self.ask("POST", path, json=body).json()

    def upload(self, project, files):
        sent = [("files", data.encode() if isinstance(data, str) else data) for data in files.values()]
        return self.ask("POST", "uploads/", data={"project": project, "paths": list(files)}, files=sent).json()

    def job(self, started):
        return self.get(f"jobs/{started['job']['id']}/")

    def ended(self, started, seconds=SECONDS):
        return wait_until(lambda: (job := self.job(started))["finished_at"] and job, "a job to end", seconds, 0.05)

    def finished(self, started, seconds=SECONDS):
        job = self.ended(started, seconds)
        assert job["state"] == "done", job["error"]
        return started
