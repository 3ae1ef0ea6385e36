"""The values that have references inside them, or that pages trust: results, sentences, history and choices."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Annotated, Any, TypedDict

import msgspec
from django.db.models import Model

from nlp.messages import InputError, Message
from nlp.results import Column, Place, Result, Section, Track, Tree
from webapp.analyses.models import Run
from webapp.annotations.models import Label, State
from webapp.archives.references import References
from webapp.hadith.models import Collection, Report
from webapp.texts.models import Manuscript, Version

_PLACEHOLDER = re.compile(r"%\((\w+)\)s|%%")
_MOST_REPEATS = 10
_DEEPEST = 20
_MOST_DIGITS = 20
_NO_ROW = 0
"""In place of the id of a row that has been deleted."""


def wording(value: Message | str, references: References) -> Message | str:
    if isinstance(value, Message):
        _repeats(value)
    return value


def _repeats(message: Message, depth: int = 0) -> int:
    """How often one value can come in the sentence.

    A template is filled in after it has been escaped, so a conversion such as `%(name).1s` could cut a tag open.
    """
    if depth > _DEEPEST:
        raise ValueError("a sentence is nested too deeply")
    most = 1
    inner = {name: _repeats(value, depth + 1) for name, value in message.values.items() if isinstance(value, Message)}
    for template in filter(None, (message.template, message.plural)):
        names = Counter(filter(None, _PLACEHOLDER.findall(template)))
        if "%" in _PLACEHOLDER.sub("", template) or names.keys() - message.values.keys():
            raise ValueError("a sentence cannot be filled in")
        most = max([most, *(count * inner.get(name, 1) for name, count in names.items())])
    if most > _MOST_REPEATS:
        raise ValueError("a sentence repeats itself")
    return most


def result(stored: str, references: References) -> str:
    """One that points into no text, so it is only checked."""
    if stored:
        _carried(stored, references, lambda work: work)
    return stored


def run_result(stored: str, references: References) -> str:
    """Its works are versions. One that has been deleted gets a name that no version can have."""
    gone: dict[str, str] = {}

    def carry(work: str) -> str:
        found = work.isdecimal() and references.find(Version, int(work))
        return str(found) if found else work and gone.setdefault(work, f"gone-{len(gone) + 1}")

    return _carried(stored, references, carry)


def _carried(stored: str, references: References, carry: Callable[[str], str]) -> str:
    whole = msgspec.json.decode(stored, type=Result)
    for part in _parts(whole):
        if isinstance(part, Place | Track | Section):
            msgspec.structs.force_setattr(part, "work", carry(part.work))
        elif isinstance(part, Message):
            wording(part, references)
        elif isinstance(part, Tree):
            _check_tree(part)
        elif isinstance(part, Column) and not 0 <= part.digits <= _MOST_DIGITS:
            raise ValueError("a column has too many digits")
    return msgspec.json.encode(whole).decode()


def _parts(whole: Result) -> Iterator[msgspec.Struct]:
    waiting: list[Any] = [whole]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += value
        elif isinstance(value, msgspec.Struct):
            yield value
            waiting += msgspec.structs.astuple(value)


def _check_tree(tree: Tree) -> None:
    """Drawing one with a loop would never end."""
    seen: set[int] = set()
    for number, branch in enumerate(tree.branches, len(tree.leaves)):
        for child in branch.children:
            if child in seen or not 0 <= child < number:
                raise ValueError("a tree has a loop")
            seen.add(child)


class Before(TypedDict):
    """An annotation's earlier state: `history.TRACKED`."""

    version_id: int
    start: Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
    end: Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
    quote: str
    is_orphan: bool
    label_id: int
    note: str
    value: Annotated[str, msgspec.Meta(max_length=200)]
    state: State
    decided_by: Annotated[str, msgspec.Meta(max_length=100)]
    is_private: bool
    is_deleted: bool


def before(state: Before, references: References) -> Before:
    state["version_id"] = references.require(Version, state["version_id"])
    state["label_id"] = references.find(Label, state["label_id"]) or _NO_ROW
    return state


class Choices(TypedDict, total=False):
    """What a publication was made from."""

    run: int | None
    manuscript: int | None
    texts: list[int | str]
    sections: list[int] | None
    notes: bool


def choices(chosen: Choices, references: References) -> Choices:
    if run := chosen.get("run"):
        chosen["run"] = references.find(Run, run) or _NO_ROW
    if manuscript := chosen.get("manuscript"):
        chosen["manuscript"] = references.find(Manuscript, manuscript) or _NO_ROW
    if texts := chosen.get("texts"):
        chosen["texts"] = [found for pk in texts if (found := references.find(Version, int(pk)))]
    return chosen


def _own_or_library(model: type[Model], reference: int | str, references: References) -> int | str | None:
    """None for what this site's library lacks."""
    own = references.find(model, reference) if isinstance(reference, int) else None
    return own or references.find_in_library(model, reference)


def any_report(reference: int | str, references: References) -> int | str | None:
    return _own_or_library(Report, reference, references)


def any_collections(listed: list[int | str], references: References) -> list[int | str]:
    return [found for each in listed if (found := _own_or_library(Collection, each, references))]


def library_reports(listed: list[int | str], references: References) -> list[int | str]:
    return [found for each in listed if (found := references.find_in_library(Report, each))]


def index(data: bytes, references: References) -> bytes:
    """A collection's index of parallels names its reports by id."""
    from nlp.hadith.parallels import Index

    try:
        stored = Index.from_bytes(data)
    except InputError:
        raise ValueError("an index of parallels cannot be read") from None
    return replace(stored, ids=[str(references.find(Report, int(pk)) or _NO_ROW) for pk in stored.ids]).to_bytes()
