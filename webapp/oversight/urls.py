from django.urls import path

from webapp.oversight import views

urlpatterns = [
    path("admin/", views.users, name="admin-users"),
    path("admin/users/<int:pk>/", views.account, name="admin-account"),
    path("admin/users/<int:pk>/change/", views.change_account, name="admin-account-change"),
    path("admin/invitations/<int:pk>/withdraw/", views.withdraw_invitation, name="admin-invitation-withdraw"),
    path("admin/storage/", views.room, name="admin-storage"),
    path("admin/jobs/", views.jobs, name="admin-jobs"),
    path("admin/jobs/<int:pk>/cancel/", views.cancel, name="admin-job-cancel"),
    path("admin/failures/", views.failures, name="admin-failures"),
]
