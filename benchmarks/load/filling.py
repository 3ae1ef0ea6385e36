"""Fills a running site. The two sites hold the same things in one project, and differ only in how many."""

import csv
import io
import random
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.timing import CORPORA
from tests.client import Client

EMAIL = "scholar@example.org"
HOUR = 3600
REPORTS = 2_000


@dataclass(frozen=True)
class Amount:
    share: int
    """One in so many of the corpus's authors and of the six books' chapters."""
    annotations: int


# The small site still fills every page of a list, or a page would only be compared with an emptier one.
AMOUNTS = {"small": Amount(8, 1_000), "loaded": Amount(1, 100_000)}


def fill(api: Client, amount: Amount) -> dict[str, Any]:
    """Gives the ids of the things that have pages."""
    from nlp.folders import files_in

    project = api.post("projects/", name="Library")["id"]

    def add(files: dict[str, bytes]) -> list[int]:
        upload = api.finished(api.upload(project, files), HOUR)
        return [each["manuscript"] for each in api.get(f"uploads/{upload['id']}/")["outcomes"]]

    authors = sorted((CORPORA / "authors").glob("0*"))[:: amount.share]
    add({"authors.zip": _zipped([work for author in authors for work in author.iterdir()])})
    ihya = b"\n".join(path.read_bytes() for path in files_in(CORPORA / "ghazali" / "authentic"))
    zij = next((CORPORA / "abjad" / "raw").glob("*Battani*")).read_bytes()
    book, astronomy, asked = add({"book.txt": ihya, "zij": zij, "asked.txt": ihya.decode()[9**6 : 560_000].encode()})
    version = api.get(f"manuscripts/{book}/")["version"]
    api.site.python(_ANNOTATE.format(version=version, count=amount.annotations, email=EMAIL))

    def run(method: str, **inputs: list[int]) -> int:
        return int(api.finished(api.post("runs/", project=project, method=method, inputs=inputs), HOUR)["id"])

    known = [each["id"] for each in api.all("manuscripts/", project=project) if each["author"]]
    run("abjad", texts=[astronomy])
    attribution = run("style", questioned=[asked], known=known[:60])
    draft = api.post("publications/", run=attribution, title="Finding", authors="Scholar", audience="listed")
    api.post(f"publications/{api.finished(draft)['id']}/publish/")

    chapters = sorted((CORPORA / "hadith").rglob("Chapter*.csv"))
    library = api.site.folder / "library.zip"
    library.write_bytes(
        _zipped([path for path in chapters if int(path.stem[7:].split(".")[0]) % amount.share == 1 % amount.share])
    )
    api.site.python(_INSTALL.format(email=EMAIL, path=str(library)))
    sheet = {"file": ("reports.csv", _sheet(chapters, REPORTS))}
    collection = api.finished(
        api.ask("POST", "collections/upload/", data={"project": project}, files=sheet).json(), HOUR
    )
    with api.site.connect(autocommit=True) as connection:
        connection.execute("VACUUM ANALYZE")
    return {
        "project": project,
        "book": book,
        "version": version,
        "asked": asked,
        "known": known,
        "run": attribution,
        "publication": draft["address"].split("/")[-2],
        "author": api.get("authors/", project=project)["results"][0]["id"],
        "annotation": api.get("annotations/", version=version)["results"][0]["id"],
        "collection": collection["id"],
        "report": api.get("reports/", collection=collection["id"])["results"][0]["id"],
    }


def _zipped(paths: list[Path]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in paths:
            archive.write(path, f"{path.parent.name}/{path.name}")
    return packed.getvalue()


def _sheet(chapters: list[Path], size: int) -> str:
    texts = []
    for path in chapters:
        with path.open(encoding="utf-8-sig", newline="") as file:
            texts += [row["Arabic_Hadith"] for row in csv.DictReader(file) if row["Arabic_Hadith"].strip()]
    random.Random(0).shuffle(texts)
    sheet = io.StringIO()
    csv.writer(sheet).writerows([("id", "text"), *enumerate(texts[:size], 1)])
    return sheet.getvalue()


# The annotations lie as close together on both sites, so that the page in view shows as many. A tenth are reviewed.
_ANNOTATE = """
import random
from django.db import transaction
from nlp.messages import _
from nlp.results import Finding, Place
from webapp.accounts.models import User
from webapp.annotations.review import decide_all
from webapp.annotations.suggestions import suggest
from webapp.texts.models import Version
from webapp.texts.store import load_tokens

version, tokens, chance = Version.objects.get(pk={version}), load_tokens({version}), random.Random(0)
project = version.manuscript.project
findings = [Finding(Place("", *tokens.span(9 * n, 9 * n + 2)), _("Person"), chance.random()) for n in range({count})]
with transaction.atomic():
    suggest(project.jobs.first(), "benchmark", version, findings)
decide_all(User.objects.get(email={email!r}), project, version.annotations.filter(confidence__gt=0.9), "accepted")
"""
_INSTALL = """
from pathlib import Path
from webapp.accounts.models import User
from webapp.hadith.installing import install

User.objects.update(is_admin=True)
install(User.objects.get(email={email!r}), Path({path!r}))
"""
