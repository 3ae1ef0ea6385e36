"""The frequency table of the known works: the project's, or else the atlas's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from nlp.authorship.atlas import store
from nlp.authorship.distances import Floats
from nlp.authorship.frequencies import Counts, Keys, commonest, frequency_table, spellings
from nlp.messages import Message, _
from nlp.specs import Progress
from nlp.text import Tokens
from nlp.works import Work


@dataclass(frozen=True, eq=False)
class Known:
    """Lists have an entry for each row of the table."""

    table: Floats
    vocabulary: Keys
    spell: Callable[[], list[str]]
    authors: list[str]
    labels: list[str]
    titles: list[str]
    eligible: list[bool]
    atlas: store.Atlas | None = None
    notes: list[Message] = field(default_factory=list)

    @cached_property
    def words(self) -> list[str]:
        return self.spell()


def from_project(works: Sequence[Work], texts: Sequence[Tokens], words: int, progress: Progress) -> Known:
    counts = []
    for done, tokens in enumerate(texts):
        progress(_("Counting words"), done / len(texts))
        counts.append(Counts.of(tokens.keys))
    vocabulary = commonest(counts, words)
    names = [work.author.name for work in works if work.author]
    return Known(
        frequency_table(counts, vocabulary),
        vocabulary,
        lambda: spellings(vocabulary, texts),
        names,
        names,
        [work.title for work in works],
        [len(tokens) > 0 for tokens in texts],
    )


def from_atlas(words: int, died_from: int, died_to: int) -> Known:
    atlas = store.in_use()
    entries, held = [atlas.entries[owner] for owner in atlas.owners], len(atlas.common_keys)
    return Known(
        np.square(atlas.common_codes[:, :words] * atlas.common_steps[:words], dtype=np.float64),
        atlas.common_keys[:words],
        lambda: atlas.description.common_words,
        [entry.id for entry in entries],
        [entry.name for entry in entries],
        [work.title for entry in atlas.entries for work in entry.works],
        atlas.died_between(died_from, died_to)[atlas.owners].tolist(),
        atlas,
        [_("The atlas holds only its %(words)s commonest words, so those were used.", words=held)] * (words > held),
    )
