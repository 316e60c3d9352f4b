import os
from urllib.parse import urlsplit

import django_stubs_ext
import environ

from affectbench.home import data_folder, secret_key
from affectbench.s3_url import s3_options
from foundation.assets import ASSETS

django_stubs_ext.monkeypatch()
env = environ.Env()

HOME = data_folder()

DEBUG = env.bool("AFFECTBENCH_DEBUG", False)
SECRET_KEY_IS_GIVEN = bool(os.environ.get("AFFECTBENCH_SECRET_KEY"))  # `env` would expand a leading $
SECRET_KEY = os.environ["AFFECTBENCH_SECRET_KEY"] if SECRET_KEY_IS_GIVEN else secret_key(HOME)

# The address at which others reach this installation. Without it, only this machine does.
PUBLIC_URL = env.str("AFFECTBENCH_URL", "").strip().rstrip("/").lower()
OWN_HOSTS = ("localhost", "127.0.0.1", "::1")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https://"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^readyz$"]  # asked from behind the proxy
    # Never for localhost, where a browser would then insist on HTTPS for every other program.
    SECURE_HSTS_SECONDS = 0 if urlsplit(PUBLIC_URL).hostname in OWN_HOSTS else 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
SILENCED_SYSTEM_CHECKS = ["security.W021"]  # joining the browsers' HSTS list is for a domain's owner to decide

INSTALLED_APPS = [
    "foundation",  # first, so that its runserver is the one found
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "annotation",
    "evaluation",
    "affectbench.transfer",
]
MIDDLEWARE = [
    "foundation.middleware.private_by_default",
    "foundation.middleware.logged",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "foundation.middleware.SlashesForPagesOnly",
    "foundation.limits.InputLimits",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
SECURE_REFERRER_POLICY = "strict-origin"  # addresses hold secrets, and even our own proxy need not see them twice
ROOT_URLCONF = "affectbench.urls"
WSGI_APPLICATION = "affectbench.wsgi.application"
DOWNLOAD_WAIT_SECONDS = 25  # for the job that makes a file; below the time limits of common proxies

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.static", "django.contrib.humanize.templatetags.humanize"],
        },
    }
]
FORM_RENDERER = "foundation.forms.Renderer"

DATABASE_URL = env.str("DATABASE_URL", "")
database = env.db_url_config(DATABASE_URL) if DATABASE_URL else None
DATABASES = {
    "default": {
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,  # or each kept connection fails one request after PostgreSQL restarts
        **(
            database
            or {
                "ENGINE": "django.db.backends.sqlite3",
                "NAME": HOME / "affectbench.sqlite3",
                "OPTIONS": {
                    # Immediate transactions queue for the write lock instead of failing halfway.
                    "transaction_mode": "IMMEDIATE",
                    "timeout": 60,
                    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
                },
            }
        ),
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "foundation.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60
if EMAIL_URL := env.str("EMAIL_URL", ""):
    mail = env.email_url_config(EMAIL_URL)
    DEFAULT_FROM_EMAIL = mail.pop("OPTIONS", {}).get("FROM", f"affectbench@{urlsplit(PUBLIC_URL).hostname}")
    vars().update(mail, EMAIL_TIMEOUT=10)
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "studies"
LOGOUT_REDIRECT_URL = "sign-in"

TIME_ZONE = "UTC"
USE_I18N = False

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # nothing to collect after an install
MEDIA_ROOT = HOME / "files"  # has no public address: views serve it after a permission check
S3_URL = env.str("AFFECTBENCH_S3_URL", "")
S3 = s3_options(S3_URL)
STORAGES = {
    "default": {
        "BACKEND": "foundation.bucket.BucketStorage" if S3_URL else "foundation.disk.DiskStorage",
        "OPTIONS": S3,
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
PROXY_SENDS_VIDEO = env.bool("AFFECTBENCH_PROXY_SENDS_VIDEO", False) and not S3_URL  # as deploy/Caddyfile does
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 2**20  # JSON and forms; foundation.limits has the other limits
DATA_UPLOAD_MAX_NUMBER_FILES = 1_000

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "foundation.api.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": [
        "foundation.api.JSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "foundation.api.Pagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "foundation.api.exception_handler",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Affectbench",
    "DESCRIPTION": (
        "Send a token from the Account page as `Authorization: Bearer TOKEN`. An upload answers 202, and its job ends "
        "as `done` or `failed`. A refusal is 400 with `detail`, and `problems` that name file, row and column. "
        "Lists come in pages: follow `next`."
    ),
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "annotation.coding.openapi.add_coder_endpoints",
    ],
}

REDIS_URL = env.str("REDIS_URL", "")
if REDIS_URL:
    CACHES = {
        "default": {
            "BACKEND": "foundation.cache.SharedCache",
            "LOCATION": REDIS_URL,
            "OPTIONS": {"socket_connect_timeout": 0.5, "socket_timeout": 0.5},
        }
    }
CELERY_BROKER_URL = REDIS_URL or "memory://"
# No retries: the sweep makes up for a miss.
CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 5}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None  # a worker waits for Redis however long it is away
CELERY_TASK_QUEUES: dict[str, dict[str, str]] = {
    queue: {"routing_key": queue} for queue in ("default", "reports", "video")
}
CELERY_TASK_DEFAULT_QUEUE = "default"
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True  # none qualifies; it only ends a warning
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_PROC_ALIVE_TIMEOUT = 60  # on a busy machine, 4 s would kill a pool process that is only starting
CELERY_TASK_IGNORE_RESULT = True  # the job's row holds it

LOG_LEVEL = env.str("AFFECTBENCH_LOG_LEVEL", "info" if PUBLIC_URL else "warning").upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "foundation.logs.Formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "affectbench": {"level": LOG_LEVEL},
        "foundation": {"level": LOG_LEVEL},
        "django": {"level": "ERROR"},
        "django.server": {"level": "CRITICAL", "propagate": True},  # it would quote whole addresses
        "_granian": {"level": "ERROR", "propagate": True},  # in place of its own handler
    },
}
