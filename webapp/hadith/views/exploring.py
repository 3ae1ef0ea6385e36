"""The graph of terms and topics, of the library or of a trained model, seen from one of its nodes."""

from functools import lru_cache
from typing import Any
from urllib.parse import quote, unquote

from django.http import Http404, HttpResponseBase
from django.urls import reverse

from nlp.hadith.topics.knowledge import TOPIC, KnowledgeGraph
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
    labels = {topic: topics.named(topic).shown for topic in graph.topics}
    return graph.around_topic(name, labels=labels) if kind == "topic" else graph.around_term(name, labels=labels)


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
    known = {each.shown: each for each in context["graph_topics"]}
    return context | {
        "around": Shown(around, ListLinks(), address),
        "near_topics": [known[node.label] for node in around.nodes[1:] if node.group == TOPIC],
        "near_terms": [node.label for node in around.nodes[1:] if node.group != TOPIC],
    }


def shape(request: Request, owner: blobs.Owner | None, kind: str, name: str) -> HttpResponseBase:
    graph = _graph(owner)
    if graph is None:
        raise Http404
    return respond(request, _around(graph, kind, unquote(name)), ListLinks(), "")
