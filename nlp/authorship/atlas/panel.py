"""Everything that a run compares with: the guarded texts, the project's authors and the atlas."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from nlp.authorship.atlas import calibration, space, store
from nlp.authorship.atlas.comparison import Comparison, Group, Measurement, atlas_group, known_group
from nlp.authorship.atlas.linking import possible_selves
from nlp.authorship.atlas.store import Atlas
from nlp.authorship.atlas.weights import Coded
from nlp.authorship.guards import Guarded, guard, listing, part
from nlp.messages import Message, _
from nlp.reuse import quran
from nlp.specs import Progress
from nlp.text import Tokens
from nlp.works import Author, Work, by_author


@dataclass(frozen=True, eq=False)
class Panel:
    authors: list[Author]
    known: list[Work]
    """In the order of `authors`."""
    guarded: Guarded
    project: Group | None
    atlas: Atlas
    strangers: Group
    """The atlas's authors."""
    comparison: Comparison

    @classmethod
    def of(cls, questioned: Sequence[Work], known: Sequence[Work], progress: Progress, *, by_style: bool) -> "Panel":
        """With `by_style`, an atlas author who merely writes very like a project's author is set aside too."""
        measures, atlas, groups = space.built_in(), store.in_use(), by_author(known)
        for author in groups:
            if author.atlas_id:
                atlas.number(author.atlas_id)
        ordered = [work for works in groups.values() for work in works]
        owners = np.repeat(np.arange(len(groups)), [len(works) for works in groups.values()])
        guarded = guard(questioned, ordered, part(progress, 0, 0.5))
        codes = []
        for done, tokens in enumerate(guarded.known):
            progress(_("Counting words and phrases"), 0.5 + 0.3 * done / len(ordered))
            codes.append(measures.weights.codes(tokens))
        coded = Coded(measures.weights, np.array(codes), np.array([len(tokens) for tokens in guarded.known]))
        own = measures.shelve(coded, owners) if groups else None

        shelves = {held: measures.shelf(held) for held in (atlas, measures.home)}
        selves: dict[Atlas, list[set[int]]] = {held: [] for held in shelves}
        for held, shelf in shelves.items():
            closeness = shelf.closeness(own) if own and by_style else [None] * len(groups)
            for number, author in enumerate(groups):
                progress(_("Looking for your authors in the atlas"), 0.8)
                texts = [guarded.known[work] for work in np.flatnonzero(owners == number).tolist()]
                selves[held].append(possible_selves(held, author, texts, closeness[number]))
        strangers = atlas_group(shelves[atlas], atlas, set().union(*selves[atlas]))
        compared = [strangers]
        if atlas is not measures.home:
            # The probabilities were fitted with many impostors, which a user's own atlas may not have.
            home = measures.home
            others = set(range(len(home.entries))) - set(measures.landmarks[0].tolist())
            twice = {home.numbers[entry.id] for entry in atlas.entries if entry.id in home.numbers}
            compared.append(atlas_group(shelves[home], home, others.union(twice, *selves[home])))
        project = known_group(own, guarded.families, selves[measures.home]) if own else None
        comparison = Comparison(measures, [*compared, project] if project else compared)
        return cls(list(groups), ordered, guarded, project, atlas, strangers, comparison)

    def _measure(self, texts: Sequence[tuple[Tokens, frozenset[int]]]) -> Iterator[Measurement]:
        return self.comparison.measure([(tokens, {self.project: out} if self.project else {}) for tokens, out in texts])

    def questioned(self) -> Iterator[Measurement]:
        return self._measure([(text.tokens, text.left_out) for text in self.guarded.questioned])

    def left_out_in_turn(self, works: Sequence[int]) -> Iterator[Measurement]:
        """These known works, each as if it were questioned, and with its other editions left out."""
        return self._measure([self.guarded.as_questioned(work) for work in works])

    def missing(self, measured: Measurement) -> list[Message]:
        """A note on the project's authors whose works were all left out for this text."""
        absent = np.flatnonzero(~measured.standings[self.project].present).tolist() if self.project else []
        names = listing([self.authors[number].name for number in absent])
        return [_("Not compared, since no other secure work remains: %(authors)s.", authors=names)] if absent else []

    def notes(self, measured: Measurement) -> list[Message]:
        """What was kept out of the atlas for this text."""
        notes = self.atlas.left_out_notes(measured.standings[self.strangers].left_out)
        if hidden := np.flatnonzero(self.strangers.hidden).tolist():
            notes.append(
                _(
                    "Left out of the atlas, since they are or may be authors of the secure works: %(authors)s.",
                    authors=listing([self.atlas.entries[number].name for number in hidden]),
                )
            )
        return notes

    def models(self) -> dict[str, str]:
        return {
            "atlas": self.atlas.digest,
            "atlas-weights": self.comparison.space.weights.digest,
            "atlas-calibration": calibration.built_in().digest,
            **quran.model(),
        }
