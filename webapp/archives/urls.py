from django.urls import path

from webapp.archives import views

urlpatterns = [
    path("p/<int:pk>/export/", views.export, name="project-export"),
    path("archives/", views.import_file, name="project-import"),
    path("archives/<int:pk>/", views.page, name="archive"),
    path("archives/<int:pk>/file/", views.file, name="archive-file"),
    path("archives/<int:pk>/delete/", views.delete, name="archive-delete"),
]
