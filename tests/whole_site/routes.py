"""Who may use each route. Every URL here names something of the learner's or the instructor's."""

from dataclasses import dataclass, field
from io import BytesIO
from typing import NamedTuple

from django.contrib.auth.tokens import default_token_generator
from django.urls import URLResolver, get_resolver, reverse
from django.utils.http import urlsafe_base64_encode

from courseapp.learn.quizzes.kinds import Write
from courseapp.practice.runner import runtime
from tests.browser.answering import first_of
from tests.engine.mock.toolbox import CHAT, S, ask, tool
from tests.learn.quizzes import course
from tests.school.accounts.people import PASSWORD
from tests.whole_site.tour import CLASS_WORK, EMAIL, key

_RECORDED = {"path": "/mock/v1/messages", "request": "e30=", "status": 400, "response": "e30="}
OK, SIGN_IN = "ok", "sent to sign in"


class Who(NamedTuple):
    """What each gets. The stranger is signed in, and teaches another class."""

    anonymous: str | int
    learner: str | int
    stranger: str | int
    instructor: str | int


ANYONE = Who(OK, OK, OK, OK)
NOBODY = Who(405, 405, 405, 405)
OWNER = Who(404, OK, 404, 404)
SIGNED_IN = Who(SIGN_IN, OK, OK, OK)
INSTRUCTORS = Who(403, 403, OK, OK)
ITS_INSTRUCTOR = Who(SIGN_IN, 404, 404, OK)
GRADUATES = Who(403, OK, 403, 403)


@dataclass
class Rule:
    arguments: tuple = ()
    get: Who = ANYONE
    post: Who = NOBODY
    # A POST that works, for those who may.
    data: dict = field(default_factory=dict)
    is_json: bool = False
    needs_csrf_token: bool = True
    # Who else, besides its owner, may change something of the learner's or the instructor's.
    trusted: tuple[str, ...] = ()
    # For a route that has no name.
    path: str = ""

    def url(self, name):
        return self.path or reverse(name, args=self.arguments)

    def send(self, browser, url):
        if self.is_json:
            return browser.post(url, self.data, "application/json")
        return browser.post(url, with_files(self.data))


def with_files(data):
    return {name: BytesIO(v) if isinstance(v, bytes) else v for name, v in data.items()}


def form(*arguments, who=ANYONE, **options):
    return Rule(arguments, get=who, post=who, **options)


def action(*arguments, who=ANYONE, **options):
    return Rule(arguments, get=NOBODY, post=who, **options)


def page(*arguments, who=ANYONE):
    return Rule(arguments, get=who)


def model_call(*arguments, **options):
    body = CHAT.encode_request(ask("Hello", [tool("get_stock", "Stock.", sku=S)]))
    return action(*arguments, data=body, is_json=True, needs_csrf_token=False, **options)


