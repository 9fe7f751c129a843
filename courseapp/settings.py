"""Django settings. Everything an operator may change comes from the environment."""

import os
from pathlib import Path

import dj_database_url
import platformdirs

from courseapp import paths
from courseapp.hosting.data_dir import secret_key

DEBUG = os.environ.get("COURSEAPP_DEBUG") == "1"
DATA_DIR = Path(os.environ.get("COURSEAPP_DATA_DIR") or platformdirs.user_data_dir("courseapp"))
SECRET_KEY = secret_key(DATA_DIR)
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]

INSTALLED_APPS = [
    "courseapp.hosting",
    "courseapp.ui",
    "courseapp.learners",
    "courseapp.course",
    "courseapp.quizzes",
    "courseapp.progress",
    "courseapp.playground",
    "courseapp.inspector",
    "courseapp.labs",
    "courseapp.mock_api",
    "django.contrib.humanize",
    "django.contrib.staticfiles",
    "django_htmx",
    "template_partials",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "courseapp.hosting.middleware.content_security_policy",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "courseapp.learners.identity.learner_cookie",
]
if DEBUG:
    MIDDLEWARE.append("courseapp.hosting.middleware.reload_content")

ROOT_URLCONF = "courseapp.urls"
WSGI_APPLICATION = "courseapp.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [paths.TEMPLATES],
        "OPTIONS": {
            "context_processors": ["django.template.context_processors.request"],
            "builtins": ["template_partials.templatetags.partials", "django.templatetags.static"],
        },
    }
]

if database_url := os.environ.get("DATABASE_URL"):
    DATABASES = {
        "default": dj_database_url.parse(database_url, conn_max_age=600, conn_health_checks=True)
    }
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": str(DATA_DIR / "course.sqlite3"),
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # A deferred transaction that later writes fails at once instead of waiting.
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                "init_command": "PRAGMA journal_mode=WAL",
            },
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [paths.STATIC]
STORAGES = {"staticfiles": {"BACKEND": "courseapp.hosting.static.Storage"}}

USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler", "level": "ERROR"}},
    "root": {"handlers": ["stderr"]},
}
