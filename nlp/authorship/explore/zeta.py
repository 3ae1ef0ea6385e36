"""Craig's Zeta (Craig and Kinney 2009, after Burrows 2007), as in stylo's `oppose`.

A word's Zeta is the share of one side's segments that hold it, less the share of the other side's.
"""

from collections.abc import Sequence

import numpy as np

from nlp.authorship.distances import Floats
from nlp.authorship.explore.features import Features, presence
from nlp.authorship.explore.samples import place_of, slices, style_words
from nlp.authorship.frequencies import Counts, Keys
from nlp.authorship.guards import part
from nlp.messages import Message, _
from nlp.results import AnyShape, Column, Point, Points, Result, Section, Table, Verdict
from nlp.reuse import quran
from nlp.specs import Progress, Request
from nlp.text import Tokens
from nlp.works import Work

KEYWORDS = 50
POINTS_A_SIDE = 300
FEW_SEGMENTS = 10
_WEAKEST = 0.1


class Side:
    def __init__(self, works: Sequence[Work], fallback: Message, request: Request, progress: Progress) -> None:
        self.features = Features.named(request.parameters["features"])
        self.texts: list[Tokens] = []
        self.segments: list[tuple[Work, Tokens]] = []
        counts = []
        for number, work in enumerate(works):
            self.texts.append(style_words(work))
            cuts = slices(self.texts[-1], request.parameters["segment_words"])
            for done, segment in enumerate(cuts):
                progress(_("Counting"), (number + done / len(cuts)) / len(works))
                self.segments.append((work, segment))
                counts.append(self.features.count(segment))
        self.held = Counts(*presence(counts))
        authors = {work.author.name if work.author else "" for work in works}
        author = authors.pop() if len(authors) == 1 else ""
        self.name: str | Message = works[0].title if len(works) == 1 else author or fallback

    def shares(self, keys: Keys) -> Floats:
        """The share of the segments that hold each feature."""
        return (self.held.frequencies(keys) * self.held.counts.sum()).round() / len(self.segments)


def keywords(request: Request) -> Result:
    first, second = _("the first set"), _("the second set")
    ours = Side(request.inputs["texts"], first, request, part(request.progress, 0, 0.4))
    theirs = Side(request.inputs["others"], second, request, part(request.progress, 0.4, 0.8))
    if ours.name == theirs.name:
        ours.name, theirs.name = first, second
    request.progress(_("Comparing the texts"), 0.8)
    (preferred, names, table), (avoided, other_names, other_table) = _favoured(ours, theirs), _favoured(theirs, ours)
    sentence = _("No word sets these two sets of texts apart.")
    if names and other_names:
        sentence = _(
            "Most typical of %(one)s: %(words)s. Most typical of %(other)s: %(others)s.",
            one=ours.name,
            words="، ".join(names[:3]),
            other=theirs.name,
            others="، ".join(other_names[:3]),
        )
    elif names or other_names:
        side, words = (ours.name, names) if names else (theirs.name, other_names)
        sentence = _("Most typical of %(one)s: %(words)s.", one=side, words="، ".join(words[:3]))
    verdict = Verdict(
        sentence=sentence,
        trust=_(
            "Any two sets of texts have such words, even by one author, and many reflect the subject. "
            "They describe a difference and do not prove different authorship."
        ),
        notes=[
            _("There are few segments in %(side)s, so the lists are partly chance. Add texts.", side=side.name)
            for side in (ours, theirs)
            if len(side.segments) < FEW_SEGMENTS
        ],
    )
    shapes: list[AnyShape] = [verdict]
    if names and other_names:
        shapes.append(_map(ours, theirs, preferred, avoided))
    return Result([Section([*shapes, *(one for one in (table, other_table) if one.rows)])], quran.model())


def _favoured(side: Side, other: Side) -> tuple[Keys, list[str], Table]:
    ours, theirs = side.shares(side.held.keys), other.shares(side.held.keys)
    best = np.argsort(theirs - ours, kind="stable")[:KEYWORDS]
    best = best[ours[best] - theirs[best] >= _WEAKEST]
    names = side.features.names(side.held.keys[best], side.texts)
    table = Table(
        title=_("Typical of %(side)s", side=side.name),
        caption=_("The share of each side's segments that use the word at least once. Zeta is the difference."),
        columns=[
            Column(_("Word")),
            Column(side.name, "percent", 0),
            Column(other.name, "percent", 0),
            Column(_("Zeta")),
        ],
        rows=[
            [side.features.cell(name), here, there, here - there]
            for name, here, there in zip(names, ours[best].tolist(), theirs[best].tolist(), strict=True)
        ],
    )
    return side.held.keys[best], names, table


def _map(ours: Side, theirs: Side, preferred: Keys, avoided: Keys) -> Points:
    points = []
    for side in (ours, theirs):
        for work, segment in side.segments[:: -(-len(side.segments) // POINTS_A_SIDE)]:
            counts = side.features.count(segment)
            x, y = (float(np.count_nonzero(counts.frequencies(keys))) for keys in (preferred, avoided))
            points.append(Point(x, y, work.title, side.name, place=place_of(work, segment)))
    return Points(
        title=_("The segments and their keywords"),
        caption=_(
            "Each point is a segment, with at most %(most)s shown for a side. The keywords were chosen to part the two "
            "sides, so a gap between them proves nothing. A segment that strays to the other side is worth reading.",
            most=POINTS_A_SIDE,
        ),
        points=points,
        x_label=_("Keywords of %(side)s", side=ours.name),
        y_label=_("Keywords of %(side)s", side=theirs.name),
    )
