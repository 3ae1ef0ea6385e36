from django.urls import include, path
from rest_framework.routers import SimpleRouter

from webapp.api import reference, tokens
from webapp.api.resources import (
    annotations,
    archives,
    hadith,
    projects,
    publications,
    reports,
    runs,
    tables,
    teamwork,
    texts,
    versions,
)

RESOURCES = {
    "projects": projects.Projects,
    "members": projects.Members,
    "jobs": projects.Jobs,
    "uploads": texts.Uploads,
    "manuscripts": texts.Manuscripts,
    "authors": texts.Authors,
    "versions": versions.Versions,
    "exclusions": versions.Exclusions,
    "runs": runs.Runs,
    "annotations": annotations.Annotations,
    "labels": teamwork.Labels,
    "assignments": teamwork.Assignments,
    "notices": teamwork.Notices,
    "collections": hadith.Collections,
    "reports": reports.Reports,
    "topic-models": hadith.TopicModels,
    "numeral-tables": tables.NumeralTables,
    "publications": publications.Publications,
    "archives": archives.Archives,
}
router = SimpleRouter()
for name, resource in RESOURCES.items():
    router.register(name, resource, basename=f"api-{name}")

urlpatterns = [
    path("account/tokens/", tokens.page, name="tokens"),
    path("account/tokens/<int:pk>/revoke/", tokens.revoke, name="token-revoke"),
    path("api/v1/", reference.page, name="api-reference"),
    path("api/v1/openapi.json", reference.schema, name="api-schema"),
    path("api/v1/search/", versions.Search.as_view(), name="api-search"),
    path("api/v1/methods/", runs.Methods.as_view(), name="api-methods"),
    path("api/v1/atlas/", runs.Atlas.as_view(), name="api-atlas"),
    path("api/v1/", include(router.urls)),
]
