"""Django's settings. What a site may change is read in `environment.py`."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.utils.functional import lazy
from psycopg.conninfo import make_conninfo

from webapp import environment
from webapp.local import folders, postgres

# A wheel holds the templates and static files inside the package; a checkout holds them beside it.
_PACKAGE = Path(__file__).resolve().parent
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DEBUG = environment.DEBUG
# Read at each signing. So a restored key holds at once in every process, and a worker, which signs nothing, needs
# neither the key nor a data folder.
SECRET_KEY = environment.SECRET_KEY or lazy(folders.secret_key, str)()
ROOT_URLCONF = "webapp.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.orcid",
    "rest_framework",
    "drf_spectacular_sidecar",
    "webapp.accounts",
    "webapp.projects",
    "webapp.jobs",
    "webapp.texts",
    "webapp.annotations",
    "webapp.analyses",
    "webapp.publications",
    "webapp.hadith",
    "webapp.abjad",
    "webapp.archives",
    "webapp.oversight",
    "webapp.api",
]

MIDDLEWARE = [
    "webapp.proxy.Forwarded",
    "django.middleware.security.SecurityMiddleware",
    "webapp.middleware.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "webapp.middleware.Refusals",
    "webapp.middleware.SignInRequired",
    "allauth.account.middleware.AccountMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.i18n",
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.i18n",
                "django.templatetags.static",
                "webapp.template_tags",
            ],
        },
    }
]
FORM_RENDERER = "webapp.forms.Renderer"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
# Served from where they are installed, so there is nothing to collect at start-up.
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ar", "العربية")]
LOCALE_PATHS = [_PACKAGE / "locale"]
FORMAT_MODULE_PATH = "webapp.formats"
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
TIME_ZONE = environment.TIME_ZONE

# The database

_database: dict[str, Any] = dict(
    dj_database_url.parse(environment.DATABASE_URL)
    if environment.DATABASE_URL
    else {"HOST": str(folders.socket_folder()), "PORT": 5432, "USER": postgres.USER, "NAME": postgres.DATABASE}
)
if environment.DATABASE_URL:
    # A server that has vanished from the network is given up after a minute, not after the system's two hours.
    _impatience = {"connect_timeout": 10, "keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
    _database["OPTIONS"] = _impatience | _database.get("OPTIONS", {})
DATABASES = {
    "default": _database | {"ENGINE": "django.db.backends.postgresql", "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
}
# Shared by all web processes, so that the limit on sign-in attempts counts them all.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 10_000},
    }
}

# Jobs

CELERY_BROKER_URL = environment.BROKER_URL or "pgmq://localhost"
if not environment.BROKER_URL:
    _keywords = {"HOST": "host", "PORT": "port", "USER": "user", "PASSWORD": "password", "NAME": "dbname"}
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {
        # As key=value, because pgmq drops the socket and sslmode from a URI.
        "conn_string": make_conninfo(
            **{keyword: _database[key] for key, keyword in _keywords.items() if _database.get(key)},
            **_database.get("OPTIONS", {}),
        ),
        "init_extension": False,
        "pool_size": 2,
        "pool_timeout": 5,
        # A job starts within about 50 ms.
        "wait_time_seconds": 1,
        "poll_interval_ms": 100,
        "polling_interval": 0.05,
    }
elif environment.BROKER_URL.startswith("redis"):
    # A page that starts a job must not hang on a broker that is down or frozen. The job is found without it.
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 2, "socket_timeout": 2, "max_retries": 0}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
# A job's row is the truth: the sweeper sends again what was not sent, and nothing else is asked of the broker.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
ACCOUNT_ADAPTER = "webapp.accounts.adapter.InvitationOnly"
ACCOUNT_SIGNUP_FORM_CLASS = "webapp.accounts.forms.SignupForm"
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_SESSION_REMEMBER = True
# The site sends no mail, so an address is only a name to sign in with, and a taken one must be said to be taken.
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_PREVENT_ENUMERATION = False
ACCOUNT_RATE_LIMITS = {
    # Wrong passwords: from one address, and for one account from anywhere.
    "login_failed": "10/m/ip,5/5m/key",
    # A whole seminar may sign up or sign in at once from behind one address.
    "login": "120/m/ip",
    "signup": "120/m/ip",
}

SOCIALACCOUNT_ADAPTER = "webapp.accounts.adapter.Orcid"
# ORCID seldom gives an e-mail address, and an account needs one and a name.
SOCIALACCOUNT_AUTO_SIGNUP = False
SOCIALACCOUNT_PROVIDERS = (
    {"orcid": {"APP": {"client_id": environment.ORCID_CLIENT_ID, "secret": environment.ORCID_SECRET}}}
    if environment.ORCID_CLIENT_ID
    else {}
)

# The API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["webapp.api.tokens.Bearer"],
    "DEFAULT_PERMISSION_CLASSES": ["webapp.api.tokens.WithinScope"],
    "DEFAULT_THROTTLE_CLASSES": ["rest_framework.throttling.UserRateThrottle"],
    "DEFAULT_THROTTLE_RATES": {"user": f"{environment.API_REQUESTS}/minute"},
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "webapp.api.conventions.Pages",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "webapp.api.conventions.answer_error",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Tahqiq",
    "VERSION": "1",
    "DESCRIPTION": "Send a personal token as `Authorization: Bearer TOKEN`. Offsets count code points.",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "JobState": "webapp.jobs.models.State",
        "AnnotationState": "webapp.annotations.models.State",
        "Decision": ["accepted", "rejected"],
    },
}

# Safety

_site = urlsplit(environment.URL)
ALLOWED_HOSTS = ["127.0.0.1", "localhost", _site.hostname]
CSRF_TRUSTED_ORIGINS = [environment.URL]
CSRF_FAILURE_VIEW = "webapp.views.stale_form"
SESSION_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = CSRF_COOKIE_SECURE = environment.HAS_TLS
# Cookies ignore the port, so two sites on one machine would sign each other's users out. It is the public port, which
# all of a site's web servers share. The prefix keeps an institute's other hosts from setting these cookies.
_prefix, _suffix = "__Host-" if environment.HAS_TLS else "", f"_{_site.port}" if _site.port else ""
SESSION_COOKIE_NAME = f"{_prefix}tahqiq_session{_suffix}"
CSRF_COOKIE_NAME = f"{_prefix}tahqiq_csrf{_suffix}"

# `webapp.proxy` has removed this header unless a proxy sent it.
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
if environment.HAS_TLS:
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _site.netloc
    # A health check asks the web server itself, not the proxy.
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # `preload` would let anyone enter the domain in the browsers' built-in list, which only its owner should decide.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

# A pasted book is a form field, and a run may name thousands of texts.
DATA_UPLOAD_MAX_MEMORY_SIZE = 64 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
DATA_UPLOAD_MAX_NUMBER_FILES = 1_000

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # A page that is not found is no news, and its address may hold an invitation's token.
    "loggers": {"django.request": {"level": "ERROR"}},
}
