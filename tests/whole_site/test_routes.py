from django.db import connection
from django.test.utils import CaptureQueriesContext

from courseapp.practice.labs.models import LabRequest
from courseapp.practice.playground.models import RunEvent
from courseapp.practice.traffic import models as traffic
from courseapp.school.accounts.models import Account
from courseapp.school.accounts.ownership import RULES, rows_of
from tests.whole_site.routes import OK, SIGN_IN, Who, route_names, rules
from tests.whole_site.tour import PRIVATE, borrowed

WRITES = ("INSERT", "UPDATE", "DELETE")


def outcome(response):
    if response.get("Location", "").startswith("/account/sign-in/"):
        return SIGN_IN
    return OK if response.status_code < 400 else response.status_code


def belongings(learner):
    sets = [
        *(rows_of(learner, model) for model in RULES),
        RunEvent.objects.filter(run__learner=learner),
        LabRequest.objects.filter(endpoint__learner=learner),
        traffic.JournalEntry.objects.filter(endpoint__learner=learner),
        traffic.ScriptStep.objects.filter(endpoint__learner=learner),
        Account.objects.filter(learner=learner),
    ]
    return [list(rows.order_by("pk").values_list()) for rows in sets]


def faults_at(tour, name, rule, person, before):
    url, browser = rule.url(name), getattr(tour, person)
    with borrowed(browser) as copy:
        with CaptureQueriesContext(connection) as queries:
            responses = {"get": copy.get(url)}
        if any(q["sql"].startswith(WRITES) and "django_session" not in q["sql"] for q in queries):
            yield "a GET wrote to the database"
        responses["post"] = rule.send(copy, url)
        for owner, (learner, rows) in before.items():
            may_change = person in (owner, *rule.trusted)
            if not may_change and belongings(learner) != rows:
                yield f"changed something of the {owner}'s"
    for method, response in responses.items():
        if outcome(response) != (expected := getattr(getattr(rule, method), person)):
            yield f"{method} gave {outcome(response)}, and the rule says {expected}"
        secrets = (PRIVATE, tour.lab_endpoint.token, tour.traffic_endpoint.token)
        if person != "learner" and any(
            secret.encode() in response.getvalue() for secret in secrets
        ):
            yield f"{method} showed something private"


def test_every_route_keeps_to_a_stated_rule(tour):
    stated = rules(tour)
    assert set(route_names()) == set(stated), "State each route's rule in routes.py."
    owners = {"learner": tour.ada, "instructor": tour.classroom.learner}
    before = {owner: (learner, belongings(learner)) for owner, learner in owners.items()}

    faults = [
        f"{name}, {person}: {fault}"
        for name, rule in stated.items()
        for person in Who._fields
        for fault in faults_at(tour, name, rule, person, before)
    ]

    assert not faults, "\n".join(faults)


def test_a_post_without_the_csrf_token_is_refused_unless_the_rule_exempts_it(tour):
    refused, expected = set(), set()
    for name, rule in rules(tour).items():
        with borrowed(tour.learner, enforce_csrf_checks=True) as browser:
            refused |= {name} if rule.send(browser, rule.url(name)).status_code == 403 else set()
        expected |= {name} if rule.needs_csrf_token else set()

    assert refused == expected
