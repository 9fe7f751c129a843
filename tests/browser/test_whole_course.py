from playwright.sync_api import expect

from courseapp.learn.course.lessons import load_lessons
from courseapp.learn.quizzes.catalogue import catalogue
from tests.browser.accessibility import assert_accessible
from tests.browser.answering import enter, enter_solution, solve, wrong_answer


def take_lessons(page):
    for lesson in load_lessons():
        page.goto("/")
        # Past the challenges and the lab, which may be skipped.
        while lesson.url not in page.url:
            with page.expect_navigation():
                page.locator(".next-step").last.click()
        for checkpoint in catalogue().checkpoints[lesson.slug].values():
            solve(page, checkpoint)
        expect(page.locator(".lesson-score")).to_contain_text("Lesson passed")
    assert_accessible(page)


def take_exam(page):
    page.get_by_role("button", name="Start the exam").click()
    expect(page.locator(".question")).to_have_count(12)
    missed, *rest = (
        question for question in catalogue().pool if page.locator(f"#{question.field}").count()
    )
    for question in rest:
        enter_solution(page, question)
    page.get_by_role("button", name="Hand in").click()
    expect(page.locator(".question-problem")).to_be_focused()
    assert_accessible(page)
    shown = missed.in_dialect("openai-chat")
    enter(page, shown, wrong_answer(shown))
    page.get_by_role("button", name="Hand in", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Passed: 11 of 12")
    assert_accessible(page)
    return missed


def test_a_learner_finishes_the_course_and_a_stranger_verifies_the_certificate(page, new_page):
    take_lessons(page)
    page.get_by_role("link", name="The final exam").click()
    missed = take_exam(page)

    page.get_by_role("link", name="Go to the certificate").click()
    page.get_by_label("Your name").fill("Zoë <b>Ōtsuka</b>")
    assert_accessible(page)
    page.get_by_role("button", name="Get the certificate").click()
    expect(page.locator(".certificate-name")).to_have_text("Zoë <b>Ōtsuka</b>")
    assert_accessible(page)
    assert page.pdf(prefer_css_page_size=True).count(b"/Type /Page\n") == 1

    stranger = new_page()
    stranger.goto(page.locator("#verification-link").inner_text())
    expect(stranger.locator(".certificate")).to_contain_text("11 of 12")
    assert_accessible(stranger)

    for url in ("/", "/progress/", "/exam/", "/review/"):
        page.goto(url)
        assert_accessible(page)
    page.get_by_role("link", name=missed.summary).click()
    enter_solution(page, missed)
    page.get_by_role("button", name="Check answer").click()
    expect(page.locator(".feedback.good")).to_be_focused()
    assert_accessible(page)


def test_a_newcomers_pages_are_accessible_and_fit_a_phone(new_page):
    page = new_page(viewport={"width": 360, "height": 740})
    for url in ("/", "/progress/", "/exam/", "/review/", "/progress/certificate/"):
        page.goto(url)
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_home_diagram_keeps_its_step_when_the_dialect_changes(page):
    page.goto("/")
    page.get_by_role("button", name="Next step").click()
    page.locator("#dialect-anthropic").press("Enter")
    expect(page.locator("#dialect-anthropic[aria-current]")).to_be_focused()
    expect(page.locator(".seq-steps > [aria-current]")).to_contain_text("Step 4 of 8")
    page.reload()
    expect(page.locator("#showcase")).to_contain_text("tool_use_id")
