from django.urls import path

from webapp.analyses import views, watching

urlpatterns = [
    path("p/<int:pk>/runs/", views.runs, name="runs"),
    path("p/<int:pk>/runs/new/", views.new_run, name="run-new"),
    path("p/<int:pk>/runs/compare/", views.compare, name="runs-compare"),
    path("r/<int:pk>/", views.run, name="run"),
    path("r/<int:pk>/record/", views.record, name="run-record"),
    path("r/<int:pk>/<int:section>/<int:number>/", views.shape, name="run-shape"),
    path("r/<int:pk>/<int:section>/<int:number>/shading/", watching.shading, name="run-shading"),
    path("r/<int:pk>/rounds/", watching.finished_rounds, name="run-rounds"),
    path("r/<int:pk>/repeat/", views.repeat, name="run-repeat"),
    path("r/<int:pk>/delete/", views.delete, name="run-delete"),
]
