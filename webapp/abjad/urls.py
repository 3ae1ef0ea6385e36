from django.urls import path

from webapp.abjad.views import calculator, findings, tables, tuning

urlpatterns = [
    path("abjad/", calculator.page, name="abjad-calculator"),
    path("p/<int:pk>/abjad/", findings.findings, name="abjad-findings"),
    path("p/<int:pk>/abjad/findings.<str:extension>", findings.export, name="abjad-export"),
    path("p/<int:pk>/abjad/tables/", tables.listing, name="abjad-tables"),
    path("p/<int:pk>/abjad/tables/new/", tables.add, name="abjad-table-add"),
    path("table/<int:pk>/", tables.table, name="abjad-table"),
    path("table/<int:pk>/<int:section>/<int:number>/", tables.shape, name="abjad-table-shape"),
    path("table/<int:pk>/copy/", tables.copy, name="abjad-table-copy"),
    path("table/<int:pk>/delete/", tables.delete, name="abjad-table-delete"),
    path("p/<int:pk>/abjad/tuning/", tuning.tuning, name="abjad-tuning"),
    path("tagger/<int:pk>/", tuning.model, name="abjad-model"),
    path("tagger/<int:pk>/<int:section>/<int:number>/", tuning.shape, name="abjad-model-shape"),
    path("tagger/<int:pk>/file/", tuning.file, name="abjad-model-file"),
]
