"""Uses every part of the product through its own pages, so that every kind of row is stored."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from io import BytesIO

from django.db import transaction
from django.test import Client, override_settings

from courseapp.engine.providers import DIALECTS
from courseapp.learn.quizzes.kinds import KINDS, Write
from courseapp.web.learners.identity import COOKIE
from tests.browser.answering import first_of, wrong_answer
from tests.learn.quizzes import course
from tests.practice.labs.programs import Program, round_trip
from tests.practice.playground.browsing import change_settings, editor, events, move, start
from tests.school.accounts.people import sign_in, sign_up, who
from tests.school.classes.cohort import become_instructor, join, make_class

# Only the learner may ever see text that holds this word.
PRIVATE = "marmalade"
EMAIL = f"{PRIVATE}@example.org"
DRAFT = f"An unsent {PRIVATE} answer, café 李"
OWN_TOOL = {
    "tool5-name": "get_tide",
    "tool5-description": "Time of high tide in a city",
}
CLASS_WORK = {
    "counted": ["lesson:round-trip", "lab:round-trip", "exam"],
    "due-round-trip": "2026-01-31",
    "time_zone": "Europe/Paris",
    "late_cap": "50",
}


class Tour:
    """Ada takes the course, in Grace's class. Alan teaches another. One guest has no account."""

    def __init__(self):
        self.anonymous, self.learner, self.guest = Client(), Client(), Client()
        # Exam questions are drawn by the cookie, and a fuzzing run must be repeatable.
        self.learner.cookies[COOKIE], self.guest.cookies[COOKIE] = "a" * 43, "g" * 43
        self.instructor = become_instructor(Client(), "Grace")
        self.stranger = become_instructor(Client(), "Alan")
        self._take_the_course()
        sign_up(self.learner, "Ada", EMAIL)
        self._use_the_playground()
        self._do_a_lab()
        self._watch_traffic()
        self.progress_file = self.learner.get("/account/export/").content
        self._import_and_draft()
        self._form_classes()
        self._call_the_mock()
        self.ada = who(self.learner)
        self.certificate = self.ada.certificates.get()
        self.lab_endpoint = self.ada.lab_endpoints.get()
        self.membership = self.ada.memberships.get()

    def _take_the_course(self):
        browser = self.learner
        browser.post("/progress/lessons/round-trip/reading/", {"place": "recap", "finished": ""})
        browser.post("/lessons/round-trip/try/predict-twenty-requests/", {"skip": "1"})
        run = {"output": "90 units", "path": "/mock/v1/responses", "body": "90", "ended": "well"}
        browser.post("/lessons/round-trip/try/lie-to-the-model/", run)
        for kind in KINDS.values():
            self.missed, checkpoint = first_of(kind)
            course.submit(browser, key(checkpoint), {self.missed.id: wrong_answer(self.missed)})
        course.pass_lessons(browser)
        review = f"review.{self.missed.field}"
        course.submit(browser, review, {self.missed.id: wrong_answer(self.missed)})
        browser.post("/drills/short/anthropic/1/", {"named": "sound"})
        self.exam = course.start_exam(browser)
        answers = course.exam_answers(self.exam)
        last = course.question(list(answers)[-1])
        course.submit(browser, f"exam.{self.exam.token}", answers | {last.id: wrong_answer(last)})
        browser.post("/progress/certificate/", {"name": "Ada Lovelace 李"})
        self.open_exam = course.start_exam(browser)
        course.save_draft(
            browser, f"exam.{self.open_exam.token}", course.exam_answers(self.open_exam)
        )

    def _use_the_playground(self):
        browser = self.learner

        def run(prompt="Are A7 and B2 in stock?", **settings):
            return start(browser, f"{prompt} ({PRIVATE})", **settings)

        self.runs = runs = {
            "plain": run(stream="on", model="mock-reasoning"),
            "own tool": run("When is high tide in Falmouth?", **OWN_TOOL),
            "paused": run(stepping=""),
            "cut off": run(model="mock-truncated"),
            "pending": run("Refund 18 on order 1043."),
            "decided": run("Refund orders 1042 and 1043."),
            "tampered": run(),
            "edited": run(),
            "retried": run(model="mock-stream-error", stream="on"),
            "writing": run(manual="on"),
            "written": run(manual="on"),
            "shared": start(browser, "Is C9 in stock? For anyone to read."),
        }
        # The private word is left over, so the mock only proposes a refund.
        for name in ("pending", "decided"):
            move(browser, runs[name], "reply", request=1, proposed="")
        edit = '{"order_id": "1042", "amount": 5}'
        move(browser, runs["decided"], "decide", review=0, decision="edit", text=edit)
        move(browser, runs["decided"], "decide", review=0, decision="reject", text="Too late.")
        move(browser, runs["tampered"], "tamper", tamper="drop-result")
        body = editor(browser, runs["edited"].get_absolute_url())
        move(browser, runs["edited"], "edit", text=json.dumps(body | {"temperature": 0}))
        move(browser, runs["written"], "write", text=_results_for(runs["written"]))
        with _broken_model():
            runs["failed"] = run(model="real")
        browser.post(f"{runs['shared'].get_absolute_url()}share/")
        for stored in runs.values():
            stored.refresh_from_db()
        change_settings(browser, "/playground/scenarios/fix-the-cut-off/", max_tokens="500")

    def _do_a_lab(self):
        self.learner.post("/labs/round-trip/start/")
        self.learner.post("/runner/drafts/", {"key": "lab:round-trip:python", "source": DRAFT})
        base = f"/labs/api/{who(self.learner).lab_endpoints.get().token}"

        def post(url, body):
            return Client().post(url, body, "application/json").content

        round_trip(Program(base, DIALECTS["anthropic"], post=post))

    def _watch_traffic(self):
        self.learner.post("/traffic/start/")
        self.traffic_endpoint = who(self.learner).traffic_endpoints.get()
        body = {"model": "mock", "messages": [{"role": "user", "content": f"Any {PRIVATE}?"}]}
        url = f"/traffic/api/{self.traffic_endpoint.token}/v1/chat/completions"
        Client().post(url, body, "application/json")
        self.learner.post("/traffic/script/", {"kind": "text", "text": "A queued reply."})

    def _import_and_draft(self):
        self.guest.post("/account/import/", {"file": BytesIO(self.progress_file)})
        question, self.drafted = first_of(Write)
        course.save_draft(self.guest, key(self.drafted), {question.id: DRAFT})

    def _form_classes(self):
        self.classroom = make_class(self.instructor, "Printemps 春")
        join(self.learner, self.classroom, "Ada L.", student_id="007")
        join(self.guest, self.classroom, "Zoë Guest")
        join(self.stranger, make_class(self.stranger, "Alan's class"), "Alan")
        question, checkpoint = first_of(Write)
        course.submit(self.stranger, key(checkpoint), {question.id: wrong_answer(question)})
        course.sit_exam(self.stranger)
        self.stranger.post("/account/reset/")
        base = self.classroom.get_absolute_url()
        self.instructor.post(f"{base}work/", CLASS_WORK)
        sign_up(Client(), "Barbara")
        self.instructor.post(f"{base}instructors/", {"account": "Barbara"})

    def _call_the_mock(self):
        body = {"model": "mock", "input": "Remember the number 1729."}
        # Requests are only counted on a public site.
        with override_settings(PUBLIC_URL="http://testserver"):
            reply = Client().post("/mock/v1/responses", body, "application/json")
        self.response_id = reply.json()["id"]
        sign_in(Client(), "Alan", "a mistyped password")


def key(checkpoint):
    return f"lesson.{checkpoint.lesson.slug}.{checkpoint.id}"


@contextmanager
def borrowed(browser, **options):
    """A copy of a browser. Whatever it does to the database is undone."""
    copy = Client(**options)
    copy.cookies.load({name: cookie.value for name, cookie in browser.cookies.items()})
    with transaction.atomic():
        yield copy
        transaction.set_rollback(True)


def _results_for(run):
    reply = next(event.reply for event in events(run) if event.kind == "reply")
    results = [
        {"role": "tool", "tool_call_id": call.id, "content": '{"units": 3}'}
        for call in reply.message.calls
    ]
    return json.dumps(results)


class _NotAModel(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"not JSON")

    def log_message(self, *args):
        pass


@contextmanager
def _broken_model():
    with HTTPServer(("127.0.0.1", 0), _NotAModel) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        try:
            with override_settings(MODEL_URL=url, MODEL_NAME="tiny", MODEL_KEY="dummy"):
                yield
        finally:
            server.shutdown()
