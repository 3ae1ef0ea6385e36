"""Reading W3C Web Annotations, ours and other programs', into plain records."""

import json
from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import NAMESPACE_URL, UUID, uuid5

import msgspec
from msgspec import Meta, Struct, field

from nlp.messages import InputError, _
from webapp.annotations.exchange.w3c import FORMAT_VERSION
from webapp.annotations.models import LONGEST_NOTE

MOST_ANNOTATIONS = 250_000
MOST_VALUES = 15_000_000
"""Each takes some 70 bytes of memory, and only two of the file. An annotation of ours has about 40."""
Offset = Annotated[int, Meta(ge=0, le=2**31 - 1000)]
# Postgres can store neither a NUL nor half a surrogate pair.
_STORABLE = r"^[^\x00\ud800-\udfff]*+$"
Text = Annotated[str, Meta(pattern=_STORABLE)]
Short = Annotated[str, Meta(pattern=_STORABLE, max_length=200)]
Note = Annotated[str, Meta(pattern=_STORABLE, max_length=LONGEST_NOTE)]


def as_list(value: object) -> list[Any]:
    """JSON-LD writes a list of one thing as the thing."""
    return value if isinstance(value, list) else [] if value is None else [value]


class Agent(Struct):
    type: str = ""
    name: Text = ""
    nickname: Text = ""


class Body(Struct):
    value: Note = ""
    purpose: str | list[str] = ""
    colour: str = field(default="", name="tahqiq:colour")
    description: Text = field(default="", name="tahqiq:description")


class Selector(Struct):
    type: str = ""
    start: Offset | None = None
    end: Offset | None = None
    exact: Text = ""
    prefix: Text = ""
    suffix: Text = ""


class Target(Struct):
    selector: Selector | list[Selector] | None = None
    title: Text = field(default="", name="tahqiq:title")
    sha256: Text = field(default="", name="tahqiq:sha256")

    def selector_of(self, kind: str) -> Selector:
        return next((selector for selector in as_list(self.selector) if selector.type == kind), Selector())


class Suggestion(Struct, rename=lambda name: f"tahqiq:{name}"):
    label: Short = ""
    value: Short = ""
    remark: Note = ""
    confidence: Annotated[float, Meta(ge=0, le=1)] | None = None


class Item(Struct):
    target: str | Target | Annotated[list[str | Target], Meta(min_length=1, max_length=1)]
    id: Text = ""
    motivation: str | list[str] = ""
    creator: Text | Agent | list[Text | Agent] | None = None
    created: datetime | None = None
    body: Note | Body | list[Note | Body] | None = None
    body_value: Note = field(default="", name="bodyValue")
    state: Literal["proposed", "accepted", "rejected"] = field(default="proposed", name="tahqiq:state")
    reviewer: Text = field(default="", name="tahqiq:reviewer")
    is_private: bool = field(default=False, name="tahqiq:private")
    is_orphan: bool = field(default=False, name="tahqiq:orphan")
    suggestion: Suggestion | None = field(default=None, name="tahqiq:suggestion")

    @property
    def only_target(self) -> str | Target:
        return self.target[0] if isinstance(self.target, list) else self.target

    @property
    def maker(self) -> Agent:
        first = next(iter(as_list(self.creator)), "")
        return Agent(name=first) if isinstance(first, str) else Agent(first.type, first.name or first.nickname)

    @property
    def uuid(self) -> UUID:
        """Without an id of its own, by content, so that importing a file twice adds nothing."""
        return uuid_of(self.id or ascii(self))

    def bodies(self) -> list[Body]:
        found = [Body(body) if isinstance(body, str) else body for body in as_list(self.body)]
        return [body for body in (*found, Body(self.body_value)) if body.value.strip()]


def uuid_of(address: str) -> UUID:
    try:
        return UUID(address)
    except ValueError:
        return uuid5(NAMESPACE_URL, address)


def raw_items(data: bytes) -> list[Any]:
    """The annotations of a collection, a page or a list, or a single one; each is still to be checked."""
    too_many = _("A file may hold %(limit)s annotations. Export them text by text.", limit=MOST_ANNOTATIONS)
    if sum(map(data.count, (b",", b"[", b"{"))) > MOST_VALUES:
        raise InputError(too_many)
    try:
        document = json.loads(data)
    except RecursionError:
        raise InputError(_("This file nests too deeply to be Web Annotations. Export it again as JSON-LD.")) from None
    except ValueError as error:
        raise InputError(
            _("This is not a JSON file (%(reason)s). Export it again as JSON-LD.", reason=str(error))
        ) from None
    if isinstance(document, dict):
        if document.get("tahqiq:formatVersion", FORMAT_VERSION) != FORMAT_VERSION:
            raise InputError(_("A newer Tahqiq wrote this file. Upgrade this site to import it."))
        page = document.get("first", document)
        if not isinstance(page, dict) or page.get("next"):
            raise InputError(_("This collection's pages lie in other files. Export all the annotations in one file."))
        document = page.get("items", [page] if "target" in page else [])
    if not isinstance(document, list) or not document:
        raise InputError(_("This file holds no Web Annotations."))
    if len(document) > MOST_ANNOTATIONS:
        raise InputError(too_many)
    return document


def check(raw: Any) -> Item:
    try:
        return msgspec.convert(raw, Item)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(_("It is not a Web Annotation that can be read: %(reason)s", reason=str(error))) from None
