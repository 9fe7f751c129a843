"""The fuzzer's targets. Each sends one damaged input, then opens the pages that would show it."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from functools import cache
from urllib.parse import quote, urlencode

from courseapp.engine.inspection.examples import EXAMPLES, example_text
from courseapp.engine.inspection.reading import as_text
from courseapp.engine.mock.serving.behaviours import MODELS
from courseapp.engine.mock.serving.failures import BROKEN_STREAMS
from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime.history import exchanges
from courseapp.engine.runtime.scenarios import play
from courseapp.learn.course.lessons import load_lessons
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.practice.labs.content import load_labs
from tests.engine.inspection.test_reading import FORMS
from tests.practice.labs.programs import PROGRAMS, Program
from tests.whole_site.forms import Form, forms_in
from tests.whole_site.mutating import as_bytes, mutate_json, mutate_text
from tests.whole_site.routes import NOBODY, OK, rules, with_files
from tests.whole_site.tour import borrowed

SCENARIOS = (
    "parallel-calls",
    "strict-tool",
    "streamed-call",
    "reasoning-echo",
    "forced-choice",
    "bad-arguments",
    "own-tool",
)
QUERY = {
    "dialect": "gemini",
    "tab": "share",
    "step": "2",
    "request": "1",
    "edit": "",
    "next": "/progress/",
    "example": "curl",
    "order": "progress",
    "lesson": "round-trip",
    "seen": "1",
    "q": "tool",
}
# The others answer with a provider's 5xx on purpose, which could hide one of ours.
MODELS_WITHOUT_5XX = [
    name
    for name in MODELS
    if name.removeprefix("mock-") not in ("overloaded", "server-error", *BROKEN_STREAMS)
]
HTMX = {"HX-Request": "true", "HX-Target": "bench"}


class _SpoiledError(Exception):
    """The lab's program has sent its damaged request, and need go no further."""


