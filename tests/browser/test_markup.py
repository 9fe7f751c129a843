"""Script and markup typed into every field stay text, wherever they are shown again."""

import json
import re
from urllib.parse import quote, urlencode

import pytest
from playwright.sync_api import expect

from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.kinds import Number, Write
from tests.browser.answering import check, enter, first_of
from tests.learn.quizzes.course import form
from tests.live import courseapp
from tests.school.accounts.people import PASSWORD

# It leaves an attribute, a textarea, a title and a script, then makes an element that runs code.
MARKUP = "'\"></textarea></title></script><img class=pwn src=x onerror=pwn()>"
WATCH = """
window.pwn = () => reportMarkup("script ran at " + location.href);
new MutationObserver(() => {
  if (document.querySelector(".pwn")) reportMarkup("element made at " + location.href);
}).observe(document, {childList: true, subtree: true});
"""
TEXT_FIELDS = "textarea, input:is(:not([type]), [type=text], [type=search], [type=email])"


@pytest.fixture
def watched(new_page):
    """Opens pages with the Content-Security-Policy off, so that only escaping protects them."""
    reports = []

    def open_page():
        page = new_page(bypass_csp=True)
        page.context.expose_function("reportMarkup", lambda report: reports.append(report))
        page.context.add_init_script(WATCH)
        return page

    open_page.reports = reports
    yield open_page
    assert reports == []


@pytest.fixture
def page(watched):
    return watched()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def shows(page, selector="main"):
    expect(page.locator(selector).first).to_contain_text("<img class=pwn")


def visit(page, url):
    page.goto(url)
    shows(page)


def post(page, url, fields):
    token = next(
        cookie["value"] for cookie in page.context.cookies() if cookie["name"] == "csrftoken"
    )
    body = urlencode(fields | {"csrfmiddlewaretoken": token}, doseq=True)
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    return page.request.post(url, data=body, headers=headers)


def test_the_watch_notices_markup_that_is_not_escaped(watched, page):
    page.goto("/glossary/")
    page.evaluate("markup => { document.querySelector('main').innerHTML = markup }", MARKUP)
    page.wait_for_function("document.querySelector('.pwn').complete")
    page.evaluate("reportMarkup('done')")

    assert any(report.startswith("element made") for report in watched.reports)
    watched.reports.clear()


def test_in_search_and_account_forms(page):
    page.goto("/search/")
    page.locator("#query").fill(MARKUP)
    shows(page, "#results")
    page.locator(".site-search input").fill(MARKUP)
    page.locator(".site-search input").press("Enter")
    page.wait_for_url("**/search/?q=*")
    expect(page.locator("#query")).to_have_value(MARKUP)

    def submit_markup(url):
        page.goto(f"{url}?next=/{quote(MARKUP)}")
        page.locator("main form").evaluate("form => { form.noValidate = true }")
        for field in page.locator(f"main :is({TEXT_FIELDS}, [type=password])").all():
            field.fill(MARKUP)
        with page.expect_navigation():
            page.locator("main form button").first.click()
        expect(page.locator("main :is(.errorlist, .notice.bad)").first).to_be_visible()

    submit_markup("/account/sign-up/")
    submit_markup("/account/sign-in/")
    expect(page.locator("[name=username]")).to_have_value(MARKUP)
    post(page, "/account/sign-up/", {"username": "Marky", "password": PASSWORD, "work": "mine"})
    for url in ("/account/email/", "/account/password/", "/account/delete/"):
        submit_markup(url)

    file = json.loads(page.request.get("/account/export/").text()) | {"format": MARKUP, MARKUP: 1}
    page.goto("/account/")
    upload = {"name": MARKUP, "mimeType": "application/json", "buffer": json.dumps(file).encode()}
    page.locator("#file").set_input_files(upload)
    press(page, "Import progress")
    expect(page.locator("#file-error")).to_be_visible()


def test_in_answers_and_on_a_certificate(page, watched):
    written = json.dumps({"role": "tool", "tool_call_id": MARKUP, "content": MARKUP, MARKUP: 1})
    for kind, text in ((Number, MARKUP), (Write, MARKUP), (Write, written)):
        question, checkpoint = first_of(kind)
        page.goto(checkpoint.url)
        enter(page, question, (text,))
        check(page, checkpoint)
        page.reload()
        expect(page.locator(f"#{question.field}").get_by_role("textbox")).to_have_value(text)

    for slug, checkpoints in catalogue().checkpoints.items():
        for id, checkpoint in checkpoints.items():
            answers = {question.id: question.solution() for question in checkpoint.questions}
            post(page, f"/answers/lesson.{slug}.{id}/", form(answers))
    sitting = post(page, "/exam/", {}).url.split("/")[-2]
    post(page, f"/answers/exam.{sitting}/", form({q.id: q.solution() for q in catalogue().pool}))
    page.goto("/progress/certificate/")
    page.locator("[name=name]").fill(MARKUP)
    page.locator("[name=name]").press("Enter")
    shows(page)
    visit(watched(), re.search(r"/certificates/\w+/", page.content())[0])


