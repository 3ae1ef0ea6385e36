from django.urls import path

from webapp.annotations.views import assigning, lists, panel, queue, scheme

urlpatterns = [
    path("v/<int:pk>/annotations/", panel.in_view, name="annotations-in-view"),
    path("v/<int:pk>/annotate/", panel.create, name="annotate"),
    path("a/<int:pk>/", panel.open_in_reader, name="annotation"),
    path("a/<int:pk>/panel/", panel.panel, name="annotation-panel"),
    path("p/<int:pk>/annotations/", lists.annotations, name="annotations"),
    path("p/<int:pk>/annotations.<slug:extension>", lists.export, name="annotations-export"),
    path("p/<int:pk>/annotations/import/", lists.import_file, name="annotations-import"),
    path("p/<int:pk>/activity/", lists.activity, name="activity"),
    path("p/<int:pk>/review/", queue.page, name="review"),
    path("p/<int:pk>/review/step/", queue.step, name="review-step"),
    path("p/<int:pk>/review/bulk/", queue.bulk, name="review-bulk"),
    path("p/<int:pk>/labels/", scheme.scheme, name="labels"),
    path("labels/<int:pk>/", scheme.change_label, name="label"),
    path("p/<int:pk>/occurrences/", scheme.occurrences, name="occurrences"),
    path("p/<int:pk>/assignments/", assigning.listing, name="assignments"),
    path("assignments/<int:pk>/", assigning.detail, name="assignment"),
]
