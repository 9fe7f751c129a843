"""Using the playground through Django's test client, as a browser without JavaScript would."""

import json
import re
from html.parser import HTMLParser

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime.state import state_of
from courseapp.practice.playground.models import Run


class _Fields(HTMLParser):
    """What a browser would submit for the fields of a page, left as they are."""

    def __init__(self, html):
        super().__init__()
        self.values, self._select, self._textarea = {}, None, None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "input" and (attrs.get("type") != "checkbox" or "checked" in attrs):
            self.values[attrs.get("name", "")] = attrs.get(
                "value", "on" if "checked" in attrs else ""
            )
        elif tag == "select":
            self._select = attrs["name"]
        elif tag == "option" and ("selected" in attrs or self._select not in self.values):
            self.values[self._select] = attrs["value"]
        elif tag == "textarea":
            self._textarea = attrs["name"]

    def handle_data(self, data):
        if self._textarea:
            self.values[self._textarea] = re.sub(r"\r?\n", "\r\n", data.removeprefix("\n"))
            self._textarea = None


def fields(response):
    return _Fields(response.text).values


def start(client, prompt, **settings):
    form = fields(client.get("/playground/")) | {"prompt": prompt} | settings
    return run_at(client.post("/playground/", {k: v for k, v in form.items() if v is not None}))


def run_at(response):
    assert response.status_code == 302, response.context and response.context["error"]
    return Run.objects.get(pk=response.url.split("/")[-2])


def move(client, run, name, **data):
    version = Run.objects.get(pk=run.pk).version
    return client.post(run.get_absolute_url(), {"move": name, "version": version, **data})


def change_settings(client, url, name="again", **changes):
    form = fields(client.get(url, {"tab": "settings"})) | {"move": name} | changes
    return client.post(url, {key: value for key, value in form.items() if value is not None})


def editor(client, url):
    return json.loads(fields(client.get(url, {"edit": ""}))["text"])


def events(run):
    return [ev.load(row.data) for row in run.events.order_by("position")]


def phase(run):
    return state_of(events(run)).phase