def route_names(patterns=None, namespace=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from route_names(pattern.url_patterns, pattern.namespace or namespace)
        else:
            yield f"{namespace}:{pattern.name or pattern.callback.__name__}"


def rules(tour):
    return _course(tour) | _practice(tour) | _traffic(tour) | _accounts(tour) | _classes(tour)


def _course(tour):
    question, checkpoint = first_of(Write)
    answer = course.form({question.id: question.solution()})
    exam, drafted = f"exam.{tour.open_exam.token}", course.exam_answers(tour.open_exam)
    return {
        "course:lesson": page(checkpoint.lesson.slug),
        "course:notes": page(),
        "course:note": page("structured-output"),
        "course:review": page("refund-review"),
        "course:glossary": page(),
        "course:reference": page(),
        "course:search": form(data={"q": "tool_call_id"}, needs_csrf_token=False),
        "progress:home": page(),
        "progress:overview": page(),
        "progress:lesson_score": page("round-trip"),
        "progress:reading": action("round-trip", data={"place": "recap"}),
        "progress:certificate": Rule(post=GRADUATES, data={"name": "A. Lovelace"}),
        "progress:verify": page(tour.certificate.token),
        "quizzes:answer": action(key(checkpoint), data=answer),
        "quizzes:activity": action("round-trip", "predict-first-reply", data={"skip": "1"}),
        "quizzes:draft": action(
            exam,
            who=OWNER,
            data=course.form(drafted) | {"question": course.question(next(iter(drafted))).field},
        ),
        "drills:home": page(),
        "drills:next": page(),
        "drills:drill": form("short", "anthropic", 2, data={"named": "sound"}),
        "quizzes:exam": form(),
        "quizzes:sitting": page(tour.open_exam.token, who=OWNER),
        "quizzes:review": page(),
        "quizzes:review_question": page(tour.missed.field, who=OWNER),
    }


def _practice(tour):
    run, shared = tour.runs["pending"], tour.runs["shared"].share_token
    accept = {"move": "decide", "version": run.version, "review": 0, "decision": "accept"}
    return {
        "playground:home": form(data={"prompt": "Is A7 in stock?"}),
        "playground:scenario": form("round-trip", data={"move": "fork"}),
        "playground:scenario-export": page("round-trip", "run.py"),
        "playground:run": form(run.pk, who=OWNER, data=accept),
        "playground:run-export": page(run.pk, "transcript.json", who=OWNER),
        "playground:share": action(run.pk, who=OWNER),
        "playground:delete": action(run.pk),
        "playground:shared": form(shared, data={"move": "fork"}),
        "playground:shared-export": page(shared, "transcript.json"),
        "inspector:home": form(data={"text": '[{"role": "user", "content": "Hello"}]'}),
        "labs:home": page(),
        "labs:lab": page("round-trip"),
        "labs:live": page("round-trip"),
        "labs:solution": page("round-trip"),
        "labs:download": page("round-trip", "starter.py"),
        "labs:start": action("round-trip"),
        "labs:replace": action("round-trip", data={"token": tour.lab_endpoint.token}),
        # Whoever holds the token may send traffic.
        "labs:api": model_call(tour.lab_endpoint.token, "v1/chat/completions", trusted=Who._fields),
        "runner:lesson": page("round-trip"),
        "runner:python": page(),
        "runner:javascript": page(),
        "runner:modules": page(runtime.own_modules()[0]),
        # These tests fetch no runtime; tests/practice/runner serves one.
        "runner:file": page(runtime.pins().version, "pyodide.mjs", who=Who(404, 404, 404, 404)),
        "runner:code": page(),
        "runner:drafts": form(data={"key": "lab:round-trip:javascript", "source": "1"}),
        "runner:exchanges": action(data=[_RECORDED], is_json=True, needs_csrf_token=False),
        "mock_api:home": Rule(post=Who(404, 404, 404, 404), needs_csrf_token=False),
        "mock_api:models": Rule(needs_csrf_token=False),
        "mock_api:endpoint": model_call(path="/mock/v1/chat/completions"),
    }


def _traffic(tour):
    endpoint = tour.traffic_endpoint
    conversation = endpoint.exchanges.first().conversation
    return {
        "traffic:home": page(),
        "traffic:live": page(),
        "traffic:download": page(),
        "traffic:snippet": page("anthropic", who=OWNER),
        "traffic:test": page(conversation, who=OWNER),
        "traffic:load_script": action(conversation, who=OWNER),
        "traffic:request": page(endpoint.exchanges.first().pk, who=OWNER),
        # This site names no upstream; tests/practice/traffic/test_relay.py has one that does.
        "traffic:via": Rule(
            (endpoint.token, "openai", "v1/chat/completions"),
            get=Who(404, 404, 404, 404),
            post=Who(404, 404, 404, 404),
            needs_csrf_token=False,
        ),
        "traffic:start": action(),
        "traffic:replace": action(data={"token": endpoint.token}),
        "traffic:add_step": action(who=OWNER, data={"kind": "text", "text": "Hello."}),
        "traffic:remove_steps": action(who=OWNER, data={"steps": endpoint.steps.get().pk}),
        "traffic:clear": action(),
        "traffic:api": model_call(endpoint.token, "v1/chat/completions", trusted=Who._fields),
    }


def _accounts(tour):
    account, new = tour.ada.account, "seven paper boats"
    twice = {"new_password1": new, "new_password2": new}
    link = (
        urlsafe_base64_encode(str(account.pk).encode()),
        default_token_generator.make_token(account),
    )
    return {
        "accounts:home": page(),
        "accounts:sign_up": form(data={"username": "Edsger", "email": "", "password": new}),
        "accounts:sign_in": form(data={"username": "Alan", "password": PASSWORD}),
        "accounts:sign_out": action(),
        "accounts:leave": form(),
        "accounts:email": form(
            who=SIGNED_IN, data={"email": "a@example.org", "password": PASSWORD}
        ),
        "accounts:password": form(who=SIGNED_IN, data={"old_password": PASSWORD, **twice}),
        "accounts:forgotten": form(data={"email": EMAIL}),
        "accounts:new_password": form(*link, data=twice),
        "accounts:export": page(),
        "accounts:import": form(data={"file": tour.progress_file}),
        "accounts:reset": Rule(post=SIGNED_IN),
        # The instructor's classes go with their account, and so does the learner's place.
        "accounts:delete": Rule(
            post=SIGNED_IN, data={"password": PASSWORD}, trusted=("instructor",)
        ),
    }


def _classes(tour):
    token, link = tour.classroom.token, tour.classroom.join_token
    reports = ("overview", "roster", "roster_csv", "questions", "questions_csv")
    reports += ("marks", "gradebook_csv", "canvas_csv")
    added = tour.classroom.co_instructors.get().pk
    changes_a_place = {"who": ITS_INSTRUCTOR, "trusted": ("instructor",)}
    return {
        **{f"classes:{name}": page(token, who=ITS_INSTRUCTOR) for name in reports},
        "classes:home": Rule(post=INSTRUCTORS, data={"name": "Autumn"}),
        "classes:join": form(link, data={"name": "Somebody", "work": "mine"}),
        "classes:own_marks": form(token, data={"name": "Somebody", "student_id": "1"}),
        "classes:work": form(token, who=ITS_INSTRUCTOR, data=CLASS_WORK),
        "classes:member": form(
            token,
            tour.membership.pk,
            data={"name": "Ada", "student_id": "7", "extra_days": "2"},
            **changes_a_place,
        ),
        "classes:add_instructor": action(token, who=ITS_INSTRUCTOR, data={"account": "Alan"}),
        "classes:remove_instructor": action(token, added, who=ITS_INSTRUCTOR),
        "classes:leave": action(token),
        "classes:manage": form(token, who=ITS_INSTRUCTOR, data={"name": "Summer"}),
        "classes:replace_link": action(token, who=ITS_INSTRUCTOR, data={"old": link}),
        "classes:remove": form(token, tour.membership.pk, **changes_a_place),
        "classes:delete": form(token, **changes_a_place),
    }
