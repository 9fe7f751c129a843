"""The site's own settings, with the bare views that it is compared with."""

from courseapp.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.bare_views"
