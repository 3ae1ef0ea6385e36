"""Showing a result that points into no text."""

from collections.abc import Sequence

from django.http import Http404, HttpRequest, HttpResponseBase

from nlp.results import Place, Result, Word
from webapp.shapes import views as shapes
from webapp.wording import say


class NoLinks:
    def word(self, word: Word) -> str:
        return ""

    def place(self, place: Place) -> str:
        return ""

    def pages(self, wanted: Sequence[Place]) -> list[str]:
        return [""] * len(wanted)


def shown(result: Result, section: int, address: str) -> list[shapes.Shown]:
    """`address`, followed by a section's and a shape's number, leads to `respond`."""
    return [
        shapes.Shown(shape, NoLinks(), f"{address}{section}/{number}/")
        for number, shape in enumerate(result.sections[section].shapes)
    ]


def respond(request: HttpRequest, result: Result, section: int, number: int, name: str) -> HttpResponseBase:
    try:
        part = result.sections[section]
        shape = part.shapes[number]
    except IndexError:
        raise Http404 from None
    return shapes.respond(request, shape, NoLinks(), " - ".join(filter(None, (name, say(part.title)))))
