"""How much room the database takes, and whose it is. No text is read, and no table of many small rows is scanned."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from django.apps import apps
from django.db import connection
from django.db.models import BigIntegerField, Func, Model, QuerySet, Sum
from django.utils.translation import gettext_lazy as _

from webapp.annotations.models import Annotation
from webapp.hadith.models import Collection
from webapp.texts.models import Manuscript

KINDS = {
    "texts": _("Texts and files"),
    "hadith": _("Hadith"),
    "annotations": _("Annotations"),
    "results": _("Results, models and exports"),
}
# A large value is a row of its own, and Postgres knows its size without reading it.
# Each line has its kind, its model, its field, and the way to its project.
_LARGE_VALUES = [
    ("texts", "texts.Original", "data", "manuscript__project"),
    ("texts", "texts.WaitingFile", "data", "upload__job__project"),
    ("hadith", "hadith.Blob", "data", "collection__project"),
    ("results", "hadith.Blob", "data", "training__project"),
    ("results", "analyses.StoredResult", "json", "run__project"),
    ("results", "analyses.ModelFile", "data", "model__project"),
    ("results", "analyses.Preparation", "data", "run__project"),
    ("results", "analyses.Round", "data", "run__project"),
    ("results", "publications.Part", "data", "publication__project"),
    ("results", "archives.Piece", "data", "archive__job__project"),
]
# Enough to tell each project's share to within a few in a hundred.
_SAMPLED_BYTES = 2 * 2**20


def database_size() -> int:
    return _query("SELECT pg_database_size(current_database())")[0][0]


def by_project() -> dict[int, Counter[str]]:
    """Each project's bytes of each kind. Tables of small rows are shared out by what the projects have in them."""
    sizes: dict[Any, Counter[str]] = defaultdict(Counter)
    for kind, label, field, path in _LARGE_VALUES:
        stored = Func(field, function="pg_column_size", output_field=BigIntegerField())
        for project, size in _sums(apps.get_model(label).objects.all(), path, stored).items():
            sizes[project][kind] += size
    shared = {
        "texts": _sums(Manuscript.objects.all(), "project", "current__length"),
        "hadith": _sums(Collection.objects.all(), "project", "size"),
        "annotations": _sampled_annotations(),
    }
    apart = {label for _kind, label, _field, _path in _LARGE_VALUES}
    for kind, weights in shared.items():
        tables = _size(model for model in apps.get_app_config(kind).get_models() if model._meta.label not in apart)
        whole = sum(weights.values()) or 1
        for project, weight in weights.items():
            sizes[project][kind] += tables * weight // whole
    sizes.pop(None, None)
    return sizes


def _sums(rows: QuerySet[Any], path: str, value: Func | str) -> dict[int | None, int]:
    return dict(rows.order_by().values_list(path).annotate(total=Sum(value, default=0)))


def _sampled_annotations() -> dict[int | None, int]:
    table = Annotation._meta.db_table
    percent = "least(100, 100.0 * %s / greatest(pg_relation_size(%s), 1))"
    counts = f"SELECT project_id, count(*) FROM {table} TABLESAMPLE SYSTEM ({percent}) REPEATABLE (0) GROUP BY 1"
    return dict(_query(counts, _SAMPLED_BYTES, table))


def _size(models: Iterable[type[Model]]) -> int:
    """With their indexes."""
    tables = [model._meta.db_table for model in models]
    return _query("SELECT sum(pg_total_relation_size(name))::bigint FROM unnest(%s::text[]) name", tables)[0][0]


def _query(sql: str, *parameters: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall()
