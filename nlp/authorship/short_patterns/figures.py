"""The paper's figures, and the table of phrases."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from nlp.authorship.short_patterns.clusters import Shares
from nlp.authorship.short_patterns.material import Material, Text
from nlp.authorship.short_patterns.phrases import Phrase, merged
from nlp.messages import _
from nlp.results import Cell, Column, Label, Line, Place, Series, Table
from nlp.text.alphabet import without_marks
from nlp.works import Work

LAG = 7
BINS = 10
PHRASES_SHOWN = 10
SIDES = {"known": _("The author's works"), "alternative": _("The alternative set")}
SHARE = _("Share like the alternative")


def means(labels: list[Label], shares: Shares, line: float) -> Series:
    return Series(
        title=_("Each text's mean over the rounds"),
        caption=_("A bar reaches one standard deviation to each side. The dashed line divides the two clusters."),
        x=[*labels],
        lines=[Line(_("Mean"), _rounded(shares.mean(axis=1)), errors=_rounded(shares.std(axis=1)))],
        x_label=_("Text"),
        y_label=SHARE,
        mark="point",
        style="percent",
        rule=line,
    )


def moving_average(signal: NDArray[np.float64]) -> NDArray[np.float64]:
    """Centred, and over fewer chunks at the ends."""
    sums, counts = (
        np.convolve(each, np.ones(LAG))[LAG // 2 :][: len(signal)] for each in (signal, np.ones(len(signal)))
    )
    return sums / counts


def signal_figures(material: Material, text: Text, signal: NDArray[np.float64], line: float) -> Iterator[Series]:
    curves = [(_("Chunk"), signal), (_("Moving average of seven"), moving_average(signal))]
    ranges = zip(material.starts[text.chunks, 0].tolist(), material.ends[text.chunks, -1].tolist(), strict=True)
    yield Series(
        title=_("Along the text"),
        caption=_(
            "In what share of the rounds each chunk was taken for the alternative's. A point opens its passage, "
            "with the text shaded by score."
        ),
        x=[*range(1, len(signal) + 1)],
        lines=[Line(label, _rounded(values), dots_only=values is signal) for label, values in curves],
        x_label=_("Chunk"),
        y_label=SHARE,
        style="percent",
        places=[Place(text.id, start, end) for start, end in ranges],
        rule=line,
    )
    edges = np.arange(BINS + 1) / BINS
    yield Series(
        title=_("How the chunks' scores are spread"),
        caption=_("Low scores are like the author's works, and high scores like the alternative set."),
        x=[f"{low:.0%}–{high:.0%}" for low, high in pairwise(edges)],
        lines=[
            Line(label, _rounded(np.histogram(values.round(9), edges)[0] / len(values))) for label, values in curves
        ],
        x_label=SHARE,
        y_label=_("Share of the chunks"),
        mark="bar",
        style="percent",
    )


def phrase_table(material: Material, works: Mapping[str, Work], found: Sequence[list[Phrase]]) -> Table:
    """`found` has each round's phrases."""
    ranked = merged(material, [phrase for phrases in found for phrase in phrases])
    rows: list[list[Cell]] = []
    for side, sign in zip(SIDES.values(), (-1, 1), strict=True):
        shown: list[Place] = []
        for phrase in ranked[::-sign]:
            if phrase.pull * sign <= 0 or len(shown) == PHRASES_SHOWN:
                break
            place = _place(material, works, phrase)
            if not any(each.work == place.work and each.start < place.end and place.start < each.end for each in shown):
                shown.append(place)
                rows.append([place, side, round(abs(phrase.pull) / len(found), 3)])
    return Table(
        title=_("The phrases that the filters respond to most"),
        caption=_(
            "The pull adds up all of a phrase's occurrences. If these phrases show a subject rather than a manner "
            "of writing, so does the result."
        ),
        columns=[Column(_("Phrase")), Column(_("Draws towards")), Column(_("Pull"))],
        rows=rows,
    )


def _place(material: Material, works: Mapping[str, Work], phrase: Phrase) -> Place:
    work = works[next(text.id for text in material.about.texts if phrase.chunk < text.last)]
    window = phrase.chunk, slice(phrase.start, phrase.start + phrase.width)
    ranges = list(dict.fromkeys(zip(material.starts[window].tolist(), material.ends[window].tolist(), strict=True)))
    label = " ".join("".join(without_marks(work.tokens.text[start:end]).split()) for start, end in ranges)
    return Place(work.id, ranges[0][0], ranges[-1][1], label)


def _rounded(values: NDArray[np.float64]) -> list[float | None]:
    return [*values.round(4).tolist()]
