from django.urls import path

from webapp.publications import managing, views

urlpatterns = [
    path("gallery/", views.gallery, name="gallery"),
    path("pub/<slug:slug>/", views.page, name="publication"),
    path("pub/<slug:slug>/preview.png", views.preview, name="publication-preview"),
    path("pub/<slug:slug>/cite.<slug:extension>", views.citation, name="publication-citation"),
    path("pub/<slug:slug>/text/<int:number>/", views.text, name="publication-text"),
    path("pub/<slug:slug>/<slug:language>/<int:number>/", views.part, name="publication-part"),
    path("publications/", managing.listing, name="my-publications"),
    path("publications/<int:pk>/", managing.change, name="publication-change"),
    path("p/<int:pk>/publications/", managing.listing, name="publications"),
    path("p/<int:pk>/publications/new/", managing.new, name="publication-new"),
]
