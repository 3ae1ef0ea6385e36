"""Every setting that is read from the environment. `docs/settings.md` lists them all, and a test holds it to that."""

import os
from collections.abc import Callable
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import TypeVar
from urllib.parse import urlsplit

from nlp.messages import InputError, _

T = TypeVar("T")
NAMES: list[str] = []


def _setting(name: str, default: T, parse: Callable[[str], T]) -> T:
    NAMES.append(name)
    value = os.environ.get(name, "").strip()
    try:
        return parse(value) if value else default
    except ValueError:
        raise InputError(_("%(name)s cannot be “%(value)s”. See docs/settings.md.", name=name, value=value)) from None


def _positive(value: str) -> int:
    if int(value) < 1:
        raise ValueError(value)
    return int(value)


def _flag(value: str) -> bool:
    return bool(("0", "1").index(value))


def _address(value: str) -> str:
    if not value.startswith(("http://", "https://")):
        raise ValueError(value)
    return value.rstrip("/")


def _site_address(value: str) -> str:
    """A site has a host to itself: it cannot stand under a path."""
    parts = urlsplit(_address(value))
    if not parts.hostname or parts.port == 0 or parts.path or parts.query:
        raise ValueError(value)
    return parts.geturl()


def _networks(value: str) -> list[IPv4Network | IPv6Network]:
    return [ip_network(each.strip()) for each in value.split(",")]


DATA = _setting("TAHQIQ_DATA", "", str)
PORT = _setting("TAHQIQ_PORT", 8000, lambda value: range(65536).index(_positive(value)))
PUBLIC_URL = _setting("TAHQIQ_URL", "", _site_address)
URL = PUBLIC_URL or f"http://127.0.0.1:{PORT}"
# Tahqiq speaks no TLS itself, so an https address means that there is a proxy.
HAS_TLS = URL.startswith("https://")
PROXIES = _setting("TAHQIQ_PROXIES", _networks("127.0.0.1, ::1") if HAS_TLS else [], _networks)
CONTACT = _setting("TAHQIQ_CONTACT", "", str)
DATABASE_URL = _setting("DATABASE_URL", "", str)
BROKER_URL = _setting("BROKER_URL", "", str)
SECRET_KEY = _setting("TAHQIQ_SECRET_KEY", "", str)
DEBUG = _setting("TAHQIQ_DEBUG", False, _flag)
ORCID_CLIENT_ID = _setting("TAHQIQ_ORCID_CLIENT_ID", "", str)
ORCID_SECRET = _setting("TAHQIQ_ORCID_SECRET", "", str)
API_REQUESTS = _setting("TAHQIQ_API_REQUESTS", 600, _positive)
TIME_ZONE = _setting("TAHQIQ_TIME_ZONE", "UTC", str)
UPLOAD_MEGABYTES = _setting("TAHQIQ_UPLOAD_MEGABYTES", 300, _positive)
WAITING_JOBS = _setting("TAHQIQ_WAITING_JOBS", 30, _positive)
JOB_MINUTES = _setting("TAHQIQ_JOB_MINUTES", 360, _positive)
SILENT_SECONDS = _setting("TAHQIQ_SILENT_SECONDS", 20, _positive)
OPENITI_URL = _setting("TAHQIQ_OPENITI_URL", "https://raw.githubusercontent.com/OpenITI", _address)
HADITH_URL = _setting("TAHQIQ_HADITH_URL", "", _address)
