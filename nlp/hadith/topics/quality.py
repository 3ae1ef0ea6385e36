"""How well a model did on the reports that were held out, told in result shapes."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from nlp.hadith.words import Indices
from nlp.messages import Message, _, ngettext
from nlp.results import AnyShape, Cell, Column, Line, Series, Table, Verdict

_FEW_CHECKED, _FEW_EXAMPLES, _CONFUSIONS_SHOWN = 100, 10, 15


def describe(
    names: list[str],
    labels: Indices,
    checked: NDArray[np.bool_],
    chances: NDArray[np.float64],
    fitting: NDArray[np.bool_],
) -> list[AnyShape]:
    """`labels` is of all reports; `chances` and `fitting` have a row for each checked one and a column a topic."""
    if not checked.any():
        return [
            Verdict(
                sentence=_("The model was trained, but its quality cannot be measured."),
                trust=_("All its reports are versions of one another. Add different reports before relying on it."),
            )
        ]
    sizes, own = np.bincount(labels, minlength=len(names)), labels[checked]
    ranked = np.argsort(-chances, axis=1, kind="stable")[:, :3]
    first, sureness = ranked[:, 0], chances.max(1)
    fits = fitting[np.arange(len(own)), first]
    figures: list[list[Cell]] = [
        [_("The first topic is the report's own or a parallel's"), float(fits.mean())],
        [_("The first topic is the report's own"), float((first == own).mean())],
        [_("The report's own topic is among the first three"), float((ranked == own[:, None]).any(1).mean())],
        [_("The first topic fits, in the surer half"), float(fits[sureness >= np.median(sureness)].mean())],
        [_("For comparison: always naming the commonest topic"), float(fitting[:, sizes.argmax()].mean())],
    ]
    return [
        _verdict(fits, sizes),
        Table(title=_("Quality"), columns=[Column(_("Measure")), Column(_("Reports"), "percent", 1)], rows=figures),
        _reliability(sureness, fits),
        _by_topic(names, sizes, own, first, fits),
        Table(
            title=_("The commonest mistakes"),
            columns=[Column(_("Own topic")), Column(_("Suggested")), Column(_("Reports"))],
            rows=[
                [names[wanted], names[given], times]
                for (wanted, given), times in Counter(
                    zip(own[~fits].tolist(), first[~fits].tolist(), strict=True)
                ).most_common(_CONFUSIONS_SHOWN)
            ],
        ),
    ]


def _verdict(fits: NDArray[np.bool_], sizes: Indices) -> Verdict:
    notes: list[Message] = []
    if few := len(fits) < _FEW_CHECKED:
        notes.append(_("With so few reports, this figure and the model's probabilities are rough."))
    if weak := fits.mean() < 0.5:
        notes.append(
            _("It is wrong more often than right. Give it more reports or fewer topics, or try another method.")
        )
    if thin := int((sizes < _FEW_EXAMPLES).sum()):
        notes.append(
            ngettext(
                "One topic has fewer than %(least)s reports, and will seldom be suggested.",
                "%(count)s topics have fewer than %(least)s reports, and will seldom be suggested.",
                thin,
                least=_FEW_EXAMPLES,
            )
        )
    return Verdict(
        sentence=_("The first suggestion fits %(share)s%% of unseen reports.", share=round(100 * float(fits.mean()))),
        trust=_(
            "Measured on %(checked)s of the %(all)s reports, each judged by a model that had seen neither it nor its "
            "parallels. A topic fits if the report or one of its parallels is filed under it.",
            checked=len(fits),
            all=int(sizes.sum()),
        ),
        tone="tentative" if few or weak else "firm",
        notes=notes,
    )


def _reliability(sureness: NDArray[np.float64], fits: NDArray[np.bool_]) -> Series:
    bands = np.minimum(sureness * 5, 4).astype(int)
    used = np.unique(bands).tolist()
    return Series(
        title=_("Can the probabilities be trusted?"),
        caption=_("They can where the two bars are equally long."),
        x=[f"{20 * band}–{20 * band + 20}%" for band in used],
        lines=[
            Line(label, [float(values[bands == band].mean()) for band in used])
            for label, values in ((_("Stated"), sureness), (_("Found to fit"), fits))
        ],
        x_label=_("Probability of the first topic"),
        y_label=_("Share of reports"),
        mark="bar",
        style="percent",
    )


def _by_topic(names: list[str], sizes: Indices, own: Indices, first: Indices, fits: NDArray[np.bool_]) -> Table:
    def share(flags: NDArray[np.bool_]) -> float | None:
        return float(flags.mean()) if len(flags) else None

    return Table(
        title=_("Topic by topic"),
        columns=[
            Column(_("Topic")),
            Column(_("Reports")),
            Column(_("Fits when suggested first"), "percent", 0),
            Column(_("Its reports that get it first"), "percent", 0),
        ],
        rows=[
            [names[topic], int(sizes[topic]), share(fits[first == topic]), share(first[own == topic] == topic)]
            for topic in np.argsort(-sizes, kind="stable").tolist()
        ],
    )
