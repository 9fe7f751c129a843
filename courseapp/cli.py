"""The `courseapp` command, which is also `python manage.py`."""

import os
import sys


def main() -> None:
    if sys.argv[1:2] == ["inspect"]:
        # It needs no settings, database or data folder, so it does not wait for Django.
        from courseapp.engine.inspection import command

        sys.exit(command.main(sys.argv[2:]))
    _run_django_command()


def _run_django_command() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "courseapp.settings")
    if sys.argv[1:2] == ["runserver"]:
        os.environ.setdefault("COURSEAPP_DEBUG", "1")

    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    try:
        # Left to itself, Django reports settings that fail to load as "Unknown command".
        _ = settings.INSTALLED_APPS
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    execute_from_command_line(sys.argv)
