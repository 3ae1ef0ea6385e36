"""The graph of terms and topics, of the library or of a trained model, seen from one of its nodes."""

from functools import lru_cache
from typing import Any
from urllib.parse import quote, unquote

from django.http import Http404, HttpResponseBase
from django.urls import reverse

from nlp.hadith.topics.knowledge import KnowledgeGraph
from nlp.messages import InputError
from nlp.results import Graph
from webapp.forms import cleaned
from webapp.hadith import blobs, topics
from webapp.hadith.charts import ListLinks
from webapp.hadith.forms import TermForm
from webapp.shapes.views import Shown, respond
from webapp.views import Request


@lru_cache(maxsize=3)
def _loaded(blob_id: int) -> KnowledgeGraph:
    return KnowledgeGraph.from_bytes(blobs.read(blob_id))


def _graph(owner: blobs.Owner | None) -> KnowledgeGraph | None:
    blob_id = owner and blobs.find(owner, "graph")
    return _loaded(blob_id) if blob_id else None


def _around(graph: KnowledgeGraph, kind: str, name: str) -> Graph:
    return graph.around_topic(name) if kind == "topic" else graph.around_term(name)


def explorer(request: Request, owner: blobs.Owner | None, route: str, arguments: list[int]) -> dict[str, Any]:
    """The context of `hadith/explorer.html`. `route` leads to `shape`."""
    asked = cleaned(TermForm(request.GET))
    graph = _graph(owner)
    if graph is None:
        return {}
    kind, name = ("term", asked["term"]) if asked["term"] else ("topic", asked["topic"] or graph.topics[0])
    context: dict[str, Any] = {"graph_topics": [topics.named(topic) for topic in graph.topics], kind: name}
    try:
        around = _around(graph, kind, name)
    except InputError as error:
        return context | {"problem": error.message}
    # Quoted once more, since a name may hold a slash.
    address = reverse(route, args=[*arguments, kind, quote(name, safe="")])
    near = [(node.label, node.label in graph.topics) for node in around.nodes[1:]]
    return context | {"around": Shown(around, ListLinks(), address), "near": near}


def shape(request: Request, owner: blobs.Owner | None, kind: str, name: str) -> HttpResponseBase:
    graph = _graph(owner)
    if graph is None:
        raise Http404
    return respond(request, _around(graph, kind, unquote(name)), ListLinks(), "")
