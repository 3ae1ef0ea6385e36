"""Each author's habits, as the second level sees them."""

from collections.abc import Sequence

import numpy as np

from nlp.authorship.distances import Floats, z_scores
from nlp.authorship.overlap import Indices
from nlp.authorship.two_level.passages import Passages
from nlp.messages import _
from nlp.results import AnyShape, Column, Label, Line, Matrix, Section, Series, Table

OWN_CHARTS = 12


class Profiles:
    def __init__(self, known: Passages, authors: Indices, names: Sequence[str]) -> None:
        self._known = known
        self.means = {names[author]: known.features[authors == author].mean(axis=0) for author in np.unique(authors)}
        self._centre = z_scores(np.array(list(self.means.values())), known.features).mean(axis=0)

    def _standard(self, features: Floats) -> list[float | None]:
        return (z_scores(features[None], self._known.features)[0] - self._centre).round(3).tolist()

    def chart(self, title: Label, profiles: Sequence[tuple[str, Floats]]) -> Series:
        return Series(
            title=title,
            caption=_(
                "Zero is the average of the candidates. A bar of 1 is as far from it as a single passage commonly lies."
            ),
            x=list(self._known.names),
            lines=[Line(name, self._standard(features)) for name, features in profiles],
            x_label=_("Feature"),
            y_label=_("More or less than the average"),
            mark="bar",
            rule=0,
        )

    def section(self) -> Section:
        shapes: list[AnyShape] = [
            Matrix(
                title=_("All the candidates' profiles"),
                caption=_("The darker a cell, the more the author has of that feature, beside the other candidates."),
                rows=list(self.means),
                columns=list(self._known.names),
                values=[self._standard(features) for features in self.means.values()],
                value_label=_("More or less than the average"),
            )
        ]
        if len(self.means) <= OWN_CHARTS:
            shapes += [self.chart(name, [(name, features)]) for name, features in self.means.items()]
        shapes.append(
            Table(
                title=_("The features' values"),
                caption=_("Each is a share of the words, sentences or passages, averaged over the author's passages."),
                columns=[Column(_("Author")), *(Column(name, digits=4) for name in self._known.names)],
                rows=[[name, *features.tolist()] for name, features in self.means.items()],
                download_only=True,
            )
        )
        return Section(shapes, _("The candidates' profiles"))
