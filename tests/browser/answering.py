"""Answering any question in a browser, by way of the controls that a learner would use."""

from playwright.sync_api import Error, expect

from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.kinds import Match, Order, Write
from courseapp.learn.quizzes.kinds.base import Typed, pairs


def first_of(kind):
    """The lessons' first question of a kind, and its checkpoint."""
    return next(
        (question, checkpoint)
        for checkpoints in catalogue().checkpoints.values()
        for checkpoint in checkpoints.values()
        for question in checkpoint.questions
        if type(question) is kind
    )


def wrong_answer(question):
    if isinstance(question, Typed):
        return ('{"role": "user", "content": "Hello"}',) if isinstance(question, Write) else ("7",)
    if isinstance(question, Order):
        return tuple(f"{id}={at}" for at, id in enumerate(reversed(question.ids), 1))
    if isinstance(question, Match):
        return tuple(f"{result}=c1" for result in question.results)
    return next((option,) for option in question.offered() if not question.grade((option,)).correct)


def enter(page, question, answer):
    """With the keyboard alone, once a control has the focus."""
    box = page.locator(f"#{question.field}")
    values = question.posted(answer)
    if isinstance(question, Typed):
        box.get_by_role("textbox").fill(values[0])
    elif isinstance(question, Order) and box.locator("[data-move]").first.is_visible():
        _move_into_order(box, question, answer)
    elif isinstance(question, Order | Match):
        for value in values:
            box.locator(f'select:has([value="{value}"])').select_option(value)
    else:
        for ticked in box.locator("[type=checkbox]:checked").element_handles():
            ticked.press("Space")
        for value in values:
            box.locator(f'[value="{value}"]').press("Space")


def enter_solution(page, question):
    """In whichever dialect the page shows it."""
    named = page.locator(f'[name="{question.field}-dialect"]').all()
    shown = question.in_dialect(named[0].input_value() if named else "")
    enter(page, shown, shown.solution())


def check(page, checkpoint):
    sheet = page.locator(f"#{checkpoint.anchor}")
    before = sheet.element_handle()
    sheet.locator(".button.primary").press("Enter")
    try:
        before.wait_for_element_state("hidden")
    except Error:
        # Without JavaScript the whole page is replaced.
        page.wait_for_load_state()
    return sheet


def solve(page, checkpoint):
    for question in checkpoint.questions:
        if not page.locator(f"#{question.field}.right").count():
            enter_solution(page, question)
    expect(check(page, checkpoint)).to_contain_text("Checkpoint complete")


def _move_into_order(box, question, answer):
    # An order counts as given only once something has moved, even if it then moves back.
    box.get_by_role("button", name="Move down").first.press("Enter")
    for id, position in sorted(pairs(answer).items(), key=lambda pair: pair[1]):
        value = question.handle(f"{id}=1")
        row = box.locator(f'li:has([value="{value}"])')
        now = row.evaluate("row => [...row.parentElement.children].indexOf(row) + 1")
        for _ in range(now - int(position)):
            row.get_by_role("button", name="Move up").press("Enter")
