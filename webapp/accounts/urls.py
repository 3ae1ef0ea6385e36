"""Only those of allauth's pages that work without a mail server."""

from allauth.account import views as allauth
from django.urls import include, path

from webapp import environment
from webapp.accounts import views

urlpatterns = [
    path("account/", views.profile, name="profile"),
    path("account/sign-in/", allauth.login, name="account_login"),
    path("account/sign-out/", allauth.logout, name="account_logout"),
    path("account/new/", allauth.signup, name="account_signup"),
    path("account/password/", allauth.password_change, name="account_change_password"),
    path("account/password/first/", allauth.password_set, name="account_set_password"),
    path("account/password/reset/<slug:token>/", views.reset_password, name="password-reset"),
    path("preferences/", views.preferences, name="preferences"),
    path("account/inactive/", allauth.account_inactive, name="account_inactive"),
]
if environment.ORCID_CLIENT_ID:
    urlpatterns += [
        path("account/", include("allauth.socialaccount.providers.orcid.urls")),
        path("account/orcid/", include("allauth.socialaccount.urls")),
    ]