def test_in_a_class(page, watched, server):
    page.goto("/account/")
    post(page, "/account/sign-up/", {"username": "O'Markup", "password": PASSWORD})
    assert courseapp(server.data_dir, "instructor", "O'Markup").returncode == 0
    page.goto("/classes/")
    page.get_by_label("Name of the class").fill(MARKUP)
    press(page, "Make a class")
    shows(page)
    learner = watched()
    visit(learner, page.get_by_label("Join link").input_value())
    learner.get_by_label("Your name").fill(MARKUP)
    press(learner, "Join and share")
    shows(learner, "[role=status]")

    base = page.url
    for path in ("", "questions/", "work/", "marks/", "manage/", "delete/", "roster/"):
        visit(page, base + path)
    page.get_by_role("link", name=MARKUP).last.click()
    shows(page)
    page.get_by_role("link", name="Remove from the class…").click()
    press(page, "Remove from the class")
    shows(page, "[role=status]")


def test_in_the_playgrounds_settings_and_a_shared_run(page, watched):
    page.goto("/playground/")
    page.locator("details").evaluate_all("all => all.forEach(each => { each.open = true })")
    for field in page.locator(f"main :is({TEXT_FIELDS})").all():
        field.fill(MARKUP)
    press(page, "Run")
    expect(page.locator("#problem")).to_be_visible()
    schema = {"type": "object", "properties": {MARKUP: {"enum": [MARKUP]}}, "required": [MARKUP]}
    page.locator("[name$='-parameters']").fill(json.dumps(schema))
    page.locator("[name$='-name']").fill("get_tide")
    page.locator("#prompt").fill(f"Get the tide {MARKUP}")
    press(page, "Run")
    shows(page, "h1")

    run = page.url.partition("#")[0]
    for query in (
        "step=1",
        "step=2&dialect=gemini",
        "step=3",
        "step=4",
        "tab=settings",
        "tab=share",
    ):
        visit(page, f"{run}?{query}")
    press(page, "Make a link")
    visit(watched(), page.locator("#share-url").input_value())
    visit(page, "/playground/")


def test_in_reviews_edits_and_results_written_by_hand(page):
    for decision in ("edit", "response", "reject"):
        page.goto("/playground/")
        page.locator("#prompt").fill("Refund 18 on order 1043.")
        press(page, "Run")
        page.locator(f"details:has(#{decision}-0) summary").click()
        text = json.dumps({"order_id": MARKUP, MARKUP: 1}) if decision == "edit" else MARKUP
        page.locator(f"#{decision}-0").fill(text)
        page.locator(f"button[value={decision}]").click()
        shows(page, "#problem" if decision == "edit" else "main")

    page.get_by_label("Your next message").fill(f"Is A7 in stock? {MARKUP}")
    press(page, "Run")
    expect(page.locator("main")).to_contain_text("A7 has 4")
    page.get_by_role("link", name="Edit the JSON").click()
    page.locator("#editor").fill(json.dumps(_request_full_of_markup()))
    press(page, "Send this request")
    shows(page, ".pg-verdict")

    page.goto("/playground/scenarios/be-the-runtime/")
    page.locator("#editor").fill(json.dumps(_request_full_of_markup()["messages"][-1:]))
    press(page, "Send the results")
    expect(page.locator(".pg-verdict")).to_be_visible()
    shows(page)


def test_in_the_inspector_and_a_labs_traffic(page):
    body = _request_full_of_markup()
    error = f"An assistant message with 'tool_calls' must be followed by tool messages {MARKUP}"
    for text in (MARKUP, error, json.dumps(body)):
        page.goto("/inspector/")
        page.locator("#text").fill(text)
        press(page, "Inspect")
        expect(page.locator("#verdict")).to_be_visible()
    shows(page, "#outcome")
    page.locator("#to-gemini").click()
    shows(page, "#convert")

    page.goto("/labs/round-trip/")
    page.locator("form[action$='/start/'] button").click()
    url = f"{page.locator('#base-url').input_value()}/chat/completions"
    page.request.post(url, data=body | {"messages": body["messages"][:1]})
    shows(page)
    page.request.post(url, data=body | {"messages": [{"role": MARKUP}]})
    visit(page, page.url.partition("#")[0])


def _request_full_of_markup():
    call = {"name": MARKUP, "arguments": json.dumps({MARKUP: MARKUP})}
    return {
        "model": MARKUP,
        "messages": [
            {"role": "user", "content": MARKUP},
            {
                "role": "assistant",
                "content": MARKUP,
                "tool_calls": [{"id": MARKUP, "type": "function", "function": call}],
            },
            {"role": "tool", "tool_call_id": f"2{MARKUP}", "content": MARKUP},
        ],
        "tools": [{"type": "function", "function": {"name": "a", "description": MARKUP}}],
        MARKUP: MARKUP,
    }
