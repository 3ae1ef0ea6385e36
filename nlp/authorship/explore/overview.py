"""Cluster tree, principal components and distances, as in stylo (Eder, Rybicki and Kestemont 2016, R Journal 8)."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from nlp.authorship.distances import Floats, distances
from nlp.authorship.explore.samples import Sample, Sampled, sample, stylo_table
from nlp.messages import Message, _
from nlp.results import AnyShape, Branch, Cell, Column, Matrix, Point, Points, Result, Section, Table, Tree, Verdict
from nlp.reuse import quran
from nlp.specs import Request

HEAT_MAP_SIZE = 100
LOADINGS_SHOWN = 10


def ward(apart: Floats) -> Floats:
    """R's `ward.D`, which stylo uses. SciPy squares the distances that it is given, and R's method does not."""
    links = linkage(np.sqrt(squareform(apart, checks=False)), "ward")
    links[:, 2] **= 2
    return links


def overview(request: Request) -> Result:
    sampled = sample(request)
    request.progress(_("Comparing the texts"), 0.6)
    apart = distances(sampled.scores, sampled.scores, request.parameters["measure"])
    np.fill_diagonal(apart, 0)
    links = ward(apart)
    request.progress(_("Drawing the map"), 0.8)
    points, loadings = _components(sampled)
    nearest = _nearest(sampled.samples, apart)
    shapes: list[AnyShape] = [
        Verdict(
            sentence=_finding(sampled.samples, apart, nearest),
            trust=_(
                "This is a first look, not an attribution. Texts also fall together by subject, genre and period, "
                "and every text has a nearest neighbour even if its author is absent."
            ),
            notes=sampled.notes,
        ),
        Tree(
            title=_("Cluster tree"),
            caption=_("The sooner two branches join, the more alike their texts are."),
            leaves=sampled.nodes(),
            branches=[Branch([int(one), int(other)], height) for one, other, height, _size in links.tolist()],
            height_label=_("Distance between groups"),
        ),
        points,
        _heat_map(sampled.samples, apart, leaves_list(links).tolist()),
        _neighbours(sampled.samples, apart, nearest),
        loadings,
        stylo_table(sampled),
    ]
    return Result([Section(shapes)], quran.model())


def _nearest(samples: Sequence[Sample], apart: Floats) -> list[int]:
    """Each sample's nearest among the other works, or among its own work's samples if there is no other."""
    families = np.array([one.family for one in samples])
    own = families[:, None] == families
    return np.where(np.eye(len(own), dtype=bool) if own.all() else own, np.inf, apart).argmin(axis=1).tolist()


def _finding(samples: Sequence[Sample], apart: Floats, nearest: list[int]) -> Message:
    works = {(one.author, one.family) for one in samples if one.author}
    checks = [
        one.author == samples[near].author
        for one, near in zip(samples, nearest, strict=True)
        if any(author == one.author and family != one.family for author, family in works)
    ]
    if checks and len({one.author for one in samples if one.author}) > 1:
        return _(
            "Of the %(texts)s texts or samples whose author has another work here, %(right)s stand closest to a work "
            "by that same author.",
            texts=len(checks),
            right=sum(checks),
        )
    first = int(apart[range(len(samples)), nearest].argmin())
    return _(
        "%(one)s and %(other)s are the most alike in style.",
        one=samples[first].label,
        other=samples[nearest[first]].label,
    )


def _components(sampled: Sampled) -> tuple[Points, Table]:
    left, strengths, loadings = np.linalg.svd(sampled.scores, full_matrices=False)
    # An axis has no direction of its own; this one is the same on every machine.
    signs = np.where(loadings[:2].sum(axis=1) < 0, -1, 1)
    places, loadings = left[:, :2] * strengths[:2] * signs, loadings[:2] * signs[:, None]
    shares = (100 * strengths**2 / (strengths**2).sum()).tolist()
    points = Points(
        title=_("Map of the texts"),
        caption=_(
            "Texts that lie close together are alike. The map shows only the two strongest contrasts among them "
            "(principal components), so the tree may differ from it."
        ),
        points=[
            Point(x, y, node.label, node.group, node.stressed, one.place)
            for (x, y), node, one in zip(places.tolist(), sampled.nodes(), sampled.samples, strict=True)
        ],
        x_label=_("First contrast (%(share)s%% of the variation)", share=round(shares[0])),
        y_label=_("Second contrast (%(share)s%% of the variation)", share=round(shares[1])),
    )
    shown = min(LOADINGS_SHOWN, len(sampled.names) // 2)
    ends = np.column_stack([np.argsort(sign * axis)[:shown] for axis in loadings for sign in (1, -1)])
    return points, Table(
        title=_("What the map rests on"),
        caption=_("The features that pull a text most strongly towards each side of the map."),
        columns=[Column(_("Left")), Column(_("Right")), Column(_("Bottom")), Column(_("Top"))],
        rows=[[sampled.features.cell(sampled.names[feature]) for feature in row] for row in ends.tolist()],
    )


def _heat_map(samples: Sequence[Sample], apart: Floats, order: list[int]) -> Matrix | Table:
    labels, rows = [samples[number].label for number in order], apart[np.ix_(order, order)].round(4).tolist()
    if len(samples) > HEAT_MAP_SIZE:
        return Table(
            title=_("Distances"),
            caption=_("More than %(most)s texts are too many to draw as a heat map.", most=HEAT_MAP_SIZE),
            columns=[Column(_("Text")), *(Column(label, digits=4) for label in labels)],
            rows=[[label, *row] for label, row in zip(labels, rows, strict=True)],
            download_only=True,
        )
    return Matrix(
        title=_("Distances"),
        caption=_("The darker a cell, the more alike its two texts. A dark block is a group of similar texts."),
        rows=list(labels),
        columns=list(labels),
        values=[[None if i == j else cell for j, cell in enumerate(row)] for i, row in enumerate(rows)],
        value_label=_("Distance"),
        dark="low",
    )


def _neighbours(samples: Sequence[Sample], apart: Floats, nearest: list[int]) -> Table:
    rows: list[list[Cell]] = [
        [one.label, one.author, samples[near].label, samples[near].author, float(apart[number, near])]
        for number, (one, near) in enumerate(zip(samples, nearest, strict=True))
    ]
    return Table(
        title=_("Each text's nearest neighbour"),
        caption=_("Where there is more than one work, other samples and editions of the same work are passed over."),
        columns=[
            *map(Column, (_("Text"), _("Author"), _("Nearest"), _("Its author"))),
            Column(_("Distance"), digits=3),
        ],
        rows=sorted(rows, key=lambda row: bool(row[1])),
    )
