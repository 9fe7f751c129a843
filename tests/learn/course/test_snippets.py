import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from courseapp.engine.providers import DIALECTS
from courseapp.learn.course.blocks import Code, walk
from courseapp.learn.course.lessons import find_lesson, load_texts
from courseapp.learn.course.markup import plain_text
from tests.learn.course.snippets import code_in


def fenced(*sources, options=""):
    return "\n".join(f"```python {options}\n{source}\n```" for source in sources)


def test_a_snippet_that_cannot_run_says_why_and_so_does_one_that_builds_on_it(course, learner):
    body = fenced("import langgraph as graphs", "print(graphs)", "print(1)")
    course.lesson(f"{body}\n" + fenced("print(2)", options='terminal="It reads your HOME."'))
    page = learner.get("/lessons/kettles/").text
    assert page.count("data-snippet=") == 1
    assert [plain_text(note) for note in re.findall(r"in a terminal.</b>(.*?)</span>", page)] == [
        "It imports langgraph, which the browser’s Python does not have.",
        "It builds on an earlier snippet that cannot run in a browser.",
        "It reads your HOME.",
    ]


def test_a_snippet_from_files_follows_the_dialect_and_keeps_its_edits_apart(course, learner):
    folder = course.lesson(fenced("", options="from=boil#pour") + "\n" + fenced("print(0)")).parent
    for dialect in DIALECTS:
        course.write(f"{folder.name}/boil/{dialect}.py", f"# %% fill\n1\n# %% pour\n'in {dialect}'")
    pages = {
        dialect: learner.get(f"/lessons/kettles/?dialect={dialect}").text for dialect in DIALECTS
    }
    keys = [re.findall(r'data-snippet="(\w+)"', page) for page in pages.values()]
    assert all(f"in {dialect}" in page for dialect, page in pages.items())
    assert [len(set(versions)) for versions in zip(*keys, strict=True)] == [len(DIALECTS), 1]


@pytest.mark.parametrize(
    ("body", "part", "message"),
    [
        (fenced("", options="from=boil#pour"), "# %% fill\n1", "has no line '# %% pour'"),
        (fenced("", options="from=boil#pour"), "# %% pour\n(", "is not Python"),
        (fenced("1", options="from=boil#pour"), "# %% pour\n1", "is left empty"),
        (fenced("1", options="form=boil"), "", "'from'"),
        ("```json terminal=no\n1\n```", "", "there is no option 'terminal'"),
        ("::: experiment\n:::", "", "says what to change"),
    ],
)
def test_a_mistake_in_a_snippets_options_names_its_line(course, body, part, message):
    course.lesson(body)
    for dialect in DIALECTS:
        course.write(f"01-kettles/boil/{dialect}.py", part)
    file, line, said = course.problems()[0]
    assert (file, line) == ("lesson.md", 8)
    assert message in said


def test_a_dialect_without_a_file_is_shown_another_and_reported(course, learner):
    course.lesson(fenced("", options="from=boil#pour"))
    course.write("01-kettles/boil/anthropic.py", "# %% pour\n1")
    assert "Python, in Anthropic" in learner.get("/lessons/kettles/?dialect=gemini").text
    assert ("lesson.md", 8, "its folder has no gemini.py") in course.problems()


def test_a_part_follows_the_dialect_and_a_snippet_about_one_provider_says_so(course, learner):
    course.lesson(
        fenced("# %% pour\npour()") + "\n" + fenced("1", options="dialect=bedrock fold=More")
    )
    course.write("dialects/common.py", "")
    for dialect in DIALECTS:
        course.write(f"dialects/{dialect}.py", f"# %% pour\ndef pour(): return 'in {dialect}'")
    page = plain_text(learner.get("/lessons/kettles/?dialect=gemini").text)
    assert "def pour(): return 'in gemini' pour()" in page
    assert f"Python, in {DIALECTS['gemini'].label}" in page
    assert re.search(f"More ?Python, for {DIALECTS['bedrock'].label} only", page)


def test_a_snippet_that_names_a_providers_path_follows_the_dialect_or_is_labelled():
    for text in load_texts():
        for block in walk(text.blocks):
            if isinstance(block, Code) and re.search(r"/v1|/converse", block.source):
                assert block.by_dialect or block.title or block.language != "python", block


@pytest.mark.parametrize(
    ("first", "requests"),
    [(408, 2), (409, 2), (429, 2), (500, 2), (529, 2), ("cut", 2), ("silent", 2), (400, 1)],
)
def test_lesson_5s_request_is_sent_again_only_if_that_can_help(first, requests):
    seen = []

    class Provider(BaseHTTPRequestHandler):
        def do_POST(self):
            seen.append(self.rfile.read(int(self.headers["Content-Length"])))
            trouble = first if len(seen) == 1 else 200
            if trouble != "silent":
                self.send_response(200 if trouble == "cut" else trouble)
                self.send_header("Content-Length", "2")
                self.end_headers()
                self.wfile.write(b"{" if trouble == "cut" else b"{}")

        def log_message(self, *arguments):
            pass

    code = code_in(find_lesson("the-loop-in-production").blocks, "openai-chat")
    names = {"run": lambda *arguments: "", "QUESTION": None}
    for block in code:
        if "def post(" in block.source:
            exec(block.source, names)
    with HTTPServer(("127.0.0.1", 0), Provider) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        names["BASE_URL"] = f"http://127.0.0.1:{server.server_port}"
        names["time"] = SimpleNamespace(sleep=lambda seconds: None)
        try:
            outcome = names["post"]("/", {"model": "mock"})
        except names["Refused"] as error:
            outcome = str(error)
        finally:
            server.shutdown()
    assert seen == [b'{"model": "mock"}'] * requests
    assert outcome == ("HTTP 400: {}" if first == 400 else {})
