from django.urls import path

from webapp.atlas import views

urlpatterns = [
    path("atlas/", views.browse, name="atlas"),
    path("atlas/<str:atlas_id>/", views.author, name="atlas-author"),
    path("authors/<int:pk>/proposals/", views.proposals, name="author-proposals"),
    path("authors/<int:pk>/link/", views.link, name="author-link"),
]
