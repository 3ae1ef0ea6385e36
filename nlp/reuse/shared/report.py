"""What the scholar sees of shared passages: how much, where, between whom, and in what words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nlp.authorship.overlap import Indices
from nlp.messages import Message, _, ngettext
from nlp.results import AnyShape, Cell, Column, Finding, Matrix, Place, Result, Section, Spans, Table, Track, Verdict
from nlp.reuse import quran
from nlp.reuse.alignment import Matches, covered_by_group, merged, totals
from nlp.reuse.shared.search import Row, search
from nlp.reuse.shared.wording import Stretch, side_by_side
from nlp.specs import Request
from nlp.works import Work

WORDINGS_SHOWN = 200
PAIRS_SHOWN = 100
TRACKS_SHOWN = 40
MARKS_SHOWN = 3000
MOST_LISTED = 20_000


@dataclass(frozen=True)
class Pairs:
    """The pairs of texts that share passages, those with the most shared words first."""

    texts: Indices
    words: Indices
    """Both have a row for each pair, and a column for each of its two texts."""
    passages: Indices


def compare(request: Request) -> Result:
    texts, others = request.inputs["texts"], request.inputs.get("others", ())
    works = [*texts, *others]
    row, found = search(works, len(texts) if others else None, request.parameters["shortest"], request.progress)
    flags = []
    for number, work in enumerate(works):
        request.progress(_("Looking for Qur'an quotations"), 0.8 + 0.1 * number / len(works))
        flags.append(quran.quoted(work.tokens))
    # Qur'an is what would be too short, or mostly gone, without the quotation.
    quoted = totals(row.spread(flags), found.first, found.last)
    scripture = (quoted > 0.7 * (found.last - found.first)) | (
        (quoted > 0.3 * (found.last - found.first)) & (found.agreeing - quoted < request.parameters["shortest"] / 2)
    )
    order = np.lexsort((found.first, found.first - found.last, scripture))
    found, scripture = found.take(order), scripture[order]

    request.progress(_("Setting the wordings side by side"), 0.9)
    pairs = _pairs(row, found.take(~scripture))
    shapes: list[AnyShape] = [_verdict(works, row, pairs, int(scripture.sum()))]
    if len(found):
        shapes.append(_map(works, row, found, scripture))
        shapes += _between(works, row, pairs, matrix=not others) if len(pairs.passages) else []
        shapes += [_wordings(works, row, found, scripture), _listing(works, row, found, scripture)]
    return Result([Section(shapes)], quran.model())


def _pairs(row: Row, found: Matches) -> Pairs:
    count = len(row.firsts)
    codes, groups = np.unique(row.owners(found.first) * count + row.owners(found.other_first), return_inverse=True)
    sides = (found.first, found.last), (found.other_first, found.other_last)
    words = np.column_stack([covered_by_group(groups, firsts, lasts, len(codes)) for firsts, lasts in sides])
    order = np.argsort(-words.min(axis=1), kind="stable")
    return Pairs(np.column_stack(np.divmod(codes, count))[order], words[order], np.bincount(groups)[order])


def _verdict(works: Sequence[Work], row: Row, pairs: Pairs, quotations: int) -> Verdict:
    notes = []
    if quotations:
        notes.append(
            ngettext(
                "One shared passage quotes the Qur'an. It is marked as such and left out of the counts.",
                "%(count)s shared passages quote the Qur'an. They are marked as such and left out of the counts.",
                quotations,
            )
        )
    if not len(pairs.passages):
        return Verdict(
            sentence=_("No shared passage was found, formulae and Qur'an quotations aside."),
            trust=_(
                "A paraphrase, a very short borrowing, or wording that a text itself repeats many times would not "
                "be found."
            ),
            notes=notes,
        )
    (one, other), shares = pairs.texts[0], 100 * pairs.words[0] / row.lengths[pairs.texts[0]]
    sentence = ngettext(
        "%(one)s and %(other)s share one passage: %(first)s%% of the first text and %(second)s%% of the second.",
        "%(one)s and %(other)s share %(count)s passages: %(first)s%% of the first text and %(second)s%% of the second.",
        int(pairs.passages[0]),
        one=works[one].title,
        other=works[other].title,
        first=_rounded(shares[0]),
        second=_rounded(shares[1]),
    )
    if len(pairs.passages) > 1:
        notes.insert(0, _("That is the most among the %(pairs)s pairs that share anything.", pairs=len(pairs.passages)))
    return Verdict(
        sentence=sentence,
        trust=_(
            "The wordings below can be checked one by one. They do not show who copied whom: both texts may draw on "
            "a third, or quote the same hadith or poem."
        ),
        tone="firm",
        notes=notes,
    )


def _rounded(percent: float) -> float:
    """A small share does not become nothing."""
    return float(f"{percent:.1g}") if percent < 0.1 else round(float(percent), 1)


def _stretches(works: Sequence[Work], row: Row, firsts: Indices, lasts: Indices) -> list[Stretch]:
    owners = row.owners(firsts)
    own = zip(
        owners.tolist(), (firsts - row.firsts[owners]).tolist(), (lasts - row.firsts[owners]).tolist(), strict=True
    )
    return [(works[owner], first, last) for owner, first, last in own]


def _sides(works: Sequence[Work], row: Row, found: Matches, most: int) -> list[tuple[Stretch, Stretch]]:
    ours = _stretches(works, row, found.first[:most], found.last[:most])
    return list(zip(ours, _stretches(works, row, found.other_first[:most], found.other_last[:most]), strict=True))


def _kind(scripture: bool) -> Message:
    return _("Qur'an quotation") if scripture else _("Shared passage")


def _map(works: Sequence[Work], row: Row, found: Matches, scripture: NDArray[np.bool_]) -> Spans:
    kinds = [
        merged(np.append(some.first, some.other_first), np.append(some.last, some.other_last))
        for some in (found.take(~scripture), found.take(scripture))
    ]
    firsts, lasts = map(np.concatenate, zip(*kinds, strict=True))
    owners = row.owners(firsts)
    shared = np.bincount(owners, lasts - firsts, len(works))
    tracks = np.sort(np.argsort(-shared, kind="stable")[: min(TRACKS_SHOWN, np.count_nonzero(shared))])
    drawn = np.flatnonzero(np.isin(owners, tracks))
    drawn = np.sort(drawn[np.argsort((firsts - lasts)[drawn], kind="stable")[:MARKS_SHOWN]])
    caption = _("Each band is one text from beginning to end. Texts that share nothing are left out.")
    if len(drawn) < len(firsts):
        caption = _(
            "Each band is one text from beginning to end. Of %(every)s shared stretches, the map shows the longest "
            "%(shown)s in the texts that share most.",
            every=len(firsts),
            shown=len(drawn),
        )
    stretches = _stretches(works, row, firsts[drawn], lasts[drawn])
    return Spans(
        title=_("Where the shared passages lie"),
        caption=caption,
        tracks=[Track(works[i].id, works[i].title, len(works[i].tokens.text)) for i in tracks.tolist()],
        findings=[
            Finding(
                Place(work.id, *work.tokens.span(first, last)),
                _kind(number >= len(kinds[0][0])),
                note=ngettext("One word", "%(count)s words", last - first),
            )
            for number, (work, first, last) in zip(drawn.tolist(), stretches, strict=True)
        ],
        suggest=False,
    )


def _between(works: Sequence[Work], row: Row, pairs: Pairs, matrix: bool) -> list[AnyShape]:
    shares = pairs.words / row.lengths[pairs.texts]
    table = Table(
        title=_("The pairs that share most"),
        caption=_("At most %(most)s pairs are listed. Qur'an quotations are not counted.", most=PAIRS_SHOWN),
        columns=[
            Column(_("Text")),
            Column(_("Other text")),
            Column(_("Passages"), digits=0),
            Column(_("Words"), digits=0),
            Column(_("Share of the text"), "percent", 1),
            Column(_("Share of the other"), "percent", 1),
        ],
        rows=[
            [works[one].title, works[other].title, int(pairs.passages[i]), int(pairs.words[i, 0]), *shares[i].tolist()]
            for i, (one, other) in enumerate(pairs.texts[:PAIRS_SHOWN].tolist())
        ],
    )
    if not (matrix and 2 < len(works) <= TRACKS_SHOWN):
        return [table]
    grid = np.zeros((len(works), len(works)))
    ones, others = pairs.texts.T
    grid[ones, others], grid[others, ones] = 100 * shares.T
    return [
        Matrix(
            title=_("How much of each text is in each other"),
            caption=_("A dark cell means that much of the row's text is also in the column's."),
            rows=[work.title for work in works],
            columns=[work.title for work in works],
            values=[[None if i == j else cell for j, cell in enumerate(line)] for i, line in enumerate(grid.tolist())],
            value_label=_("Per cent of the row's words"),
        ),
        table,
    ]


def _wordings(works: Sequence[Work], row: Row, found: Matches, scripture: NDArray[np.bool_]) -> Table:
    rows: list[list[Cell]] = []
    for number, (one, other) in enumerate(_sides(works, row, found, WORDINGS_SHOWN)):
        ours, theirs = side_by_side(one, other)
        rows.append([one[0].title, ours, theirs, other[0].title, one[2] - one[1], _kind(scripture[number])])
    return Table(
        title=_("The wordings side by side"),
        caption=_(
            "%(shown)s of %(every)s passages, the longest first and the Qur'an last. Words that differ are marked, "
            "and a long passage shows its opening.",
            shown=len(rows),
            every=len(found),
        ),
        columns=[
            *map(Column, (_("Text"), _("Wording"), _("Other wording"), _("Other text"))),
            Column(_("Words"), digits=0),
            Column(_("Kind")),
        ],
        rows=rows,
    )


def _listing(works: Sequence[Work], row: Row, found: Matches, scripture: NDArray[np.bool_]) -> Table:
    headings = _("Text"), _("Start"), _("End"), _("Other text"), _("Other start"), _("Other end"), _("Words"), _("Kind")
    return Table(
        title=_("List of passages"),
        caption=_("The longest %(most)s at most, with their places counted in characters.", most=MOST_LISTED),
        columns=[Column(heading, digits=0) for heading in headings],
        rows=[
            [*_cells(one), *_cells(other), one[2] - one[1], _kind(scripture[number])]
            for number, (one, other) in enumerate(_sides(works, row, found, MOST_LISTED))
        ],
        download_only=True,
    )


def _cells(stretch: Stretch) -> list[Cell]:
    work, first, last = stretch
    return [work.title, *work.tokens.span(first, last)]
