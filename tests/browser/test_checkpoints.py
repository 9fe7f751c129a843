import pytest
from playwright.sync_api import expect

from courseapp.learn.quizzes.kinds import KINDS, Number, Order, Write
from tests.browser.accessibility import assert_accessible
from tests.browser.answering import check, enter, first_of, solve, wrong_answer
from tests.live import Server


def open_first(page, kind):
    question, checkpoint = first_of(kind)
    page.goto(checkpoint.url)
    return question, checkpoint, page.locator(f"#{question.field}")


@pytest.mark.parametrize("script", [True, False], ids=["script", "no-script"])
def test_every_kind_can_be_got_wrong_and_then_right(new_page, script):
    for kind in KINDS.values():
        page = new_page(java_script_enabled=script)
        question, checkpoint, box = open_first(page, kind)
        enter(page, question, wrong_answer(question))
        sheet = check(page, checkpoint)
        expect(box.locator(".feedback")).to_contain_text("Not right")
        expect(sheet).to_be_in_viewport()
        if script:
            expect(sheet.locator(".feedback, .question-problem").first).to_be_focused()
        enter(page, question, question.solution())
        check(page, checkpoint)
        expect(box.locator(".feedback")).to_contain_text("at try 2")
        expect(box.locator(".feedback.good")).to_be_visible()
        page.close()


def test_a_draft_survives_an_instant_reload_and_then_a_new_tab(page):
    question, checkpoint, box = open_first(page, Write)
    enter(page, question, ('\n{"role": "tool", ',))
    page.reload()
    expect(box.get_by_role("textbox")).to_have_value('\n{"role": "tool", ')
    tab = page.context.new_page()
    enter(page, question, ('\n{"role": "tool", "c',))
    expect(page.locator(f"#{checkpoint.anchor}")).to_contain_text("Draft saved")
    tab.goto(checkpoint.url)
    expect(tab.locator(f"#{question.field} textarea")).to_have_value('\n{"role": "tool", "c')


def test_rows_can_be_dragged_and_stay_where_they_were_put(page):
    _, _, box = open_first(page, Order)
    rows = box.locator(".ordering-text")
    first, second, third, *rest = rows.all_inner_texts()
    box.locator("ol").evaluate(
        "list => list.scrollIntoView({block: 'center', behavior: 'instant'})"
    )
    target = box.locator("li").nth(2)
    bottom = {"x": 60, "y": target.bounding_box()["height"] - 3}
    rows.first.drag_to(target, target_position=bottom, force=True)
    expect(rows).to_have_text([second, third, first, *rest])
    page.reload()
    expect(rows).to_have_text([second, third, first, *rest])


@pytest.mark.parametrize("status", [None, 429, 503], ids=["offline", "429", "503"])
def test_a_failed_submission_keeps_the_answer_and_offers_a_retry(page, status):
    question, _, box = open_first(page, Number)
    page.route("**/answers/**", lambda r: r.fulfill(status=status) if status else r.abort())
    enter(page, question, question.solution())
    box.get_by_role("textbox").press("Enter")
    expect(page.get_by_role("button", name="Try again")).to_be_visible()
    expect(box.get_by_role("textbox")).to_have_value(question.solution()[0])
    page.unroute("**/answers/**")
    page.get_by_role("button", name="Try again").click()
    expect(box.locator(".feedback.good")).to_be_visible()


def test_dismissing_a_failure_gives_the_focus_back(page):
    question, checkpoint, _ = open_first(page, Number)
    page.route("**/answers/**", lambda route: route.abort())
    enter(page, question, question.solution())
    button = page.locator(f"#{checkpoint.anchor} .primary")
    button.press("Enter")
    page.get_by_role("button", name="Dismiss").press("Enter")
    expect(button).to_be_focused()


def test_every_state_of_every_kind_is_accessible_and_fits_a_phone(new_page):
    page = new_page(viewport={"width": 360, "height": 740})
    firsts = [first_of(kind) for kind in KINDS.values()]
    for lesson in {checkpoint.lesson for _, checkpoint in firsts}:
        page.goto(lesson.url)
        for question, checkpoint in firsts:
            if checkpoint.lesson is lesson:
                enter(page, question, wrong_answer(question))
                check(page, checkpoint)
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_answers_and_reading_are_still_there_after_a_restart(new_page, tmp_path):
    _, checkpoint = first_of(Number)
    with Server(tmp_path) as server:
        page = new_page(base_url=server.url)
        page.goto(checkpoint.lesson.url)
        solve(page, checkpoint)
        expect(page.locator(".lesson-score")).to_contain_text(
            f"have {len(checkpoint.questions)} of"
        )
        with page.expect_response(lambda reply: "finished" in (reply.request.post_data or "")):
            page.locator(".lesson-score").evaluate("end => end.scrollIntoView()")
        server.restart()
        page.reload()
        expect(page.locator(f"#{checkpoint.anchor}")).to_contain_text("Checkpoint complete")
        page.goto("/progress/")
        row = page.locator(f"#lesson-{checkpoint.lesson.slug}")
        expect(row).to_contain_text("100% read")
        expect(row).to_contain_text(f"{len(checkpoint.questions)} at first try")
