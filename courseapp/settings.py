"""Django settings. Everything an operator may change comes from the environment."""

from datetime import timedelta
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
LOOPBACK_HOSTS = env.LOOPBACK_HOSTS
ALLOWED_HOSTS = [_public_host] if _public_host else list(LOOPBACK_HOSTS)
ALLOWED_HOSTS += env.items("COURSEAPP_ALLOWED_HOSTS")
CSRF_TRUSTED_ORIGINS = [PUBLIC_ORIGIN] if PUBLIC_ORIGIN else []
TRUSTED_PROXIES = env.items("COURSEAPP_TRUSTED_PROXIES", "127.0.0.1,::1")
ADDRESS_LIMIT_FACTOR = env.whole_number("COURSEAPP_ADDRESS_LIMIT_FACTOR", 1)
if PUBLIC_ORIGIN.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # HSTS for subdomains and preloading bind other sites too, so they are the domain owner's call.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "courseapp.hosting",
    "courseapp.web.ui",
    "courseapp.web.learners",
    "courseapp.learn.course",
    "courseapp.learn.quizzes",
    "courseapp.learn.progress",
    "courseapp.learn.drills",
    "courseapp.practice.playground",
    "courseapp.practice.inspector",
    "courseapp.practice.labs",
    "courseapp.practice.traffic",
    "courseapp.practice.mock_api",
    "courseapp.practice.runner",
    "courseapp.school.classes",
    "courseapp.school.accounts",
    "axes",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "courseapp.hosting.static.StaticFiles",
    "django_htmx",
    "template_partials",
]

MIDDLEWARE = [
    "courseapp.hosting.middleware.prepare_to_send",
    "courseapp.hosting.middleware.health_check",
    "courseapp.hosting.middleware.answer_rejections",
    "courseapp.hosting.proxies.client_address",
    "courseapp.hosting.limits.limit_mock",
    "django.middleware.security.SecurityMiddleware",
    "courseapp.practice.mock_api.middleware.shortcut",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "courseapp.hosting.middleware.GZipUnlessStreaming",
    "courseapp.hosting.middleware.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "courseapp.web.learners.identity.learner_cookie",
    "courseapp.web.ui.choices.remember_choices",
    "courseapp.hosting.limits.LimitViews",
    "axes.middleware.AxesMiddleware",
]
if DEBUG:
    MIDDLEWARE.append("courseapp.hosting.middleware.reload_content")

ROOT_URLCONF = "courseapp.urls"
WSGI_APPLICATION = "courseapp.wsgi.application"
# The largest body that `Admission` lets in, so that Django never spools one to disk.
FILE_UPLOAD_MAX_MEMORY_SIZE = 64 * 1024 * 1024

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
SERIALIZATION_MODULES = {"json": "courseapp.hosting.exact_json"}

AUTH_USER_MODEL = "accounts.Account"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
_validation = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_validation}.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": f"{_validation}.UserAttributeSimilarityValidator"},
    {"NAME": f"{_validation}.CommonPasswordValidator"},
]
LOGIN_URL = "accounts:sign_in"
PASSWORD_RESET_TIMEOUT = 60 * 60
# Cookies ignore ports, and a developer's other projects on localhost use Django's usual name.
SESSION_COOKIE_NAME = "course_session"
SESSION_COOKIE_AGE = 90 * 24 * 60 * 60
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"

# By name and address together, so that nobody can lock out a classroom or a distant stranger.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 8
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_VERBOSE = False
AXES_CLIENT_IP_CALLABLE = "courseapp.hosting.proxies.visitor_network"
AXES_USERNAME_CALLABLE = "courseapp.school.accounts.signing_in.throttled_name"
AXES_LOCKOUT_CALLABLE = "courseapp.hosting.errors.locked_out"

SMTP_URL = env.text("COURSEAPP_SMTP_URL")
if _smtp := env.smtp(SMTP_URL):
    EMAIL_HOST, EMAIL_PORT = _smtp.host, _smtp.port
    EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _smtp.user, _smtp.password
    EMAIL_USE_SSL, EMAIL_USE_TLS = _smtp.implicit_tls, _smtp.starttls
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.text("COURSEAPP_EMAIL_FROM", f"course@{_public_host or 'localhost'}")

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [paths.STATIC]
STORAGES = {"staticfiles": {"BACKEND": "courseapp.hosting.static.Storage"}}
# No page asks for the others, and compressing them would slow the first start.
WHITENOISE_KEEP_ONLY_HASHED_FILES = True

# An optional OpenAI-compatible model for the playground. A system check judges the values.
MODEL_URL = env.text("COURSEAPP_MODEL_URL")
MODEL_NAME = env.text("COURSEAPP_MODEL_NAME")
MODEL_KEY = env.text("COURSEAPP_MODEL_KEY")
MODEL_REASONING_EFFORT = env.text("COURSEAPP_MODEL_REASONING_EFFORT")
MODEL_TIMEOUT = env.text("COURSEAPP_MODEL_TIMEOUT", "30")
MODEL_DAILY_CALLS = env.text("COURSEAPP_MODEL_DAILY_CALLS", "50")

# NAME=URL for each real provider or local server that a learner's traffic may pass through to.
UPSTREAMS = env.items("COURSEAPP_UPSTREAMS")
UPSTREAM_TIMEOUT = env.whole_number("COURSEAPP_UPSTREAM_TIMEOUT", 300)

# Where `fetch-python` gets its files, if not from their makers: a folder, or the URL of a mirror.
PYTHON_SOURCE = env.text("COURSEAPP_PYTHON_SOURCE")

USE_I18N = False
TIME_ZONE = "UTC"

CSRF_FAILURE_VIEW = "courseapp.hosting.errors.csrf_failed"

# In development Django's own logging applies, with exception messages and full URLs.
if not DEBUG:
    LOGGING = {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"private": {"()": "courseapp.hosting.logs.Formatter"}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "private"}},
        "root": {"handlers": ["stderr"], "level": "ERROR"},
        "loggers": {
            "courseapp": {"level": "WARNING"},
            "django": {"handlers": [], "level": "ERROR"},
            "django.security.csrf": {"level": "WARNING"},
        },
    }
