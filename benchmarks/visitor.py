"""Using a running site's pages as a browser does, but without drawing them."""

import html
import re
import time
from typing import Any

import requests

from tests.site import Site

SIGN_IN = """
from django.conf import settings
from django.test import Client
from webapp.accounts.models import User
client = Client()
client.force_login(User.objects.get(email={email!r}))
print(settings.SESSION_COOKIE_NAME, client.session.session_key, settings.CSRF_COOKIE_NAME)
"""
_LOADED_AT_ONCE = re.compile(r'hx-get="([^"]+)"[^>]*hx-trigger="load')
_WAITS_FOR = re.compile(r'hx-get="(/jobs/\d+/)"')
# Shorter than the page's own, which would round every time up to it.
_POLL_SECONDS = 0.05


class Visitor:
    def __init__(self, site: Site, signed_in: str) -> None:
        """`signed_in` is what `SIGN_IN` prints."""
        self.site, self.session = site, requests.Session()
        session_cookie, key, csrf_cookie = signed_in.split()
        self.session.cookies.update({session_cookie: key, csrf_cookie: "0" * 32})
        self.session.headers["X-CSRFToken"] = "0" * 32

    def ask(self, method: str, address: str, **options: Any) -> requests.Response:
        response = self.session.request(method, self.site.url + address, timeout=600, **options)
        response.raise_for_status()
        return response

    def open(self, address: str) -> requests.Response:
        return self._whole(self.ask("GET", address))

    def submit(self, address: str, fields: dict[str, Any], files: Any = None) -> requests.Response:
        response = self.ask("POST", address, data=fields, files=files)
        assert response.history, f"{address} refused the form: {re.findall('error[^>]*>([^<]+)', response.text)}"
        return self._whole(response)

    def _whole(self, page: requests.Response) -> requests.Response:
        """Wait for the page's job, if it has one, and fetch its charts."""
        if job := _WAITS_FOR.search(page.text):
            while "HX-Refresh" not in self.ask("GET", job[1]).headers:
                time.sleep(_POLL_SECONDS)
            return self.open(self.address(page))
        assert "notice error" not in page.text, re.findall("notice error[^>]*>([^<]+)", page.text)
        for address in _LOADED_AT_ONCE.findall(page.text):
            address = html.unescape(address)
            self.ask("GET", address if address.startswith("/") else self.address(page).partition("?")[0] + address)
        return page

    def address(self, page: requests.Response) -> str:
        return page.url.removeprefix(self.site.url)
