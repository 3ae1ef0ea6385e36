"""How a version's text and tokens are put into the database and got out again. A text is tokenised only here."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from django.db import connection
from numpy.typing import NDArray

from nlp.formats.document import Document
from nlp.text import Tokens, tokenise
from nlp.text.pieces import cut
from nlp.text.search import OVERLAP, hamza_flags, index_terms
from webapp.accounts.models import User
from webapp.database import copy_rows, fetch_binary, integer_array
from webapp.texts.models import Aside, Block, Heading, Manuscript, Page, Passage, Version

TOKEN_FIELDS = ("words", "letters", "spans", "hamzas", "terms")
BLOCK_FIELDS = ("manuscript", "number", "is_current", "text", *TOKEN_FIELDS)


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def save_document(
    user: User, manuscript: Manuscript, document: Document, progress: Callable[[float], None] = lambda done: None
) -> Version:
    pieces = cut(document.text)
    save_blocks(manuscript, pieces, range(len(pieces)), progress)
    version = save_version(user, manuscript, pieces)
    pk = version.pk
    copy_rows(
        Page, ("version", "start", "volume", "number"), ((pk, p.start, p.volume, p.number) for p in document.pages)
    )
    copy_rows(Heading, ("version", "start", "end", "level"), ((pk, h.start, h.end, h.level) for h in document.headings))
    copy_rows(Aside, ("version", "start", "kind", "text"), ((pk, a.at, a.kind, a.text) for a in document.asides))
    return version


def save_blocks(
    manuscript: Manuscript, pieces: Sequence[str], numbers: range, progress: Callable[[float], None] = lambda done: None
) -> None:
    def rows() -> Iterator[tuple[Any, ...]]:
        for number in numbers:
            progress(number / len(pieces))
            piece, following = pieces[number], "".join(pieces[number + 1 : number + 2])
            yield manuscript.pk, number, True, piece, *block_tokens(piece, following)

    manuscript.blocks.filter(number__gte=numbers.start, number__lt=numbers.stop, is_current=True).update(
        is_current=False
    )
    copy_rows(Block, BLOCK_FIELDS, rows())


def block_tokens(piece: str, following: str) -> tuple[int, bytes, bytes, bytes, bytes]:
    """The `TOKEN_FIELDS` of a block, as `copy_rows` takes them. `following` is the next block's text."""
    tokens = tokenise(piece + following)
    words = int(np.searchsorted(tokens.starts, len(piece)))
    tokens = tokens.slice(0, words + OVERLAP)
    spans = np.concatenate((tokens.starts, tokens.ends)).astype("<i4").tobytes()
    return words, tokens.letters, spans, hamza_flags(tokens).tobytes(), integer_array(index_terms(tokens))


def save_version(user: User, manuscript: Manuscript, pieces: Sequence[str], note: str = "") -> Version:
    """Make the manuscript's current blocks, which hold these pieces, its next version."""
    blocks = list(manuscript.blocks.filter(is_current=True).order_by("number").values_list("pk", "words"))
    starts = [0, *accumulate(map(len, pieces))]
    version = Version.objects.create(
        manuscript=manuscript,
        number=manuscript.current.number + 1 if manuscript.current else 1,
        sha256=text_hash("".join(pieces)),
        length=starts[-1],
        words=sum(words for _, words in blocks),
        passage_count=len(blocks),
        note=note,
        created_by=user,
    )
    rows = ((version.pk, number, starts[number], block) for number, (block, _) in enumerate(blocks))
    copy_rows(Passage, ("version", "number", "start", "block"), rows)
    manuscript.current = version
    manuscript.save(update_fields=["current"])
    return version


def settle_index() -> None:
    """After an import, merge the search index's pending entries, which every search would otherwise read through."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT gin_clean_pending_list('block_terms')")


def load_pieces(version: Version) -> list[str]:
    return list(version.passages.values_list("block__text", flat=True))


def load_tokens(version_id: int) -> Tokens:
    columns = ("start", "block__words", "block__text", "block__letters", "block__spans")
    texts, letters, spans = [], [], []
    for start, words, text, stored, ranges in fetch_binary(
        Passage.objects.filter(version=version_id).values_list(*columns)
    ):
        offsets = unpack_spans(ranges)
        texts.append(text)
        letters.append(stored.rsplit(b" ", offsets.shape[1] - words + 1)[0] + b" " if words else b"")
        spans.append(offsets[:, :words] + np.int32(start))
    if not texts:
        raise Version.DoesNotExist
    starts, ends = np.concatenate(spans, axis=1)
    return Tokens("".join(texts), b"".join(letters), starts, ends)


def unpack_spans(spans: bytes) -> NDArray[np.int32]:
    return np.frombuffer(spans, "<i4").reshape(2, -1)