class Targets:
    """Each method takes dice and returns the response to its damaged input."""

    def __init__(self, tour):
        self.tour, self.rules = tour, rules(tour)
        # What has been sent in the current case, for the report of a failure.
        self.sent = []
        self.forms = self._find_forms()

    def mock_api(self, dice):
        dialect, request = self._valid_request(dice)
        path = dialect.url_path(request.model, stream=request.stream)
        if dice.random() < 0.05:
            path = quote(as_bytes(mutate_text(path, dice)[:2000]))
        body = dialect.encode_request(request)
        if dialect.id == "openai-responses" and dice.random() < 0.3:
            body["previous_response_id"] = self.tour.response_id
        with borrowed(self.tour.anonymous) as browser:
            return self._call(browser, f"/mock/{path.removeprefix('/')}", _damaged(body, dice))

    def lab_api(self, dice):
        """A correct program, one of whose requests is damaged."""
        slug, dialect = dice.choice(list(load_labs())), dice.choice(list(DIALECTS.values()))
        intact, responses = dice.choice((0, 1, 1, 2, 3)), []

        def post(url, body):
            spoil = len(responses) == intact
            text = _damaged(body, dice) if spoil else json.dumps(body)
            responses.append(self._call(browser, url, text))
            if spoil or responses[-1].status_code != 200:
                raise _SpoiledError
            return responses[-1].content

        with borrowed(self.tour.learner) as browser:
            browser.post(f"/labs/{slug}/start/")
            token = self.tour.ada.lab_endpoints.get(lab=slug).token
            with suppress(_SpoiledError):
                PROGRAMS[slug](Program(f"/labs/api/{token}", dialect, post=post))
            browser.get(f"/labs/{slug}/live/")
        return responses[-1]

    def inspector(self, dice):
        dialect, request = self._valid_request(dice)
        body, write = dialect.encode_request(request), dice.choice(list(FORMS.values()))
        how = dice.random()
        if how < 0.1:
            text = mutate_text(example_text(dice.choice(list(EXAMPLES))), dice)
        elif how < 0.5:
            pasted = write(body)
            text = mutate_text(pasted if isinstance(pasted, str) else as_text(pasted), dice)
        else:
            write = dice.choice((json.dumps, repr, FORMS["curl"], FORMS["encoded twice"]))
            text = write(mutate_json(body, dice))
        self.sent.append(text)
        data = {dice.choice(("text", "text", "file")): text, "to": dice.choice(["", *DIALECTS])}
        data["dialect"] = dice.choice(("", "", dialect.id, dice.choice(list(DIALECTS))))
        with borrowed(self.tour.anonymous) as browser:
            return _post(browser, "/inspector/", list(data.items()), HTMX)

    def form(self, dice):
        """Any form, and then perhaps one on the page that it leads to."""
        weights = [8 if name == "playground:run" else 1 for name in self.forms]
        [name] = dice.choices(list(self.forms), weights)
        person, form = dice.choice(self.forms[name])
        with borrowed(person) as browser:
            browser.cookies["dialect"] = dice.choice(["openai-chat"] * 5 + list(DIALECTS))
            first = response = self._submit(browser, form, dice)
            onward = [form for form in forms_in(response) if form.method == "post"]
            if onward and dice.random() < 0.3:
                response = self._submit(browser, dice.choice(onward), dice)
            self._look_around(browser, name, response.request["PATH_INFO"], dice)
        return first

    def address(self, dice):
        """A page, with its path, query or cookies damaged."""
        name, rule = dice.choice([entry for entry in self.rules.items() if entry[1].get != NOBODY])
        parts = rule.url(name).split("/")
        if dice.random() < 0.4:
            at = dice.randrange(1, len(parts))
            parts[at] = quote(as_bytes(mutate_text(parts[at], dice)[:6000]), safe="")
        query = {key: as_bytes(mutate_text(QUERY[key], dice)) for key in dice.sample([*QUERY], 4)}
        url = f"/{'/'.join(parts).lstrip('/')}?{urlencode(query)}"
        self.sent.append(url)
        with borrowed(self._person_for(rule.get)) as browser:
            if dice.random() < 0.2:
                cookie = dice.choice(("dialect", "theme", "learner", "messages", "course_session"))
                browser.cookies[cookie] = quote(as_bytes(mutate_text("gemini", dice)))
            return browser.get(url)

    def _person_for(self, who):
        return self.tour.learner if who.learner == OK else self.tour.instructor

    def _find_forms(self):
        """By route: those on every page, and each rule's own POST, which a script may send."""
        tour, found = self.tour, defaultdict(list)
        pages = [(tour.guest, lesson.url) for lesson in load_lessons()]
        for run in tour.runs.values():
            url = run.get_absolute_url()
            pages += [(tour.learner, url + query) for query in ("", "?edit", "?tab=settings")]
        for name, rule in self.rules.items():
            if rule.get != NOBODY:
                pages.append((self._person_for(rule.get), rule.url(name)))
            if rule.post != NOBODY and not rule.is_json:
                controls = [(key, [_text(value)]) for key, value in rule.data.items()]
                person = tour.anonymous if "sign_up" in name else self._person_for(rule.post)
                found[name].append((person, Form("post", rule.url(name), controls)))
        for person, url in pages:
            # Not a copy, as the link that resets a password leaves its token in the session.
            for form in forms_in(person.get(url, follow=True)):
                found[form.route].append((person, form))
        return found

    def _submit(self, browser, form, dice):
        button = dice.choice(form.buttons or [{}])
        rule = self.rules[form.route]
        usual = {"prompt": "Is B2 in stock?"} | _solutions() | rule.data
        pairs = [
            (name, dice.choice(values) if dice.random() < 0.15 else values[0])
            for name, values in form.controls
        ]
        pairs = [(name, value or _text(usual.get(name, ""))) for name, value in pairs]
        pairs += [(name, value) for name, value, on in form.boxes if on != (dice.random() < 0.15)]
        pairs += [(button["name"], button.get("value", ""))] if "name" in button else []
        # Long values are mostly JSON, where there is the most to get wrong.
        for _ in range(dice.choice((1, 1, 2)) if pairs else 0):
            [at] = dice.choices(range(len(pairs)), [1 + min(len(v), 200) for _, v in pairs])
            pairs[at] = pairs[at][0], mutate_text(pairs[at][1], dice)
        if pairs and dice.random() < 0.1:
            del pairs[dice.randrange(len(pairs))]
        url = button.get("formaction", form.url).partition("#")[0]
        self.sent.append((url, pairs))
        if form.method == "get":
            return browser.get(f"{url}?{_encoded(pairs)}")
        return _post(browser, url, pairs, HTMX if dice.random() < 0.3 else {})

    def _look_around(self, browser, name, path, dice):
        if path.startswith("/playground/runs/"):
            dialect = dice.choice(list(DIALECTS))
            for tab in ("run", dice.choice(("settings", "share"))):
                browser.get(path, {"dialect": dialect, "tab": tab, "step": dice.randrange(12)})
        elif name.startswith(("accounts:import", "quizzes", "classes")):
            for url in ("/progress/", "/review/", "/exam/", "/account/export/"):
                browser.get(url)
            self.tour.instructor.get(f"/classes/{self.tour.classroom.token}/roster.csv")

    def _valid_request(self, dice):
        dialect = dice.choice(list(DIALECTS.values()))
        events = play(dice.choice(SCENARIOS), dialect)
        request = dice.choice(exchanges(events, dialect)).request
        model = dice.choice(["mock"] * len(MODELS_WITHOUT_5XX) + MODELS_WITHOUT_5XX)
        return dialect, replace(request, model=model, stream=dice.random() < 0.3)

    def _call(self, browser, url, text):
        self.sent.append((url, text))
        response = browser.generic("POST", url, as_bytes(text), "application/json")
        response.getvalue()
        return response


def _damaged(body, dice):
    return mutate_text(json.dumps(body), dice)


def _encoded(pairs):
    return urlencode([(name, as_bytes(value)) for name, value in pairs])


def _post(browser, url, pairs, headers):
    if dict(pairs).get("file"):
        data = {name: as_bytes(v) if name == "file" else ascii(v)[1:-1] for name, v in pairs}
        return browser.post(url, with_files(data), headers=headers, follow=True)
    kind = "application/x-www-form-urlencoded"
    return browser.post(url, _encoded(pairs), kind, headers=headers, follow=True)


def _text(value):
    if isinstance(value, list):
        return value[0] if value else ""
    return value.decode() if isinstance(value, bytes) else str(value)


@cache
def _solutions():
    return {
        question.field: question.posted(question.solution())
        for question in catalogue().questions.values()
    }
