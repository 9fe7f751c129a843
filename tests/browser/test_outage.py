"""What a learner sees while the database is down, with JavaScript and without."""

from playwright.sync_api import expect

from tests.live import Server
from tests.reliability.visitor import number_question, stored_answers


def test_an_answer_stays_on_screen_and_is_sent_again(new_page, postgres, tmp_path):
    sheet, question = number_question()
    field = f'[name="{question.field}"]'
    with Server(tmp_path, DATABASE_URL=postgres.url) as server:
        scripted = new_page(base_url=server.url)
        plain = new_page(base_url=server.url, java_script_enabled=False)
        for page in (scripted, plain):
            page.goto(sheet.page)

        postgres.stop()
        for page, number in [(scripted, "100000001"), (plain, "100000002")]:
            page.locator(field).fill(number)
            page.locator(field).press("Enter")
            expect(page.get_by_text("nothing was saved")).to_be_visible()
            expect(page.locator(field)).to_have_value(number)

        postgres.start()
        for page, button in [(scripted, "Try again"), (plain, "Send it again")]:
            page.get_by_role("button", name=button).click()
            expect(page.get_by_text("That is too high.")).to_be_visible()

        assert [number for _, number in stored_answers(server)] == [100000001, 100000002]
