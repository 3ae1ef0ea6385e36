"""What must not count as style: the Qur'an, and wording that a questioned text shares with a known work."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nlp.authorship.overlap import SAME_TEXT, Index, Indices, passages, positions_among
from nlp.authorship.running_text import FEWEST_WORDS, repetition, strangeness
from nlp.messages import InputError, Message, _, ngettext
from nlp.results import Verdict
from nlp.reuse.quran import quoted
from nlp.specs import Progress
from nlp.text import Tokens
from nlp.works import Work


@dataclass(frozen=True)
class Questioned:
    tokens: Tokens
    """Without the Qur'an and without passages shared with a known work that stays in. It may be empty."""
    left_out: frozenset[int]
    """The known works, by position, that are this same text and must not be compared with it."""
    notes: list[Message]

    @property
    def too_short(self) -> bool:
        return len(self.tokens) < FEWEST_WORDS


@dataclass(frozen=True)
class Guarded:
    questioned: list[Questioned]
    known: list[Tokens]
    """Without the Qur'an. One may be empty."""
    families: Indices
    """Known works with the same number are one text, such as two editions: a self-test leaves them out together."""
    notes: list[Message]
    """About the known works, for the self-test's section."""
    index: Index

    def as_questioned(self, work: int) -> tuple[Tokens, frozenset[int]]:
        """A known work as the guards would leave it if it were questioned, and the works to leave out for it."""
        tokens, same = self.known[work], self.families == self.families[work]
        shared = passages(positions_among(tokens, self._borrowed), len(tokens))
        return tokens.where(~shared), frozenset(np.flatnonzero(same).tolist())

    @cached_property
    def _borrowed(self) -> NDArray[np.uint64]:
        return self.index.across(self.families)


def own_words(tokens: Tokens) -> Tokens:
    return tokens.where(~quoted(tokens))


def reference_words(work: Work) -> Tokens:
    """The own words of a work that others are measured against. One with no style would spoil every answer."""
    tokens = own_words(work.tokens)
    if problem := repetition(tokens, work.title):
        raise InputError(_("%(problem)s Leave it out.", problem=problem))
    return tokens


def guard(questioned: Sequence[Work], known: Sequence[Work], progress: Progress = lambda stage, done: None) -> Guarded:
    """`progress` runs from 0 to 1; see `part`."""
    total = len(known) + len(questioned)
    texts = []
    for done, work in enumerate(known):
        progress(_("Setting quotations of the Qur'an aside"), done / total)
        texts.append(reference_words(work))
    index = Index(texts)
    checked = []
    for done, work in enumerate(questioned, len(known)):
        progress(_("Looking for shared passages"), done / total)
        checked.append(_check(work, known, index))
    families = index.families()
    return Guarded(checked, texts, families, _duplicate_notes(known, families), index)


def part(progress: Progress, start: float, end: float) -> Progress:
    """Reports a step's own 0 to 1 as the stretch from `start` to `end` of the whole run."""
    return lambda stage, done: progress(stage, start + (end - start) * done)


def nothing_left(work: Work, notes: list[Message]) -> Verdict:
    sentence = _("Cannot tell who wrote %(title)s: too little is left to compare.", title=work.title)
    return Verdict(sentence=sentence, trust=_("The notes say what was set aside, and why."), notes=notes)


def listing(names: Sequence[str], most: int = 5) -> str | Message:
    shown = "; ".join(names[:most])
    if len(names) <= most:
        return shown
    return ngettext("%(names)s and one more", "%(names)s and %(count)s more", len(names) - most, names=shown)


def _check(work: Work, known: Sequence[Work], index: Index) -> Questioned:
    tokens, notes = own_words(work.tokens), []
    if problem := repetition(tokens, work.title) or strangeness(tokens, work.title):
        return Questioned(tokens.slice(0, 0), frozenset(), [problem])
    if verses := len(work.tokens) - len(tokens):
        notes.append(
            ngettext(
                "One word quoted from the Qur'an was set aside.",
                "%(count)s words quoted from the Qur'an were set aside.",
                verses,
            )
        )
    positions, sources = index.matches(tokens)
    shared = np.bincount(sources, minlength=len(known))
    same = shared >= SAME_TEXT * np.minimum(index.sizes, len(tokens)).clip(min=1)
    positions, sources = positions[~same[sources]], sources[~same[sources]]
    masked = passages(positions, len(tokens))
    if 2 * masked.sum() > len(tokens):
        # A patchwork is better judged whole and without its sources than by the scraps between them.
        same[sources[masked[positions]]], masked[:] = True, False
    if same.any():
        notes.append(
            _(
                "Left out of the comparison, since this text is largely the same: %(works)s.",
                works=listing([_describe(known[number]) for number in np.flatnonzero(same).tolist()]),
            )
        )
    if masked.any():
        shared = np.bincount(sources[masked[positions]])
        main = [number for number in np.argsort(-shared, kind="stable") if shared[number] * 10 >= shared.max()]
        notes.append(
            _(
                "%(words)s words were set aside because the same passages stand in: %(works)s.",
                words=int(masked.sum()),
                works=listing([_describe(known[number]) for number in main]),
            )
        )
    checked = Questioned(tokens.where(~masked), frozenset(np.flatnonzero(same).tolist()), notes)
    if checked.too_short:
        notes.append(_("Too few of the text's own words remain to judge its style."))
    return checked


def _describe(work: Work) -> str:
    return f"{work.title} ({work.author.name})" if work.author else work.title


def _duplicate_notes(known: Sequence[Work], families: Indices) -> list[Message]:
    notes = []
    for family in np.flatnonzero(np.bincount(families) > 1):
        works = [known[number] for number in np.flatnonzero(families == family).tolist()]
        titles = listing([_describe(work) for work in works])
        if len({work.author for work in works}) > 1:
            notes.append(_("Largely one text, but under different authors. Check who wrote: %(works)s.", works=titles))
        else:
            notes.append(_("Largely one text, and so left out of the test together: %(works)s.", works=titles))
    return notes
