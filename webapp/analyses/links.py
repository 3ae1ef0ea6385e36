from collections.abc import Sequence
from functools import cached_property

from django.urls import reverse
from django.utils.http import urlencode

from nlp.results import Place, Word
from webapp.analyses.models import Run
from webapp.texts import places


class RunLinks:
    """Leads from a result into the versions that the run read, as long as they exist."""

    def __init__(self, run: Run, shade: str = "") -> None:
        """`shade` names the series by which the reader is to shade the text; see static/js/shading.js."""
        self._run, self._shade = run, f"&shade={shade}" if shade else ""

    @cached_property
    def _versions(self) -> dict[str, int]:
        return {str(pk): pk for pk in self._run.inputs.values_list("version", flat=True) if pk}

    def word(self, word: Word) -> str:
        return (
            f"{reverse('project-search', args=[self._run.project_id])}?{urlencode({'q': word.text, 'affixes': 'none'})}"
        )

    def place(self, place: Place) -> str:
        version = self._versions.get(place.work)
        return places.link(version, place.start, place.end) + self._shade if version else ""

    def pages(self, wanted: Sequence[Place]) -> list[str]:
        found = places.pages_at([(self._versions.get(place.work, 0), place.start, place.end) for place in wanted])
        return [page.citation if page else "" for page in found]
