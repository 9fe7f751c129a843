from django.contrib.staticfiles.management.commands import runserver

from courseapp.hosting.setup import prepare


class Command(runserver.Command):
    help = "Migrate, then serve for development: debug pages, and edits show on reload."

    def check_migrations(self) -> None:
        prepare()
