"""Stores today's database and progress file under releases/, for every later release to open."""

import json
import sys
from pathlib import Path

from django.conf import global_settings
from django.core.management import call_command
from django.db import connection
from django.test import override_settings
from django.test.utils import setup_test_environment
from django.urls import reverse

from courseapp.web.learners.identity import COOKIE
from tests.school.accounts.people import PASSWORD
from tests.whole_site.tour import DRAFT, EMAIL, Tour

RELEASES = Path(__file__).parent / "releases"


def main():
    if len(sys.argv) != 2 or connection.vendor != "sqlite":
        sys.exit("Usage: scripts/freeze-release VERSION, with DATABASE_URL unset")
    folder = RELEASES / sys.argv[1]
    if folder.exists():
        sys.exit(f"{folder} exists. What a release stored is never changed.")
    setup_test_environment()
    call_command("migrate", verbosity=0)
    # Passwords as a real site stores them, not with the suite's fast hasher.
    with override_settings(PASSWORD_HASHERS=global_settings.PASSWORD_HASHERS):
        tour = Tour()
    files = {
        "progress.json": tour.progress_file.decode(),
        "expected.json": json.dumps(_expected(tour), indent=1) + "\n",
        "database.sql": "\n".join(connection.connection.iterdump()) + "\n",
    }
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")
    print(f"Wrote {folder}")


def _expected(tour):
    """Addresses that people have kept, and their own words and figures that each must show."""
    runs, classroom = tour.runs, tour.classroom
    exports = (f"{run.get_absolute_url()}export/transcript.json" for run in runs.values())
    return {
        "password": PASSWORD,
        "guest_cookie": tour.guest.cookies[COOKIE].value,
        "pages": {
            "anonymous": {
                tour.certificate.get_absolute_url(): [tour.certificate.name],
                reverse("playground:shared", args=[runs["shared"].share_token]): ["27 units"],
                reverse("classes:join", args=[classroom.join_token]): [classroom.name, "Grace"],
            },
            "guest": {tour.drafted.lesson.url: [DRAFT], "/classes/": ["Zoë Guest"]},
            "Ada": {
                "/account/": [EMAIL],
                "/progress/": ["11 of 12"],
                "/review/": [tour.missed.field],
                f"/exam/{tour.exam.token}/": ["11 of 12"],
                f"/exam/{tour.open_exam.token}/": [" checked"],
                "/labs/round-trip/": [tour.lab_endpoint.token, "get_stock"],
                "/traffic/": [tour.traffic_endpoint.token, "Any marmalade?", "A queued reply."],
                **{run.get_absolute_url(): [run.title] for run in runs.values()},
            },
            "Grace": {
                reverse("classes:roster", args=[classroom.token]): ["Ada L.", "Zoë Guest", "11/12"]
            },
        },
        "transcripts": {url: tour.learner.get(url).json()["messages"] for url in exports},
        "pending_review": runs["pending"].get_absolute_url(),
        "response_id": tour.response_id,
    }
