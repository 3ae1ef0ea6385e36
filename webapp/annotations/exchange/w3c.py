"""Export in the W3C Web Annotation Data Model, as JSON-LD. What the model lacks has the prefix `tahqiq:`."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import msgspec

from webapp.annotations.exchange.table import in_batches
from webapp.annotations.models import Annotation, Annotations
from webapp.texts import places
from webapp.wording import say

CONTEXT = ["http://www.w3.org/ns/anno.jsonld", {"tahqiq": "urn:tahqiq:"}]
CONTENT_TYPE = 'application/ld+json; profile="http://www.w3.org/ns/anno.jsonld"'
FORMAT_VERSION = 1
AROUND = 32
Json = dict[str, Any]


def export(annotations: Annotations, title: str, site: str, address: str) -> bytes:
    items = [item for batch in in_batches(annotations) for item in _items(batch, site)]
    collection = {
        "@context": CONTEXT,
        "id": address,
        "type": "AnnotationCollection",
        "label": title,
        "tahqiq:formatVersion": FORMAT_VERSION,
        "total": len(items),
        **(
            {"first": {"id": f"{address}#page", "type": "AnnotationPage", "startIndex": 0, "items": items}}
            if items
            else {}
        ),
    }
    return msgspec.json.format(msgspec.json.encode(collection), indent=1)


def _items(batch: list[Annotation], site: str) -> Iterator[Json]:
    prefixes = places.excerpts([(each.version_id, each.start - AROUND, each.start) for each in batch])
    suffixes = places.excerpts([(each.version_id, each.end, each.end + AROUND) for each in batch])
    for each, prefix, suffix in zip(batch, prefixes, suffixes, strict=True):
        yield _annotation(each, {} if each.is_orphan else {"prefix": prefix, "suffix": suffix}, site)
        for reply in each.comments.all():
            yield {
                "id": reply.uuid.urn,
                "type": "Annotation",
                "motivation": "replying",
                "creator": {"type": "Person", "name": reply.maker},
                "created": _time(reply.created_at),
                "body": [_body("commenting", reply.text)],
                "target": each.uuid.urn,
            }


def _annotation(each: Annotation, around: Json, site: str) -> Json:
    label, manuscript = each.label, each.version.manuscript
    scheme = {"tahqiq:colour": label.colour, "tahqiq:description": label.description}
    bodies = [_body("tagging", label.name) | scheme, _body("commenting", each.note), _body("describing", each.value)]
    suggestion = {
        "tahqiq:label": each.suggested_label,
        "tahqiq:value": each.suggested_value,
        "tahqiq:remark": say(each.remark or ""),
        "tahqiq:confidence": each.confidence,
    }
    return {
        "id": each.uuid.urn,
        "type": "Annotation",
        "motivation": "tagging",
        "creator": {"type": "Software", "name": each.method} if each.method else {"type": "Person", "name": each.maker},
        "created": _time(each.created_at),
        "body": [body for body in bodies if body["value"]],
        "target": {
            "type": "SpecificResource",
            "source": site + each.version.get_absolute_url(),
            "tahqiq:title": manuscript.title,
            # Of the newest version, by which the text is found again. An orphan's position is in an older one.
            "tahqiq:sha256": manuscript.version.sha256,
            "selector": [
                {"type": "TextPositionSelector", "start": each.start, "end": each.end},
                {"type": "TextQuoteSelector", "exact": each.quote, **around},
            ],
        },
        "tahqiq:state": each.state,
        "tahqiq:reviewer": each.decided_by,
        "tahqiq:private": each.is_private,
        "tahqiq:orphan": each.is_orphan,
        **({"tahqiq:suggestion": suggestion} if each.method else {}),
    }


def _body(purpose: str, value: str) -> Json:
    return {"type": "TextualBody", "purpose": purpose, "value": value}


def _time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat().replace("+00:00", "Z")
