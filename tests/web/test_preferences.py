from datetime import date
from unittest.mock import MagicMock
from urllib.parse import parse_qs, urlsplit

import pytest
from allauth.socialaccount.providers.oauth2.client import OAuth2Client
from django.utils import translation
from requests import Session

from webapp import dates
from webapp.accounts.models import User
from webapp.projects import invitations

ORCID = "0000-0002-1825-0097"


def test_a_date_is_given_in_both_calendars():
    assert dates.day(date(2000, 1, 1)) == "1 January 2000 (24 Ramadan 1420 AH)"
    assert dates.day(date(1900, 1, 1)) == "1 January 1900"
    with translation.override("ar"):
        assert "24 رمضان 1420" in dates.day(date(2000, 1, 1))


def test_a_stranger_chooses_the_language_and_the_theme(client):
    client.post("/preferences/", {"language": "ar"})
    client.post("/preferences/", {"theme": "dark"})
    assert '<html lang="ar" dir="rtl" data-theme="dark">' in client.get("/gallery/").text
    translation.deactivate()


@pytest.fixture
def through_orcid(monkeypatch):
    """ORCID's two answers are stood in for, so nothing leaves this process."""
    record = {"orcid-identifier": {"path": ORCID}, "person": {"name": {"given-names": {"value": "Given"}}}}
    monkeypatch.setattr(
        OAuth2Client, "get_access_token", lambda *args, **options: {"access_token": "t", "orcid": ORCID}
    )
    monkeypatch.setattr(Session, "request", lambda *args, **options: MagicMock(json=lambda: record))

    def go(client, **fields):
        sent_to = urlsplit(client.post("/account/orcid/login/", fields).url)
        assert sent_to.hostname == "orcid.org"
        state = parse_qs(sent_to.query)["state"][0]
        return client.get("/account/orcid/login/callback/", {"code": "c", "state": state}, follow=True)

    return go


def test_orcid_makes_no_account_without_an_invitation(through_orcid, client):
    assert "By invitation only" in through_orcid(client).text
    assert not User.objects.exists()


def test_an_invited_person_makes_an_account_with_orcid_and_signs_in_with_it(through_orcid, client, owner, project):
    client.get(invitations.invite(owner, project, "viewer"))
    assert 'value="Given"' in through_orcid(client).text
    client.post("/account/orcid/signup/", {"name": "Given", "email": "given@example.org"})
    assert User.objects.get(name="Given").memberships.get().role == "viewer"
    client.logout()
    assert "Inquiry" in through_orcid(client).text


def test_a_member_links_orcid_to_her_account(through_orcid, browser):
    assert ORCID in through_orcid(browser, process="connect").text
