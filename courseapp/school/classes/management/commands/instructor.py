from argparse import ArgumentParser
from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import ObjectDoesNotExist
from django.core.management.base import BaseCommand, CommandError
from django.db import connection

from courseapp.school.classes.models import CoInstructor


class Command(BaseCommand):
    help = "Let an account make classes, at /classes/."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the account's name or e-mail address")
        parser.add_argument(
            "--revoke", action="store_true", help="take it back; their classes are kept, unseen"
        )

    def handle(self, *args: Any, name: str, revoke: bool, **options: Any) -> None:
        accounts = get_user_model()
        missing = CommandError(
            f"No account is called {name!r}. Make it at /account/sign-up/, and run this with the "
            "same COURSEAPP_DATA_DIR or DATABASE_URL as the site."
        )
        if accounts._meta.db_table not in connection.introspection.table_names():
            raise missing
        try:
            account = accounts.objects.get_by_natural_key(name)
        except (ObjectDoesNotExist, UnicodeError):
            raise missing from None
        account.is_staff = not revoke
        account.save(update_fields=["is_staff"])
        if revoke:
            CoInstructor.objects.filter(learner__account=account).delete()
        outcome = "is not an instructor" if revoke else "can now make classes at /classes/"
        self.stdout.write(f"{account.username} {outcome}.")
