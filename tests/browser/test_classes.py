from playwright.sync_api import expect

from courseapp.learn.quizzes.catalogue import catalogue
from tests.browser.accessibility import assert_accessible
from tests.live import courseapp
from tests.school.accounts.people import PASSWORD


def test_an_instructor_makes_a_class_and_follows_a_learner(server, new_page):
    page = new_page(timezone_id="Europe/Paris")
    page.goto("/account/sign-up/?next=/classes/")
    page.locator("[name=username]").fill("Ms Hopper")
    page.locator("[name=password]").fill(PASSWORD)
    page.locator("[name=password]").press("Enter")
    expect(page.get_by_text("Teaching this course?")).to_be_visible()
    assert courseapp(server.data_dir, "instructor", "ms hopper").returncode == 0
    page.reload()
    page.get_by_label("Name of the class").fill("Spring")
    page.get_by_role("button", name="Make a class").click()

    link = page.get_by_label("Join link").input_value()
    page.get_by_role("link", name="Work", exact=True).click()
    expect(page.get_by_label("Time zone")).to_have_value("Europe/Paris")
    page.get_by_label("Lab: One round trip").check()
    page.get_by_label("Due date of Lesson 1").fill("2025-01-31")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Learners see what is due")).to_be_visible()

    phone = new_page(viewport={"width": 360, "height": 740})
    phone.goto(link)
    assert_accessible(phone)
    phone.get_by_label("Your name").fill("Zoë 李")
    phone.get_by_label("Student id").fill("007")
    phone.get_by_role("button", name="Join and share").click()
    expect(phone.get_by_role("status")).to_have_text("You are in Spring.")
    assert_accessible(phone)
    checkpoint = next(iter(catalogue().checkpoints["round-trip"].values()))
    answered = phone.request.post(
        f"/answers/lesson.round-trip.{checkpoint.id}/",
        form={asked.field: asked.posted(asked.solution())[0] for asked in checkpoint.questions}
        | {"csrfmiddlewaretoken": phone.locator("[name=csrfmiddlewaretoken]").input_value()},
    )
    assert answered.ok

    for tab, text in [
        ("Overview", "1 active"),
        ("Zoë 李", "Overdue"),
        ("Work", "points in all"),
        ("Marks", "For Canvas"),
        ("Manage", "Replace the link"),
        ("Questions", "Too few answers to rank"),
        ("Roster", "Zoë 李"),
    ]:
        page.get_by_role("link", name=tab, exact=True).click()
        expect(page.locator("main")).to_contain_text(text)
        assert_accessible(page)
        page.set_viewport_size({"width": 360, "height": 740})
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    assert "Zoë 李" in download.value.path().read_text("utf-8-sig")

    phone.goto("/")
    expect(phone.get_by_role("region", name="Spring")).to_contain_text("Was due Fri 31 Jan")
    assert_accessible(phone)
    phone.goto("/classes/")
    phone.get_by_role("button", name="Leave").click()
    expect(phone.get_by_role("status")).to_contain_text("You have left")
    page.reload()
    expect(page.get_by_text("Nobody has joined yet")).to_be_visible()
