from django.urls import include, path

from webapp import faults, views

urlpatterns = [
    path("", include("webapp.accounts.urls")),
    path("", include("webapp.api.urls")),
    path("", include("webapp.projects.urls")),
    path("", include("webapp.jobs.urls")),
    path("", include("webapp.texts.urls")),
    path("", include("webapp.annotations.urls")),
    path("", include("webapp.analyses.urls")),
    path("", include("webapp.publications.urls")),
    path("", include("webapp.atlas.urls")),
    path("", include("webapp.hadith.urls")),
    path("", include("webapp.abjad.urls")),
    path("", include("webapp.archives.urls")),
    path("", include("webapp.oversight.urls")),
]

handler403 = views.forbidden
handler404 = views.not_found
handler500 = faults.answer
