"""Finding and keeping the other versions of each report."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass

from django.db.models import Q

from nlp.hadith import parallels as library
from nlp.specs import Progress
from webapp.database import copy_rows
from webapp.hadith import blobs
from webapp.hadith.models import Collection, Parallel, Report, Reports

MOST = 20
Link = tuple[int, int, float]


@dataclass
class Matns:
    ids: list[int]
    texts: list[str]
    starts: list[int]

    def index(self, progress: Progress) -> library.Index:
        return library.Index.build([str(pk) for pk in self.ids], self.texts, self.starts, progress)

    def links(self, index: library.Index, progress: Progress) -> list[Link]:
        own_ids = [str(pk) for pk in self.ids]
        found = index.query(self.texts, self.starts, own_ids=own_ids, limit=MOST, progress=progress)
        return [(pk, int(one.id), one.score) for pk, own in zip(self.ids, found, strict=True) for one in own]


def stored_indexes(collections: Iterable[Collection]) -> list[library.Index]:
    return [library.Index.from_bytes(data) for each in collections if (data := blobs.load(each, "index"))]


def save_links(reports: Reports, links: Sequence[Link]) -> None:
    """In place of those that were found from these reports before."""
    Parallel.objects.filter(report__in=reports.values("pk")).delete()
    # A collection may have been deleted since its index was read.
    there = set(Report.objects.filter(pk__in={other for _pk, other, _score in links}).values_list("pk", flat=True))
    copy_rows(Parallel, ("report", "other", "score"), (link for link in links if link[1] in there))


def scores_of(ids: Set[int]) -> dict[int, dict[int, float]]:
    """For each report the scores of its parallels, best first, from whichever side they were found."""
    scores: dict[int, dict[int, float]] = defaultdict(dict)
    links = Parallel.objects.filter(Q(report__in=ids) | Q(other__in=ids)).values_list("report", "other", "score")
    for one, other, score in sorted(links, key=lambda link: (-round(link[2], 4), link[0] + link[1])):
        for own, parallel in ((one, other), (other, one)):
            if own in ids:
                scores[own][parallel] = score
    return scores


def parallels_of(reports: Sequence[Report], among: Reports) -> dict[int, list[tuple[Report, float]]]:
    """For each report its parallels, best first: the nearest in the library, and as many from projects."""
    scores = scores_of({report.pk for report in reports})
    others = among.in_bulk({pk for found in scores.values() for pk in found})
    nearest: dict[int, list[tuple[Report, float]]] = defaultdict(list)
    for own, found in scores.items():
        room = {True: MOST, False: MOST}
        for pk, score in found.items():
            if pk in others and room[is_book := bool(others[pk].key)]:
                room[is_book] -= 1
                nearest[own].append((others[pk], score))
    return nearest
