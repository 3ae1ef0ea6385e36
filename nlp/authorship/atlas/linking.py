"""Which author of the atlas is a project's author, so that nobody becomes his own impostor or rival."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import log

import numpy as np

from nlp.authorship.atlas import space, store
from nlp.authorship.atlas.names import is_arabic, name_parts
from nlp.authorship.atlas.store import Atlas, Entry
from nlp.authorship.atlas.weights import Coded, Vectors
from nlp.authorship.guards import own_words
from nlp.authorship.overlap import SAME_TEXT
from nlp.messages import Message, _
from nlp.text import Tokens
from nlp.works import Author, Work

YEARS_APART = 25
"""Sources disagree on a year of death, but seldom by more."""
CLOSE_STYLE = 3.5
"""Standard deviations above the atlas's other authors."""
MOST_PROPOSED = 3
_NAME_SHARE = 0.6
_COMMON_NAME = 12
"""A part that more authors bear, such as Muhammad, names nobody by itself."""
_WORKS_READ = 12
_WORDS_READ = 200_000


@dataclass
class Proposal:
    entry: Entry
    reasons: list[Message] = field(default_factory=list)
    strength: float = 0
    """For ordering only."""

    def add(self, strength: float, reason: Message) -> None:
        self.strength += strength
        self.reasons.append(reason)


def propose(author: Author, works: Sequence[Work]) -> list[Proposal]:
    """The entries of the atlas in use who may be this author, likeliest first. `works` may be empty."""
    atlas, measures = store.in_use(), space.built_in()
    longest = sorted(works, key=lambda work: -work.words)[:_WORKS_READ]
    texts = [tokens for work in longest if len(tokens := own_words(work.tokens.slice(0, _WORDS_READ)))]
    closeness = None
    if texts:
        own = measures.shelve(Coded.of(measures.weights, texts), np.zeros(len(texts), np.intp))
        closeness = measures.shelf(atlas).closeness(own)[0]
    found = _proposals(atlas, author, texts, closeness).values()
    return sorted(found, key=lambda proposal: -proposal.strength)[:MOST_PROPOSED]


def possible_selves(atlas: Atlas, author: Author, texts: Sequence[Tokens], closeness: Vectors | None) -> set[int]:
    """The entry that is known to be he, or else all that may be: to set a stranger aside costs little."""
    if named := {atlas.numbers[key] for key in (author.atlas_id, author.name) if key in atlas.numbers}:
        return named
    return set(_proposals(atlas, author, texts, closeness))


def _proposals(atlas: Atlas, author: Author, texts: Sequence[Tokens], closeness: Vectors | None) -> dict[int, Proposal]:
    found = [Proposal(entry) for entry in atlas.entries]
    for number, share in _namesakes(atlas, author.name).items():
        found[number].add(2 * share, _("The name agrees."))
    if closeness is not None and len(closeness) > 1:
        order = np.argsort(-closeness)
        others = closeness[order[1:]]
        for number in order[: 1 + len(order) // 200].tolist():
            if closeness[number] > others.mean() + CLOSE_STYLE * others.std():
                found[number].add(1 if number == order[0] else 0.5, _("The style is very close."))
    for number, proposal in enumerate(found):
        died = proposal.entry.died
        if proposal.reasons and died and author.died:
            if abs(died - author.died) > YEARS_APART:
                found[number] = Proposal(proposal.entry)
            elif died == author.died:
                proposal.add(1.5, _("The year of death is the same."))
            else:
                proposal.add(0.5, _("The years of death are close."))
    # A wrong date must not hide that the atlas holds the very same book.
    for work in sorted({int(work) for tokens in texts for work in np.flatnonzero(atlas.shares(tokens) >= SAME_TEXT)}):
        reason = _("The atlas holds the same text as: %(work)s.", work=atlas.titles[work])
        found[atlas.owners[work]].add(3, reason)
    if author.name in atlas.numbers:
        found[atlas.numbers[author.name]].add(100, _("The name is the atlas's own key for this author."))
    return {number: proposal for number, proposal in enumerate(found) if proposal.reasons}


def _namesakes(atlas: Atlas, name: str) -> dict[int, float]:
    """The entries whose name lies mostly within this one, or this one within it, and how well the two agree."""
    names, bearers = _names(atlas, is_arabic(name))
    given = name_parts(name)

    def weight(parts: frozenset[str]) -> float:
        return sum(log(1 + _COMMON_NAME / bearers.get(part, 1)) for part in parts)

    found: dict[int, float] = {}
    for number, parts in names:
        if (shared := given & parts) and weight(shared) > log(2):
            shorter, longer = sorted((weight(given), weight(parts)))
            if weight(shared) >= _NAME_SHARE * shorter:
                found[number] = max(found.get(number, 0), (weight(shared) / shorter + weight(shared) / longer) / 2)
    return found


@lru_cache(maxsize=4)
def _names(atlas: Atlas, arabic: bool) -> tuple[list[tuple[int, frozenset[str]]], Counter[str]]:
    names = [
        (number, name_parts(name))
        for number, entry in enumerate(atlas.entries)
        for name in ([entry.name_arabic] if arabic else [entry.name_latin, entry.id])
    ]
    return names, Counter(part for _number, part in {(number, part) for number, parts in names for part in parts})
