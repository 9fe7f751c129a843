from typing import Any

from django.core.management.commands import check

from courseapp.engine.content.checking import checking_content


class Command(check.Command):
    help = "Check the settings and all content, naming the file and line of each mistake."

    def handle(self, *app_labels: Any, **options: Any) -> None:
        with checking_content():
            super().handle(*app_labels, **options)
