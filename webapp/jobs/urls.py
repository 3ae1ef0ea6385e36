from django.urls import path

from webapp.jobs import views

urlpatterns = [
    path("healthz", views.health, name="health"),
    path("jobs/<int:pk>/", views.progress, name="job"),
    path("jobs/<int:pk>/cancel/", views.cancel, name="job-cancel"),
    path("jobs/<int:pk>/resume/", views.resume, name="job-resume"),
]
