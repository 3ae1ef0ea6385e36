"""Making a publication's parts, in every language. From then on nothing is read from the project or computed anew."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from django.conf import settings
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from django.utils.safestring import SafeString

from nlp.messages import InputError, _
from nlp.results import AnyShape, Place, Table, Word, answers, headline
from nlp.tables import as_table
from webapp.jobs.attempts import Attempt
from webapp.publications import sources
from webapp.publications.excerpts import ROWS_SHOWN, Ration
from webapp.publications.models import Part, Publication
from webapp.publications.picture import link_preview
from webapp.shapes import cells, charts, drawing
from webapp.shapes.views import Shown
from webapp.texts import places
from webapp.texts.models import Version
from webapp.texts.store import load_pieces
from webapp.wording import folded, say

MOST_SHAPES = 150
_ROWS_UNFOLDED = 15


class PublicLinks:
    """A place leads somewhere only if its text is included. Nothing leads into the project."""

    def __init__(self, slug: str, versions: dict[str, Version], included: list[str]) -> None:
        self._slug, self._versions, self._included = slug, versions, included

    def word(self, word: Word) -> str:
        return ""

    def text(self, work: str) -> str:
        return (
            reverse("publication-text", args=[self._slug, self._included.index(work)]) if work in self._included else ""
        )

    def place(self, place: Place) -> str:
        return self.text(place.work) and f"{self.text(place.work)}?at={place.start}-{place.end}#passage"

    def pages(self, wanted: Sequence[Place]) -> list[str]:
        found = places.pages_at(
            [(int(place.work) if place.work in self._versions else 0, place.start, place.end) for place in wanted]
        )
        return [
            (page and page.citation) or f"[{place.start}, {place.end})"
            for place, page in zip(wanted, found, strict=True)
        ]


@dataclass
class Frozen(Shown):
    """A shape with its chart drawn and its rationed table whole, since the page has no script to fetch more."""

    svg: SafeString | None = None

    @property
    def next_row(self) -> int:
        return min(ROWS_SHOWN, len(self.table.rows))

    @property
    def is_folded(self) -> bool:
        return not self.table_is_open or (self.has_chart and len(self.table.rows) > _ROWS_UNFOLDED)


def gather(publication: Publication) -> sources.Source:
    project, chosen = publication.project, publication.choices
    if project and (run := project.runs.filter(pk=chosen.get("run")).first()):
        return sources.from_run(run, chosen.get("sections"))
    if project and (manuscript := project.manuscripts.filter(pk=chosen.get("manuscript")).first()):
        return sources.from_annotations(manuscript, chosen.get("notes", False))
    raise InputError(sources.SOURCE_GONE)


def perform(attempt: Attempt) -> None:
    publication = attempt.job.publication
    source = gather(publication)
    shapes = [shape for section in source.sections for shape in section.shapes]
    if len(shapes) > MOST_SHAPES:
        raise InputError(
            _("One page can hold %(limit)s charts and tables. Publish fewer texts at a time.", limit=MOST_SHAPES)
        )
    read = [each.version_id for _role, each in source.texts if each.version_id]
    versions = {str(each.pk): each for each in Version.objects.filter(pk__in=read)}
    editions = sources.editions(read)
    included = [str(pk) for pk in publication.choices.get("texts", ()) if str(pk) in versions]
    links = PublicLinks(publication.slug, versions, included)
    ration = Ration({work: version.length for work, version in versions.items()}, set(included))
    tables = [ration.table(as_table(shape)) for shape in shapes]
    parts = {f"text/{number}": json.dumps(_text(versions[work])).encode() for number, work in enumerate(included)}
    for done, (language, _name) in enumerate(settings.LANGUAGES):
        with translation.override(language):
            frozen = []
            for number, (shape, table) in enumerate(zip(shapes, tables, strict=True)):
                attempt.progress(_("Drawing the page"), (done + number / len(shapes)) / len(settings.LANGUAGES))
                frozen.append(_freeze(publication, f"{language}/{number}", shape, table, links, parts))
            in_order = iter(frozen)
            context = {
                "source": source,
                "sections": [(section, [next(in_order) for _shape in section.shapes]) for section in source.sections],
                "answers": answers(source.sections),
                "texts": [
                    (role, each, links.text(str(each.version_id)), editions.get(each.version_id))
                    for role, each in source.texts
                ],
            }
            parts[f"{language}/body"] = render_to_string("publications/body.html", context).encode()
            publication.findings[language] = say(headline(source.sections) or "")
    first_chart = next((data for name, data in parts.items() if name.endswith(".svg")), b"")
    parts["preview.png"] = link_preview(
        publication.title, publication.findings[settings.LANGUAGE_CODE], first_chart.decode()
    )
    publication.search_text = folded(
        " ".join([publication.title, publication.authors, publication.commentary, *publication.findings.values()])
    )
    with attempt.finishing():
        publication.save(update_fields=["findings", "search_text"])
        Part.objects.bulk_create(
            (Part(publication=publication, name=name, data=data) for name, data in parts.items()), 20
        )


def _text(version: Version) -> dict[str, str]:
    return {"title": version.manuscript.title, "text": "".join(load_pieces(version))}


def _freeze(
    publication: Publication, name: str, shape: AnyShape, table: Table, links: PublicLinks, parts: dict[str, bytes]
) -> Frozen:
    frozen = Frozen(shape, links, reverse("publication-part", args=[publication.slug, *name.split("/")]))
    frozen.table = table
    if not frozen.is_verdict:
        parts[f"{name}.rows"] = json.dumps(list(cells.exported_rows(table, links))).encode()
    if frozen.has_chart:
        frozen.svg = drawing.svg(charts.chart(shape, links.place))
        parts[f"{name}.svg"] = drawing.svg(charts.chart(shape, lambda place: "")).encode()
    return frozen
