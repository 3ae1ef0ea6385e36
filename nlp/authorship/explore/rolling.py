"""Rolling attribution (Eder 2016, Digital Scholarship in the Humanities 31), by Delta to each candidate's mean.

Every work weighs the same within its author, and every author the same in the standard, however much they wrote.
"""

from itertools import groupby

import numpy as np

from nlp.authorship.distances import Floats, distances, z_scores
from nlp.authorship.explore.features import Features, choose
from nlp.authorship.explore.samples import enough, place_of, slices
from nlp.authorship.frequencies import Counts, frequency_table
from nlp.authorship.guards import guard, part
from nlp.messages import InputError, Message, _
from nlp.results import AnyShape, Cell, Column, Line, Place, Result, Section, Series, Table, Verdict
from nlp.reuse import quran
from nlp.specs import Request
from nlp.text import Tokens
from nlp.works import Work

MOST_WINDOWS = 600
LINES_SHOWN = 6
_SLICES_A_WORK = 50


def rolling(request: Request) -> Result:
    [work], known, size = request.inputs["questioned"], request.inputs["known"], request.parameters["window"]
    guarded = guard([work], known, part(request.progress, 0, 0.3))
    [own] = guarded.questioned
    notes = list(own.notes)
    if len(own.tokens) < 1.5 * size:
        raise InputError(
            _(
                "%(title)s has %(words)s words of its own, Qur'an and passages shared with the candidates aside. "
                "That is too few for windows of %(window)s words: choose a shorter window.",
                title=work.title,
                words=len(own.tokens),
                window=size,
            )
        )
    authors: dict[str, list[Tokens]] = {}
    for number, (other, tokens) in enumerate(zip(known, guarded.known, strict=True)):
        if other.author and number not in own.left_out:
            authors.setdefault(other.author.name, []).append(enough(other, tokens))
    if len(authors) < 2:
        raise InputError(
            _(
                "Fewer than two candidates remain once the works that are largely the same text as %(title)s are "
                "left out. Add other works.",
                title=work.title,
            )
        )

    if (wider := -(-len(own.tokens) // MOST_WINDOWS)) > size:
        size = wider
        notes.append(_("The text is so long that the windows were widened to %(words)s words.", words=size))
    count = min(4 * (len(own.tokens) - size) // size + 1, MOST_WINDOWS)
    firsts = np.linspace(0, len(own.tokens) - size, count).astype(int).tolist()
    windows = [own.tokens.slice(first, first + size) for first in firsts]
    apart = _distances(request, windows, list(authors.values()), size)
    return Result([Section(_shapes(work, windows, list(authors), apart, notes), work.title, work.id)], quran.model())


def _distances(request: Request, windows: list[Tokens], authors: list[list[Tokens]], size: int) -> Floats:
    features = Features.named(request.parameters["features"])
    counts: list[Counts] = []
    owners, weights = [], []
    for number, works in enumerate(authors):
        for tokens in works:
            request.progress(_("Counting"), 0.3 + 0.4 * number / len(authors))
            cuts = slices(tokens, size, _SLICES_A_WORK)
            counts += map(features.count, cuts)
            owners += [number] * len(cuts)
            weights += [1 / len(cuts) / len(works)] * len(cuts)
    vocabulary = choose(counts, request.parameters["commonest"], request.parameters["culling"])
    known = frequency_table(counts, vocabulary)
    profiles = np.zeros((len(authors), len(vocabulary)))
    np.add.at(profiles, owners, z_scores(known, known) * np.array(weights)[:, None])
    rows = []
    for number, window in enumerate(windows):
        request.progress(_("Moving along the text"), 0.7 + 0.3 * number / len(windows))
        rows.append(features.count(window).frequencies(vocabulary))
    centre = profiles.mean(axis=0)
    return distances(z_scores(np.array(rows), known) - centre, profiles - centre, request.parameters["measure"])


def _shapes(work: Work, windows: list[Tokens], names: list[str], apart: Floats, notes: list[Message]) -> list[AnyShape]:
    nearest = apart.argmin(axis=1)
    wins = np.bincount(nearest, minlength=len(names))
    order = np.lexsort((apart.mean(axis=0), -wins)).tolist()
    if len(names) > LINES_SHOWN:
        notes.append(_("The chart shows the %(most)s candidates who come closest most often.", most=LINES_SHOWN))
    sentence = _("%(author)s stands closest all along %(title)s.", author=names[order[0]], title=work.title)
    if wins[order[1]]:
        sentence = _(
            "In %(title)s, %(first)s stands closest in %(most)s of %(windows)s passages, and %(second)s in %(next)s.",
            title=work.title,
            windows=len(windows),
            first=names[order[0]],
            most=int(wins[order[0]]),
            second=names[order[1]],
            next=int(wins[order[1]]),
        )
    places = [place_of(work, window) for window in windows]
    rows: list[list[Cell]] = []
    for author, group in groupby(range(len(windows)), key=lambda number: int(nearest[number])):
        run = list(group)
        place = Place(work.id, places[run[0]].start, places[run[-1]].end, f"{windows[run[0]].spelling(0, 6)} …")
        rows.append([place, names[author], len(run)])
    middles = np.searchsorted(work.tokens.starts, [window.starts[len(window) // 2] for window in windows])
    return [
        Verdict(
            sentence=sentence,
            trust=_(
                "Someone stands closest everywhere, even if the true author is not among the candidates. A change of "
                "subject or a long quotation can look like a change of author, so read the passages where lines cross."
            ),
            notes=notes,
        ),
        Series(
            title=_("Distance to each candidate along the text"),
            caption=_(
                "The lowest line is the closest candidate. Each point stands for a passage of %(words)s words, and "
                "neighbouring passages overlap.",
                words=len(windows[0]),
            ),
            x=middles.tolist(),
            lines=[Line(names[author], apart[:, author].tolist()) for author in order[:LINES_SHOWN]],
            x_label=_("Words from the beginning"),
            y_label=_("Distance"),
            places=places,
        ),
        Table(
            title=_("Stretches with the same closest candidate"),
            caption=_("A stretch of only one or two passages is often chance."),
            columns=[Column(_("Stretch")), Column(_("Closest")), Column(_("Passages"), digits=0)],
            rows=rows,
        ),
    ]
