"""General Imposters (Koppel and Winter 2014, JASIST 65; Kestemont et al. 2016, Expert Systems with Applications 63).

In each trial a few of the author's texts meet a crowd of the atlas's works, over a random half of the commonest words.
The score is the share of trials that he wins. Unlike stylo's `imposters`, it takes the square roots of frequencies, and
limits the author's side, since with enough texts anyone would win.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from nlp.authorship.atlas import store
from nlp.authorship.atlas.linking import possible_selves, propose
from nlp.authorship.distances import Floats, z_scores
from nlp.authorship.frequencies import Counts, frequency_table
from nlp.authorship.guards import FEWEST_WORDS, guard, listing, part
from nlp.authorship.overlap import SAME_TEXT, Indices
from nlp.messages import InputError, Message, _
from nlp.results import AnyShape, Rank, Ranking, Result, Section, Verdict
from nlp.reuse import quran
from nlp.specs import Request
from nlp.text import Tokens
from nlp.works import Work, by_author

TRIALS = 200
OWN_TEXTS = 3
CROWD = 30
FEWEST_IMPOSTORS = 100
"""With fewer works to draw from, every trial has the same crowd, and one lucky likeness wins them all."""
PIECE_WORDS = 15_000
"""The length of the built-in atlas's works. A longer text is less noisy, and so lies closer to every other."""
SAME = 0.7
"""No score means `different`: even of the texts that win no trial at all, a quarter are the author's."""
ODDS = (-1.06, 3.79)
"""The log odds of authorship as a line in the root of the score. `benchmarks.explore` fits it and SAME."""
RIVALS_SHOWN = 10


class Court:
    """An atlas's works as z-scores, and the same measure for any other text."""

    def __init__(self, atlas: store.Atlas) -> None:
        self._keys = atlas.common_keys
        self._roots: Floats = atlas.common_codes.astype(np.float64) * atlas.common_steps
        self.works = z_scores(self._roots, self._roots)

    def measure(self, texts: Sequence[Tokens]) -> Floats:
        return z_scores(np.sqrt(frequency_table([Counts.of(text.keys) for text in texts], self._keys)), self._roots)

    def pieces(self, tokens: Tokens) -> Floats:
        """A known work as a row for each of its parts."""
        edges = np.linspace(0, len(tokens), max(round(len(tokens) / PIECE_WORDS), 1) + 1).astype(int).tolist()
        return self.measure([tokens.slice(first, last) for first, last in pairwise(edges)])

    def winners(self, text: Floats, own: Floats, allowed: NDArray[np.bool_], seed: int) -> Indices:
        """For each trial, the atlas work that stood closest to the text, or -1 where the author did."""
        rng, impostors = np.random.default_rng(seed), np.flatnonzero(allowed)
        rows = np.vstack([own, self.works[impostors]])
        words = (rng.random((len(text), TRIALS)) < 0.5).astype(np.float64)
        # Cosines, but for the text's own length, which is the same for all in one trial.
        likeness = (rows * text) @ words / np.sqrt(rows**2 @ words).clip(min=1e-12)
        present = [
            rng.permuted(np.broadcast_to(np.arange(size)[:, None] < drawn, (size, TRIALS)), axis=0)
            for size, drawn in ((len(own), OWN_TEXTS), (len(impostors), CROWD))
        ]
        return np.append(np.full(len(own), -1), impostors)[
            np.where(np.vstack(present), likeness, -np.inf).argmax(axis=0)
        ]


