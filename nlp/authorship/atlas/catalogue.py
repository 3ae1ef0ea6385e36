"""The atlas for browsing. TAHQIQ_ATLAS is honoured. An unknown id raises InputError."""

from dataclasses import dataclass

import numpy as np

from nlp.authorship.atlas import space, store
from nlp.authorship.atlas.features import PHRASES
from nlp.authorship.atlas.store import Entry
from nlp.authorship.atlas.weights import questioned_levels

_FEWEST_USES = 4


@dataclass(frozen=True)
class Neighbour:
    entry: Entry
    likeness: float
    """The cosine between the two profiles: 0 for strangers, 1 for the same."""


@dataclass(frozen=True)
class TellingWord:
    text: str
    rate: float
    """About how often the author has it in 1,000 words."""
    usual_rate: float
    """The same for the atlas's reference works."""


def entries() -> list[Entry]:
    """In order of death."""
    return sorted(store.in_use().entries, key=lambda entry: (entry.died is None, entry.died or 0, entry.id))


def entry(atlas_id: str) -> Entry:
    atlas = store.in_use()
    return atlas.entries[atlas.number(atlas_id)]


def neighbours(atlas_id: str, count: int = 10) -> list[Neighbour]:
    """The authors closest in style, closest first."""
    atlas = store.in_use()
    number, shelf = atlas.number(atlas_id), space.built_in().shelf(atlas)
    closeness = shelf.closeness(shelf, [number])[0]
    others = [other for other in np.argsort(-closeness).tolist() if other != number]
    return [Neighbour(atlas.entries[other], float(closeness[other])) for other in others[:count]]


def telling_words(atlas_id: str, count: int = 30) -> list[TellingWord]:
    """The words and phrases that do most to make a text look like this author's."""
    atlas, measures = store.in_use(), space.built_in()
    number, shelf, weights = atlas.number(atlas_id), measures.shelf(atlas), measures.weights
    own = shelf.coded.take(np.flatnonzero(shelf.owners == number))
    rates = own.rates()
    direction = shelf.direction(number, shelf.profiles(), measures.restoring(()))
    pull = direction * (questioned_levels(rates) - weights.usual_questioned[-1]) * weights.questioned_scales
    habits = (
        (weights.kinds < PHRASES) & (rates * own.words.sum() >= 1000 * _FEWEST_USES) & (rates > weights.usual_rates)
    )
    chosen = weights.distinct(np.flatnonzero(habits)[np.argsort(-pull[habits])], count)
    return [TellingWord(weights.labels[f], float(rates[f]), float(weights.usual_rates[f])) for f in chosen]
