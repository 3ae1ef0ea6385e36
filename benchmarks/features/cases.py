"""What is timed. Each case goes from the input to the result in hand, through each interface that the feature has."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from benchmarks.visitor import Visitor
from nlp import methods
from nlp.folders import files_in, read_work
from nlp.sheets import read_sheet
from nlp.specs import Method
from nlp.works import Author
from tests.client import Client

HOUR = 3600


@dataclass
class Desk:
    """A running site, and one size of the inputs."""

    folder: Path
    pages: Visitor
    api: Client

    def new_project(self) -> int:
        return int(self.api.post("projects/", name=self.folder.name)["id"])

    @cached_property
    def project(self) -> int:
        return self.new_project()

    @cached_property
    def ids(self) -> dict[Path, int]:
        """The manuscript in `project` that each text became."""
        paths = [*self.folder.glob("*.txt"), *files_in(self.folder / "known")]
        files = {path.relative_to(self.folder).as_posix().removeprefix("known/"): path.read_bytes() for path in paths}
        upload = self.api.finished(self.api.upload(self.project, files), HOUR)
        outcomes = self.api.get(f"uploads/{upload['id']}/")["outcomes"]
        return {path: outcome["manuscript"] for path, outcome in zip(paths, outcomes, strict=True)}


class Case:
    """A subclass has those of `page`, `api`, `command` and `library` that its feature offers."""

    name: str

    def prepare(self, desk: Desk) -> None:
        """What is there before the clock starts."""


class Analysis(Case):
    def __init__(self, method: Method) -> None:
        self.name, self.question = method.id, method.question

    def inputs(self, folder: Path) -> dict[str, list[Path]]:
        """Files, or folders that hold an author's works or the authors' folders."""
        first, second, *_others = sorted((folder / "known").iterdir())
        method = methods.get(self.name)
        if self.question == "find":
            return {"texts": [folder / ("zij.txt" if self.name == "abjad" else "book.txt")]}
        if len(method.roles) == 1:
            return {"texts": [folder / "known"]}
        one, other, *more = method.roles
        inputs = {one.name: [folder / "questioned.txt"], other.name: [first if other.one_author else folder / "known"]}
        return inputs | ({more[0].name: [second]} if more else {})

    def files(self, folder: Path) -> dict[str, list[Path]]:
        given = self.inputs(folder).items()
        return {role: [file for path in paths for file in files_in(path) or [path]] for role, paths in given}

    def prepare(self, desk: Desk) -> None:
        self.chosen = {role: [desk.ids[path] for path in paths] for role, paths in self.files(desk.folder).items()}

    def page(self, desk: Desk) -> None:
        address = f"/p/{desk.project}/runs/new/?method={self.name}"
        fields = {f"set-{each.name}": each.default for each in methods.get(self.name).parameters}
        desk.pages.open(address)
        desk.pages.submit(address, fields | {"seed": 0} | {f"role-{role}": ids for role, ids in self.chosen.items()})

    def api(self, desk: Desk) -> int:
        run = desk.api.post("runs/", project=desk.project, method=self.name, inputs=self.chosen)
        desk.api.ask("GET", f"runs/{desk.api.finished(run, HOUR)['id']}/result/")
        return int(run["id"])

    def command(self, folder: Path) -> list[Any]:
        (_first, paths), *others = self.inputs(folder).items()
        is_own = self.name in ("short-patterns", "abjad")
        named = self.question in ("attribute", "verify")
        options = [part for role, (path,) in others for part in (f"--{role}" if named else "--against", path)]
        return [*([self.name] if is_own else [self.question, "--method", self.name]), *options, *paths]

    def library(self, folder: Path) -> None:
        def work(path: Path) -> Any:
            return read_work(path, None if path.parent == folder else Author(path.parent.name))

        methods.get(self.name).run({role: list(map(work, paths)) for role, paths in self.files(folder).items()})


class Import(Case):
    name = "import"

    def page(self, desk: Desk) -> None:
        files = {"files": ("book.txt", (desk.folder / "book.txt").read_bytes())}
        desk.pages.submit(f"/p/{desk.new_project()}/add/", {"ascription": "unknown"}, files)

    def api(self, desk: Desk) -> None:
        files = {"book.txt": (desk.folder / "book.txt").read_bytes()}
        desk.api.finished(desk.api.upload(desk.new_project(), files))

    def command(self, folder: Path) -> list[Any]:
        return ["text", folder / "book.txt"]

    def library(self, folder: Path) -> None:
        read_work(folder / "book.txt")


class Search(Case):
    name, words = "search", "أهل العلم"

    def prepare(self, desk: Desk) -> None:
        assert desk.ids

    def page(self, desk: Desk) -> None:
        desk.pages.open(f"/p/{desk.project}/search/?q={self.words}")

    def api(self, desk: Desk) -> None:
        desk.api.get("search/", project=desk.project, q=self.words)


class Reading(Case):
    name = "reading"

    def prepare(self, desk: Desk) -> None:
        self.version = desk.api.get(f"manuscripts/{desk.ids[desk.folder / 'book.txt']}/")["version"]

    def page(self, desk: Desk) -> None:
        desk.pages.open(f"/v/{self.version}/?passage=1")

    def api(self, desk: Desk) -> None:
        desk.api.get(f"versions/{self.version}/passages/", page_size=1)


class WithSuggestions(Case):
    """On the numerals that were found in the astronomical text."""

    def prepare(self, desk: Desk) -> None:
        if not desk.api.get("annotations/", project=desk.project, method="abjad")["results"]:
            abjad = Analysis(methods.get("abjad"))
            abjad.prepare(desk)
            abjad.api(desk)
        self.waiting = desk.api.get("annotations/", project=desk.project, state="proposed")["results"]


class Review(WithSuggestions):
    name = "review-step"

    def page(self, desk: Desk) -> None:
        found = self.waiting.pop()
        fields = {"action": "accept", "after": found["id"], "certainty": found["confidence"], "revision": 1}
        assert "Accepted" in desk.pages.ask("POST", f"/p/{desk.project}/review/step/", data=fields).text

    def api(self, desk: Desk) -> None:
        desk.api.post(f"annotations/{self.waiting.pop()['id']}/decide/", revision=1, state="accepted")


class Export(WithSuggestions):
    name = "annotation-export"

    def page(self, desk: Desk) -> None:
        desk.pages.ask("GET", f"/p/{desk.project}/annotations.xlsx")

    def api(self, desk: Desk) -> None:
        desk.api.ask("GET", f"annotations/export/?project={desk.project}&extension=xlsx")


class Publishing(Case):
    name = "publishing"

    def prepare(self, desk: Desk) -> None:
        attribution = Analysis(methods.METHODS[0])
        attribution.prepare(desk)
        self.run = attribution.api(desk)

    def page(self, desk: Desk) -> None:
        fields = {"title": "Finding", "authors": "Scholar", "audience": "unlisted"}
        preview = desk.pages.submit(f"/p/{desk.project}/publications/new/?run={self.run}", fields)
        desk.pages.submit(re.findall(r'action="(/publications/\d+/)"', preview.text)[0], {"action": "publish"})

    def api(self, desk: Desk) -> None:
        draft = desk.api.post("publications/", run=self.run, title="Finding", authors="Scholar", audience="unlisted")
        desk.api.post(f"publications/{desk.api.finished(draft)['id']}/publish/")


class Hadith(Case):
    """On the site this also stores the reports, finds their parallels and fills the review queue."""

    name = "hadith"

    def page(self, desk: Desk) -> None:
        files = {"files": ("reports.csv", (desk.folder / "reports.csv").read_bytes())}
        columns = desk.pages.submit(f"/p/{desk.new_project()}/hadith/add/", {}, files)
        desk.pages.submit(desk.pages.address(columns), {"name": "Reports", "header": 1, "id": 0, "text": 1, "topic": 2})

    def api(self, desk: Desk) -> dict[str, Any]:
        files = {"file": ("reports.csv", (desk.folder / "reports.csv").read_bytes())}
        started = desk.api.ask("POST", "collections/upload/", data={"project": desk.new_project()}, files=files)
        return dict(desk.api.finished(started.json(), HOUR))

    def command(self, folder: Path) -> list[Any]:
        return ["hadith", "--json", "--words", folder / "reports.csv"]

    def library(self, folder: Path) -> None:
        from nlp.hadith.isnad.split import split
        from nlp.hadith.topics.model import built_in

        texts = [row[1] for row in _rows(folder / "reports.csv")[1:]]
        built_in().categorise(texts, [each.matn_start for each in split(texts)])


class WithCollection(Case):
    def prepare(self, desk: Desk) -> None:
        sorted_ = [each for each in desk.api.all("collections/") if each["size"] > 0 and each["project"]]
        size = len(_rows(desk.folder / "reports.csv")) - 1
        self.collection = next((each for each in sorted_ if each["size"] == size), None) or Hadith().api(desk)


class HadithExport(WithCollection):
    name = "hadith-export"

    def page(self, desk: Desk) -> None:
        desk.pages.ask("GET", f"/c/{self.collection['id']}/reports.xlsx")

    def api(self, desk: Desk) -> None:
        desk.api.ask("GET", f"collections/{self.collection['id']}/export/?extension=xlsx")


class HadithTraining(WithCollection):
    name = "hadith-train"

    def page(self, desk: Desk) -> None:
        from nlp.hadith.specs import TRAINERS

        fields = {"name": "Own", "teaching": "own", "seed": 0, "collections": self.collection["id"]}
        fields |= {f"set-{each.name}": each.default for each in TRAINERS[0].parameters}
        desk.pages.submit(f"/p/{self.collection['project']}/hadith/models/new/", fields)

    def api(self, desk: Desk) -> None:
        given = {"project": self.collection["project"], "collection_ids": [self.collection["id"]]}
        desk.api.finished(desk.api.post("topic-models/", name="Own", teaching="own", **given), HOUR)

    def command(self, folder: Path) -> list[Any]:
        return ["hadith-train", folder / "reports.csv", "--out", folder / "model.safetensors"]

    def library(self, folder: Path) -> None:
        from nlp.hadith.topics.training import train

        rows = _rows(folder / "reports.csv")[1:]
        train([row[1] for row in rows], [row[2] for row in rows])


class AbjadTable(Case):
    name = "abjad-table"

    def page(self, desk: Desk) -> None:
        fields = {"pasted": (desk.folder / "table.csv").read_text("utf-8"), "order": "eastern", "layout": "auto"}
        desk.pages.submit(f"/p/{desk.project}/abjad/tables/new/", fields)

    def api(self, desk: Desk) -> None:
        table = desk.api.post(
            "numeral-tables/", project=desk.project, title="Sines", cells=_rows(desk.folder / "table.csv")
        )
        desk.api.get(f"numeral-tables/{(desk.api.finished(table) if table['job'] else table)['id']}/result/")

    def command(self, folder: Path) -> list[Any]:
        return ["abjad", "--table", folder / "table.csv"]

    def library(self, folder: Path) -> None:
        from nlp.abjad.tables import decode_table

        decode_table(_rows(folder / "table.csv"))


def _rows(path: Path) -> list[list[str]]:
    return read_sheet(path.read_bytes(), path.name)


CASES = [
    *(Import(), Reading(), Search()),
    *map(Analysis, methods.METHODS),
    *(AbjadTable(), Review(), Export(), Publishing(), Hadith(), HadithExport(), HadithTraining()),
]
