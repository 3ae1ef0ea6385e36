"""How rows refer to each other. In an archive, a row is known by its place in its table, counted from 1.

So an archive has no way to name a row of the site that it comes to, except the library's, which go by their addresses.
"""

from abc import ABC, abstractmethod
from array import array
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property
from typing import Any

from django.db.models import Model, Sum

from webapp.accounts.models import User
from webapp.hadith.models import Collection, Report
from webapp.publications.models import Publication

NO_SLUG = "-"


class References(ABC):
    """Translates references in one direction, so that the code that knows where they are serves both."""

    def __init__(self) -> None:
        self.ids: dict[type[Model], array[int]] = defaultdict(lambda: array("q"))
        """Each table's ids on this site, in the archive's order."""

    @abstractmethod
    def find(self, model: type[Model], reference: int) -> int | None: ...

    @abstractmethod
    def find_in_library(self, model: type[Model], reference: int | str) -> int | str | None: ...

    @abstractmethod
    def slug(self, publication: int) -> str:
        """Of a publication whose reference has been translated."""

    def require(self, model: type[Model], reference: int) -> int:
        found = self.find(model, reference)
        if found is None:
            raise ValueError(f"it refers to {model._meta.model_name} {reference}, which is not in the archive")
        return found


def _library(model: type[Model]) -> dict[int, str]:
    if model is Collection:
        return dict(Collection.objects.books().values_list("pk", "slug"))
    reports = Report.objects.filter(collection__project=None).values_list("pk", "collection__slug", "key")
    return {pk: f"{slug}:{key}" for pk, slug, key in reports.iterator()}


class Leaving(References):
    def __init__(self) -> None:
        super().__init__()
        # Read now, since the connection is busy while a table streams out.
        self._library = {model: _library(model) for model in (Collection, Report)}

    def find(self, model: type[Model], reference: int) -> int | None:
        ids = self.ids[model]
        index = bisect_left(ids, reference)
        return index + 1 if index < len(ids) and ids[index] == reference else None

    def find_in_library(self, model: Any, reference: Any) -> str | None:
        return self._library[model].get(reference)

    def slug(self, publication: int) -> str:
        """The address of a page that is not listed is a secret."""
        return NO_SLUG


class Arriving(References):
    def __init__(self, user: User) -> None:
        super().__init__()
        self.user = user
        self._library = {model: {name: pk for pk, name in _library(model).items()} for model in (Collection, Report)}

    def find(self, model: type[Model], reference: int) -> int | None:
        ids = self.ids[model]
        return ids[reference - 1] if 0 < reference <= len(ids) else None

    def find_in_library(self, model: Any, reference: Any) -> int | None:
        return self._library[model].get(reference)

    def slug(self, publication: int) -> str:
        return Publication.objects.values_list("slug", flat=True).get(pk=publication)

    @cached_property
    def library_size(self) -> int:
        return int(Collection.objects.books().aggregate(size=Sum("size", default=0))["size"])
