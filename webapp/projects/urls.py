from django.urls import path

from webapp.projects import views

urlpatterns = [
    path("", views.home, name="home"),
    path("p/<int:pk>/settings/", views.settings, name="project-settings"),
    path("p/<int:pk>/delete/", views.delete, name="project-delete"),
    path("p/<int:pk>/members/", views.members, name="members"),
    path("members/<int:pk>/", views.change_member, name="member-change"),
    path("invitations/<int:pk>/withdraw/", views.withdraw_invitation, name="invitation-withdraw"),
    path("join/<slug:token>/", views.join, name="join"),
]