def verify(request: Request) -> Result:
    works, [(author, known)] = request.inputs["questioned"], by_author(request.inputs["known"]).items()
    atlas, guarded = store.in_use(), guard(works, known, part(request.progress, 0, 0.3))
    request.progress(_("Looking for your authors in the atlas"), 0.3)
    selves = {atlas.number(author.atlas_id)} if author.atlas_id else possible_selves(atlas, author, guarded.known, None)
    if not (author.atlas_id or author.name in atlas.numbers):
        selves |= {atlas.numbers[proposal.entry.id] for proposal in propose(author, known)}
    notes = []
    if selves:
        names = listing([atlas.entries[number].name for number in sorted(selves)])
        notes.append(
            _(
                "Left out of the atlas, since they are or may be authors of the secure works: %(authors)s.",
                authors=names,
            )
        )
    court, strangers = Court(atlas), ~np.isin(atlas.owners, list(selves))
    own = {}
    for number, tokens in enumerate(guarded.known):
        request.progress(_("Counting words"), 0.4 + 0.2 * number / len(known))
        strangers &= atlas.shares(tokens) < SAME_TEXT
        if len(tokens) >= FEWEST_WORDS:
            own[number] = court.pieces(tokens)

    sections = []
    for number, (work, checked) in enumerate(zip(works, guarded.questioned, strict=True)):
        request.progress(_("Trying the author against impostors"), 0.6 + 0.4 * number / len(works))
        overlapping, allowed = atlas.overlapping(work.tokens), strangers.copy()
        allowed[list(overlapping)] = False
        if allowed.sum() < FEWEST_IMPOSTORS:
            raise InputError(
                _(
                    "The atlas has fewer than %(least)s works to serve as impostors. Use a larger one.",
                    least=FEWEST_IMPOSTORS,
                )
            )
        remaining = [rows for position, rows in own.items() if position not in checked.left_out]
        told = [*checked.notes, *notes, *atlas.left_out_notes(overlapping)]
        if checked.too_short or not remaining:
            shapes: list[AnyShape] = [_no_verdict(work, author.name, told)]
        else:
            winners = court.winners(court.measure([checked.tokens])[0], np.vstack(remaining), allowed, request.seed)
            shapes = [
                _verdict(work, author.name, float(np.mean(winners < 0)), told),
                _rivals(atlas, author.name, winners),
            ]
        sections.append(Section(shapes, work.title, work.id))
    return Result(sections, {"atlas": atlas.digest, **quran.model()})


def _no_verdict(work: Work, author: str, notes: list[Message]) -> Verdict:
    return Verdict(
        sentence=_(
            "Cannot tell whether %(author)s wrote %(title)s: too little is left to compare.",
            author=author,
            title=work.title,
        ),
        trust=_("The notes say what was set aside, and why."),
        answer="undecided",
        probability=0.5,
        notes=notes,
    )


def answer(score: float) -> str:
    return "same" if score >= SAME else "undecided"


def probability(score: float) -> float:
    return float(1 / (1 + np.exp(-ODDS[0] - ODDS[1] * np.sqrt(score))))


def _verdict(work: Work, author: str, score: float, notes: list[Message]) -> Verdict:
    values: dict[str, str | float] = {"author": author, "title": work.title, "percent": round(100 * score, 1)}
    sentences = {
        "same": _("%(title)s looks like the work of %(author)s, who won %(percent)s%% of the trials.", **values),
        "undecided": _("Cannot tell whether %(author)s wrote %(title)s. He won %(percent)s%% of the trials.", **values),
    }
    return Verdict(
        sentence=sentences[answer(score)],
        trust=_(
            "The share of trials is not a probability, and the probability given is a rough one, from even odds. "
            "Genre sways the method. An author's own book of another kind often wins no trial, so a low share "
            "does not rule him out."
        ),
        answer=answer(score),
        tone="open" if answer(score) == "undecided" else "tentative",
        probability=round(probability(score), 2),
        notes=notes,
    )


def _rivals(atlas: store.Atlas, author: str, winners: Indices) -> Ranking:
    wins = np.bincount(atlas.owners[winners[winners >= 0]], minlength=len(atlas.entries)) / len(winners)
    entries = [Rank(author, author, float(np.mean(winners < 0)), detail=_("The author in question"))] + [
        Rank(atlas.entries[number].id, atlas.entries[number].name, float(wins[number]), detail=_("Impostor"))
        for number in np.argsort(-wins, kind="stable")[:RIVALS_SHOWN].tolist()
        if wins[number]
    ]
    return Ranking(
        title=_("Who won the trials"),
        caption=_(
            "The author takes part in every trial and an impostor in only a few, so this is no list of suspects."
        ),
        score_label=_("Share of the trials"),
        entries=sorted(entries, key=lambda entry: -entry.score),
    )
