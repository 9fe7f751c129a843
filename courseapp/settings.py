"""Django settings. Everything an operator may change comes from the environment."""

from pathlib import Path

import platformdirs

from courseapp import paths
from courseapp.hosting import environment as env
from courseapp.hosting.data_dir import secret_key

DEBUG = env.text("COURSEAPP_DEBUG") == "1"
_usual_data_dir = platformdirs.user_data_dir("courseapp", appauthor=False)
DATA_DIR = Path(env.text("COURSEAPP_DATA_DIR", _usual_data_dir)).expanduser().absolute()
SECRET_KEY = env.text("COURSEAPP_SECRET_KEY") or secret_key(DATA_DIR)

# Empty in local use. A malformed value leaves PUBLIC_ORIGIN empty, and a system check says so.
PUBLIC_URL = env.text("COURSEAPP_PUBLIC_URL")
_public_host, PUBLIC_ORIGIN = env.host_and_origin(PUBLIC_URL) or ("", "")
ALLOWED_HOSTS = [_public_host] if _public_host else ["127.0.0.1", "localhost", "[::1]"]
ALLOWED_HOSTS += env.items("COURSEAPP_ALLOWED_HOSTS")
CSRF_TRUSTED_ORIGINS = [PUBLIC_ORIGIN] if PUBLIC_ORIGIN else []
TRUSTED_PROXIES = env.items("COURSEAPP_TRUSTED_PROXIES", "127.0.0.1,::1")
if PUBLIC_ORIGIN.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # HSTS for subdomains and preloading bind other sites too, so they are the domain owner's call.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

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
    "courseapp.hosting.middleware.health_check",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "courseapp.hosting.middleware.content_security_policy",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "courseapp.learners.identity.learner_cookie",
    "courseapp.ui.dialect_choice.remember_dialect",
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

DATABASES = {"default": env.database(env.text("DATABASE_URL"), DATA_DIR)}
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
