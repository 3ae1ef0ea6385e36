"""From a run's texts to the chunks and vectors that every round starts from."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from nlp.authorship.guards import Guarded, guard, listing, part
from nlp.authorship.short_patterns import vectors
from nlp.authorship.short_patterns.presets import PRESETS
from nlp.authorship.short_patterns.source_notes import source_notes
from nlp.authorship.short_patterns.specs import ALTERNATIVE, FEWEST_CHUNKS, ID, KNOWN, TESTED
from nlp.messages import InputError, Message, _
from nlp.specs import Request
from nlp.text import Tokens
from nlp.works import Work

Numbers = NDArray[np.int32]
FEWEST_TESTED_CHUNKS = 3


class Text(msgspec.Struct):
    id: str
    title: str
    role: str
    first: int
    last: int
    """Its chunks are those from `first` up to, not including, `last`."""
    family: int = -1
    notes: list[Message] = []

    @property
    def chunks(self) -> NDArray[np.intp]:
        return np.arange(self.first, self.last)


class Description(msgspec.Struct):
    texts: list[Text]
    settings: dict[str, Any]
    seed: int
    notes: list[Message]
    models: dict[str, str]

    @property
    def sides(self) -> list[list[Text]]:
        return [[text for text in self.texts if text.role == role.name] for role in (KNOWN, ALTERNATIVE)]

    @property
    def tested(self) -> list[Text]:
        return [text for text in self.texts if text.role not in (KNOWN.name, ALTERNATIVE.name)]

    @property
    def scored(self) -> list[Text]:
        return [text for text in self.tested if text.last > text.first]


@dataclass(frozen=True)
class Material:
    about: Description
    vectors: NDArray[np.float16]
    chunks: Numbers
    """A row for each chunk, of rows in `vectors`."""
    starts: Numbers
    ends: Numbers
    """Where each word of `chunks` stands in its text."""

    def to_bytes(self) -> bytes:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)[1:]}
        return save(arrays | {"about": np.frombuffer(msgspec.json.encode(self.about), np.uint8)})

    @classmethod
    def from_bytes(cls, data: bytes) -> "Material":
        arrays = load(data)
        return cls(msgspec.json.decode(arrays.pop("about").tobytes(), type=Description), **arrays)


def without_source_notes(works: Sequence[Work], request: Request) -> list[Work]:
    if not request.parameters["mask_source_notes"]:
        return list(works)
    return [replace(work, load=partial(_less_notes, work)) for work in works]


def _less_notes(work: Work) -> Tokens:
    return work.tokens.where(~source_notes(work.tokens))


def gather(request: Request) -> Material:
    settings, length = request.parameters, request.parameters["chunk_words"]
    installed = request.models.get(ID) if settings["vectors"] == "installed" else None
    if settings["vectors"] == "installed" and not installed:
        raise InputError(_("No word vectors are installed. Choose those trained on the run's texts."))
    roles = {work.id: role for role, works in request.inputs.items() for work in works}
    given = [work for role in (*TESTED, KNOWN, ALTERNATIVE) for work in request.inputs[role.name]]
    works, count = without_source_notes(given, request), sum(len(request.inputs[role.name]) for role in TESTED)
    guarded = guard(works[:count], works[count:], part(request.progress, 0, 0.4))
    _refuse_one_text_on_both_sides(works[count:], guarded, roles)
    left_out = frozenset().union(*(checked.left_out for checked in guarded.questioned))
    kept = [checked.tokens for checked in guarded.questioned] + [
        # What two training works share would be learned by heart, and then met again in validation.
        tokens.slice(0, 0) if number in left_out else guarded.as_questioned(number)[0]
        for number, tokens in enumerate(guarded.known)
    ]
    masked = [len(whole.tokens) - len(work.tokens) for whole, work in zip(given, works, strict=True)]
    texts, first = [], 0
    for number, (work, tokens) in enumerate(zip(works, kept, strict=True)):
        text = Text(work.id, work.title, roles[work.id], first, first + len(tokens) // length)
        if number >= count:
            text.family = int(guarded.families[number - count])
        else:
            text.notes = [*_masking_note(masked[number]), *guarded.questioned[number].notes]
            text.last = text.last if text.last - first >= FEWEST_TESTED_CHUNKS else first
        texts.append(text)
        first = text.last
    models = {"word vectors": hashlib.sha256(installed).hexdigest()} if installed else {}
    about = Description(texts, dict(settings), request.seed, _masking_note(sum(masked[count:])), models)
    _refuse_too_little(about)
    words = [vectors.levelled(tokens) for tokens in kept]
    dimensions = PRESETS[settings["preset"]].dimensions
    rows, table = vectors.embed(words, dimensions, request.seed, installed, part(request.progress, 0.4, 1))

    def cut(columns: Sequence[Any]) -> Numbers:
        whole = [each[: len(text.chunks) * length] for each, text in zip(columns, texts, strict=True)]
        return np.concatenate(whole).astype(np.int32).reshape(-1, length)

    return Material(
        about,
        table.astype(np.float16),
        cut([[rows.get(word, 0) for word in text] for text in words]),
        cut([tokens.starts for tokens in kept]),
        cut([tokens.ends for tokens in kept]),
    )


def _masking_note(words: int) -> list[Message]:
    return [_("%(words)s words were set aside as notes on the sources of hadith.", words=words)] if words else []


def _refuse_one_text_on_both_sides(works: Sequence[Work], guarded: Guarded, roles: dict[str, str]) -> None:
    for family in np.flatnonzero(np.bincount(guarded.families) > 1):
        same = [works[number] for number in np.flatnonzero(guarded.families == family).tolist()]
        if len({roles[work.id] for work in same}) > 1:
            raise InputError(
                _(
                    "Largely one text, but on both sides. Keep it on one side only: %(works)s.",
                    works=listing([work.title for work in same]),
                )
            )


def _refuse_too_little(about: Description) -> None:
    for role, side in zip((KNOWN, ALTERNATIVE), about.sides, strict=True):
        if sum(len(text.chunks) for text in side) < FEWEST_CHUNKS:
            raise InputError(
                _(
                    "%(role)s: too little is left once quotations, shared passages and copies of the tested texts "
                    "are set aside. Add more works.",
                    role=role.label,
                )
            )
    for text in about.tested:
        if text.role.startswith("anchor") and not len(text.chunks):
            raise InputError(
                _("Too little is left of %(title)s to serve as an anchor. Choose another.", title=text.title)
            )
