"""The forms on a page, and what a browser would send for each."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urldefrag, urljoin, urlsplit

from django.urls import resolve


@dataclass
class Form:
    method: str
    url: str
    # Each control's name and the values that it offers, the one showing first.
    controls: list[tuple[str, list[str]]] = field(default_factory=list)
    # Radio buttons and checkboxes: name, value, and whether it is ticked.
    boxes: list[tuple[str, str, bool]] = field(default_factory=list)
    buttons: list[dict[str, str]] = field(default_factory=list)

    @property
    def route(self):
        return resolve(urlsplit(self.url).path).view_name


class _Parser(HTMLParser):
    def __init__(self, url):
        super().__init__()
        self.url, self.forms, self.inside, self.in_textarea = url, [], False, False

    def handle_starttag(self, tag, attrs):
        attrs = {name: value or "" for name, value in attrs}
        if tag == "form":
            url = urldefrag(urljoin(self.url, attrs.get("action", ""))).url
            self.forms.append(Form(attrs.get("method", "get"), url))
            self.inside = True
        elif self.inside or ("form" in attrs and self.forms):
            self._control(self.forms[-1], tag, attrs)

    def _control(self, form, tag, attrs):
        name, value = attrs.get("name"), attrs.get("value", "")
        if tag == "button" and attrs.get("type") != "button":
            form.buttons.append(attrs)
        elif tag == "option":
            values = form.controls[-1][1]
            values.insert(0 if "selected" in attrs else len(values), value)
        elif name and attrs.get("type") in ("radio", "checkbox"):
            form.boxes.append((name, value or "on", "checked" in attrs))
        elif name and name != "csrfmiddlewaretoken" and tag in ("input", "select", "textarea"):
            form.controls.append((name, [] if tag == "select" else [value]))
            self.in_textarea = tag == "textarea"

    def handle_data(self, data):
        if self.in_textarea:
            self.forms[-1].controls[-1][1][0] += data.removeprefix("\n")

    def handle_endtag(self, tag):
        self.in_textarea = False
        self.inside &= tag != "form"


def forms_in(response):
    parser = _Parser(response.request["PATH_INFO"])
    if response.get("Content-Type", "").startswith("text/html"):
        parser.feed(response.text)
    return parser.forms
