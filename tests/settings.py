"""The site's settings, on a data folder that lasts as long as the test run."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("TAHQIQ_") or name in ("DATABASE_URL", "BROKER_URL")]:
    del os.environ[name]
os.environ["TAHQIQ_DATA"] = tempfile.mkdtemp(prefix="tahqiq test ")
atexit.register(shutil.rmtree, os.environ["TAHQIQ_DATA"], ignore_errors=True)
os.environ.update(TAHQIQ_ORCID_CLIENT_ID="APP-TEST", TAHQIQ_ORCID_SECRET="test", TAHQIQ_API_REQUESTS="100000")
# Playwright keeps an event loop open in the thread that runs the tests.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from webapp.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
ALLOWED_HOSTS = ["testserver"]
